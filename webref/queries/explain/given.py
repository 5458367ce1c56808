"""From what a reader gives to lines of text, with the target and the processor that they are for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from webref.decode.dialects import dialect_of, listed_modes
from webref.decode.llvm.tools import DISASSEMBLER
from webref.decode.machine import Machine
from webref.decode.reader import Reader
from webref.decode.toolchain import Toolchain
from webref.listings.amdgpu.metadata import Metadata, from_yaml
from webref.listings.objects import ObjectFile, is_binary, read_object
from webref.listings.reading import Listing, read_listing
from webref.listings.styles import Style, signed_target, style_of
from webref.model.encodings.formats import MachineCode
from webref.model.errors import TARGET, BadInputError, ToolError
from webref.pastes.text import MAX_PASTED_SIZE, clean_lines, file_format
from webref.queries.encodings.requests import machine_of
from webref.queries.explain.answers import ExplainRequest
from webref.queries.explain.confined import ConfinedTools
from webref.queries.explain.instructions import Instructions
from webref.queries.instructions.target import target_of
from webref.queries.page import nearest
from webref.store import pacing
from webref.store.snapshot import Snapshot
from webref.targets.triples import processor_in
from webref.text.lines import decode_text

MAX_LINES = 100_000
_TOO_MUCH_CODE = (
    f"the file has more than the limit of {MAX_LINES:,} lines of code; "
    "give the output of `llvm-objdump --disassemble-symbols=NAME`"
)
_SAMPLE_LINES, _SAMPLE_STATEMENTS, _SAMPLE_CHARACTERS = 600, 100, 8000
_ERROR = re.compile(r"error: (?:'[^']*': )?(.*)")
_HEADER_READER = "llvm-readelf"
_FLAGS = re.compile(r"Flags: +0x\w+, (.*)")
_GPU_NAME = re.compile(r"\bgfx\d[\da-f]{2,3}\b")


@dataclass
class Given:
    unit: str
    cpu: str
    named_cpu: str  # by the text itself
    text: str
    lines: Sequence[str]
    file: ObjectFile | None = None

    def metadata(self, listing: Listing) -> Metadata | None:
        """None where it is malformed. YAML needs the indentation that `lines` have lost."""
        if self.file or not listing.metadata:
            return (self.file and self.file.metadata) or Metadata()
        raw = re.split(r"\r\n|[\r\n]", self.text.replace("\xa0", " "))
        return from_yaml("\n".join(raw[listing.metadata.start : listing.metadata.stop]).replace("\t", " "))

    def turns_off(self, feature: str) -> bool:
        """In a target ID, such as `gfx90a:xnack-`."""
        return f":{feature}-" in (
            self.file.metadata.target if self.file and self.file.metadata else self.text
        )


def code_units(snapshot: Snapshot) -> list[str]:
    return [
        unit.name
        for unit in snapshot.manifest.units
        if "opcode" in snapshot.manifest.counts.get(unit.name, ())
    ]


def style_for(snapshot: Snapshot, unit: str) -> tuple[Style, Toolchain]:
    own, code = snapshot.unit(unit), snapshot.facts.get(MachineCode, unit, "")
    return style_of(own.known_target.name), dialect_of(own, code).toolchain if code else Toolchain()


def read_given(
    snapshot: Snapshot, unit: str, request: ExplainRequest, data: bytes | None, tools: ConfinedTools
) -> Given:
    """The text's own target overrules `unit`, and `request.cpu` overrules the text's own processor."""
    wanted = request.cpu.strip().partition(":")[0].lower()
    if data is not None and is_binary(data):
        return _of_object(snapshot, unit, wanted, read_object(data, wanted), tools)
    text = request.text if data is None else decode_text(data[: 4 * MAX_PASTED_SIZE + 4])
    if len(lines := clean_lines(text)) > MAX_LINES:
        raise BadInputError(f"the text has more than the limit of {MAX_LINES:,} lines; give it in parts")
    own = unit_of(snapshot, unit, text, lines, wanted)
    named = _named_processor(snapshot, own, text)
    cpu = _processor(snapshot, own, wanted, is_other_unit=unit not in ("", own))
    return Given(own, cpu or named, named, text, lines)


def unit_of(snapshot: Snapshot, unit: str, text: str, lines: Sequence[str], cpu: str = "") -> str:
    """By a header or a directive; else the one that knows the most of its words. `unit` wins a tie."""
    units = sorted(code_units(snapshot), key=lambda name: name != unit)
    listed_as = file_format(text[:_SAMPLE_CHARACTERS])
    if signed := listed[0] if (listed := listed_modes(listed_as)) else signed_target(text):
        return _unit_for(snapshot, units, signed)
    if not unit:
        units = [name for name in units if cpu in target_of(snapshot, name).processors] or units
    if not units:
        raise BadInputError(f"snapshot {snapshot.name} has no target with instructions")
    scores: dict[str, float] = {}
    for name in units if units[1:] else ():
        scores[name] = _familiarity(snapshot, name, lines)
        if name == unit and scores[name] > 1.5:
            break
    return max(scores, key=scores.__getitem__, default=units[0])


def _unit_for(snapshot: Snapshot, units: Sequence[str], target: str) -> str:
    if found := next((name for name in units if snapshot.unit(name).known_as == target), None):
        return found
    raise BadInputError(
        f"this code is for {target}, which snapshot {snapshot.name} does not have; index that target"
    ).lacked_by(snapshot.folder, target, TARGET)


def _familiarity(snapshot: Snapshot, unit: str, lines: Sequence[str]) -> float:
    """From 0 to 2: the share of statements with one of its mnemonics, and that with one of its registers."""
    style, toolchain = style_for(snapshot, unit)
    sample = list(islice((line for line in lines if line and line[0] != "."), _SAMPLE_LINES))
    texts = [
        each.text for each in read_listing(sample, style, toolchain.comment).statements[:_SAMPLE_STATEMENTS]
    ]
    instructions = Instructions(snapshot, unit, "", style)
    pieces = [instructions.pieces(text) for text in texts]
    known = sum(bool(instructions.opcode_of(each[1])) + bool(each[3:]) for each in pieces)
    return known / max(len(pieces), 1)


def _named_processor(snapshot: Snapshot, unit: str, text: str) -> str:
    processors = target_of(snapshot, unit).processors
    if stated := re.search(style_for(snapshot, unit)[0].names_processor, text):
        name = stated[1].lower()
        names = (name, name.partition("--")[2], name.split("-", 4)[-1], processor_in(name))
        return next((each for each in names if each in processors), "")
    # A disassembly has no directive, but often a file's name or a command.
    mentioned = set(_GPU_NAME.findall(text[:_SAMPLE_CHARACTERS])) & processors.keys()
    return mentioned.pop() if len(mentioned) == 1 else ""


def _processor(snapshot: Snapshot, unit: str, wanted: str, *, is_other_unit: bool) -> str:
    """A form's choice is dropped where the text turns out to be for another target."""
    processors = target_of(snapshot, unit).processors
    found = next((name for name in processors if name.lower() == wanted), "")
    if wanted and not found and not is_other_unit:
        similar = nearest(wanted, processors)
        cure = f"the nearest names are {', '.join(similar)}" if similar else "leave it out"
        raise BadInputError(f"{unit} has no processor {wanted[:60]!r}; {cure}")
    return found


