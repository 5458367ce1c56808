"""Picks the lines of a listing out of a paste: those of disassemblers, debuggers, drivers and simulators.

A line holds up to three things: an address, bytes, and the instruction's text. The lines of one listing have
one shape, so the commonest shape wins. Source lines, headers, prompts and a log's other lines have none.
"""

import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from webref.pastes.numbers import HEX

# `=>` is gdb's mark for the current instruction, `->` lldb's, and `*` that of Linux's decodecode.
ADDRESS = re.compile(
    r"(?P<arrow>[=-]> *)?(?:[\w.+-]+\[(?=0x))?(?:0x)?(?P<digits>[0-9a-f]{1,16})\]?"
    r"(?: <.*?>)?:(?P<star>\*?)\s+",
    re.IGNORECASE,
)
# Headers, footers and relocations.
FILLER = re.compile(
    r"(?:[0-9a-f]{1,16} )?<.*>(?: \(File Offset: \w+\))?:$|Disassembly of section |\.\.\.$"
    r"|(?:[0-9a-f]{1,16}:\s+)?(?:R|IMAGE_REL|\w+_RELOC)_[A-Z0-9]"
    r"|\.text$|(?:Dump of assembler code|End of assembler dump|Address range )|\S.*:\s+file format "
)

_ENCODING = re.compile(r"encoding: ?\[([^\]]*)", re.IGNORECASE)
_COMMENT = re.compile(
    r"(?://|;) ?(?:(?P<digits>[0-9a-f]{4,16}): ?(?P<bytes>[0-9a-f]{2}[0-9a-f ]*+)"
    r"|(?P<words>(?:0x)?[0-9a-f]{8}(?: (?:0x)?[0-9a-f]{8})*+) *+)(?=$|[<;/\[])",
    re.IGNORECASE,
)
# As in `0x80000010 (0x00b50533) add …` and `* pgm[2@0x7f0000001000 + 0x10 ] = 0x7e020302 v_mov_b32 …`.
_TRACED = re.compile(
    r"(?<![\w.])(?:0x)?(?P<digits>[0-9a-f]{8,16})(?: *\+ *0x(?P<offset>[0-9a-f]{1,8}))?(?: *\])?"
    r" *(?:(?P<bracket>\()|=) *0x(?P<word>[0-9a-f]{8}|[0-9a-f]{4})\b(?(bracket)\))",
    re.IGNORECASE,
)
_AFTER_A_SYMBOL = re.compile(r"(?P<digits>[0-9a-f]{8,16}) <.*?>(?: \(File Offset: \w+\))? ")
_JUMP_ARROWS = " \t|/\\,'+>X-"  # of `objdump --visualize-jumps`
_COLUMN_GAP = re.compile(r"\t| {2}")
_NUMBERS = re.compile(r"(?:0x[0-9a-f]+\b\s*)++", re.IGNORECASE)
_WITH_OPERANDS = re.compile(r"[a-z][\w.]*\s+(?:[%$\[]|[a-z]+\d+[,.]|[a-z]{2,3},)")
_MNEMONIC = re.compile(r"[a-z<{(.]", re.IGNORECASE)
_WEIGHT_OF_AN_ADDRESS = 4  # other lines look like one of a listing more rarely with it than without
_LONGEST_LINE = 2000  # a C++ symbol can be longer, but comes after what is looked for


class Shape(StrEnum):
    """Each is what the answer calls such a listing."""

    ENCODING = "llvm-mc's encoding comments"
    COMMENT = "a listing with the bytes in its comments"
    ADDRESSED = "a listing with addresses"
    TRACE = "a trace"
    PLAIN = "a listing"


class Listed(NamedTuple):
    shape: Shape
    digits: str  # of its address
    numbers: str
    text: str
    is_marked: bool = False


