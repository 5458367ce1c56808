"""The assembler's answer: lines of assembly as the decoder shows instructions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from webref.decode.cutting import Cut
from webref.decode.llvm.assembler import Emitted, Outcome
from webref.decode.llvm.disassembler import Disassembler, Line, Segment
from webref.decode.llvm.encoder import MAX_COMPARED
from webref.decode.llvm.setup import Setup
from webref.decode.llvm.statements import LineError, Source, Statement
from webref.decode.llvm.tools import ASSEMBLER, Tools, side_by_side
from webref.decode.machine import Machine
from webref.decode.reader import Reader
from webref.decode.vocabulary import Vocabulary
from webref.model.errors import BadInputError
from webref.queries.arguments import Window
from webref.queries.encodings.answers import Decoded, DecodePage, with_choices
from webref.queries.encodings.assembly import Assembly
from webref.queries.encodings.copies import copies_of
from webref.queries.encodings.explanation import Explainer
from webref.queries.encodings.layouts import Formats
from webref.queries.encodings.requests import (
    COMPLETE,
    Detail,
    EncodeRequest,
    choices_of,
    machine_of,
    tools_for,
)
from webref.queries.explain.leads import is_compiler_output
from webref.queries.instructions.target import target_of
from webref.store import pacing
from webref.store.snapshot import Snapshot

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 50_000
_COSTLY_STATEMENTS = 1000


class _Placed(NamedTuple):
    statement: Statement
    setup: Setup
    emitted: Emitted
    offset: int
    segment: Segment


def encode_page(
    snapshot: Snapshot, unit: str, request: EncodeRequest, window: Window, detail: Detail = COMPLETE
) -> DecodePage:
    """With no text, the empty form. A line that is refused is one of `errors`, and costs no other."""
    machine, tools = machine_of(snapshot, unit), tools_for(snapshot)
    choices = choices_of(machine, request)
    page = with_choices(
        DecodePage(unit=machine.unit, request=request, cpu=choices.cpu or None, window=window), machine
    )
    if not machine.dialect.modes[0].triple:
        raise BadInputError(f"{ASSEMBLER} does not know {machine.unit}, so its assembly cannot be encoded")
    if not request.text.strip():
        return page
    source = Source(request.text, machine.dialect.toolchain)
    if not source.statements and not source.errors:
        raise BadInputError("there is no instruction to encode, only labels and comments")
    if not tools.find(ASSEMBLER):
        raise BadInputError(f"assembly cannot be encoded: {tools.why_missing(ASSEMBLER)}")
    if len(source.statements) > _COSTLY_STATEMENTS:
        pacing.declare_costly()
    assembly = Assembly(snapshot, machine, tools, choices, source, detail.compares)
    outcomes = assembly.outcomes()
    pairs = zip(source.statements, outcomes, strict=True)
    refused = (
        LineError(each.line, outcome.error, each.written[:200]) for each, outcome in pairs if outcome.error
    )
    errors = sorted([*source.errors, *refused])
    page.fits_explain = is_compiler_output(request.text)
    page.errors, page.error_count = errors[: max(window.n, Window().n)], len(errors)
    page.read_as = f"{len(outcomes):,} line{'s' * (len(outcomes) != 1)} of assembly"
    shown = list(
        islice(_placed(zip(source.statements, outcomes, strict=True)), window.start, window.start + window.n)
    )
    page.instructions = _instructions(snapshot, machine, tools, shown, page)
    page.total = sum(len(each.emitted) for each in outcomes) - len(shown) + len(page.instructions)
    if setups := list(dict.fromkeys(each.setup for each in outcomes if each.emitted)):
        lead = setups[0]
        page.mode, page.syntax = lead.mode.name, lead.syntax or next(iter(page.syntaxes), None)
        page.enabled = sorted({name for setup in setups for name in setup.enabled})
        every = (emitted.data for each in outcomes for emitted in each.emitted)
        copied = every if detail.copies_all else (bytes.fromhex(each.bytes) for each in page.instructions)
        page.copies = copies_of(copied, machine.dialect.toolchain, lead.mode)
        options = [option for option in lead.invocation(machine).options() if not option.endswith("=")]
        page.tool = tools.command(ASSEMBLER, options)
    page.awaits_comparison = assembly.is_open and not detail.compares
    page.compared = [] if page.awaits_comparison else assembly.compared()
    page.notices += _notices(snapshot, machine, source, page)
    page.is_complete = not tools.fell_short
    return page


def looks_like_assembly(snapshot: Snapshot, machine: Machine, text: str) -> bool:
    """Whether at least half of its first lines start with one of the unit's mnemonics."""
    toolchain, vocabulary = machine.dialect.toolchain, snapshot.cached(Vocabulary, machine.unit)
    lines = [each.written for each in Source(text[:_SAMPLE_CHARACTERS], toolchain).statements[:_SAMPLE_LINES]]
    known = sum(
        bool(vocabulary.opcode(line)) or line.startswith(".") or (toolchain.is_algebraic and "=" in line)
        for line in lines
    )
    return bool(machine.dialect.modes[0].triple and known) and 2 * known >= len(lines)


