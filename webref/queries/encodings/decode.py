"""The decoder's answer: pasted bytes as instructions."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from webref.decode.cutting import Cutter
from webref.decode.llvm.disassembler import Segment
from webref.decode.llvm.tools import DISASSEMBLER
from webref.decode.machine import Machine
from webref.decode.modes import Mode
from webref.decode.reader import Reader
from webref.pastes.numbers import NotBytesError
from webref.pastes.pasted import Pasted
from webref.pastes.reading import read_pasted
from webref.queries.arguments import Window
from webref.queries.encodings.answers import DecodePage, RefusedPage, with_choices
from webref.queries.encodings.clues import as_listed, listed_target, named_processor
from webref.queries.encodings.copies import copies_of
from webref.queries.encodings.encode import encode_page, looks_like_assembly
from webref.queries.encodings.explanation import Explainer
from webref.queries.encodings.other_readings import print_raw_readings
from webref.queries.encodings.requests import (
    COMPLETE,
    Choices,
    DecodeRequest,
    Detail,
    EncodeRequest,
    choices_of,
    is_decodable,
    machine_of,
    tools_for,
)
from webref.queries.encodings.shown import Shown
from webref.queries.instructions.target import target_of
from webref.store import pacing
from webref.store.snapshot import Snapshot

COSTLY_SIZE = 100_000  # characters

_ASSEMBLED = (
    "The paste has no bytes, so these were assembled from its text, and can differ from a program's own. "
    "To list those, use gdb's `disassemble /r`, or objdump with `--show-raw-insn`."
)


def decode_page(
    snapshot: Snapshot, unit: str, request: DecodeRequest, window: Window, detail: Detail = COMPLETE
) -> DecodePage:
    """With no bytes, the empty form. A listing's header overrules `unit`, which can then be empty."""
    if len(request.bytes) > COSTLY_SIZE:
        pacing.declare_costly()
    machine, modes = listed_target(snapshot, unit, request.bytes)
    is_elsewhere = bool(unit) and machine.unit != snapshot.unit(unit).name
    choices = choices_of(machine, DecodeRequest("") if is_elsewhere else request)
    named = "" if choices.cpu else named_processor(machine, request.bytes, choices.mode)
    choices = replace(choices, cpu=choices.cpu or named)
    page = DecodePage(unit=machine.unit, request=request, cpu=choices.cpu or None, window=window)
    if request.bytes.strip():
        page = _read(snapshot, machine, choices, modes, with_choices(page, machine), detail)
    if named:
        page.notices.insert(0, f"The paste names the processor {named}.")
    if is_elsewhere:
        page.notices.insert(0, f"The listing's header says that this is code for {machine.unit}.")
    return with_choices(page, machine)


def refused_page(
    snapshot: Snapshot, unit: str, request: DecodeRequest | EncodeRequest, error: str
) -> RefusedPage:
    unit = snapshot.unit(unit).name
    page = RefusedPage(unit=unit, request=request, error=error, is_supported=is_decodable(snapshot, unit))
    return with_choices(page, machine_of(snapshot, unit)) if page.is_supported else page


def _read(
    snapshot: Snapshot,
    machine: Machine,
    choices: Choices,
    modes: Sequence[Mode],
    page: DecodePage,
    detail: Detail,
) -> DecodePage:
    text, pasted, refusal = page.request.pasted, None, None
    try:
        pasted = read_pasted(text, machine.dialect.toolchain.pastes)
    except NotBytesError as error:
        refusal = error
    # `li a0, 0x12345678` is no message about a word.
    is_in_doubt = pasted is None or (pasted.is_value and not pasted.origins)
    if is_in_doubt and looks_like_assembly(snapshot, machine, text):
        mode = choices.mode or (modes[0] if len(modes) == 1 else None)
        features = page.request.features if choices.switches else ""
        asked = EncodeRequest(text, choices.cpu, mode.name if mode else "", features, choices.syntax)
        assembled = encode_page(snapshot, machine.unit, asked, page.window, detail)
        if assembled.total or pasted is None:
            notices = [_ASSEMBLED] * bool(assembled.total) + assembled.notices
            return replace(assembled, request=page.request, notices=notices)
    if pasted is None:
        assert refusal
        raise refusal
    _decode(
        snapshot, machine, as_listed(snapshot, machine, choices, modes, pasted, text), pasted, page, detail
    )
    return page


def _decode(
    snapshot: Snapshot, machine: Machine, choices: Choices, pasted: Pasted, page: DecodePage, detail: Detail
) -> None:
    reader, tools = Reader(machine, choices.cpu, choices.mode, choices.switches), tools_for(snapshot)
    mode = reader.setting.mode
    pasted = _without_padding(machine, mode, pasted)
    data = pasted.data(mode.order.write_data if pasted.is_data else mode.order.write_word)
    cutter = Cutter(snapshot, reader, tools, choices.setup(machine), data, pasted.texts)
    shown = Shown(cutter.cut(_segments(data, pasted.origins)), pasted, page.window, detail)
    cutter.complete(shown.cuts)
    page.instructions = Explainer(snapshot, reader, cutter.settings, lists_readings=True).explain(shown.cuts)
    shown.place(page.instructions)
    print_raw_readings(page.instructions, cutter, target_of(snapshot, machine.unit))
    page.total, page.unmatched = shown.total, shown.unmatched
    page.read_as, page.other_way = pasted.describe(mode.order.description), pasted.other_way
    page.mode = None if reader.setting.chosen and not choices.cpu else mode.name
    page.syntax = choices.syntax or next(iter(page.syntaxes), None)
    page.enabled = sorted({name for cut in shown.cuts if cut.listed for name in cut.setup.enabled})
    page.copies = copies_of(shown.copied, machine.dialect.toolchain, mode)
    if any(cut.line for cut in shown.cuts):
        page.tool = tools.command(DISASSEMBLER, cutter.disassembler.options(cutter.setup))
    is_by_records = any(not cut.line and not cut.is_unmatched for cut in shown.cuts)
    is_felt = is_by_records or tools.fell_short or not page.tool or not machine.code.is_decodable
    if is_felt and (problem := cutter.disassembler.problem):
        cost = "the marked text is the records' own" if machine.code.is_decodable else "bytes are left unread"
        page.notices.append(f"{problem}, so {cost}.")
    page.is_complete = not tools.fell_short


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

    return pasted.with_groups([group[-2:] if is_short(group) else group for group in pasted.groups])
