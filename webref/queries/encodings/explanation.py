"""Adds to an instruction what LLVM's tools do not show: its fields, their bits and their source lines."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from webref.decode.cutting import Cut
from webref.decode.dialect import BytePart
from webref.decode.nearest import Neighbours
from webref.decode.reader import Reader, Reading, Step
from webref.decode.settings import Setting
from webref.decode.text import Part
from webref.model.processors import ALWAYS, Condition
from webref.model.records.record import Record
from webref.queries.encodings.answers import Decoded, Nearest, OtherReading
from webref.queries.encodings.diagram import with_bits
from webref.queries.encodings.layouts import Formats, RecordEncoding
from webref.queries.instructions.target import Target, target_of
from webref.store import pacing
from webref.store.snapshot import Snapshot

MAX_NEAREST = 100  # on one page

_LONGEST = 32  # bytes of an instruction


class Explainer:
    def __init__(
        self, snapshot: Snapshot, reader: Reader, settings: Sequence[Setting], *, lists_readings: bool
    ) -> None:
        self._snapshot, self._reader, self._settings = snapshot, reader, settings
        self._machine, self._lists_readings = reader.machine, lists_readings
        self._target = target_of(snapshot, self._machine.unit)
        self._formats = snapshot.cached(Formats, self._machine.unit)
        self._records: dict[str, Record] = {}
        self._nearest_left = MAX_NEAREST
        self._needs, self._summary = cache(self._needs_of), cache(self._summary_of)
        self._drawn = cache(self._draw)

    def explain(self, cuts: Sequence[Cut]) -> list[Decoded]:
        """Equal bytes are worked out once. The offsets are the caller's to set."""
        distinct = {(cut.data, cut.record, cut.line is None): cut for cut in cuts}
        read = {key: self._read(cut) for key, cut in distinct.items()}
        names = {cut.record for cut in cuts} | {
            reading.match.row.name for _, reading in read.values() if reading
        }
        self._records |= self._snapshot.records.several(self._machine.unit, names - self._records.keys())
        shared = {key: self._explain(cut, *read[key]) for key, cut in distinct.items()}
        return [self._placed(shared[cut.data, cut.record, cut.line is None], cut) for cut in cuts]

    def _placed(self, shared: Decoded, cut: Cut) -> Decoded:
        decoded = replace(shared, address=cut.address)
        if cut.line:
            decoded.assembly = cut.line.text
            if self._machine.dialect.toolchain.can_have_target(decoded.assembly or ""):
                decoded.target = cut.line.target
            decoded.text = decoded.text or (decoded.assembly if decoded.record else None)
        elif not decoded.record and self._machine.code.is_decodable and self._nearest_left > 0:
            self._nearest_left -= 1
            data = cut.segment.data[cut.at : cut.at + _LONGEST]
            decoded.nearest, decoded.other_modes = self._nearest(data), self._other_modes(data, cut.setup.cpu)
        decoded.headline = decoded.assembly or decoded.text
        return decoded

    def _read(self, cut: Cut) -> tuple[Step, Reading | None]:
        """llvm-mc's record wins if it has these fixed bits, or if no record has."""
        pacing.check()
        reader, data = self._reader, cut.data
        step = reader.step(data, 0, self._settings)
        own = reader.reading(data, step.spot, step.setting) if step.setting else None
        row = self._machine.rows.get(cut.record)
        if row and not (own and own.match.row is row):
            named = reader.reading_as(data, step.spot, row, step.setting or self._settings[0])
            if named and (own is None or named.match.has_fixed_bits):
                return step, named
        return step, None if cut.is_unmatched and own and own.size != cut.size else own

    def _explain(self, cut: Cut, step: Step, reading: Reading | None) -> Decoded:
        reader = self._reader
        decoded = Decoded(offset=0, size=cut.size, bytes=cut.data.hex(" "))
        if reading:
            self._fill(decoded, reading, is_confirmed=bool(cut.line or cut.record))
            decoded.candidates = [row.name for row in reader.candidates(step, reading)]
        elif cut.line or cut.record:
            self._fill_by_bytes(decoded, cut)
        if form := self._target.forms.get(decoded.record or ""):
            decoded.mnemonic, decoded.needs = form.mnemonic, self._needs(form.gate)
        if self._lists_readings and step.spot.hits and not (reading and reader.setting.is_processor):
            decoded.readings = list(map(self._other_reading, reader.readings(cut.data, step, reading)))
        step.spot.matches.clear()
        return decoded

    def _fill(self, decoded: Decoded, reading: Reading, is_confirmed: bool) -> None:
        match, dialect = reading.match, self._reader.dialect
        decoded.record, decoded.text, decoded.parts = match.row.name, reading.text, reading.parts
        decoded.raw_operands = [part.operand for part in reading.parts if part.is_raw]
        decoded.fields, decoded.trailing = match.values, dialect.trailing_fields(match)
        if match.following and not decoded.trailing:
            order = self._settings[0].mode.order
            decoded.trailing = {"following": int.from_bytes(order.write_data(match.following))}
        decoded.encoding = self._encoding(reading)
        decoded.packed = dialect.packed(match)
        if dialect.trailing_size(match) > len(match.following) and not is_confirmed:
            decoded.warning = "The bytes end before this instruction does."
        elif not match.has_fixed_bits:
            decoded.warning = "LLVM's C++ writes some of these bits, so they are not the record's fixed ones."
        elif not reading.is_valid and not is_confirmed:
            decoded.warning = "The fixed bits match, but a field has a value that its operand cannot have."

    def _encoding(self, reading: Reading) -> RecordEncoding | None:
        blank = self._drawn(
            reading.match.row.name, tuple(part.operand for part in reading.parts if part.operand)
        )
        if blank is None or blank.diagram is None:
            return blank
        diagram = with_bits(blank.diagram, reading.match.word, self._formats.is_reversed, reading.parts)
        return replace(blank, diagram=diagram)

    def _draw(self, record: str, operands: tuple[str, ...]) -> RecordEncoding | None:
        return self._formats.encoding(self._records[record], [Part("", operand) for operand in operands])

    def _fill_by_bytes(self, decoded: Decoded, cut: Cut) -> None:
        record, setting = self._records.get(cut.record), self._reader.setting
        decoded.byte_parts = self._reader.dialect.byte_parts(
            cut.data, setting.mode, record, (cut.line and cut.line.text) or ""
        )
        decoded.fields = _values(decoded.byte_parts)
        if record and record.name in self._target.forms:
            decoded.record, decoded.candidates = record.name, [record.name]
            decoded.encoding = self._drawn(record.name, ())
            if setting.is_processor and (lack := lacking(self._target, record.name, setting.features)):
                decoded.warning = f"{cut.setup.cpu} does not have this instruction, which {lack}."

    def _nearest(self, data: bytes) -> Nearest | None:
        reader, setting, unit = self._reader, self._settings[0], self._machine.unit
        neighbours, spot = self._snapshot.cached(Neighbours, unit), reader.step(data, 0, ()).spot
        near = neighbours.nearest(spot, setting)
        reading = near and reader.reading_as(data, spot, near.row, setting, near.rivals)
        record = self._snapshot.records.get(unit, reading.match.row.name) if reading else None
        if near is None or reading is None or record is None:
            return None
        encoding = self._formats.encoding(record, reading.parts, reading.match.word)
        unused = neighbours.unused_fields(near) if near.is_stray else []
        off_bits = self._formats.bit_numbers(near.off, near.row.size)
        return Nearest(record.name, near.row.mnemonic, reading.text, off_bits, unused, encoding)

    def _other_modes(self, data: bytes, cpu: str) -> list[str]:
        own, names = self._settings[0].mode, []
        for mode in self._machine.modes_of(cpu):
            if mode is not own and mode.order == own.order:
                reader = Reader(self._machine, cpu, mode)
                names += [mode.name] if reader.step(data, 0, [reader.setting]).setting else []
        return names

    def _other_reading(self, reading: Reading) -> OtherReading:
        row = reading.match.row
        needs = "; ".join(str(condition.simplified()) for condition in self._machine.gates[row.gate])
        summary = self._summary(tuple(reading.processors))
        return OtherReading(
            row.name, row.mnemonic, reading.text, reading.size, reading.processors, summary, needs
        )

    def _summary_of(self, processors: tuple[str, ...]) -> str:
        return self._target.set_of(processors).summary

    def _needs_of(self, gate: int) -> str | None:
        needs = self._target.needs([self._target.table.gates[gate].predicates])
        return str(needs) if needs else None


def requirement_of(target: Target, record: str) -> Condition:
    form = target.forms.get(record)
    return target.requirement(target.gate(form).predicates) if form else ALWAYS


def lacking(target: Target, record: str, features: frozenset[str]) -> str:
    """Why these features rule a record out, as in `needs avx2`; empty where they do not."""
    unmet = list(requirement_of(target, record).unmet(features))
    return f"needs {' and '.join(map(str, unmet))}" if unmet else ""


def _values(parts: Sequence[BytePart]) -> dict[str, int]:
    """As stored. A part that is one field is a little-endian number."""
    values: dict[str, int] = {}
    for part in parts:
        for field in filter(lambda field: field.name, part.fields):
            is_whole = len(part.fields) == 1
            name = field.name if is_whole else f"{part.title}.{field.name}"
            name = next(
                filter(lambda other: other not in values, (name, *(f"{name}{n}" for n in range(2, 17))))
            )
            values[name] = (
                int.from_bytes(bytes.fromhex(part.bytes), "little") if is_whole else int(field.bits, 2)
            )
    return values
