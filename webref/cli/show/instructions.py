from webref.cli.show import instruction_parts as instruction
from webref.cli.show.code import print_opcode_code, print_tests
from webref.cli.show.descriptions import print_explanation, print_further, print_reading
from webref.cli.show.encodings import print_examples, print_layouts
from webref.cli.show.intrinsics import print_selected_by
from webref.cli.show.probed import print_probed
from webref.cli.show.scheduling import print_latencies
from webref.cli.terminal import print_heading, print_table, print_text
from webref.queries.instructions.opcode import OpcodePage
from webref.queries.instructions.operand_syntax import DocumentedSyntax


def print_opcode(page: OpcodePage) -> None:
    print_heading(f"{page.name}  ({page.unit} {'assembler alias' if page.is_alias else 'opcode'})")
    print_text(str(page.defined_at))
    print_reading(page.reading)
    print_explanation(page.explanation)
    forms = ((row.text, row.needs and f"needs {row.needs}", row.processors) for row in page.written)
    print_table(forms, title="Syntax")
    print_table(((text,) for text in page.operation), title="Operation (where LLVM uses it; it may do more)")
    print_table(((text,) for text in page.uses), title="Uses (particular cases, and no definition)")
    if page.formulas.may_omit_conditions:
        print_text("This snapshot's formulas can omit conditions. Index it again to have them stated.")
    if page.formulas.needs_indexing:
        print_text("This snapshot has no formulas. Index it again to get them.")
    spellings = (
        (
            row.mnemonic,
            row.processors.summary,
            f"as an alias on {row.as_alias.summary}" * bool(row.as_alias.count),
        )
        for row in page.spelling_table
    )
    print_table(spellings, title="Spellings")
    instruction.print_availability(page.availability)
    instruction.print_flags(page.flags)
    instruction.print_signature(page.signature)
    instruction.print_twins(page.twins)
    print_probed(page)
    print_examples(page.examples)
    print_layouts(page.encodings)
    variants = [row for group in page.groups for row in group.variants]
    instruction.print_variants(variants, "Variants", page.encodings.variants)
    _print_syntax(page.documented)
    print_latencies(page.latencies)
    print_selected_by(page.selected_by, page.selection)
    print_tests(page.tests, page.dedicated_tests)
    print_opcode_code(page.cpp)
    aliases = ((row.written, row.record or row.target, row.processors) for row in page.aliases)
    print_table(aliases, ("Written", "Stands for", "Processors"), "Aliases")
    print_further(page.documents, page.matrices)


def _print_syntax(syntax: DocumentedSyntax) -> None:
    rows = (
        (", ".join(names), line.encoding, line.text) for names, lines in syntax.merged() for line in lines
    )
    print_table(rows, title="Syntax by generation")
