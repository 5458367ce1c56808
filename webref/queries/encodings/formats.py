"""An encoding format: its layout, and which opcode is which instruction."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

from msgspec import Struct

from webref.decode.machine import Machine
from webref.model.bits import Piece, field_values, stored_bits
from webref.model.encodings import EncodingFormat, MachineCode, Row
from webref.model.places import Place
from webref.queries.encodings.decode import find_processor
from webref.queries.encodings.diagram import Diagram, Drawing
from webref.queries.instructions.target import target_of
from webref.queries.page import EntryPage, unknown
from webref.store.snapshot import Snapshot

_MAX_MAPPED_BITS = 20


class Occupant(Struct, gc=False):
    mnemonic: str | None
    record: str  # the first with this mnemonic and opcode
    format: str | None  # where it is another format's


class Slot(Struct, gc=False):
    """One opcode, or a run of them that is free or that another format takes."""

    first: int  # the opcode's fields side by side
    last: int
    fields: dict[str, int]  # of `first`
    state: str  # used, other or free
    occupants: list[Occupant] = []


class OpcodeMap(Struct):
    fields: dict[str, int]  # their widths
    slots: list[Slot]
    used: int
    other: int | None  # None where the opcode is too wide to count
    free: int | None


class FormatPage(EntryPage, kw_only=True):
    place: Place
    diagram: Diagram
    bases: tuple[str, ...]
    derived: tuple[str, ...]
    record_count: int
    processors: list[str]  # those with an instruction in this format
    processors_summary: str
    needs_processor: bool
    cpu: str | None
    opcode_map: OpcodeMap | None


def format_page(snapshot: Snapshot, unit: str, name: str, cpu: str = "") -> FormatPage:
    unit = snapshot.unit(unit).name
    fact = snapshot.facts.get(EncodingFormat, unit, name) or unknown(snapshot, "encoding", unit, name)
    code, target = snapshot.facts.get(MachineCode, unit, ""), target_of(snapshot, unit)
    machine = snapshot.cached(Machine, unit) if code and code.is_decodable else None
    members = snapshot.cached(_members, unit, name) if machine else []
    gates = {target.forms[row.name].gate for row in members}
    having = {processor for gate in gates for processor in target.table.gates[gate].processors}
    processors = [processor for processor in target.processors if processor in having]
    if machine:
        cpu = find_processor(machine, cpu) or _default_processor(machine, fact, members)
    drawing = Drawing(fact.stored.layout(), fact.lets, bool(code and code.is_reversed), fact.opcode)
    return FormatPage(
        unit=unit,
        name=name,
        place=fact.place,
        diagram=drawing.diagram(),
        bases=fact.bases,
        derived=fact.derived,
        record_count=fact.record_count,
        processors=processors,
        processors_summary=target.set_of(having).summary if having else "",
        needs_processor=bool(machine and machine.dialect.needs_processor),
        cpu=cpu or None,
        opcode_map=_opcode_map(machine, fact, members, cpu) if machine and members and fact.opcode else None,
    )


def _members(snapshot: Snapshot, unit: str, name: str) -> list[Row]:
    machine = snapshot.cached(Machine, unit)
    lists = {at for at, names in enumerate(machine.table.formats) if name in names}
    return [row for row in machine.table.rows if row.formats in lists]


def _default_processor(machine: Machine, fact: EncodingFormat, members: Sequence[Row]) -> str:
    """Where one is needed, that with the most opcodes; of the generation in the format's name, if any."""
    if not machine.dialect.needs_processor:
        return ""
    plain = [row for row in members if machine.table.formats[row.formats][-1] == fact.name]
    mnemonics = defaultdict(set)
    for row in plain or members:
        mnemonics[row.gate].add(row.mnemonic)

    def count(cpu: str) -> int:
        setting = machine.setting(cpu, None)
        held = (
            found for gate, found in mnemonics.items() if setting.tier(gate, machine.gates[gate]) is not None
        )
        return len(set().union(*held))

    named = [cpu for cpu, of in machine.processors.items() if (of.family or "-").lower() in fact.name.lower()]
    return max(list(filter(count, named)) or machine.processors, key=count, default="")


