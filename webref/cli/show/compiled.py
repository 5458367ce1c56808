from collections import defaultdict
from collections.abc import Sequence

from webref.cli.terminal import print_heading, print_text, start_section
from webref.model.intrinsics.compiled import Compilation
from webref.queries.compiled.code import CompilesTo, InstanceCode, Row, UnitCode, command
from webref.queries.compiled.ir import IrPage

_LONGEST_CODE = 12
_LONGEST_SOLE_CODE = 80  # where no other processor's code stands beside it


def print_code(compiles_to: CompilesTo, compiled: Sequence[Compilation]) -> None:
    if compiles_to.absent:
        start_section("code")
        print_text(f"\nCompiles to: {compiles_to.absent}")
    for code in compiles_to.units:
        print_heading(f"\nCompiles to, on {code.unit} with {code.compiler}", "code")
        if code.caveat:
            print_text(code.caveat)
        for instance in code.instances:
            _print_instance(instance, compiled)
        shown = (compiled[row.positions[-1]] for each in code.instances for row in each.rows if not row.error)
        if examples := list(shown):
            start_section("command")
            print_text(f"Compiled with, for example: {command(examples[-1])}")
        _print_processors(code)


def print_ports(ports: CompilesTo, compiled: Sequence[Compilation]) -> None:
    if ports.absent:
        start_section("elsewhere")
        print_text(f"\n{ports.absent}")
    for code in ports.units:
        print_heading(f"\nIts portable IR on {code.unit}, with {code.compiler}", "elsewhere")
        for instance in code.instances:
            _print_instance(instance, compiled, "elsewhere")


def _print_instance(instance: InstanceCode, compiled: Sequence[Compilation], section: str = "code") -> None:
    if instance.label:
        print_heading(instance.label, section)
    alike: dict[object, list[Row]] = defaultdict(list)  # no bytes are printed, so they part no rows
    for row in instance.rows:
        lines = compiled[row.positions[-1]].instructions
        alike[row.error, row.verdict, *((line.label, line.text) for line in lines)].append(row)
    for rows in alike.values():
        _print_code(
            rows, compiled[rows[0].positions[-1]], _LONGEST_CODE if len(alike) > 1 else _LONGEST_SOLE_CODE
        )


def _print_code(rows: Sequence[Row], code: Compilation, longest: int) -> None:
    marks = ["loops"] * code.loops + ["calls"] * code.calls
    lines = [f"{line.label}: {line.text}" if line.label else line.text for line in code.instructions]
    if len(lines) > longest:
        lines = [f"{len(lines)} instructions: {', '.join(code.operations)}"]
    processors = ", ".join(name for row in rows for name in row.processors)
    title = f"  {processors}" + (f"  ({' and '.join(marks)})" if marks else "")
    body = (rows[0].error, rows[0].verdict) if rows[0].error else lines or ["no instruction"]
    print_text("\n      ".join((title, *body)))  # as one, so that a short page does not end within it


def _print_processors(code: UnitCode) -> None:
    if not (code.present or code.absences or code.unknown):
        return
    start_section("processors")
    having = code.present_in_words if code.absences or code.unknown else "all"
    for absence in code.absences:
        print_text(f"Not on {absence.summary}: {absence.reason}")
    print_text(f"Processors: {having or 'none is known to have it without added features'}")
    if code.unknown:
        print_text(f"Not known for: {code.unknown_in_words}")
    if code.failing:
        print_text(f"Every example fails on {', '.join(reversed(code.failing))}.")


def print_ir_instruction(page: IrPage) -> None:
    print_heading(f"{page.name}  (IR instruction)")
    if page.passage:
        print_text(f"{page.passage.text}  ({page.passage.place})\n\n{page.syntax}")
    print_code(page.compiles_to, page.compiled)
