"""Machine code inside other text: a kernel's oops, a trap's message, and literals of Python and C."""

import re
from collections.abc import Sequence

from webref.model.errors import BadInputError
from webref.pastes.pasted import OtherWay, Pasted, in_memory_order

_OOPS = re.compile(r"(?:\bCode|Instruction dump): +([<(]?(?:[0-9a-fX?]{2}){1,4}[>)]?(?: .*)?)$")
_OOPS_GROUP = re.compile(r"([<(]?)((?:[0-9a-f]{2})++)[>)]?|[<(]?[X?]+[>)]?")

_PIECE = r"\\x[0-9a-fA-F]{2}|\\[0-3]?[0-7]{1,2}|\\[\\'\"abfnrtv]|[ !#-&(-\[\]-~]"
_PYTHON = re.compile(rf"""(?<![\w'"\\])b(?:'((?:{_PIECE}|")*+)'|"((?:{_PIECE}|')*+)")""")
_C_ARRAY = re.compile(r"\] *= *\{([^{}]*)")

_WORD = r"(?:0x[0-9a-f]{3,16}|[0-9a-f]{16}|[0-9a-f]{8})\b"
_NAMED = re.compile(
    r"(?<![a-z])(?:[sm]?tval|[sm]?badaddr|insn|instr?|instruction|opcode|encoding)(?: bytes| word| code)?"
    rf"[\s:=('\"`\[]{{1,9}}(?:(?P<bytes>(?:0x[0-9a-f]{{1,2}}\b[ ,]*)+)"
    rf"|(?P<words>{_WORD}(?: [0-9a-f]{{8}}\b)*))",
    re.IGNORECASE,
)
_UNNAMED = re.compile(rf"(\b(?:at|\w*pc|\w*ip|addr\w*|offset)\W{{1,3}})?(?<!\w)({_WORD})", re.IGNORECASE)
_PROSE = re.compile(r"\b(?![a-f]+\b)[a-z]{2,}\b", re.IGNORECASE)
_PADDED = re.compile(r"(?:0x)?(?:0{8}|f{8})([0-9a-f]{8})", re.IGNORECASE)
_MAX_MESSAGE_SIZE = 20_000


def read_oops(lines: Sequence[str]) -> Pasted | None:
    """Linux prints the code around a fault on a `Code:` line, and brackets the instruction that faulted."""
    groups: list[bytes] = []
    origins, marked, size = [], None, 0
    for found in filter(None, (_OOPS.search(line) for line in lines if ": " in line)):
        origins.append((size, size))
        for word in found[1].split():
            group = _OOPS_GROUP.fullmatch(word)
            if group is None:
                raise BadInputError(f"{word[:40]!r} in the `Code:` line is not hexadecimal")
            if group[1]:  # the line can start inside an instruction, so reading starts afresh here
                origins.append((size, size))
                marked = size if marked is None else marked
            if group[2]:  # else the kernel could not read it
                groups.append(bytes.fromhex(group[2]))
                size += len(groups[-1])
    return Pasted(tuple(groups), "a Linux oops", tuple(origins), marked) if groups else None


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
    if listed := next((found["bytes"] for found in named if found["bytes"]), None):
        data = bytes(int(byte, 16) for byte in listed.replace(",", " ").split())
        return Pasted(in_memory_order(data), "a message")
    words = [word for run in dict.fromkeys(found["words"] for found in named) for word in run.split()]
    if not words:
        words = [word for is_address, word in _UNNAMED.findall(text) if not is_address]
        if len(words) != 1 or len(_PROSE.findall(text)) < 2 or len(words[0].lower().removeprefix("0x")) < 8:
            return None
    return read_values(words) or Pasted(tuple(map(_value, words)), "a message", is_value=True)


def _value(word: str) -> bytes:
    value = int(word, 16)
    return value.to_bytes(4 if value < 1 << 32 else 8)
