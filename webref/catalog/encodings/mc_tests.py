"""Reads llvm/test/MC: which bytes each test expects, for which text, under which invocation of llvm-mc."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from webref.model.encodings.formats import Invocation
from webref.targets.triples import processor_in
from webref.text.lines import decode_text

_RUN = re.compile(r"RUN:(.*)")
_OPTION = re.compile(r"--?(triple|arch|mcpu|mattr)[= ] *['\"]?([\w.,+-]+)")
_PREFIXES = re.compile(r"--?check-prefix(?:es)?[= ] *['\"]?([\w,-]+)")
_ENCODING = re.compile(r"\[(0x[0-9a-fA-F]{2}(?:,0x[0-9a-fA-F]{2})*)\]")
_INPUT = re.compile(r"\n[ \t]*\[?(0x[0-9a-fA-F]{2}(?:[ ,]+0x[0-9a-fA-F]{2})*)\]?[ \t]*(?=#|\n)")
_LISTED = re.compile(r"CHECK[\w-]*: +((?:[0-9a-f]{2} ){7}[0-9a-f]{2})\s+(?![0-9a-f]{2} )")
_CHECK = re.compile(r"(.*?)(?://|[#;@!])+ *([\w-]+?)(?:-NEXT|-SAME|-DAG)?: *(.*)")
_TRAILING_COMMENT = re.compile(r"//|;|[#@!] ")
_PREFIX = re.compile(r"\{(?:[er]?vex\d?|disp\d+|nf|rex2?)\} ")
_MODE_DIRECTIVE = re.compile(r"\.code(?:16|32|64)")  # the triple then does not tell the mode
_NEARBY = 1000  # characters
_INPUT_SPAN = 100_000
_COMMENT_START = ("//", "#", ";", "@", "!")


class Expectation(NamedTuple):
    """Bytes in a CHECK line. `start` and `end` enclose that line up to the bytes."""

    start: int
    end: int
    digits: str


class McTest:
    def __init__(self, path: str, data: bytes) -> None:
        self.path, self.text = path, decode_text(data)

    @cached_property
    def invocations(self) -> dict[str, Invocation]:
        """By FileCheck prefix. Where several runs share a prefix, its lines hold for the first as for all."""
        found: dict[str, Invocation] = {}
        for command in (
            "\n".join(line.strip() for line in _RUN.findall(self.text)).replace("\\\n", " ").split("\n")
        ):
            tool = next((part for part in command.split("|") if "llvm-mc" in part), "")
            if "-show-encoding" in tool or "-disassemble" in tool:
                prefixes = ",".join(_PREFIXES.findall(command)) or "CHECK"
                for prefix in prefixes.split(","):
                    found.setdefault(prefix, _invocation(tool))
            elif "-filetype=obj" in tool and _LISTED.search(self.text, 0, _INPUT_SPAN):
                found.setdefault("", _invocation(tool))
        return found

    def expectations(self, stride: int) -> Iterator[tuple[Expectation, bool]]:
        """Tests try one mnemonic with dozens of operands in a row. This gives the first of each under each
        prefix, marked True, and of the rest one in `stride`."""
        text, seen = self.text, set()
        for position, found in enumerate(_ENCODING.finditer(text)):
            end = found.start()
            start = text.rfind("\n", 0, end) + 1
            words = text[start:end].split(None, 3)[:3]
            if len(words) < 3 or words[2] == "encoding:":  # the text is on the line above
                above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
                words += above.split(None, 3)[: 3 if above.startswith(_COMMENT_START) else 1]
            key = tuple(words)
            if key not in seen or position % stride == 0:
                yield Expectation(start, end, found[1]), key not in seen
                seen.add(key)

    def inputs(self) -> list[str]:
        """The first lines of bytes that a disassembler's test feeds in, or that llvm-objdump is to list."""
        return (_INPUT if self.path.endswith(".txt") else _LISTED).findall(self.text, 0, _INPUT_SPAN)

    def invocation(self, expectation: Expectation) -> Invocation | None:
        check = _CHECK.match(self.text, expectation.start, expectation.end)
        return self.invocations.get(check[2]) if check else None

    def assembly(self, expectation: Expectation) -> tuple[str, int] | None:
        """The text that has these bytes, and the offset of its line."""
        check = _CHECK.match(self.text, expectation.start, expectation.end)
        if check is None or self._changes_mode:
            return None
        text, start = _without_label(check[3]) or check[1], expectation.start
        if not text.strip():
            text, start = self._text_above(start)
        text = self._completed(" ".join(text.split()), expectation.start)
        is_pattern = "{{" in text or "[[" in text
        return (text, start) if text and not is_pattern else None

    def line_numbers(self, offsets: Iterable[int]) -> dict[int, int]:
        numbers, line, counted = {}, 1, 0
        for offset in sorted(offsets):
            line += self.text.count("\n", counted, offset)
            numbers[offset], counted = line, offset
        return numbers

    def _completed(self, text: str, start: int) -> str:
        """A CHECK line can leave out operands, a suffix, or a prefix such as `{evex}`. The input has them."""
        if self._checks_follow_input:
            nearby = self.text[max(start - _NEARBY, 0) : start].split("\n")[:0:-1]
        else:
            nearby = self.text[start : start + _NEARBY].split("\n")[:-1]
        inputs = dropwhile(lambda line: not _is_input(line), map(str.strip, nearby))
        given = " ".join(_TRAILING_COMMENT.split(next(inputs, ""))[0].split())
        prefix = found[0] if (found := _PREFIX.match(given)) else ""
        rest, mnemonic = _PREFIX.sub("", given), text.partition(" ")[0]
        if not text or rest.partition(" ")[0] not in (mnemonic, f"{mnemonic}_e64"):
            return text
        is_in_a_block = _is_input(next(inputs, ""))  # so that it may be another check's
        is_cut_short = " " not in text or rest.startswith(f"{text},")
        return prefix + (rest if is_cut_short and not is_in_a_block else text)

    @cached_property
    def _changes_mode(self) -> bool:
        return _MODE_DIRECTIVE.search(self.text) is not None

    def _text_above(self, start: int) -> tuple[str, int]:
        """Only the line right above counts, and only where this test puts its checks below its input."""
        above = self.text.rfind("\n", 0, max(start - 1, 0)) + 1
        line = self.text[above:start].strip()
        if not line.startswith(_COMMENT_START):
            return (_TRAILING_COMMENT.split(line)[0] if self._checks_follow_input else ""), above
        check = _CHECK.match(line)
        is_text = (
            check and check[2] in self.invocations and not _ENCODING.search(line) and "error" not in line
        )
        return (_without_label(check[3]) if check and is_text else ""), above

    @cached_property
    def _checks_follow_input(self) -> bool:
        first = _ENCODING.search(self.text)
        lines = (line.strip() for line in self.text[: first.start() if first else 0].split("\n"))
        return any(
            line and not line.startswith((*_COMMENT_START, ".")) and not line.endswith(":") for line in lines
        )


def bytes_in(digits: str) -> bytes:
    return bytes.fromhex(digits.replace("0x", "").replace(",", ""))


def _is_input(line: str) -> bool:
    return bool(line) and not line.startswith(_COMMENT_START)


def _without_label(text: str) -> str:
    """Drops the `; encoding:` before the bytes. A `!` right after an operand is Arm's write-back."""
    text = text.rstrip().removesuffix("encoding:").rstrip(" \t/#;@")
    return text.removesuffix(" !").removesuffix("\t!").removeprefix("!")


def _invocation(command: str) -> Invocation:
    options = _OPTION.findall(command)
    last = dict(options)
    attributes = ",".join(value for name, value in options if name == "mattr")
    triple = last.get("triple") or last.get("arch", "")
    return Invocation(triple, last.get("mcpu") or processor_in(triple), attributes)
