"""Takes the instructions out of pasted assembly. Only they may reach llvm-mc, which can read files and loop.

A line that starts as a directive is refused. But some targets start a new statement in mid-line, as X86 does
after `cs` and Hexagon after a brace. So every other word that starts with a dot gets a prefix, which leaves
it an ordinary symbol. No quote, backslash or separator passes at all.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from msgspec import Struct

from webref.decode.toolchain import Toolchain
from webref.model.errors import BadInputError
from webref.pastes.listed_lines import ADDRESS, FILLER
from webref.pastes.listings import listed_assembly
from webref.pastes.text import clean_lines

MAX_LINE_LENGTH = 1000

_PREFIX = "_webref_"
_LABEL = r"(?:[\w.$@]+|\"[^\"]*\") ?:"
_LABELS = re.compile(rf"(?:{_LABEL}(?!:)\s*)+")
_SPACED_LABELS = re.compile(rf"(?:{_LABEL}(?:\s+|$))+")  # for where `r1:0 = …` and `jump:t` are instructions
_UNREAD = re.compile(r"[^\t -~]|[`\\]|/\*")
_ASSIGNMENT = re.compile(r"(?<![{\w.$@?])[\w.$@?]+ ?=(?!=)")  # not `ldr r0, =1`, nor X86's `{dfv=cf}`
# A listing's branch to an address, which an assembler would take for a distance.
_LISTED_TARGET = re.compile(r"(?<![\w+-])((?:0x)?[0-9a-f]+) <.*>(?: \(File Offset: \w+\))?$")
_TARGET_BY_NAME = re.compile(r"(?:(?<=, )|(?<=,)|^(\S+ ))<([\w.]+)[^<>]*>$")  # where addresses are left out
_LISTED_SYMBOL = re.compile(r" <[^<=\s].*>$")
# As LLVM's lexer cuts them, as far as dots go. The last two kinds are those that get the prefix.
_TOKEN = re.compile(
    r"[a-z_][\w.$]*|0x[0-9a-f]*\.[0-9a-f]*p[+-]?\d+|(?:0|[1-9]\d*)\.\w*|\.\d+(?:e[+-]?\d+)?\b(?![.$])"
    r"|\.[a-z]\b(?![.$])|(?P<renamed>\d+[bf]\b|\.[\w.$]+)|\d\w*",
    re.IGNORECASE,
)
_PACKET = re.compile(r"\{([^{}]*)\}((?:\s*:\w+)*)")


class LineError(Struct, frozen=True, order=True):
    line: int
    message: str
    text: str = ""


@dataclass(frozen=True, slots=True)
class Statement:
    line: int
    written: str  # as pasted, without labels and comments
    text: str  # for llvm-mc
    address: int | None = None  # that of its listing


def original_names(text: str) -> str:
    """Undoes the prefixes in something that llvm-mc printed."""
    return text.replace(_PREFIX, "")


class Source:
    def __init__(self, text: str, toolchain: Toolchain) -> None:
        self._toolchain = toolchain
        self.statements: list[Statement] = []
        self.errors: list[LineError] = []
        self.labels: set[str] = set()
        texts = cache(lambda written: (written, self._guarded(written)))  # a long listing repeats its lines
        for number, written, address in self._packed(self._lines(text)):
            try:
                self.statements.append(Statement(number, *texts(written), address))
            except BadInputError as error:
                self.errors.append(LineError(number, str(error), written[:200]))

    def _lines(self, text: str) -> Iterator[tuple[int, str, int | None]]:
        toolchain = self._toolchain
        lines = clean_lines(text)
        if listing := listed_assembly(lines):
            lines = [listing[at].text if at in listing else "" for at in range(len(lines))]
        pasted = "\n".join("" if FILLER.match(line) else line for line in lines)
        comment = rf"(?://|{re.escape(toolchain.comment)}|^[#;]).*|/\*(?s:.*?)(\*/|\Z)"
        lines = re.sub(comment, _in_place_of_comment, pasted, flags=re.MULTILINE).split("\n")
        lines = [line.strip(" \t`") for line in lines]
        is_listing = all(ADDRESS.match(line) for line in lines if line) and sum(map(bool, lines)) > 1
        for number, line in enumerate(lines, 1):
            address = None
            if number - 1 in listing:
                address = self._address(listing[number - 1].digits)
            elif (listed := ADDRESS.match(line)) and (is_listing or not _LABELS.match(line)):
                line, address = line[listed.end() :], self._address(listed["digits"])
            if labels := (_SPACED_LABELS if toolchain.is_algebraic else _LABELS).match(line):
                self.labels.update(labels[0].replace(":", " ").split())
                line = line[labels.end() :]
            if line := " ".join(filter(None, re.split(r"[ \t]", line.rstrip("; \t")))):
                yield number, line, address

    def _address(self, digits: str) -> int | None:
        try:
            return self._toolchain.pastes.read_address(digits)
        except ValueError:
            return None

    def _packed(self, lines: Iterator[tuple[int, str, int | None]]) -> Iterator[tuple[int, str, int | None]]:
        """A packet is one statement, however many lines it takes."""
        for number, line, address in lines:
            while self._toolchain.has_packets and line.startswith("{") and "}" not in line:
                if len(line) > MAX_LINE_LENGTH or (following := next(lines, None)) is None:
                    break
                line += (" " if line == "{" or following[1].startswith("}") else "; ") + following[1]
            yield number, line, address

    def _guarded(self, written: str) -> str:
        if len(written) > MAX_LINE_LENGTH:
            raise BadInputError(f"a line can have at most {MAX_LINE_LENGTH:,} characters")
        if self._toolchain.has_packets and (packet := _PACKET.fullmatch(written)):
            members = [self._instruction(part.strip()) for part in packet[1].split(";") if part.strip()]
            return "\n".join(["{", *members, "}" + packet[2]])
        return self._instruction(self._toolchain.as_one_statement(written))

    def _instruction(self, text: str) -> str:
        toolchain = self._toolchain
        if toolchain.can_have_target(text):
            text = _TARGET_BY_NAME.sub(rf"\1{_PREFIX}\2", _LISTED_TARGET.sub(rf"{_PREFIX}\1", text))
        text = _LISTED_SYMBOL.sub("", text)
        first, _, operands = text.partition(" ")
        if first.lower() in toolchain.instruction_directives and operands:
            return f"{first.lower()} {self._instruction(operands)}"
        if text.startswith("."):
            raise BadInputError("directives are not assembled; only instructions are")
        if "'" in text or '"' in text:
            raise BadInputError("quoted text is not assembled; write a character as its number")
        if any(character in text for character in toolchain.separators):
            raise BadInputError("a line can hold only one instruction; put each on a line of its own")
        if unread := _UNREAD.search(text):
            what = (
                "a comment is not closed"
                if unread[0] == "/*"
                else f"{unread[0]!r} has no place in an instruction"
            )
            raise BadInputError(what)
        if not toolchain.is_algebraic and _ASSIGNMENT.search(text):
            raise BadInputError("assignments are not assembled; only instructions are")
        return _TOKEN.sub(lambda token: _PREFIX + token[0] if token["renamed"] else token[0], text)


def _in_place_of_comment(comment: re.Match[str]) -> str:
    return "/*" if comment[1] == "" else " " + "\n" * comment[0].count("\n")
