from webref.cli.show.compiled import print_code
from webref.cli.show.descriptions import print_explanation
from webref.cli.terminal import print_heading, print_table, print_text, start_section
from webref.queries.opencl.page import OpenclPage


def print_opencl(page: OpenclPage) -> None:
    print_heading(f"{page.name}  (OpenCL C builtin)")
    for comment in page.comments:
        print_text(f"{comment.text}  ({comment.place})")
    print_explanation(page.explanation, is_described=bool(page.comments))
    for section in page.sections:
        print_text(f"Section: {section.heading}")
    print_code(page.compiles_to, page.compiled)
    if page.library:
        start_section("code")
        print_text(page.library)
    implemented = (
        (
            own.variant,
            own.place,
            " ".join([*own.builtins, *(called.name for called in own.intrinsics)]),
            " ".join(mnemonic for called in own.intrinsics for _, mnemonic in called.opcodes),
        )
        for own in page.libclc
    )
    print_table(implemented, ("For", "File", "Calls", "And so"), "In libclc")
    written = (
        (f"{source.path}:{line.line}", line.text.strip())
        for source in page.signatures
        for line in source.lines
    )
    print_table(written, title="Signatures as written")
    generic_types = (
        (generic.name, ", ".join(dict.fromkeys(generic.elements)), ", ".join(map(str, generic.widths)))
        for generic in page.generic_types
    )
    print_table(generic_types, ("Name", "Types", "Widths"), "Generic types")
    overloads = (
        (
            row.prototype,
            ", ".join(row.attributes),
            f"{row.versions[0]}-{row.versions[-1]}",
            " ".join(row.extensions),
        )
        for row in page.overloads
    )
    print_table(overloads, ("Overload", "Attributes", "Versions", "Needs"), "Overloads")