def _opcode_map(machine: Machine, fact: EncodingFormat, members: Sequence[Row], cpu: str) -> OpcodeMap:
    opcode = _Opcode(fact.opcode)
    mode = machine.mode_with(members[0], cpu)
    setting = machine.setting(cpu, mode)
    members = [row for row in members if machine.tier(row, setting) is not None]
    used = _by_value(machine, opcode, members, is_other=False)
    slots = [opcode.slot(value, value, "used", found) for value, found in used.items()]
    if opcode.width > _MAX_MAPPED_BITS or not members:
        return OpcodeMap(opcode.widths, sorted(slots, key=lambda slot: slot.first), len(used), None, None)
    rivals = [row for row in _sharing_space(machine, fact, members) if machine.tier(row, setting) is not None]
    states = opcode.states(rivals)
    exact = (row for row in rivals if opcode.value(int(row.mask, 16)) == (1 << opcode.width) - 1)
    others = {
        v: found for v, found in _by_value(machine, opcode, exact, is_other=True).items() if v not in used
    }
    for value in used:
        states[value] = ord("u")
    other_count, free_count = states.count(b"1"), states.count(b"0")
    # A map of several fields is sparse, so it shows only the stretches in which the format has opcodes.
    for start in sorted({value - value % opcode.stretch for value in used}):
        slots += _rest(opcode, states, others, start)
    return OpcodeMap(
        opcode.widths, sorted(slots, key=lambda slot: slot.first), len(used), other_count, free_count
    )


def _sharing_space(machine: Machine, fact: EncodingFormat, members: Sequence[Row]) -> Iterator[Row]:
    """The instructions whose fixed bits agree with those that the format gives all its members."""
    first = int(members[0].bits, 16)
    varying = reduce(or_, (int(row.bits, 16) ^ first | ~int(row.mask, 16) for row in members))
    constant, size = fact.stored.layout().mask & ~varying, members[0].size
    for (row_size, _), masks in machine.masks.items():
        for mask, buckets in masks if row_size == size or machine.dialect.modes[0].order.starts_low else ():
            shared = mask & constant
            agreeing = (at for bits, at in buckets.items() if not (bits ^ first) & shared)
            yield from (row for at in agreeing for row in machine.buckets[at] if not row.is_parser_only)


def _by_value(
    machine: Machine, opcode: "_Opcode", rows: Iterable[Row], is_other: bool
) -> dict[int, list[Occupant]]:
    found: dict[int, dict[str | None, Occupant]] = defaultdict(dict)
    for row in sorted(rows, key=lambda row: row.is_parser_only):
        format_name = next(reversed(machine.table.formats[row.formats]), None) if is_other else None
        occupants = found[opcode.value(int(row.bits, 16))]
        occupants.setdefault(row.mnemonic, Occupant(row.mnemonic, row.name, format_name))
    return {value: list(occupants.values()) for value, occupants in found.items()}


def _rest(
    opcode: "_Opcode", states: bytearray, others: dict[int, list[Occupant]], start: int
) -> Iterator[Slot]:
    for run in re.finditer(rb"0+|1+", states[start : start + opcode.stretch]):
        first, last = start + run.start(), start + run.end() - 1
        occupants = {o.mnemonic: o for value in range(first, last + 1) for o in others.get(value, ())}
        yield opcode.slot(first, last, "free" if run[0].startswith(b"0") else "other", [*occupants.values()])


class _Opcode:
    """A format's opcode fields, read as one number with the leading field on top."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._pieces = pieces
        self.widths = {name: stored.bit_count() for name, stored in stored_bits(pieces).items()}
        self.width = sum(piece.width for piece in pieces)
        self.stretch = 1 << (self.width if len(self.widths) == 1 else [*self.widths.values()][-1])

    def value(self, word: int) -> int:
        value = 0
        for piece in self._pieces:
            value = value << piece.width | (word & piece.mask) >> piece.low
        return value

    def slot(self, first: int, last: int, state: str, occupants: list[Occupant]) -> Slot:
        word, rest = 0, first
        for piece in reversed(self._pieces):
            word, rest = word | rest << piece.low & piece.mask, rest >> piece.width
        return Slot(first, last, field_values(self._pieces, word), state, occupants)

    def states(self, rows: Iterable[Row]) -> bytearray:
        """For each value, `1` where some row can have it and `0` elsewhere. A row's operand can overlap the
        opcode, so each row stands for a set of values, kept as the bits of one number."""
        taken = 0
        for fixed, value in {(self.value(int(row.mask, 16)), self.value(int(row.bits, 16))) for row in rows}:
            values = 1 << value
            for at in range(self.width):
                if not fixed >> at & 1:
                    values |= values << (1 << at)
            taken |= values
        return bytearray(f"{taken:0{1 << self.width}b}"[::-1], "ascii")
