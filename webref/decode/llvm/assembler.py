"""Runs llvm-mc on statements, and tells what became of each."""

import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from io import StringIO
from itertools import chain, count, islice, pairwise, repeat

from msgspec import Struct
from msgspec.structs import replace

from webref.decode.llvm.disassembler import RECORD
from webref.decode.llvm.setup import Setup
from webref.decode.llvm.statements import Statement, original_names
from webref.decode.llvm.tools import ASSEMBLER, Tools, failure, fatal_error, side_by_side
from webref.decode.machine import Machine
from webref.decode.vocabulary import Vocabulary
from webref.model.errors import BadInputError
from webref.tools.runner import Run

# No statement can hold a word that starts with a dot, so none can imitate these labels.
_MARK = ".Lstatement"
_MARKED = re.compile(rf"^{re.escape(_MARK)}(\d+)?\w*:\n", re.MULTILINE)
_ENCODING = re.compile(r"encoding: \[(.*)\]")
_FIXUP = re.compile(r"fixup \w - offset: \d+, value: (.*), (?:kind|relocation type): (.*)")
_MESSAGE = re.compile(r"^<stdin>:(\d+):\d+: (error|note): (.*)", re.MULTILINE)
_NO_TARGET = re.compile(r"unable to get target|does not support assembly parsing")
_SYMBOL = re.compile(r"(?<![\w.$@%:])[A-Za-z_][\w.$]*+(?![(:])")


class Fixup(Struct, frozen=True):
    """Bits that wait for a symbol's address. They are 0 in the bytes."""

    value: str
    kind: str
    pattern: str  # the bytes as llvm-mc shows them, with a letter for those bits


@dataclass(frozen=True, slots=True)
class Emitted:
    data: bytes
    text: str
    record: str
    fixups: tuple[Fixup, ...]
    open_bits: bytes  # a mask of the fixups' bits


@dataclass(frozen=True, slots=True)
class Outcome:
    """A pseudo-instruction can emit several instructions."""

    setup: Setup
    emitted: tuple[Emitted, ...] = ()
    error: str = ""

    @property
    def data(self) -> bytes:
        return b"".join(each.data for each in self.emitted)


Job = tuple[Setup, Sequence[Statement]]


class _Script:
    """llvm-mc's input, in which a label stands before each statement."""

    def __init__(self, preamble: Sequence[str]) -> None:
        self.text, self._lines, self.last_label = StringIO(), 0, ""
        self.starts, self._ends = array("L"), array("L")  # each statement's first and last line
        self._write(*preamble)

    def add_part(self, directives: Sequence[str], statements: Sequence[Statement]) -> set[int]:
        """Gives the directives' lines."""
        numbers = {self._lines + at for at, line in enumerate(directives, 1) if line[0] == "."}
        self._write(*directives)
        for statement in statements:
            self._write(f"{_MARK}{len(self.starts)}:")
            self.starts.append(self._lines + 1)
            self._write(statement.text)
            self._ends.append(self._lines)
        self.last_label = f"{_MARK}_end{self._lines}:"
        self._write(self.last_label)
        return numbers

    def owner(self, line: int) -> int | None:
        """The position of the statement on a line."""
        at = bisect_right(self.starts, line) - 1
        return at if at >= 0 and line <= self._ends[at] else None

    def _write(self, *texts: str) -> None:
        for text in texts:
            self.text.write(f"{text}\n")
            self._lines += text.count("\n") + 1


