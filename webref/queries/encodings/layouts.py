"""How an instruction is encoded, and how an opcode's encodings differ; parts of their pages."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from msgspec import Struct

from webref.decode.dialect import ByteFact, Dialect
from webref.decode.dialects import dialect_of
from webref.decode.text import Part, syntax_parts
from webref.model.encodings.bits import field_values, layout_of
from webref.model.encodings.formats import DecodingTable, EncodingFormat, MachineCode, Row
from webref.model.records.record import Record
from webref.queries.encodings.diagram import Diagram, diagram_of
from webref.queries.instructions.examples import opcode_examples
from webref.queries.instructions.target import Target, target_of
from webref.store.snapshot import Snapshot
from webref.text.lines import natural_key

_MAX_LAYOUTS = 8
_MAX_UNFOLDED = 4


class HardwareOpcode(Struct, gc=False):
    format: str | None
    opcode: str  # as text, since it can have several fields; empty where the format has none


class RecordEncoding(Struct):
    unit: str
    record: str
    format: str | None
    opcode: str
    diagram: Diagram | None
    byte_facts: list[ByteFact]  # in place of a diagram, for X86


class SharedLayout(Struct):
    encoding: RecordEncoding  # of the first of the records that have it
    records: list[str]
    processors: str  # a summary


class TryIt(Struct):
    """A line to start from in the assembler."""

    text: str
    cpu: str | None
    mode: str | None


class OpcodeEncodings(Struct):
    unit: str
    variants: dict[str, HardwareOpcode]
    layouts: list[SharedLayout]  # the plainest form's generations first
    unfolded: int  # how many of them to show at once
    total: int
    try_it: TryIt | None = None


class Formats:
    """A unit's formats. Get them with `snapshot.cached(Formats, unit)`."""

    def __init__(self, snapshot: Snapshot, unit: str) -> None:
        self.unit = unit
        self.by_name = {fact.name: fact for fact in snapshot.facts.all(EncodingFormat, unit)}
        code = snapshot.facts.get(MachineCode, unit, "")
        self.is_reversed = bool(code and code.is_reversed)
        self._dialect = dialect_of(snapshot.unit(unit), code) if code else Dialect
        self.has_assembler = bool(self._dialect.modes[0].triple)

    def of(self, classes: Sequence[str]) -> EncodingFormat | None:
        """The last of the formats with the most opcode bits."""
        formats = [self.by_name[name] for name in reversed(classes) if name in self.by_name]
        return max(formats, key=lambda found: sum(piece.width for piece in found.opcode), default=None)

    def bit_numbers(self, mask: int, size: int) -> list[int]:
        """As a diagram numbers the bits of an instruction of `size` bytes, from the left."""
        top = 8 * size - 1
        return [top - at if self.is_reversed else at for at in range(top, -1, -1) if mask >> at & 1]

    def hardware_opcode(self, record: Record) -> HardwareOpcode:
        found, layout = self.of(record.classes), layout_of(record, self.is_reversed)
        if found is None or layout is None:
            return HardwareOpcode(None, self._dialect.bytes_in_brief(record))
        return _opcode_in(found, layout.bits)

    def encoding(
        self, record: Record, syntax: Sequence[Part] | None, word: int | None = None
    ) -> RecordEncoding | None:
        found, hardware = self.of(record.classes), self.hardware_opcode(record)
        facts = self._dialect.byte_facts(record)
        diagram = diagram_of(record, self.is_reversed, syntax, found.opcode if found else (), word)
        if diagram is None and not facts:
            return None
        return RecordEncoding(self.unit, record.name, hardware.format, hardware.opcode, diagram, facts)


class _Outline(NamedTuple):
    layout: Hashable  # equal for equal diagrams; None without one
    opcode: HardwareOpcode


class _Outlines:
    """An opcode can have hundreds of records. The decoder's table has most, and is far quicker to read."""

    def __init__(self, snapshot: Snapshot, unit: str) -> None:
        self._records, self._formats = snapshot.records, snapshot.cached(Formats, unit)
        table = snapshot.facts.get(DecodingTable, unit, "")
        self._rows = {row.name: row for row in table.rows} if table else {}
        self._row_formats = list(map(self._formats.of, table.formats)) if table else []

    def of(self, names: Sequence[str]) -> dict[str, _Outline]:
        records = self._records.several(
            self._formats.unit, [name for name in names if name not in self._rows]
        )
        return {
            name: self._of_record(records[name]) if name in records else self._of_row(self._rows[name])
            for name in names
        }

    def _of_record(self, record: Record) -> _Outline:
        return _Outline(layout_of(record, self._formats.is_reversed), self._formats.hardware_opcode(record))

    def _of_row(self, row: Row) -> _Outline:
        found = self._row_formats[row.formats]
        opcode = _opcode_in(found, int(row.bits, 16)) if found else HardwareOpcode(None, "")
        return _Outline((row.size, row.mask, row.bits, row.pieces), opcode)


