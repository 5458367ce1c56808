"""Joins the lines of a listing into runs of bytes."""

import re
from collections.abc import Sequence

from webref.model.errors import BadInputError
from webref.pastes.listed_lines import FILLER, Listed, Shape, listed_lines
from webref.pastes.numbers import HEX, NotBytesError, Numbers
from webref.pastes.pasted import Conventions, Pasted

_DECIMAL_COLUMNS = re.compile(r"-?\d+(?:\s+-?\d+)+")
_FIXUP = re.compile(r"(?:^|,) *A *(?:,|$)|0b[01]*[A-Z]|'")


def read_listing(lines: Sequence[str], conventions: Conventions) -> Pasted | None:
    """None where no line is a listing's."""
    found = listed_lines(lines)
    if not found:
        return None
    first = next(iter(found.values()))
    if any(_DECIMAL_COLUMNS.fullmatch(listed.text) for listed in found.values()):
        raise BadInputError("this dump is in decimal; ask for hexadecimal, as with gdb's `x/32xb`")
    if not first.numbers:
        raise NotBytesError("the listing has no bytes")
    listing, passed_over = _Listing(conventions), 0
    # Where lines have no address, or no text, the rest of a long line can stand below it.
    is_wrapped = first.shape is Shape.PLAIN or not any(listed.text for listed in found.values())
    longest = max(len(listed.numbers) for listed in found.values())
    for at, line in enumerate(lines):
        if at in found:
            listing.add(found[at])
        elif is_wrapped and at - 1 in found and _continues(line, found[at - 1], longest):
            found[at] = Listed(first.shape, "", line.strip(" \t|"), "")
            listing.add(found[at])
        elif line and not FILLER.match(line):
            passed_over += 1
    return listing.pasted(first.shape, passed_over)


def listed_assembly(lines: Sequence[str]) -> dict[int, Listed]:
    """The instructions of a listing that has addresses; none for assembly with labels such as `1:`."""
    found = {at: listed for at, listed in listed_lines(lines).items() if listed.digits}
    is_listing = any(len(each.digits) > 3 or each.numbers for each in found.values()) or any(
        FILLER.match(line) and line not in (".text", "...") for line in lines
    )
    # A source line's label, such as `bad:`, spells an address far from the others.
    blocks = {int(each.digits, 16) >> 8 for each in found.values() if not each.digits.isalpha()}
    near = {block + step for block in blocks for step in range(-4, 5)}
    return {at: each for at, each in found.items() if int(each.digits, 16) >> 8 in near} if is_listing else {}


def _continues(line: str, above: Listed, longest: int) -> bool:
    """Only a full line is continued; below another, a number is a line of source."""
    if len(above.numbers) < longest:
        return False
    words, width = line.strip(" \t|").split(), len(above.numbers.split()[0])
    return bool(words) and all(
        len(word) == width and HEX.fullmatch(word.removeprefix("0x")) for word in words
    )


class _Listing:
    def __init__(self, conventions: Conventions) -> None:
        self._conventions, self._numbers = conventions, Numbers(conventions)
        self._origins: list[tuple[int, int]] = []
        self._last_address = -1
        self._marks: list[int] = []
        self._restarts: list[int] = []
        self._texts: dict[int, str] = {}

    def add(self, listed: Listed) -> None:
        if listed.shape is Shape.ENCODING and _FIXUP.search(listed.numbers):
            raise NotBytesError("the encoding has a fixup (`A`) that the linker fills in; put a byte there")
        offset = self._numbers.size
        if listed.digits:
            self._move_to(listed.digits)
        if listed.is_marked:
            self._marks.append(offset)
        if listed.text:
            self._texts[offset] = listed.text
        # A debugger's dump of memory has no text.
        self._numbers.is_data |= listed.shape is Shape.ADDRESSED and not listed.text and "x" in listed.numbers
        self._numbers.add(listed.numbers)

    def pasted(self, shape: Shape, passed_over: int) -> Pasted:
        return Pasted(
            tuple(self._numbers.groups),
            shape.value,
            tuple(self._origins),
            tuple(self._marks),
            is_data=self._numbers.is_data,
            is_value=shape is Shape.TRACE,
            texts=self._texts,
            restarts=tuple(self._restarts),
            passed_over=passed_over,
        )

    def _move_to(self, digits: str) -> None:
        """An address inside the line before is only a line's number, and breaks no run."""
        try:
            address = self._conventions.read_address(digits)
        except ValueError:
            raise BadInputError(f"{digits!r} is no address of this target's listings") from None
        size = self._numbers.size
        offset, start = self._origins[-1] if self._origins else (0, 0)
        if not self._origins or not self._last_address < address <= start + size - offset:
            self._origins.append((size, address))
            self._restarts += [size] * bool(size and not address)  # as each section of an object file does
        self._last_address = address