class Assembler:
    def __init__(self, machine: Machine, tools: Tools, vocabulary: Vocabulary, labels: set[str]) -> None:
        """`labels` are those that the listing defines, which may look like registers."""
        self._machine, self._tools, self._toolchain = machine, tools, machine.dialect.toolchain
        self._vocabulary, self._labels = vocabulary, labels
        self._crashes: dict[str, str] = {}  # by a statement's text; finding one takes many runs
        self._fault_of = cache(self._try_without_statements)

    def assemble(self, jobs: Sequence[Job]) -> list[list[Outcome]]:
        return side_by_side(lambda job: self._assemble(*job), jobs)

    def for_each(self, setups: Sequence[Setup], statements: Sequence[Statement]) -> list[list[Outcome]]:
        """For setups that differ only in their processors: in one run, where a directive can switch."""
        switches = [self._toolchain.switch_to(s.cpu, s.features(self._machine)) for s in setups]
        found: Sequence[list[Outcome] | None] = [None] * len(setups)
        if len(setups) > 1 and all(switches):
            parts = [(setup, lines, statements) for setup, lines in zip(setups, switches, strict=True)]
            found = self._run(replace(setups[0], cpu=""), parts)[0] or found
        missing = [(setup, statements) for setup, own in zip(setups, found, strict=True) if own is None]
        apart = iter(self.assemble(missing))
        return [next(apart) if own is None else own for own in found]

    def _assemble(self, setup: Setup, statements: Sequence[Statement]) -> list[Outcome]:
        others = [each for each in statements if each.text not in self._crashes]
        if len(others) < len(statements):
            outcomes = dict(zip(others, self._assemble(setup, others), strict=True)) if others else {}
            return [
                outcomes.get(each) or Outcome(setup, error=self._crashes[each.text]) for each in statements
            ]
        found, crash = self._run(setup, [(setup, (), statements)])
        if found:
            return found[0] or []
        if fault := self._fault_of(setup):
            return [Outcome(setup, error=fault)] * len(statements)
        if len(statements) > 1:
            half = len(statements) // 2
            return self._assemble(setup, statements[:half]) + self._assemble(setup, statements[half:])
        words = (word for word in _SYMBOL.findall(statements[0].text) if not word.islower())
        reason = fatal_error(crash) or f"{ASSEMBLER} crashed on this line"
        self._crashes[statements[0].text] = self._misspelled_register(list(words)) or reason
        return [Outcome(setup, error=self._crashes[statements[0].text])]

    def _try_without_statements(self, setup: Setup) -> str:
        """Why the setup itself is refused, as with features that conflict. Empty where it is not."""
        found, done = self._run(setup, [(setup, (), ())])
        if not found and not fatal_error(done):
            raise failure(ASSEMBLER, done)
        return fatal_error(done)

    def _run(
        self, setup: Setup, parts: Sequence[tuple[Setup, Sequence[str], Sequence[Statement]]]
    ) -> tuple[list[list[Outcome] | None], Run]:
        """Each part's outcomes, or None where its directive was refused. After a crash there are no parts."""
        toolchain = self._toolchain
        script = _Script([*toolchain.preamble, *toolchain.syntax_directives(setup.syntax)])
        directive_lines = [script.add_part(directives, statements) for _, directives, statements in parts]
        options = ["--show-encoding", "--show-inst", *toolchain.assembler_options]
        if setup.syntax:
            options.append(f"--output-asm-variant={toolchain.syntaxes.index(setup.syntax)}")
        done = self._tools.run(
            ASSEMBLER, [*options, *setup.invocation(self._machine).options()], script.text.getvalue()
        )
        if _NO_TARGET.search(done.stderr[:1000]) and not done.stdout:
            raise BadInputError(f"this {ASSEMBLER} has no assembler for {self._machine.unit}")
        if done.crashed or fatal_error(done):
            return [], done
        # It prints the labels even of lines that it refuses.
        if not (
            _MARK in done.stdout and " error: " in done.stderr
            if done.status
            else script.last_label in done.stdout
        ):
            raise failure(ASSEMBLER, done)
        messages, refused = _messages(done.stderr, script)
        alike = cache(self._outcome)  # a long listing repeats its lines
        positions, printed = count(), _printed(done.stdout, len(script.starts))
        outcomes = [
            [alike(own, next(printed), messages.get(at)) for at in islice(positions, len(statements))]
            for own, _, statements in parts
        ]
        pairs = zip(directive_lines, outcomes, strict=True)
        return [None if numbers & refused else own for numbers, own in pairs], done

    def _outcome(self, setup: Setup, printed: str, error: str | None) -> Outcome:
        if error:
            return Outcome(setup, error=original_names(error))
        pieces = _ENCODING.split(printed)
        emitted = tuple(_emitted(*pieces[at - 1 : at + 2]) for at in range(1, len(pieces), 2) if pieces[at])
        symbols = [name for each in emitted for fixup in each.fixups for name in _SYMBOL.findall(fixup.value)]
        error = self._misspelled_register(symbols) if emitted else f"{ASSEMBLER} gives no bytes for this line"
        return Outcome(setup, error=error) if error else Outcome(setup, emitted)

    def _misspelled_register(self, symbols: Sequence[str]) -> str:
        for name in symbols:
            if name.lower() in self._vocabulary.registers and name not in self._labels:
                return f"{name} spells a register, but is taken for a symbol; check its case and its prefix"
        return ""


def _printed(stdout: str, total: int) -> Iterator[str]:
    """What follows each statement's label; nothing where an error has swallowed that."""
    expected = 0
    for mark, following in pairwise(chain(_MARKED.finditer(stdout), [None])):
        if mark and mark[1]:
            yield from repeat("", int(mark[1]) - expected)
            yield stdout[mark.end() : following.start() if following else None]
            expected = int(mark[1]) + 1
    yield from repeat("", total - expected)


def _messages(stderr: str, script: _Script) -> tuple[dict[int, str], set[int]]:
    """Each statement's first error with its notes, and all the lines that have one."""
    found, refused = defaultdict[int, list[str]](list), set()
    for digits, kind, message in _MESSAGE.findall(stderr):
        if kind == "error":
            refused.add(int(digits))
        owner = script.owner(int(digits))
        if owner is not None and (kind == "note") == (owner in found) and message not in found[owner]:
            found[owner].append(message)
    return {owner: f"{first} {'; '.join(notes)}".strip() for owner, (first, *notes) in found.items()}, refused


def _emitted(before: str, pattern: str, comments: str) -> Emitted:
    """The instruction stands on the line of its encoding, up to the comment's sign."""
    text = original_names(" ".join(before.rpartition("\n")[2].split()[:-1]))
    record = RECORD.search(comments)
    fixups = tuple(Fixup(original_names(value), kind, pattern) for value, kind in _FIXUP.findall(comments))
    values, masks = zip(*map(_byte, pattern.split(",")), strict=True)
    return Emitted(bytes(values), text, record[1] if record else "", fixups, bytes(masks))


def _byte(written: str) -> tuple[int, int]:
    """Its value and its open bits, from `0x6f`, `0bAAAA0000`, `A` or `0x97'A'`, which names none."""
    if written.startswith("0x"):
        return int(written[2:4], 16), 0
    bits = written[2:] if written.startswith("0b") else written * 8
    return int(re.sub("[^1]", "0", bits), 2), int(re.sub("[^0]", "1", bits.replace("1", "0")), 2)
