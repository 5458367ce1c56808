from collections.abc import Iterable

from webref.cli.show.c_intrinsics import print_c_intrinsics, print_ir
from webref.cli.show.code import print_tests
from webref.cli.show.compiled import print_code
from webref.cli.show.descriptions import print_reading
from webref.cli.show.encodings import print_packed_argument
from webref.cli.show.selection import print_opcode_patterns
from webref.cli.terminal import print_heading, print_table, print_text, start_section
from webref.cli.transcript import HEAD
from webref.model.intrinsics.intrinsic import Argument
from webref.model.intrinsics.positions import ordinal
from webref.queries.builtins.page import BuiltinPage
from webref.queries.intrinsics.page import Code, IntrinsicPage
from webref.queries.intrinsics.selection import Opcode, SelectedBy
from webref.queries.records.values import readable_value
from webref.queries.selection.patterns import OpcodePatterns


def print_selected_by(selected: SelectedBy, expanded: OpcodePatterns | None = None) -> None:
    """Where the snapshot has the `expanded` patterns, they stand for those of the records."""
    for title, links in (
        ("Clang builtins", selected.builtins),
        ("Intrinsics", selected.intrinsics),
        ("IR", selected.ir),
    ):
        print_table(((link.name, link.how, link.place or link.instance) for link in links), title=title)
    print_c_intrinsics(selected.c_intrinsics)
    if names := [link.name for links in selected.as_part.values() for link in links]:
        start_section("part-of")
        print_text(f"\nIn the code of: {' '.join(names)}")
    if expanded:
        print_opcode_patterns(expanded)
        return
    rows = ((each.place, readable_value(each.source, selected.mentions)) for each in selected.patterns)
    print_table(rows, title=f"Selection patterns ({len(selected.patterns)} of {selected.pattern_count})")


def print_intrinsic(page: IntrinsicPage) -> None:
    print_heading(f"{page.name}  ({page.target_unit or page.target} intrinsic, {page.place})")
    print_reading(page.reading)
    if page.target_hint:
        print_text(f"{page.target_hint.text} {page.target_hint.command}")
    for passage in page.passages:
        print_text(f"{passage.text}  ({passage.place})\n")
    print_text(page.declaration or "webref cannot write its declaration. The snapshot's notices say why.")
    for parameter in page.type_parameters:
        print_text(f"{parameter.name} is {parameter.accepts}; here {parameter.instance}")
    print_code(page.compiles_to, page.compiled)
    start_section("memory")
    print_text(f"\n{page.memory}\nIn C++: {page.enumerator}; in TableGen: {page.record}")
    rows = [_argument_row(ordinal(at), argument) for at, argument in enumerate(page.arguments)]
    print_table(rows + [_argument_row("result", result) for result in page.results], title="Arguments")
    print_packed_argument(page.packed_argument)
    print_table(((attribute.name, attribute.meaning) for attribute in page.attributes), title="Attributes")
    for comment in page.comments:
        print_heading(f"\nComment at {comment.place}")
        print_text(comment.text)
    builtins = [
        (each.signature or each.link.name, each.features, each.link.how) for each in page.builtin_details
    ]
    if page.unlisted_builtin:
        builtins.append((page.unlisted_builtin.text, "", "named by its record, but in no indexed list"))
    print_table(builtins, title="Clang builtins")
    print_c_intrinsics(page.c_intrinsics)
    for found in page.nodes[:1]:
        nodes = (*found.dag_nodes, *found.generic_opcodes)
        print_table(
            ((each.enumerator, each.record, each.place) for each in nodes), title="DAG and GlobalISel"
        )
    _print_opcodes(page.opcodes)
    if not page.opcodes:
        _print_code(page.lowering)
    print_table(
        ((f"{each.path}:{each.line}", each.function) for each in page.mentions),
        title="C++ that handles it",
        section="c++",
    )
    if page.tests:
        calls = ((call.text, call.place) for call in page.tests.calls)
        print_table(calls, title=f"Called in {page.tests.test_count} of LLVM's tests", section="tests")
    print_tests(page.named_in_tests, page.dedicated_tests)
    if page.example:
        print_heading("\nA module that calls it", "module")
        print_text(page.example.rstrip())
    if page.example_use:
        print_text(f"It compiles for {', '.join(page.example_use.processors)}: {page.example_use.command}")


def _argument_row(position: str, argument: Argument) -> tuple[str, ...]:
    notes = [attribute.meaning for attribute in argument.attributes] + (
        [argument.note.text] if argument.note else []
    )
    return position, argument.name, argument.type, "; ".join(notes)


def print_builtin(page: BuiltinPage) -> None:
    for definition in page.definitions:
        builtin = definition.builtin
        print_heading(f"{builtin.name}  (Clang builtin, {builtin.place})", HEAD)
        print_reading(page.reading)
        unread = f"Its type, {builtin.prototype}, cannot be read."
        print_text(builtin.named_signature or builtin.signature or unread)
        if builtin.documentation:
            print_text(f"{builtin.documentation.text} ({builtin.documentation.place})")
        print_text(
            f"Requires: {''.join(word.text for word in definition.requirement) or 'no target feature'}"
        )
        for sentence in definition.declaration.constants:
            print_text(sentence)
        if definition.call:
            print_ir(definition.call.ir)
        print_table(((each.name, each.how, each.place) for each in definition.intrinsics), title="Intrinsics")
        if not page.compiled:
            _print_opcodes([opcode for each in definition.intrinsics for opcode in each.opcodes])
        if not definition.intrinsics:
            _print_code(definition.codegen)
    print_packed_argument(page.packed_argument)
    print_c_intrinsics(page.c_intrinsics)
    print_code(page.compiles_to, page.compiled)
    print_tests(page.tests, page.dedicated_tests)


def _print_opcodes(opcodes: list[Opcode]) -> None:
    if not opcodes:
        start_section("instructions")
        print_text("\nNo instruction is known.")
    rows = (
        (each.unit, " or ".join((each.mnemonic or each.records[0], *each.spellings)), each.how, each.place)
        for each in opcodes
    )
    print_table(rows, title="Instructions")


def _print_code(cases: Iterable[Code]) -> None:
    for case in cases:
        print_table(
            ((line.line, line.text) for line in case.source.lines),
            title=f"{case.function}, {case.place}",
            section="lowering",
        )
