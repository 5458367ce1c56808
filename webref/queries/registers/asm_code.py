"""A constraint or an operand modifier of inline assembly."""

from itertools import groupby

from msgspec import Struct

from webref.model.places import Place
from webref.model.registers.asm_codes import (
    Allocation,
    AsmCode,
    Constraint,
    Meaning,
    Modifier,
    Printing,
    Probe,
)
from webref.queries.page import EntryPage, unknown
from webref.queries.registers.register_class import members_in_short
from webref.queries.registers.spans import Spelled, spelled
from webref.queries.registers.table import RegisterTable, register_table, require_registers
from webref.store.snapshot import Snapshot


class Given(Struct):
    """What llc gives operands of some types."""

    types: list[str]
    processors: tuple[str, ...]
    where: str  # those, in short
    register_class: str | None
    members: str  # of that class, in short
    count: int
    registers: list[Spelled]  # where the constraint fixes them


class AsmCodePage(EntryPage, kw_only=True):
    kind: str
    description: str
    meanings: tuple[Meaning, ...]
    place: Place
    handled_at: Place | None  # in the target's C++
    in_c: str | None
    in_ir: str | None
    tool: str | None  # None where it was not tried
    processors: tuple[str, ...]  # that it was tried on
    gives: list[Given]
    prints: tuple[Printing, ...]
    other_case: str | None  # the code that differs only in that


def constraint_page(snapshot: Snapshot, unit: str, name: str) -> AsmCodePage:
    return _page(snapshot, Constraint, unit, name)


def modifier_page(snapshot: Snapshot, unit: str, name: str) -> AsmCodePage:
    return _page(snapshot, Modifier, unit, name)


def _page(snapshot: Snapshot, kind: type[AsmCode], unit: str, name: str) -> AsmCodePage:
    unit = snapshot.unit(unit).name
    fact = snapshot.facts.get(kind, unit, name) or snapshot.facts.get(kind, unit, name.strip("\"'=+&^% "))
    if fact is None:
        require_registers(snapshot, unit)
        unknown(snapshot, kind.kind, unit, name)
    code, probe = fact.name, snapshot.facts.get(Probe, unit, f"{kind.kind}/{fact.name}")
    in_c, in_ir = fact.written if code.isalnum() else (None, None)
    alike = (other for other in snapshot.entries.names(kind.kind, unit) if other != code)
    return AsmCodePage(
        unit=unit,
        name=code,
        kind=kind.kind,
        description=fact.description or (probe.gist if probe else ""),
        meanings=fact.meanings,
        place=fact.place,
        handled_at=probe.handled_at if probe else None,
        in_c=in_c,
        in_ir=in_ir,
        tool=probe.tool if probe else None,
        processors=probe.processors if probe else (),
        gives=_given(register_table(snapshot, unit), probe) if probe and probe.allocations else [],
        prints=probe.printings if probe else (),
        other_case=next((other for other in alike if other.lower() == code.lower()), None),
    )


def _given(table: RegisterTable, probe: Probe) -> list[Given]:
    """Types that get the same share a row."""

    def outcome(row: Allocation) -> tuple[object, ...]:
        return row.register_class, row.count, row.registers, row.processors

    allocations = probe.allocations
    order = list(dict.fromkeys(map(outcome, allocations)))
    rows = []
    for _, group in groupby(sorted(allocations, key=lambda row: order.index(outcome(row))), outcome):
        first, *others = group
        found = table.classes.get(first.register_class)
        numbers = map(table.number_of, first.registers)
        rows.append(
            Given(
                [row.type for row in (first, *others)],
                first.processors,
                _where(first.processors, probe.processors),
                first.register_class or None,
                members_in_short(table, found) if found else "",
                first.count,
                [spelled(table.registers[number]) for number in numbers if number is not None],
            )
        )
    return rows


def _where(processors: tuple[str, ...], tried: tuple[str, ...]) -> str:
    others = [name for name in tried if name not in processors]
    if len(processors) <= max(len(others), 1):
        return ", ".join(processors)
    return f"all but {', '.join(others)}" if others else "all"