def _notices(snapshot: Snapshot, machine: Machine, source: Source, page: DecodePage) -> Iterator[str]:
    if (page.compared or page.awaits_comparison) and len(source.statements) > MAX_COMPARED:
        yield f"Only the first {MAX_COMPARED} lines are compared across processors and syntaxes."
    is_by_records = not machine.dialect.toolchain.assembler_checks_features
    if is_by_records and target_of(snapshot, machine.unit).is_unresolved:
        yield "This snapshot cannot tell which processors have an instruction; index it again."


def _placed(pairs: Iterable[tuple[Statement, Outcome]]) -> Iterator[_Placed]:
    offset = address = 0
    for statement, outcome in pairs:
        address = address if statement.address is None else statement.address
        for emitted in outcome.emitted:
            yield _Placed(statement, outcome.setup, emitted, offset, Segment(address, emitted.data))
            offset, address = offset + len(emitted.data), address + len(emitted.data)


def _instructions(
    snapshot: Snapshot, machine: Machine, tools: Tools, shown: Sequence[_Placed], page: DecodePage
) -> list[Decoded]:
    disassembler, by_setup = Disassembler(machine, tools), defaultdict(list)
    for each in shown:
        by_setup[each.setup].append(each)
    listed = side_by_side(
        lambda s: list(map(dict, disassembler.lines(s, [each.segment for each in by_setup[s]]))),
        list(by_setup),
    )
    formats, instructions = snapshot.cached(Formats, machine.unit), []
    for (setup, own), lines in zip(by_setup.items(), listed, strict=True):
        reader = Reader(machine, setup.cpu, setup.mode, setup.all_switches)
        cuts = [
            (each, cut) for each, found in zip(own, lines, strict=True) for cut in _cuts(machine, each, found)
        ]
        explainer = Explainer(snapshot, reader, [reader.setting], lists_readings=False)
        for (each, cut), decoded in zip(cuts, explainer.explain([cut for _, cut in cuts]), strict=True):
            decoded.offset, decoded.cpu = each.offset + cut.at, setup.cpu or None
            decoded.line, decoded.source = each.statement.line, each.statement.written
            _add_fixups(decoded, each, cut, formats)
            instructions.append(decoded)
    if disassembler.problem:
        page.notices.append(f"{disassembler.problem}, so the text is the records' own.")
    return sorted(instructions, key=lambda decoded: decoded.offset)


def _add_fixups(decoded: Decoded, placed: _Placed, cut: Cut, formats: Formats) -> None:
    """The zeros in a fixup's place mean nothing, so the line as it was written leads."""
    own = slice(cut.at, cut.at + cut.size)
    fixups = (replace(each, pattern=",".join(each.pattern.split(",")[own])) for each in placed.emitted.fixups)
    decoded.fixups = [fixup for fixup in fixups if not fixup.pattern.islower()]
    if decoded.fixups:
        mask = placed.setup.mode.order.read_instruction(placed.emitted.open_bits[own])
        decoded.open_bits, decoded.target = formats.bit_numbers(int.from_bytes(mask), cut.size), None
    if not decoded.headline or (decoded.fixups and cut.size == len(placed.emitted.data)):
        decoded.headline = placed.statement.written


def _cuts(machine: Machine, placed: _Placed, lines: dict[int, Line]) -> list[Cut]:
    """llvm-objdump splits a `call` or a packet into its instructions. It also splits off X86's `lock`."""
    whole = Cut(placed.segment, 0, len(placed.emitted.data), placed.setup, record=placed.emitted.record)
    if not lines or any(line.is_refusal for line in lines.values()):
        return [whole]
    if len(lines) > 1 and machine.code.is_decodable:
        return [Cut(placed.segment, at, line.size, placed.setup, line) for at, line in lines.items()]
    whole.line = lines[min(lines)]._replace(
        size=whole.size, printed=" ".join(line.printed for line in lines.values())
    )
    return [whole]
