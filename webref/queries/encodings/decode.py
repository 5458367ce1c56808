"""The decoder's answer: pasted bytes as instructions."""

from collections.abc import Sequence

from msgspec import Struct

from webref.decode.machine import Machine
from webref.decode.modes import Mode
from webref.decode.reader import Reader, Reading, Step
from webref.decode.settings import read_switches
from webref.decode.text import Part
from webref.model.encodings import MachineCode
from webref.model.errors import BadInputError
from webref.model.pasted_bytes import read_pasted
from webref.model.records import Record
from webref.queries.arguments import Window
from webref.queries.encodings.layouts import Formats, RecordEncoding
from webref.queries.instructions.target import target_of
from webref.queries.page import nearest
from webref.store.snapshot import Snapshot

_VIRTUAL_TARGETS = frozenset({"NVPTX", "SPIRV", "DirectX"})
_MAX_FEATURES_LENGTH = 4000


class DecodeRequest(Struct, frozen=True):
    bytes: str
    cpu: str = ""
    mode: str = ""
    features: str = ""


class OtherReading(Struct):
    record: str
    mnemonic: str | None
    text: str
    size: int
    processors: list[str]
    summary: str  # of the processors
    needs: str  # its predicates' conditions


class Decoded(Struct, kw_only=True):
    """With a null `record`, these bytes match nothing."""

    offset: int
    size: int
    bytes: str
    record: str | None = None
    mnemonic: str | None = None
    text: str | None = None
    raw_operands: list[str] = []  # C++ prints these; the text has `<field=value>` for each
    warning: str | None = None
    fields: dict[str, int] = {}
    trailing: dict[str, int] = {}  # what follows the record's own bits, such as a literal
    candidates: list[str] = []
    readings: list[OtherReading] = []  # without a processor, all; with one, others' where it has none
    parts: list[Part] = []
    encoding: RecordEncoding | None = None


class DecoderForm(Struct, kw_only=True):
    unit: str
    request: DecodeRequest
    processors: list[str] = []
    modes: list[str] = []
    needs_processor: bool = False
    example: DecodeRequest | None = None


class DecodePage(DecoderForm, kw_only=True):
    read_as: str | None = None
    cpu: str | None = None
    mode: str | None = None
    instructions: list[Decoded] = []
    total: int = 0
    unmatched: int = 0  # bytes
    window: Window = Window()


class RefusedPage(DecoderForm, kw_only=True):
    """The form again, so that the input can be mended."""

    error: str
    is_supported: bool


def decode_page(snapshot: Snapshot, unit: str, request: DecodeRequest, window: Window) -> DecodePage:
    """With no bytes, the empty form."""
    machine = _machine(snapshot, snapshot.unit(unit).name)
    cpu, mode = find_processor(machine, request.cpu), _mode(machine, request.mode)
    if len(request.features) > _MAX_FEATURES_LENGTH:
        raise BadInputError(f"the features can take at most {_MAX_FEATURES_LENGTH:,} characters; name fewer")
    reader = Reader(machine, cpu, mode, read_switches(request.features))
    page = DecodePage(unit=machine.unit, request=request, cpu=cpu or None, window=window)
    _fill_choices(page, machine)
    if request.bytes.strip():
        pasted, order = read_pasted(request.bytes), reader.setting.mode.order
        data = pasted.data(order.write_word)
        steps = reader.steps(data)
        page.read_as, page.total = pasted.describe(order.description), len(steps)
        is_open = reader.setting.chosen and not cpu
        page.mode = None if is_open else reader.setting.mode.name
        page.unmatched = sum(step.size for step in steps if step.setting is None)
        page.instructions = _instructions(snapshot, reader, data, window.of(steps))
    return page


def refused_page(snapshot: Snapshot, unit: str, request: DecodeRequest, error: str) -> RefusedPage:
    unit = snapshot.unit(unit).name
    page = RefusedPage(unit=unit, request=request, error=error, is_supported=is_decodable(snapshot, unit))
    if page.is_supported:
        _fill_choices(page, _machine(snapshot, unit))
    return page


