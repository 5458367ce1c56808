"""llvm-objdump cuts bytes into instructions and prints them; llvm-mc names their records."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from webref.decode.llvm.elf import SECTION, ZERO, object_file
from webref.decode.llvm.setup import Setup
from webref.decode.llvm.tools import ASSEMBLER, DISASSEMBLER, Tools
from webref.decode.machine import Machine

RECORD = re.compile(r"<MCInst #\d+ (\w+)")

_MAX_SECTIONS = 5000  # ELF has room for 65,279, but llvm-objdump slows down long before
_MAX_RETRIES = 40
_SECTION_START = re.compile(r"^[0-9a-f]+ <.*>:\n", re.MULTILINE)
# AMDGPU has the address in a comment.
_LINE = re.compile(r"^ *([0-9a-f]+):(.*)\n|^\t(.*?)// ([0-9A-F]+):(.*)\n", re.MULTILINE)
_SYMBOL = re.compile(rf"\s*<({re.escape(SECTION)}|{ZERO})(?:\+0x([0-9a-f]+))?>")
_COMMENT = re.compile(r"\s(?://|[#@;!]\s)")
_REFUSAL = re.compile(r"\s*(?:<unknown>|\.long |\.byte )")
_REFUSED_GROUP = re.compile(r"^<stdin>:(\d+):\d+: warning: invalid instruction encoding", re.MULTILINE)
_ADDRESSES = (1 << 64) - 1


class Segment(NamedTuple):
    """Bytes that lie together in memory."""

    address: int
    data: bytes


class Line(NamedTuple):
    """An instruction as llvm-objdump printed it, or bytes that it refused."""

    size: int
    printed: str
    section: int  # the address that its symbols count from

    @property
    def is_refusal(self) -> bool:
        return _REFUSAL.match(self.printed) is not None

    @property
    def text(self) -> str | None:
        """Without symbols and comments."""
        bare = _COMMENT.split(_SYMBOL.sub("", self.printed), maxsplit=1)[0]
        return None if self.is_refusal else " ".join(bare.split())

    @property
    def target(self) -> int | None:
        found = _SYMBOL.search(self.printed)
        if found is None:
            return None
        return (self.section if found[1] == SECTION else 0) + int(found[2] or "0", 16) & _ADDRESSES


Lines = dict[int, Line]  # by offset in their segment


class Disassembler:
    def __init__(self, machine: Machine, tools: Tools) -> None:
        self._machine, self._tools, self._toolchain = machine, tools, machine.dialect.toolchain
        self._retries = _MAX_RETRIES
        self.problem = ""  # why some bytes got no answer

    def can_read(self, setup: Setup) -> bool:
        unit = self._machine.unit
        if not setup.mode.triple:
            self.problem = f"{DISASSEMBLER} does not know {unit}"
        elif not self._toolchain.can_disassemble(setup.features(self._machine)):
            self.problem = f"{DISASSEMBLER} cannot disassemble for {setup.cpu}"
        elif not self._tools.find(DISASSEMBLER):
            self.problem = self._tools.why_missing(DISASSEMBLER)
        else:
            return True
        return False

    def options(self, setup: Setup) -> list[str]:
        given = (option for option in setup.invocation(self._machine).options() if not option.endswith("="))
        return [*given, *self._toolchain.syntax_options(setup.syntax)]

    def lines(self, setup: Setup, segments: Sequence[Segment]) -> list[Lines]:
        """For each segment. After a crash, the rest of that segment has none."""
        if not self.can_read(setup):
            return [{} for _ in segments]
        batches = (segments[at : at + _MAX_SECTIONS] for at in range(0, len(segments), _MAX_SECTIONS))
        return [lines for batch in batches for lines in self._list(setup, batch)]

    def records(self, setup: Setup, instructions: Sequence[bytes]) -> dict[bytes, str]:
        """For instructions that llvm-objdump has read. llvm-mc gives a packet one record, which is no use."""
        if not instructions or self._toolchain.has_packets or not self._tools.find(ASSEMBLER):
            return {}
        options = ["--disassemble", "--show-inst", *setup.invocation(self._machine).options()]
        options.append(f"--mattr={self._toolchain.disassembler_features(setup.mode)}")
        done = self._tools.run(
            ASSEMBLER, options, "".join(f"[0x{data.hex(' ').replace(' ', ' 0x')}]\n" for data in instructions)
        )
        refused = {int(line) - 1 for line in _REFUSED_GROUP.findall(done.stderr)}
        taken, names = (
            [data for at, data in enumerate(instructions) if at not in refused],
            RECORD.findall(done.stdout),
        )
        if done.status >= 0 and len(names) == len(taken):
            return dict(zip(taken, names, strict=True))
        halves = () if done.stopped else self._halves(len(instructions))
        return {
            data: name for half in halves for data, name in self.records(setup, instructions[half]).items()
        }

    def _list(self, setup: Setup, segments: Sequence[Segment]) -> list[Lines]:
        toolchain = self._toolchain
        runs = [(address, toolchain.lead_in + data) for address, data in segments]
        data = object_file(toolchain.elf_machine, setup.mode.order.is_big_endian, runs)
        done = self._tools.run(
            DISASSEMBLER, ["-d", "-z", "--no-show-raw-insn", *self.options(setup), "-"], data
        )
        listed = _SECTION_START.split(done.stdout)[1:]
        if done.status == 0 and len(listed) == len(segments):
            return [dict(self._parse(*pair, True)) for pair in zip(listed, segments, strict=True)]
        if done.crashed and (halves := self._halves(len(segments))):
            return [lines for half in halves for lines in self._list(setup, segments[half])]
        complaint = done.stderr.strip().partition("\n")[0].rpartition("': ")[2]
        self.problem = done.stopped or (
            f"{DISASSEMBLER} crashed on some of the bytes"
            if done.crashed
            else f"{DISASSEMBLER} failed: {complaint}"
        )
        first = dict(self._parse(listed[0], segments[0], False)) if listed else {}
        return [first, *({} for _ in segments[1:])]

    def _halves(self, count: int) -> tuple[slice, ...]:
        """For finding what a tool crashes on; none once that has cost enough."""
        if count < 2 or self._retries <= 0:
            return ()
        self._retries -= 2
        return slice(count // 2), slice(count // 2, None)

    def _parse(self, listed: str, segment: Segment, is_whole: bool) -> Iterator[tuple[int, Line]]:
        read_address, start = (
            self._toolchain.pastes.read_address,
            segment.address + len(self._toolchain.lead_in),
        )
        last, printed = -1, ""
        for digits, text, text_before, digits_after, rest in _LINE.findall(listed):
            offset = read_address(digits or digits_after) - start & _ADDRESSES
            if last < offset < len(segment.data):
                if last >= 0:
                    yield last, Line(offset - last, printed, segment.address)
                last, printed = offset, text if digits else f"{text_before} //{rest}"
        if last >= 0 and is_whole:
            yield last, Line(len(segment.data) - last, printed, segment.address)
