from collections.abc import Sequence
from textwrap import indent

from webref.cli.show.compiled import print_code, print_ports
from webref.cli.show.instruction_parts import print_facts
from webref.cli.terminal import print_heading, print_table, print_text, start_section
from webref.cli.transcript import HEAD
from webref.queries.c_intrinsics.page import CIntrinsicPage, Definition

_MOST_DECLARATIONS = 12
_MOST_NAMES = 60


def print_c_intrinsics(names: Sequence[str]) -> None:
    """Those that lead to another entry."""
    if names:
        start_section("c-intrinsics")
        print_text(f"\nC intrinsics: {_some(names)}")


def print_ir(ir: str) -> None:
    if ir:
        print_text(f"IR:\n{indent(ir, '  ')}")


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    return " ".join(names[:_MOST_NAMES]) + (f" and {more:,} more" if more > 0 else "")


def print_c_intrinsic(page: CIntrinsicPage) -> None:
    for definition in page.definitions:
        _print_definition(page.name, definition)
    if page.similar:
        print_text(f"\nIt was not compiled itself. {page.compiled_as} has the same builtin.")
    code = page.similar or page
    print_code(code.compiles_to, code.compiled)
    print_ports(page.ports, page.elsewhere)
    for definition in page.definitions:
        _print_details(definition)


def _print_definition(name: str, own: Definition) -> None:
    places = (str(place) for place in (own.place, own.origin) if place)
    print_heading(f"{name}  ({', '.join((f'{own.unit} C intrinsic', *places))})", HEAD)
    for declaration in own.declarations[:_MOST_DECLARATIONS]:
        print_text(declaration.text(name) + "  (a macro, so its types are inferred)" * own.is_macro)
    for line in filter(None, (own.difference, *own.declarations[0].constants)):
        print_text(line)
    print_text(f"Clang includes {own.header} by itself." if own.is_implicit else f"#include <{own.header}>")
    rows = {
        "Requires": "".join(word.text for word in own.requirement),
        "Or, in an __arm_streaming function": "".join(word.text for word in own.streaming_requirement),
        "Compile with": " ".join(own.flags),
        "Builtins": _some([step.name for step in own.builtins]),
        "Intrinsics": " ".join(own.intrinsics),
    }
    print_facts(rows)
    print_ir(own.ir)
    print_table(
        ((each.text(name),) for each in own.declarations[_MOST_DECLARATIONS:]), title="Overloads (the others)"
    )


def _print_details(own: Definition) -> None:
    if own.documentation:
        start_section("description")
        print_text(f"\n{own.documentation.text}")
    if own.timings:
        headers = [text for name in own.timings.mnemonics for text in (f"{name} latency", "throughput")]
        rows = (
            (
                *(text for cost in row.costs for text in (cost.latency, cost.throughput)),
                row.processors_in_words,
            )
            for row in own.timings.rows
        )
        print_table(rows, [*headers, "Processors"], "Cycles (LLVM's models, not measurements)", "latency")
    if own.family:
        cells = (cell for row in own.family.rows for cell in row.cells)
        relatives = dict.fromkeys(each.name for cell in (own.family.policies, *cells) for each in cell)
        start_section("family")
        print_text(f"\nFamily: {_some(list(relatives))}")