def listed_lines(lines: Sequence[str]) -> dict[int, Listed]:
    """By their positions. Either all have numbers, or none has."""
    found = {at: listed for at, line in enumerate(lines) if line and (listed := _read(line))}
    counts = Counter[Shape]()
    for listed in found.values():
        counts[listed.shape] += _WEIGHT_OF_AN_ADDRESS if listed.digits else 1
    if not counts:
        return {}
    shape = max(counts, key=lambda shape: (shape is Shape.ENCODING, counts[shape]))
    found = {at: listed for at, listed in found.items() if listed.shape is shape}
    with_numbers = {at: listed for at, listed in found.items() if listed.numbers}
    if 2 * len(with_numbers) < len(found):
        return {at: _without_numbers(listed) for at, listed in found.items()}
    return with_numbers


def _without_numbers(listed: Listed) -> Listed:
    """A mnemonic such as `fadd` was taken for them."""
    return listed._replace(numbers="", text=f"{listed.numbers} {listed.text}".strip())


def _read(line: str) -> Listed | None:
    if encoding := _ENCODING.search(line):
        return Listed(Shape.ENCODING, "", encoding[1], line[: encoding.start()].rstrip(" \t/#;@!"))
    if FILLER.match(line):
        return None
    if (comment := _COMMENT.search(line)) and (comment["digits"] or _is_instruction(line[: comment.start()])):
        numbers = comment["bytes"] or comment["words"]
        return Listed(Shape.COMMENT, comment["digits"] or "", numbers, line[: comment.start()].strip())
    if traced := _TRACED.search(line, 0, _LONGEST_LINE):
        digits = f"{int(traced['digits'], 16) + int(traced['offset'] or '0', 16):x}"
        return Listed(Shape.TRACE, digits, traced["word"], line[traced.end() :].strip(" \t;"), line[0] == "*")
    if (address := ADDRESS.match(line)) and not line.startswith(".", address.end()):
        is_marked = bool(address["arrow"] or address["star"])
        return Listed(Shape.ADDRESSED, address["digits"], *_columns(line[address.end() :]), is_marked)
    if address := _AFTER_A_SYMBOL.match(line):
        return Listed(Shape.ADDRESSED, address["digits"], *_columns(line[address.end() :]))
    return _without_address(line.lstrip(_JUMP_ARROWS))


def _is_instruction(text: str) -> bool:
    """And no bytes with a comment of their own."""
    words = text.split()
    return bool(words) and words[0][0].isalpha() and not all(map(HEX.fullmatch, words))


def _without_address(line: str) -> Listed | None:
    if not HEX.match(line) or line[1:2] in "xX":
        return None
    numbers, text = _columns(line[:_LONGEST_LINE])
    if not numbers or not _MNEMONIC.match(text) or text[0] == "." or len(numbers.split()[0]) > 8:
        return None
    is_apart = _COLUMN_GAP.search(line, len(numbers), len(numbers) + 2) or _WITH_OPERANDS.match(text)
    is_numbers = all(map(HEX.fullmatch, text.partition("#")[0].split()))
    return Listed(Shape.PLAIN, "", numbers, text) if is_apart and not is_numbers else None


def _columns(rest: str) -> tuple[str, str]:
    """The groups of equal width that come first, and the text after them."""
    rest = rest.lstrip(_JUMP_ARROWS)
    if numbers := _NUMBERS.match(rest):
        return numbers[0], rest[numbers.end() :]
    column, *after = _COLUMN_GAP.split(rest, maxsplit=1)
    words, count = column.split(), 0
    for word in words:
        if len(word) != len(words[0]) or len(word) % 2 or not HEX.fullmatch(word):
            break
        count += 1
    following = (words[count:] or "".join(after).split(None, 1) or ["end"])[0]
    if count and words[count - 1].isalpha() and (following.endswith(",") or following[0] in "0123456789%$#"):
        # Operands follow at once, so a mnemonic such as `bc` or `fadd` was taken for bytes.
        count -= not after or (count == 1 and not HEX.fullmatch(following))
    return " ".join(words[:count]), " ".join([*words[count:], *after]).strip()
