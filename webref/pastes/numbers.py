"""Bytes and words written out in hexadecimal, alone or after a directive such as `.long`."""

import re

from webref.model.errors import BadInputError
from webref.pastes.pasted import Conventions, in_memory_order

EXAMPLE = "paste bytes such as `0a 00 cd d3` or words such as `D3CD000A`"
HEX = re.compile(r"[0-9a-f]+", re.IGNORECASE)

_MAX_NUMBER_SIZE = 16  # no instruction is longer
_TOKEN = re.compile(r"\\x[^\s,\\\"'`]*|[^\s,\\\[\]{}()\"'`“”‘’]+|\\")
_COMMENT = re.compile(r"//|/\*|[#@]")
_DATA_SIZES = {
    "byte": 1,
    "2byte": 2,
    "short": 2,
    "hword": 2,
    "half": 2,
    "4byte": 4,
    "long": 4,
    "int": 4,
    "8byte": 8,
    "quad": 8,
    "dword": 8,
    "xword": 8,
}
_CODE_SIZES = {"inst": 4, "inst.w": 4, "inst.n": 2}
# Before it can stand labels, or the start of a C string. Its values end with that string or its line.
_DIRECTIVE = re.compile(
    rf"(?:^|[\s:\"`]|\\[tn])\.({'|'.join([*_DATA_SIZES, *_CODE_SIZES, 'word', 'insn'])})"
    r"(?:\s|\\t)+([^\"`\\]*)",
    re.IGNORECASE,
)


class NotBytesError(BadInputError):
    """The text may be assembly, or a message."""


class Numbers:
    """Gathers the numbers of one paste."""

    def __init__(self, conventions: Conventions) -> None:
        self._conventions = conventions
        self.groups: list[bytes] = []
        self.size = 0
        self.has_directives = False
        self.is_data = False

    def add_line(self, line: str, number: int) -> None:
        """After a `;` comes a comment, or another directive. An error names the line's number, unless 0."""
        first, *others = _COMMENT.split(line, maxsplit=1)[0].split(";")
        try:
            if not self._add_directives(first):
                self.add(first.rstrip(" ."))
            for statement in others if first else ():
                self._add_directives(statement)
        except BadInputError as error:
            raise type(error)(f"line {number}: {error}" if number else str(error)) from None

    def add(self, text: str, size: int = 0) -> None:
        """`size` is what a directive says of each number, or 0."""
        for token in _TOKEN.findall(text):
            data, has_prefix = _number(token, size)
            largest = _MAX_NUMBER_SIZE if has_prefix else 4 * self._conventions.has_words
            self.groups += (data,) if len(data) <= largest else in_memory_order(data)
            self.size += len(data)

    def _add_directives(self, statement: str) -> bool:
        found = _DIRECTIVE.findall(statement)
        for written, values in found:
            name = written.lower()
            if name == "insn":
                self._add_sized(values)
            else:
                self.add(
                    values, _DATA_SIZES.get(name) or _CODE_SIZES.get(name) or self._conventions.word_size
                )
            self.has_directives = True
            self.is_data |= not name.startswith("ins")
        return bool(found)

    def _add_sized(self, values: str) -> None:
        """`.insn 4, 0x13`. Without the length, the two lowest bits tell a compressed instruction."""
        found = re.fullmatch(r"(?:(?:0x)?([2468])\s*,\s*)?(0x[0-9a-f]+)", values.strip(), re.IGNORECASE)
        if found is None:
            raise NotBytesError(
                "`.insn` with fields is assembly; its value would do, as in `.insn 0x00a58533`"
            )
        self.add(found[2], int(found[1] or 0) or (4 if int(found[2][-1], 16) & 3 == 3 else 2))


def _number(token: str, size: int) -> tuple[bytes, bool]:
    """Its bytes as written, and whether it has a prefix."""
    has_prefix = token[:2].lower() in ("0x", "\\x")
    digits = token[2:] if has_prefix else token
    if not HEX.fullmatch(digits):
        raise NotBytesError(f"{token[:40]!r} is not hexadecimal; {EXAMPLE}")
    if size and not has_prefix:
        raise BadInputError(f"{token[:40]!r} after a directive is decimal; write it as 0x…")
    if has_prefix:
        digits = digits.lstrip("0").zfill(2 * size) if size else digits.zfill(2)
    if len(digits) % 2:
        raise NotBytesError(
            f"{token[:40]!r} has an odd number of hex digits ({len(digits)}); each byte takes two"
        )
    return bytes.fromhex(digits), has_prefix
