"""llvm-objdump cuts bytes into instructions and prints them; llvm-mc names their records."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from webref.decode.llvm.elf import SECTION, ZERO, object_file
from webref.decode.llvm.setup import Setup
from webref.decode.llvm.tools import ASSEMBLER, DISASSEMBLER, Tools, failure, fatal_error
from webref.decode.machine import Machine
from webref.tools.runner import Run

RECORD = re.compile(r"<MCInst #\d+ (\w+)")

_MAX_SECTIONS = 5000  # ELF has room for 65,279, but llvm-objdump slows down long before
_MAX_RETRIES = 40
_MAX_CRASHES = 200  # a megabyte of random bytes has about 50 that AMDGPU's disassembler crashes on
_PAST_A_CRASH = 16  # bytes from the last instruction that was printed; the next one starts within them
_NO_TARGET = re.compile(r"error: '.*': ((?:can't find target|no .* for target|unable to get target).*)")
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


Lines = Iterator[tuple[int, Line]]  # with rising offsets in their segment


class Disassembler:
    def __init__(self, machine: Machine, tools: Tools) -> None:
        self._machine, self._tools, self._toolchain = machine, tools, machine.dialect.toolchain
        self._retries, self._crashes = _MAX_RETRIES, _MAX_CRASHES
        self._working: set[tuple[str, Setup]] = set()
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

    def lines(self, setup: Setup, segments: Sequence[Segment]) -> Iterator[Lines]:
        """For each segment, to be read in turn. Bytes around a crash have none."""
        listed = self._list(setup, segments) if self.can_read(setup) else iter(())
        done = 0
        for at, own in groupby(listed, key=lambda found: found[0]):
            yield from (iter(()) for _ in range(done, at))
            yield ((offset, line) for _, offset, line in own)
            done = at + 1
        yield from (iter(()) for _ in range(done, len(segments)))

    def records(self, setup: Setup, instructions: Sequence[bytes]) -> dict[bytes, str]:
        """For instructions that llvm-objdump has read. llvm-mc gives a packet one record, which is no use."""
        if not instructions or self._toolchain.has_packets or not self._tools.find(ASSEMBLER):
            return {}
        done = self._name(setup, instructions)
        refused = {int(line) - 1 for line in _REFUSED_GROUP.findall(done.stderr)}
        taken = [data for at, data in enumerate(instructions) if at not in refused]
        names = RECORD.findall(done.stdout)
        if done.status >= 0 and len(names) == len(taken):
            return dict(zip(taken, names, strict=True))
        if done.crashed:
            self._require_working(ASSEMBLER, setup, lambda: self._name(setup, ()))
        elif not (done.stopped or names or "<stdin>:" in done.stderr or fatal_error(done)):
            raise failure(ASSEMBLER, done)
        halves = () if done.stopped else self._halves(len(instructions))
        return {
            data: name for half in halves for data, name in self.records(setup, instructions[half]).items()
        }

    def _name(self, setup: Setup, instructions: Sequence[bytes]) -> Run:
        options = ["--disassemble", "--show-inst", *setup.invocation(self._machine).options()]
        options.append(f"--mattr={self._toolchain.disassembler_features(setup.mode)}")
        groups = (f"[0x{data.hex(' ').replace(' ', ' 0x')}]\n" for data in instructions)
        return self._tools.run(ASSEMBLER, options, "".join(groups))

    def _list(self, setup: Setup, segments: Sequence[Segment]) -> Iterator[tuple[int, int, Line]]:
        """Each line with its segment's position and its offset. After a crash, another run goes on."""
        first = skipped = 0  # where the next run starts
        while batch := list(segments[first : first + _MAX_SECTIONS]):
            batch[0] = Segment(batch[0].address + skipped & _ADDRESSES, batch[0].data[skipped:])
            done = self._dump(setup, batch)
            starts = [found.end() for found in _SECTION_START.finditer(done.stdout)]
            is_whole = done.status == 0 and len(starts) == len(batch)
            goes_on = is_whole or self._survives(setup, done)
            reached = 0  # in the last section that was listed
            for at, (start, end) in enumerate(pairwise([*starts, len(done.stdout)])):
                shift, reached = 0 if at else skipped, 0
                has_end = is_whole or at + 1 < len(starts)
                for offset, line in self._parse(_LINE.finditer(done.stdout, start, end), batch[at], has_end):
                    yield first + at, shift + offset, line
                    reached = offset + line.size
            if not goes_on:
                return
            last = max(len(starts) - 1, 0)
            first, skipped = first + last, (0 if last else skipped) + reached + _PAST_A_CRASH
            if skipped >= len(segments[first].data) or is_whole:
                first, skipped = first + 1, 0

    def _dump(self, setup: Setup, segments: Sequence[Segment]) -> Run:
        toolchain = self._toolchain
        runs = [(address, toolchain.lead_in + data) for address, data in segments]
        data = object_file(toolchain.elf_machine, setup.mode.order.is_big_endian, runs)
        return self._tools.run(
            DISASSEMBLER, ["-d", "-z", "--no-show-raw-insn", *self.options(setup), "-"], data
        )

    def _survives(self, setup: Setup, done: Run) -> bool:
        """Notes why a run fell short, and tells whether another can do better."""
        no_target = _NO_TARGET.search(done.stderr)
        if done.stopped:
            self.problem = done.stopped
        elif refusal := no_target[1] if no_target else fatal_error(done):
            self.problem = f"{DISASSEMBLER} failed: {refusal}"
        elif done.crashed:
            self._require_working(DISASSEMBLER, setup, lambda: self._dump(setup, ()))
            self.problem = f"{DISASSEMBLER} crashed on some of the bytes"
            self._crashes -= 1
            return self._crashes > 0
        else:
            raise failure(DISASSEMBLER, done)
        return False

    def _require_working(self, name: str, setup: Setup, run_on_nothing: Callable[[], Run]) -> None:
        """A crash is only due to the bytes if there is none without them."""
        if (name, setup) not in self._working:
            done = run_on_nothing()
            if done.crashed and not fatal_error(done):
                raise failure(name, done)
            self._working.add((name, setup))

    def _halves(self, count: int) -> tuple[slice, ...]:
        """For finding what a tool crashes on; none once that has cost enough."""
        if count < 2 or self._retries <= 0:
            return ()
        self._retries -= 2
        return slice(count // 2), slice(count // 2, None)

    def _parse(self, listed: Iterator[re.Match[str]], segment: Segment, is_whole: bool) -> Lines:
        read_address, start = (
            self._toolchain.pastes.read_address,
            segment.address + len(self._toolchain.lead_in),
        )
        last, printed = -1, ""
        for digits, text, text_before, digits_after, rest in map(re.Match.groups, listed):
            offset = read_address(digits or digits_after) - start & _ADDRESSES
            if last < offset < len(segment.data):
                if last >= 0:
                    yield last, Line(offset - last, printed, segment.address)
                last, printed = offset, text if digits else f"{text_before} //{rest}"
        if last >= 0 and is_whole:
            yield last, Line(len(segment.data) - last, printed, segment.address)