def _of_object(snapshot: Snapshot, unit: str, wanted: str, file: ObjectFile, tools: ConfinedTools) -> Given:
    pacing.declare_costly()
    own, named, text = "", "", ""
    if file.is_amdgpu:
        own = _unit_for(snapshot, sorted(code_units(snapshot), key=lambda name: name != unit), "AMDGPU")
        file.metadata = file.metadata or Metadata()
        file.metadata.target = file.metadata.target or _flagged_target(file, tools)
        named = _named_processor(snapshot, own, f"amdhsa.target: {file.metadata.target}")
        machine = machine_of(snapshot, own)
        if named and not machine.dialect.toolchain.can_disassemble(machine.setting(named, None).features):
            text = "\n".join(islice(_by_the_records(machine, named, file), MAX_LINES + 1))
    text = text or _disassembly(file, tools)
    lines = [line.strip() for line in text.split("\n", MAX_LINES)]
    if len(lines) > MAX_LINES:
        raise BadInputError(_TOO_MUCH_CODE)
    own = own or unit_of(snapshot, unit, text, lines, wanted)
    cpu = _processor(snapshot, own, wanted, is_other_unit=unit not in ("", own))
    return Given(own, named or cpu, named, text, lines, file)  # its bits mean nothing on another GPU


def _flagged_target(file: ObjectFile, tools: ConfinedTools) -> str:
    """As `gfx90a:xnack-`, from the flags in the file's header."""
    header = (
        tools.run(_HEADER_READER, ["--file-header", "-"], file.data)
        if tools.plain.find(_HEADER_READER)
        else None
    )
    flags = header and _FLAGS.search(header.stdout)
    return flags[1].replace(", ", ":") if flags else ""


def _disassembly(file: ObjectFile, tools: ConfinedTools) -> str:
    if not tools.plain.find(DISASSEMBLER):
        raise BadInputError(f"an object file cannot be read: {tools.plain.why_missing(DISASSEMBLER)}")
    done = tools.run(DISASSEMBLER, ["--disassemble", "--reloc", "-"], file.data)
    if done.stopped:
        raise ToolError(done.stopped)
    if done.status:
        said = _ERROR.search(done.stderr)
        raise BadInputError(f"{DISASSEMBLER} cannot read the file: {said[1][:300] if said else 'it crashed'}")
    return done.stdout


def _by_the_records(machine: Machine, cpu: str, file: ObjectFile) -> Iterator[str]:
    """As llvm-objdump would list it, for the GPUs before GFX8, which it cannot read."""
    if sum(len(code) for _, code in file.functions.values()) > 4 * MAX_LINES:
        raise BadInputError(_TOO_MUCH_CODE)
    reader = Reader(machine, cpu)
    for name, (address, view) in sorted(file.functions.items(), key=lambda item: item[1][0]):
        yield f"{address:016x} <{' '.join(name.split())}>:"
        code = bytes(view)
        for step in reader.steps(code):
            reading = step.setting and reader.reading(code, step.spot, step.setting)
            words = code[step.spot.offset : step.spot.offset + step.size].hex(" ")
            yield f"{reading.text if reading else '<unknown>'} // {address + step.spot.offset:012x}: {words}"