def is_decodable(snapshot: Snapshot, unit: str) -> bool:
    code = snapshot.facts.get(MachineCode, unit, "")
    return code is not None and code.is_decodable


def _machine(snapshot: Snapshot, unit: str) -> Machine:
    code = snapshot.facts.get(MachineCode, unit, "")
    if unit in _VIRTUAL_TARGETS:
        raise BadInputError(f"{unit} has no machine encoding: it is a virtual target, with nothing to decode")
    if code is None:
        raise BadInputError(f"{unit} has no instructions; choose a target to decode for")
    if not code.is_decodable:
        raise BadInputError(
            f"decoding is not supported for {unit}: its records lack `Inst` bits or a `Size`; use llvm-mc"
        )
    return snapshot.cached(Machine, unit)


def _fill_choices(form: DecoderForm, machine: Machine) -> None:
    form.processors, form.modes = list(machine.processors), [mode.name for mode in machine.dialect.modes]
    form.needs_processor = machine.dialect.needs_processor
    form.example = DecodeRequest(machine.dialect.example) if machine.dialect.example else None


def find_processor(machine: Machine, given: str) -> str:
    """A target ID such as `gfx90a:xnack-` names its processor."""
    wanted = given.strip().partition(":")[0].lower()
    found = next((name for name in machine.processors if name.lower() == wanted), None)
    if wanted and found is None:
        similar = nearest(wanted, machine.processors)
        cure = f"the nearest names are {', '.join(similar)}" if similar else "leave it out to try them all"
        raise BadInputError(f"{machine.unit} has no processor {given[:60]!r}; {cure}")
    return found or ""


def _mode(machine: Machine, given: str) -> Mode | None:
    modes, wanted = {mode.name: mode for mode in machine.dialect.modes}, given.strip().lower()
    if wanted and wanted not in modes:
        raise BadInputError(f"{machine.unit} has no mode {given[:60]!r}; choose from {', '.join(modes)}")
    return modes.get(wanted)


def _instructions(snapshot: Snapshot, reader: Reader, data: bytes, steps: Sequence[Step]) -> list[Decoded]:
    unit = reader.machine.unit
    best = [reader.reading(data, step.spot, step.setting) if step.setting else None for step in steps]
    records = snapshot.records.many(unit, {reading.match.row.name for reading in best if reading})
    instructions = []
    for step, reading in zip(steps, best, strict=True):
        offset = step.spot.offset
        decoded = Decoded(offset=offset, size=step.size, bytes=data[offset : offset + step.size].hex(" "))
        if reading:
            _fill(decoded, reader, reading, records[reading.match.row.name], snapshot.cached(Formats, unit))
            decoded.candidates = [row.name for row in reader.candidates(step, reading)]
        if not (reading and reader.setting.is_processor):
            others = reader.readings(data, step, reading)
            decoded.readings = [_other_reading(snapshot, reader.machine, other) for other in others]
        instructions.append(decoded)
    return instructions


def _fill(decoded: Decoded, reader: Reader, reading: Reading, record: Record, formats: Formats) -> None:
    match = reading.match
    decoded.record, decoded.mnemonic = match.row.name, match.row.mnemonic
    decoded.text, decoded.parts = reading.text, reading.parts
    decoded.raw_operands = [part.operand for part in reading.parts if part.is_raw]
    decoded.fields, decoded.trailing = match.values, reader.dialect.trailing_fields(match)
    decoded.encoding = formats.encoding(record, reading.parts, match.word)
    if reader.dialect.trailing_size(match) > len(match.following):
        decoded.warning = "The bytes end before this instruction does."
    elif not reading.is_valid:
        decoded.warning = "The fixed bits match, but a field has a value that its operand cannot have."


def _other_reading(snapshot: Snapshot, machine: Machine, reading: Reading) -> OtherReading:
    row = reading.match.row
    return OtherReading(
        record=row.name,
        mnemonic=row.mnemonic,
        text=reading.text,
        size=reading.size,
        processors=reading.processors,
        summary=target_of(snapshot, machine.unit).set_of(reading.processors).summary,
        needs="; ".join(str(condition).removeprefix("all or ") for condition in machine.gates[row.gate]),
    )
