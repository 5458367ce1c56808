"""A register class: its members, its relatives, and what takes it."""

from collections import defaultdict

from msgspec import Struct

from webref.model.errors import NotFoundError
from webref.model.intrinsics.intrinsic import Quote
from webref.model.places import Place
from webref.model.registers.asm_codes import Probe
from webref.model.registers.register_file import ClassUses, RegisterClass, Size, in_runs
from webref.queries.instructions.parts import width_in_words
from webref.queries.instructions.target import target_of
from webref.queries.page import EntryPage, unknown
from webref.queries.registers.spans import Span, in_words, spans_of_set
from webref.queries.registers.table import RegisterTable, register_table, require_registers
from webref.store.records import RecordName
from webref.store.snapshot import Snapshot

_MOST_SPANS = 10  # in a row


class Choice(Struct):
    """What a class that depends on the hardware mode stands for, and where."""

    register_class: str
    members: str  # in short
    conditions: list[tuple[str, ...]]  # the predicates of each mode; none for the default one
    processors: str  # a summary of those that are surely in these modes


class Taker(Struct):
    operand: RecordName  # the class itself, where an instruction names no operand record
    through: str  # a class that stands for this one in some hardware modes
    count: int  # of opcodes


class RegisterClassPage(EntryPage, kw_only=True):
    place: Place
    comment: Quote | None
    inferred_from: str | None
    registers: list[str]  # in the order of its definition
    members: list[Span]
    bits: int | None  # where it is the same in all hardware modes; otherwise the default's
    width: str
    sizes: tuple[Size, ...]
    value_types: tuple[str, ...]
    is_allocatable: bool
    choices: list[Choice]
    chosen_by: list[str]
    subclasses: list[str]
    superclasses: list[str]
    inferred: list[str]  # those of these two that no record holds
    has_inferred: bool  # whether the snapshot has the classes that tblgen infers
    operands: list[Taker]
    opcodes: list[str]
    constraints: list[str]  # of inline assembly, that give it


def register_class_page(snapshot: Snapshot, unit: str, name: str) -> RegisterClassPage:
    table = register_table(snapshot, unit)
    unit, found = table.unit, table.class_called(name) or _missing(snapshot, table, name)
    members = list(in_runs(found.members))
    below, above = table.subclasses(found.name), table.superclasses(found.name)[::-1]
    choosers = [
        each.name for each in table.file.classes if any(m.register_class == found.name for m in each.modes)
    ]
    uses = snapshot.facts.many(ClassUses, unit, [found.name, *choosers]).values()
    return RegisterClassPage(
        unit=unit,
        name=found.name,
        place=found.place,
        comment=found.comment,
        inferred_from=found.inferred_from or None,
        registers=[each.name for each in table.named(members)],
        members=spans_of_set(table, members),
        bits=next((size.register for size in found.sizes if size.register), None),
        width=width_in_words(found),
        sizes=found.sizes,
        value_types=found.value_types,
        is_allocatable=found.is_allocatable,
        choices=_choices(snapshot, table, found),
        chosen_by=choosers,
        subclasses=[each.name for each in below],
        superclasses=[each.name for each in above],
        inferred=[each.name for each in (*below, *above) if each.inferred_from],
        has_inferred=table.has_inferred,
        operands=_takers(snapshot, unit, found.name, list(uses)),
        opcodes=sorted({name for use in uses for names in use.opcodes.values() for name in names}),
        constraints=snapshot.cached(_constraints_by_class, unit).get(found.name, []),
    )


def members_in_short(table: RegisterTable, found: RegisterClass) -> str:
    spans = spans_of_set(table, in_runs(found.members))
    more = sum(span.count for span in spans[_MOST_SPANS:])
    return in_words(spans[:_MOST_SPANS]) + f" and {more:,} more" * bool(more)


def _missing(snapshot: Snapshot, table: RegisterTable, name: str) -> RegisterClass:
    require_registers(snapshot, table.unit)
    if not table.has_inferred and snapshot.manifest.quick and ("_with_" in name or "_and_" in name):
        raise NotFoundError(
            f"the quick snapshot {snapshot.name} lacks the classes that llvm-tblgen infers; "
            "index its source without --quick"
        )
    unknown(snapshot, "register-class", table.unit, name)


def _choices(snapshot: Snapshot, table: RegisterTable, found: RegisterClass) -> list[Choice]:
    choices = []
    for name in dict.fromkeys(mode.register_class for mode in found.modes):
        modes = [mode for mode in found.modes if mode.register_class == name]
        conditions, sure = [mode.predicates for mode in modes], {p for mode in modes for p in mode.processors}
        # Those of the default mode cannot be listed, and those of the others alone would mislead.
        summary = target_of(snapshot, table.unit).set_of(sure).summary if sure and all(conditions) else ""
        choices.append(Choice(name, members_in_short(table, table.classes[name]), conditions, summary))
    return sorted(choices, key=lambda choice: not all(choice.conditions))


def _takers(snapshot: Snapshot, unit: str, name: str, uses: list[ClassUses]) -> list[Taker]:
    records = snapshot.records.locate(unit, {operand for use in uses for operand in use.opcodes})
    takers = [
        Taker(records[operand], "" if use.name == name else use.name, len(opcodes))
        for use in uses
        for operand, opcodes in use.opcodes.items()
        if operand in records
    ]
    return sorted(takers, key=lambda taker: -taker.count)


def _constraints_by_class(snapshot: Snapshot, unit: str) -> dict[str, list[str]]:
    codes: dict[str, list[str]] = defaultdict(list)
    for probe in snapshot.facts.all(Probe, unit):
        for name in {row.register_class for row in probe.allocations}:
            codes[name].append(probe.name.partition("/")[2])
    return dict(codes)
