"""The decoder's answer: pasted bytes as instructions."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from webref.decode.cutting import Cut, Cutter
from webref.decode.dialects import listed_modes
from webref.decode.llvm.disassembler import Segment
from webref.decode.llvm.tools import DISASSEMBLER
from webref.decode.machine import Machine
from webref.decode.modes import Mode
from webref.decode.reader import Reader
from webref.model.errors import BadInputError
from webref.pastes.numbers import NotBytesError
from webref.pastes.reading import Pasted, read_pasted
from webref.pastes.text import file_format
from webref.queries.arguments import Window
from webref.queries.encodings.answers import DecodePage, RefusedPage, copies_of, with_choices
from webref.queries.encodings.encode import encode_page, looks_like_assembly
from webref.queries.encodings.explanation import Explainer
from webref.queries.encodings.requests import (
    Choices,
    DecodeRequest,
    EncodeRequest,
    choices_of,
    is_decodable,
    machine_of,
    tools_for,
)
from webref.store import pacing
from webref.store.snapshot import Snapshot

COSTLY_SIZE = 100_000  # characters

# The start of a paste is enough to tell its mode by.
_SAMPLE_BYTES, _SAMPLE_CHARACTERS = 64, 8000


def decode_page(snapshot: Snapshot, unit: str, request: DecodeRequest, window: Window) -> DecodePage:
    """With no bytes, the empty form. A listing's header overrules `unit`, which can then be empty."""
    if len(request.bytes) > COSTLY_SIZE:
        pacing.declare_costly()
    machine, modes = _listed_target(snapshot, unit, file_format(request.bytes[:_SAMPLE_CHARACTERS]))
    is_elsewhere = bool(unit) and machine.unit != snapshot.unit(unit).name
    choices = choices_of(machine, DecodeRequest("") if is_elsewhere else request)
    page = DecodePage(unit=machine.unit, request=request, cpu=choices.cpu or None, window=window)
    if request.bytes.strip():
        page = _read(snapshot, machine, choices, modes, with_choices(page, machine))
    if is_elsewhere:
        page.notices.insert(0, f"The listing's header says that this is code for {machine.unit}.")
    return with_choices(page, machine)


def refused_page(
    snapshot: Snapshot, unit: str, request: DecodeRequest | EncodeRequest, error: str
) -> RefusedPage:
    unit = snapshot.unit(unit).name
    page = RefusedPage(unit=unit, request=request, error=error, is_supported=is_decodable(snapshot, unit))
    return with_choices(page, machine_of(snapshot, unit)) if page.is_supported else page


def _listed_target(snapshot: Snapshot, unit: str, listed_as: str) -> tuple[Machine, Sequence[Mode]]:
    """With the modes that its header allows."""
    units = [snapshot.unit(unit).name] if unit else []
    if (listed := listed_modes(listed_as)) is None:
        if not units:
            raise BadInputError("no header of a listing names the target; name it with --target")
        return machine_of(snapshot, unit), ()
    for name in (*units, *(other.name for other in snapshot.manifest.units)):
        if snapshot.unit(name).known_as == listed[0]:
            return machine_of(snapshot, name), listed[1]
    raise BadInputError(f"the listing is of {listed_as}, whose target snapshot {snapshot.name} does not have")


def _read(
    snapshot: Snapshot, machine: Machine, choices: Choices, modes: Sequence[Mode], page: DecodePage
) -> DecodePage:
    text, pasted, refusal = page.request.pasted, None, None
    try:
        pasted = read_pasted(text, machine.dialect.toolchain.pastes)
    except NotBytesError as error:
        refusal = error
    # `li a0, 0x12345678` is no message about a word.
    if (pasted is None or pasted.is_value) and looks_like_assembly(snapshot, machine, text):
        mode = choices.mode or (modes[0] if len(modes) == 1 else None)
        features = page.request.features if choices.switches else ""
        asked = EncodeRequest(text, choices.cpu, mode.name if mode else "", features, choices.syntax)
        assembled = encode_page(snapshot, machine.unit, asked, page.window)
        if assembled.total or pasted is None:
            return replace(assembled, request=page.request)
    if pasted is None:
        assert refusal
        raise refusal
    mode = choices.mode or _likeliest_mode(machine, choices.cpu, modes, pasted, text)
    _decode(snapshot, machine, replace(choices, mode=mode), pasted, page)
    return page


