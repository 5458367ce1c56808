"""An encoding format: its layout, and which opcode is which instruction."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

from msgspec import Struct

from webref.decode.dialect import Dialect
from webref.decode.machine import Machine
from webref.decode.modes import switched_mode
from webref.decode.settings import Setting, Switches
from webref.model.encodings.bits import Piece, field_values, stored_bits
from webref.model.encodings.formats import EncodingFormat, MachineCode, Row
from webref.model.places import Place
from webref.queries.encodings.diagram import Diagram, Drawing
from webref.queries.encodings.requests import find_processor, find_switches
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
    name: str | None = None  # what the target's manual calls the value of the leading field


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
    features: str = ""


def format_page(snapshot: Snapshot, unit: str, name: str, cpu: str = "", features: str = "") -> FormatPage:
    """`features` change the processor's, or without one stand in for it."""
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
    opcodes = (
        _opcode_map(machine, fact, members, cpu, find_switches(features))
        if machine and members and fact.opcode
        else None
    )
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
        opcode_map=opcodes,
        features=features,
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


def _opcode_map(
    machine: Machine, fact: EncodingFormat, members: Sequence[Row], cpu: str, switches: Switches
) -> OpcodeMap:
    opcode = _Opcode(fact.opcode, machine.dialect)
    setting = _setting(machine, members, cpu, switches)
    allowed = machine.allowed(members, setting)
    members = members if switches else allowed
    used = _by_value(machine, opcode, allowed, is_other=False)
    slots = [opcode.slot(value, value, "used", found) for value, found in used.items()]
    if opcode.width > _MAX_MAPPED_BITS or not members:
        return OpcodeMap(opcode.widths, sorted(slots, key=lambda slot: slot.first), len(used), None, None)
    rivals = machine.allowed(_sharing_space(machine, fact, members), setting)
    states = opcode.states(rivals)
    exact = (row for row in rivals if opcode.value(int(row.mask, 16)) == (1 << opcode.width) - 1)
    others = {
        v: found for v, found in _by_value(machine, opcode, exact, is_other=True).items() if v not in used
    }
    for value in used:
        states[value] = ord("u")
    other_count, free_count = states.count(b"1"), states.count(b"0")
    # A map of several fields is sparse, so it shows only the stretches in which the format has opcodes. With
    # features, those of the extensions that are left out count too, as they are what has become free.
    starts = {opcode.value(int(row.bits, 16)) // opcode.stretch * opcode.stretch for row in members}
    for start in sorted(starts.union(opcode.custom_stretches() if switches else ())):
        slots += _rest(opcode, states, others, start)
    return OpcodeMap(
        opcode.widths, sorted(slots, key=lambda slot: slot.first), len(used), other_count, free_count
    )


def _setting(machine: Machine, members: Sequence[Row], cpu: str, switches: Switches) -> Setting:
    mode = switched_mode(machine.dialect.modes, None, switches)
    if mode is None and all(machine.mode_with(row, cpu) for row in members):
        mode = machine.mode_with(members[0], cpu)
    setting = machine.setting(cpu, mode, switches)
    if cpu or switches:
        return Setting(setting.mode, setting.features, True, True, setting.chosen)
    # Any processor's.
    return Setting(setting.mode, setting.features, chosen=setting.mode.on | setting.mode.off)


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

    def __init__(self, pieces: Sequence[Piece], dialect: Dialect) -> None:
        self._pieces, self._dialect = pieces, dialect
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
        values = field_values(self._pieces, word)
        leading = next(iter(values))
        is_one_value = len(values) > 1 or first == last
        name = (
            self._dialect.opcode_name(leading, values[leading], self.widths[leading]) if is_one_value else ""
        )
        return Slot(first, last, values, state, occupants, name or None)

    def custom_stretches(self) -> Iterator[int]:
        """The starts of those that the target's manual leaves to vendors."""
        field, width = next(iter(self.widths.items()))
        span = 1 << self.width - width
        for value in range(1 << width) if span > 1 else ():
            if self._dialect.opcode_name(field, value, width).startswith("custom"):
                yield from range(value * span, (value + 1) * span, self.stretch)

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
