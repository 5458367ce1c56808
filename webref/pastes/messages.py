"""Machine code inside other text: a kernel's oops, a trap's message, and literals of Python and C."""

import re
from collections.abc import Iterator, Sequence

from webref.model.errors import BadInputError
from webref.pastes.pasted import OtherWay, Pasted, in_memory_order

_OOPS = re.compile(r"(?:\bCode|Instruction dump):(?: +([<(]?(?:[0-9a-fX?]{2}){1,4}[>)]?(?: .*)?))?$")
_OOPS_GROUP = re.compile(r"([<(]?)((?:[0-9a-f]{2})++)[>)]?|[<(]?[X?]+[>)]?")

_PIECE = r"\\x[0-9a-fA-F]{2}|\\[0-3]?[0-7]{1,2}|\\[\\'\"abfnrtv]|[ !#-&(-\[\]-~]"
_PYTHON = re.compile(rf"""(?<![\w'"\\])b(?:'((?:{_PIECE}|")*+)'|"((?:{_PIECE}|')*+)")""")
_C_ARRAY = re.compile(r"\] *= *\{([^{}]*)")

_WORD = r"(?:0x[0-9a-f]{3,16}|[0-9a-f]{16}|[0-9a-f]{8})\b"
_NAMED = re.compile(
    r"(?<![a-z])(?:[sm]?tval|[sm]?badaddr|insn|instr?|instruction|opcode|encoding|raw|d?words?)"
    r"(?: bytes| word| code)?"
    rf"[\s:=('\"`\[]{{1,9}}(?:(?P<bytes>(?:0x[0-9a-f]{{1,2}}\b[ ,]*)+)"
    rf"|(?P<words>{_WORD}(?:(?: |,? ?0x)[0-9a-f]{{8}}\b)*))",
    re.IGNORECASE,
)
_UNNAMED = re.compile(rf"(\b(?:at|\w*pc|\w*ip|addr\w*|offset)\W{{1,3}})?(?<!\w)({_WORD})", re.IGNORECASE)
_PROSE = re.compile(r"\b(?![a-f]+\b)[a-z]{2,}\b", re.IGNORECASE)
_PADDED = re.compile(r"(?:0x)?(?:0{8}|f{8})([0-9a-f]{8})", re.IGNORECASE)
_MAX_MESSAGE_SIZE = 20_000


def read_oops(lines: Sequence[str]) -> Pasted | None:
    """Linux prints the code around a fault on a `Code:` line, and brackets the instruction that faulted."""
    groups: list[bytes] = []
    origins, marks, starts, size = [], [], [], 0
    for words in _code_lines(lines):
        starts.append(size)
        origins.append((size, 0))
        for word in words:
            group = _OOPS_GROUP.fullmatch(word)
            if group is None:
                raise BadInputError(f"{word[:40]!r} in the `Code:` line is not hexadecimal")
            if group[1]:  # the line can start inside an instruction, so reading starts afresh here
                origins.append((size, size - starts[-1]))
                marks.append(size)
            if group[2]:  # else the kernel could not read it
                groups.append(bytes.fromhex(group[2]))
                size += len(groups[-1])
    restarts = tuple(dict.fromkeys(start for start in starts if 0 < start < size))
    pasted = Pasted(tuple(groups), "a Linux oops", tuple(origins), tuple(marks), restarts=restarts)
    return pasted if groups else None


def _code_lines(lines: Sequence[str]) -> Iterator[list[str]]:
    """The words of each, with those that mail has wrapped onto the following lines."""
    for at, line in enumerate(lines):
        if found := ":" in line and _OOPS.search(line):
            words = (found[1] or "").split()
            for following in range(at + 1, len(lines)):
                more = lines[following].split()
                widths = {len(word.strip("<>()")) for word in (*words[:1], *more)}
                if not more or len(widths) > 1 or not all(map(_OOPS_GROUP.fullmatch, more)):
                    break
                words += more
            yield words


def read_python(text: str) -> Pasted | None:
    literals = [single or double for single, double in _PYTHON.findall(text)]
    data = b"".join(literal.encode().decode("unicode_escape").encode("latin-1") for literal in literals)
    return Pasted(in_memory_order(data), "a Python literal") if data else None


def array_bodies(text: str) -> list[str]:
    """The lines between the braces of C's arrays, as `xxd -i` writes them."""
    return [line.strip() for body in _C_ARRAY.findall(text) for line in body.split("\n")]


def read_values(words: Sequence[str]) -> Pasted | None:
    """A trap leaves an instruction in a 64-bit register, so these are that with its padding."""
    padded = [_PADDED.fullmatch(word) for word in words[:100]]
    if len(words) > 100 or not padded or not all(padded):
        return None
    digits = [word.lower().removeprefix("0x") for word in words]
    other_way = OtherWay("bytes in memory order", bytes.fromhex("".join(digits)).hex(" "))
    if words[0][:2].lower() == "0x":
        other_way = OtherWay("a whole 64-bit number", "\n".join(f".quad 0x{each}" for each in digits))
    groups = tuple(bytes.fromhex(each[8:]) for each in digits)
    return Pasted(groups, "a register's value", is_value=True, other_way=other_way)


def read_message(text: str) -> Pasted | None:
    """The numbers that the text calls instructions, or else the only one that it does not call an address."""
    if len(text) > _MAX_MESSAGE_SIZE:
        return None
    named = list(_NAMED.finditer(text))
    runs = dict.fromkeys(found["words"] for found in named if found["words"])
    words = [word for run in runs for word in run.replace(",", " ").split()]
    listed = [found["bytes"].replace(",", " ").split() for found in named if found["bytes"]]
    unnamed = [word for is_address, word in _UNNAMED.findall(text) if not is_address and _is_whole(word)]
    # A short number beside a whole word is one of that word's fields, as in `opcode=0x25 raw=0x7e064b02`.
    whole = list(filter(_is_whole, words)) or unnamed * (len(unnamed) == 1 and len(_PROSE.findall(text)) > 1)
    if listed and (len(longest := max(listed, key=len)) > 1 or not (whole or words)):
        return Pasted(in_memory_order(bytes(int(byte, 16) for byte in longest)), "a message")
    if not (words := whole or words):
        return None
    return read_values(words) or Pasted(tuple(map(_value, words)), "a message", is_value=True)


def _is_whole(word: str) -> bool:
    return len(word.lower().removeprefix("0x")) >= 8


def _value(word: str) -> bytes:
    value = int(word, 16)
    return value.to_bytes(4 if value < 1 << 32 else 8)
