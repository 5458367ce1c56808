"""Machine code as people paste it: from a listing, a dump, a debugger, a message or a program's source."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from webref.model.errors import BadInputError
from webref.pastes.dumps import read_dump
from webref.pastes.listed_lines import FILLER, listed_lines
from webref.pastes.listings import read_listing
from webref.pastes.messages import array_bodies, read_message, read_oops, read_python, read_values
from webref.pastes.numbers import EXAMPLE, HEX, NotBytesError, Numbers
from webref.pastes.pasted import Conventions, OtherWay, Pasted, in_memory_order
from webref.pastes.text import clean_lines

_USUAL = Conventions()
_LABEL = re.compile(r"[\w.$]+:")
_MAX_AMBIGUOUS_WORDS = 8


def read_pasted(text: str, conventions: Conventions = _USUAL) -> Pasted:
    """Raises `BadInputError` for anything else, and for text without a byte."""
    lines = clean_lines(text)
    whole = "\n".join(lines)
    words = whole.split()
    pasted = (
        read_oops(lines)
        or read_dump(lines)
        or (read_values(words) if conventions.has_words else None)
        or _read_unbroken(lines, words)
        or _read_lines(lines, whole, conventions)
    )
    if not pasted.groups:
        raise BadInputError(f"there are no bytes to decode; {EXAMPLE}")
    return pasted if pasted.source else replace(pasted, other_way=_other_way(words, conventions))


def looks_like_bytes(text: str) -> bool:
    """Whether to offer the decoder for a search. Names such as `fadd` and `bf16` are hexadecimal too."""
    try:
        pasted = read_pasted(text)
    except BadInputError:
        return False
    size = sum(map(len, pasted.groups))
    is_marked = bool(pasted.source) or "0x" in text.lower() or len(pasted.groups) == size
    has_digit = any(character.isdigit() for character in text)
    return has_digit and size >= (2 if is_marked else 4)


def lists_bytes(text: str) -> bool:
    """Whether it has bytes beside its assembly, which then count for more than that."""
    return any(listed.numbers and listed.text for listed in listed_lines(text.split("\n")).values())


def _read_unbroken(lines: Sequence[str], words: Sequence[str]) -> Pasted | None:
    """`xxd -p` writes long lines of digits. Its last can be as short as a word, and is none."""
    is_column = 1 < len(words) == sum(map(bool, lines)) and len(words[0]) > 8
    if is_column and all(HEX.fullmatch(word) and len(word) % 2 == 0 for word in words):
        return Pasted(in_memory_order(bytes.fromhex("".join(words))), "a plain dump")
    return None


def _read_lines(lines: Sequence[str], whole: str, conventions: Conventions) -> Pasted:
    if listing := read_listing(lines, conventions):
        return listing
    numbers, bodies = Numbers(conventions), array_bodies(whole)
    try:
        for number, line in enumerate(bodies or lines, 1):
            if not FILLER.match(line) and not _LABEL.fullmatch(line):
                numbers.add_line(line, number if len(lines) > 1 and not bodies else 0)
    except NotBytesError:
        if found := read_python(whole) or read_message(whole):
            return found
        raise
    return Pasted(tuple(numbers.groups), "directives" * numbers.has_directives, is_data=numbers.is_data)


def _other_way(words: Sequence[str], conventions: Conventions) -> OtherWay | None:
    """Bare digits do not say whether they are a number or bytes."""
    if len(words) > _MAX_AMBIGUOUS_WORDS or not all(map(HEX.fullmatch, words)):
        return None
    if all(len(word) == 16 for word in words):
        return OtherWay("64-bit numbers", " ".join(f"0x{word}" for word in words))
    if conventions.has_words and any(2 < len(word) <= 8 for word in words):
        return OtherWay("bytes in memory order", bytes.fromhex("".join(words)).hex(" "))
    if len(words) > 1 and {len(word) for word in words} in ({4}, {8}):  # as from `od -An -x`
        return OtherWay("words", " ".join(f"0x{word}" for word in words))
    return None