def _decode(snapshot: Snapshot, machine: Machine, choices: Choices, pasted: Pasted, page: DecodePage) -> None:
    reader, tools = Reader(machine, choices.cpu, choices.mode, choices.switches), tools_for(snapshot)
    mode = reader.setting.mode
    pasted = _without_padding(machine, mode, pasted)
    data = pasted.data(mode.order.write_data if pasted.is_data else mode.order.write_word)
    cutter = Cutter(snapshot, reader, tools, choices.setup(machine), data)
    offsets, shown = _count(cutter.cut(_segments(data, pasted.origins)), page)
    cutter.complete(shown)
    page.instructions = Explainer(snapshot, reader, cutter.settings, lists_readings=True).explain(shown)
    for decoded, offset in zip(page.instructions, offsets, strict=True):
        decoded.offset = offset
        decoded.is_marked = pasted.marked is not None and offset <= pasted.marked < offset + decoded.size
    page.read_as, page.other_way = pasted.describe(mode.order.description), pasted.other_way
    page.mode = None if reader.setting.chosen and not choices.cpu else mode.name
    page.syntax = choices.syntax or next(iter(page.syntaxes), None)
    page.copies = copies_of(page.instructions, machine.dialect.toolchain, mode)
    if any(cut.line for cut in shown):
        page.tool = tools.command(DISASSEMBLER, cutter.disassembler.options(cutter.setup))
    is_by_records = any(not cut.line and not cut.is_unmatched for cut in shown)
    is_felt = is_by_records or tools.fell_short or not page.tool or not machine.code.is_decodable
    if is_felt and (problem := cutter.disassembler.problem):
        cost = "the marked text is the records' own" if machine.code.is_decodable else "bytes are left unread"
        page.notices.append(f"{problem}, so {cost}.")
    page.is_complete = not tools.fell_short


def _count(cuts: Iterable[Cut], page: DecodePage) -> tuple[list[int], list[Cut]]:
    """Sets the page's totals, and keeps only the cuts that it shows, with their offsets."""
    offsets, shown, offset = [], [], 0
    for cut in cuts:
        if 0 <= page.total - page.window.start < page.window.n:
            offsets.append(offset)
            shown.append(cut)
        page.total += 1
        page.unmatched += cut.size * cut.is_unmatched
        offset += cut.size
    return offsets, shown


def _segments(data: bytes, origins: Sequence[tuple[int, int]]) -> list[Segment]:
    starts = {0: 0, **dict(origins), len(data): 0}
    return [
        Segment(starts[start], data[start:end]) for start, end in pairwise(sorted(starts)) if end <= len(data)
    ]


def _without_padding(machine: Machine, mode: Mode, pasted: Pasted) -> Pasted:
    """A register's value can hold an instruction of 16 bits."""
    if not pasted.is_value:
        return pasted
    smallest = min(machine.masks)[0] if machine.masks else 2

    def is_short(group: bytes) -> bool:
        size = machine.dialect.unknown_size(mode.order.write_word(group[-2:]), mode, smallest)
        return size == 2 and not any(group[:-2])

    return replace(pasted, groups=tuple(group[-2:] if is_short(group) else group for group in pasted.groups))


def _likeliest_mode(
    machine: Machine, cpu: str, listed: Sequence[Mode], pasted: Pasted, text: str
) -> Mode | None:
    """Of those that a header allows, the one whose mnemonics the listing has. None for the default."""
    fitting, shown = machine.modes_of(cpu), machine.dialect.toolchain.mode_of(text[:_SAMPLE_CHARACTERS])
    listed = listed or [mode for mode in fitting if mode.name == shown]
    if machine.dialect.chosen_features or not (listed or pasted.origins):
        return None
    modes = [mode for mode in listed or fitting if mode in fitting] or listed
    words, head = set(re.findall(r"[\w.]+", text[:_SAMPLE_CHARACTERS])), Pasted(pasted.groups[:_SAMPLE_BYTES])

    def agreement(mode: Mode) -> int:
        reader, data = Reader(machine, cpu, mode), head.data(mode.order.write_word)
        readings = (
            step.setting and reader.reading(data, step.spot, step.setting) for step in reader.steps(data)
        )
        return sum(reading.size for reading in readings if reading and reading.match.row.mnemonic in words)

    return max(modes, key=agreement) if len(modes) > 1 else modes[0]
