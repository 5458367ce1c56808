"""A register: its parts, what it is part of, its classes and its numbers."""

from itertools import groupby

from msgspec import Struct

from webref.model.facts import Entry
from webref.model.places import Place
from webref.model.records.record import Record
from webref.model.registers.register_file import ImplicitUses, Register
from webref.queries.page import EntryPage, unknown
from webref.queries.records.bit_fields import set_parts
from webref.queries.registers.convention import conventions_with
from webref.queries.registers.drawing import Drawing, nesting, overlapping
from webref.queries.registers.spans import Span, spans_of_set
from webref.queries.registers.table import RegisterTable, has_registers, register_table, require_registers
from webref.store.records import RecordName
from webref.store.snapshot import Snapshot


class Encoding(Struct):
    """LLVM's HWEncoding, in whose upper bits a target can keep flags."""

    value: int
    place: Place | None
    parts: list[str]  # where its bits are set one range at a time


class DwarfNumber(Struct):
    number: int
    flavour: str  # empty where all flavours have this number


class Relatives(Struct):
    """Registers of one width."""

    bits: int | None
    spans: list[Span]


class RegisterPage(EntryPage, kw_only=True):
    spellings: tuple[str, ...]  # in assembly
    in_mir: str
    place: Place | None
    record: RecordName | None  # that defines it; for a tuple, the RegisterTuples
    is_tuple: bool
    is_artificial: bool
    encoding: Encoding | None
    dwarf: list[DwarfNumber]
    subregisters: list[str]
    superregisters: list[str]
    overlaps: tuple[str, ...]  # which share no sub-register with it
    classes: list[str]
    inferred: list[str]  # those of them that no record holds
    has_inferred: bool  # whether the snapshot has the classes that tblgen infers
    nesting: Drawing
    overlapping: Drawing
    below: list[Relatives]
    above: list[Relatives]
    assigned_by: list[str]  # calling conventions
    saved_by: list[str]
    readers: tuple[str, ...]  # the opcodes that use it implicitly
    writers: tuple[str, ...]


def register_page(snapshot: Snapshot, unit: str, name: str) -> RegisterPage:
    table = register_table(snapshot, unit)
    unit, number = table.unit, table.number_of(name)
    if number is None:
        require_registers(snapshot, unit)
        unknown(snapshot, "register", unit, name)
    register, classes = table.registers[number], table.classes_of(number)
    record = snapshot.records.get(unit, register.tuples or register.name)
    below, above = table.subregisters(number), table.superregisters(number)
    uses = snapshot.facts.get(ImplicitUses, unit, register.name)
    assigning, saving = conventions_with(snapshot, unit, register.name)
    return RegisterPage(
        unit=unit,
        name=register.name,
        spellings=register.spellings,
        in_mir=f"${register.name.lower()}",
        place=Place(record.origin[0].path, record.origin[0].line) if record else None,
        record=RecordName(unit, record.name, record.label) if record else None,
        is_tuple=bool(register.tuples),
        is_artificial=register.is_artificial,
        encoding=_encoding(snapshot, table, register, record),
        dwarf=_dwarf(register.dwarf, snapshot.unit(unit).known_target.dwarf_flavours),
        subregisters=[each.name for each in table.named(below)],
        superregisters=[each.name for each in table.named(sorted(above))],
        overlaps=register.overlaps,
        classes=[each.name for each in classes],
        inferred=[each.name for each in classes if each.inferred_from],
        has_inferred=table.has_inferred,
        nesting=nesting(table, number),
        overlapping=overlapping(table, number, above),
        below=_by_width(table, below),
        above=_by_width(table, sorted(above)),
        assigned_by=assigning,
        saved_by=saving,
        readers=uses.readers if uses else (),
        writers=uses.writers if uses else (),
    )


def registers_called(snapshot: Snapshot, text: str, unit: str | None = None) -> list[Entry]:
    """As assembly or MIR spells one. This also finds the wide tuples, which have no stored entry."""
    units = [unit] if unit else [each.name for each in snapshot.manifest.units]
    tables = (register_table(snapshot, name) for name in units if has_registers(snapshot, name))
    found = ((table.unit, table.registers[n]) for table in tables if (n := table.number_of(text)) is not None)
    return [
        Entry(kind="register", unit=name, name=register.name, summary=", ".join(register.spellings))
        for name, register in found
    ]


def _encoding(
    snapshot: Snapshot, table: RegisterTable, register: Register, record: Record | None
) -> Encoding | None:
    if register.encoding is None:
        return None
    if register.tuples:
        record = snapshot.records.get(table.unit, table.registers[register.parts[0]].name)
    field = record.field("HWEncoding") if record else None
    parts = [text for text, _ in set_parts(snapshot, field, register.encoding)] if field else []
    return Encoding(register.encoding, field.place if field else None, parts)


def _dwarf(numbers: tuple[int, ...], flavours: tuple[str, ...]) -> list[DwarfNumber]:
    if len(set(numbers)) == 1 and len(numbers) >= len(flavours):
        return [DwarfNumber(numbers[0], "")] if numbers[0] >= 0 else []
    names = (flavours[at] if at < len(flavours) else f"flavour {at}" for at in range(len(numbers)))
    return [DwarfNumber(number, name) for number, name in zip(numbers, names, strict=True) if number >= 0]


def _by_width(table: RegisterTable, numbers: list[int]) -> list[Relatives]:
    """The narrowest first."""
    ordered = sorted(numbers, key=table.widths.__getitem__)
    return [
        Relatives(bits or None, spans_of_set(table, group))
        for bits, group in groupby(ordered, table.widths.__getitem__)
    ]