def _opcode_in(found: EncodingFormat, word: int) -> HardwareOpcode:
    values = field_values(found.opcode, word)
    # A lone field under another name, such as RISC-V's funct6, is not what its manual calls the opcode.
    if len(values) == 1 and "op" in next(iter(values)).lower():
        (value,) = values.values()
        return HardwareOpcode(found.name, f"{value} ({value:#x})")
    texts = (f"{name}={value:#x}" if value > 9 else f"{name}={value}" for name, value in values.items())
    return HardwareOpcode(found.name, " ".join(texts))


def record_encoding(snapshot: Snapshot, unit: str, record: Record) -> RecordEncoding | None:
    """None for a pseudo, and for any record that is no instruction."""
    target = target_of(snapshot, unit)
    if not _has_bits(target, record.name):
        return None
    return snapshot.cached(Formats, target.unit).encoding(record, _syntax(target, record.name))


def opcode_encodings(
    snapshot: Snapshot, unit: str, mnemonic: str, record_names: Iterable[str]
) -> OpcodeEncodings:
    target = target_of(snapshot, unit)
    formats = snapshot.cached(Formats, target.unit)
    names = [name for name in record_names if _has_bits(target, name)]
    outlines = snapshot.cached(_Outlines, target.unit).of(names)
    sharing: dict[Hashable, list[str]] = defaultdict(list)
    for name in sorted(names, key=lambda name: _plainness(target, name)):
        if target.forms[name].kind == "real" and outlines[name].layout:
            sharing[outlines[name].layout].append(name)
    groups = _telling_first(target, list(sharing.values()))[:_MAX_LAYOUTS]
    for group in groups:
        group.sort(key=lambda name: target.forms[name].mnemonic != mnemonic)
    records = snapshot.records.several(target.unit, [group[0] for group in groups])
    layouts = [
        SharedLayout(encoding, group, _processors(target, group))
        for group in groups
        if (encoding := formats.encoding(records[group[0]], _syntax(target, group[0])))
    ]
    pseudos = [target.forms[layout.records[0]].pseudos[:1] for layout in layouts]
    unfolded = pseudos.count(pseudos[0]) if pseudos and pseudos[0] else _MAX_UNFOLDED
    variants = {name: outline.opcode for name, outline in outlines.items()}
    return OpcodeEncodings(
        target.unit,
        variants,
        layouts,
        unfolded,
        len(sharing),
        _try_it(snapshot, target, mnemonic, list(outlines)),
    )


def _try_it(snapshot: Snapshot, target: Target, mnemonic: str, records: Sequence[str]) -> TryIt | None:
    """The newest processor's example, or else the mnemonic where it takes no operands."""
    if not snapshot.cached(Formats, target.unit).has_assembler:
        return None
    examples = opcode_examples(snapshot, target.unit, mnemonic)
    if newest := max(examples, key=lambda example: target.ranks.get(example.cpu or "", -1), default=None):
        return TryIt(newest.text, newest.cpu, newest.mode)
    syntaxes = (target.syntax(target.forms[name]) for name in records)
    return TryIt(mnemonic, None, None) if any(each and each.text == mnemonic for each in syntaxes) else None


def _telling_first(target: Target, groups: list[list[str]]) -> list[list[str]]:
    """Where no pseudo orders them: each generation's commonest short layout, or the most widely available."""
    if any(target.forms[group[0]].pseudos for group in groups):
        return groups
    if not any(processor.family for processor in target.processors.values()):
        return sorted(groups, key=lambda group: -len(target.gate(target.forms[group[0]]).processors))
    alike: dict[str, list[list[str]]] = defaultdict(list)
    for group in groups:
        alike[_processors(target, group)].append(group)
    for own in alike.values():
        own.sort(key=lambda group: (target.forms[group[0]].size or 0, -len(group)))
    return [group for turn in zip_longest(*alike.values()) for group in turn if group]


def _has_bits(target: Target, name: str) -> bool:
    return name in target.forms and target.forms[name].kind != "pseudo"


def _syntax(target: Target, name: str) -> list[Part]:
    syntax = target.syntax(target.forms[name])
    return list(syntax_parts(syntax.written or syntax.text)) if syntax else []


def _plainness(target: Target, name: str) -> tuple[object, ...]:
    """Keeps a pseudo's real forms together, by generation."""
    form = target.forms[name]
    syntax, processors = target.syntax(form), target.gate(form).processors
    age = target.ranks[processors[0]] if processors else len(target.processors)
    if not form.pseudos:
        return True, form.size or 0, len(syntax.text) if syntax else 0, "", age, natural_key(name)
    pseudo = form.pseudos[0]
    return False, target.forms[pseudo].size or 0, len(pseudo), pseudo, age, natural_key(name)


def _processors(target: Target, names: Sequence[str]) -> str:
    processors = {cpu for name in names for cpu in target.gate(target.forms[name]).processors}
    return target.set_of(processors).summary if processors else ""
