"""A field of bits as a number, and the names of the parts that it is made of."""

import re
from collections.abc import Iterator

from webref.model.places import Place
from webref.model.records.record import Field
from webref.model.records.values import Bits, parse_value
from webref.store.snapshot import Snapshot

_LARGEST_PLAIN = 9  # above it, hex differs from decimal
_WIDEST_DECIMAL = 32
_PART = re.compile(r"\}\s*=\s*(\w+)(?:\.Value)?(?:\{[^}]*\})?\s*;")


def bits_number(field: Field) -> int | None:
    """None for another type, and where a bit is not known."""
    value = parse_value(field.type, field.value) if field.type.startswith("bits<") else None
    return value.number() if isinstance(value, Bits) else None


def number_in_words(number: int) -> str:
    """As text, since JavaScript cannot hold every number of 64 bits."""
    if number.bit_length() > _WIDEST_DECIMAL:
        return f"{number:#x}"
    return f"{number} ({number:#x})" if number > _LARGEST_PLAIN else str(number)


def set_parts(snapshot: Snapshot, field: Field, number: int) -> Iterator[tuple[str, Place]]:
    """Each `let TSFlags{6-0} = FormBits` whose bits are not all zero, as `FormBits = 41`, or a bit's name."""
    for low, high, place in field.bit_lets:
        if value := number >> low & (1 << high - low + 1) - 1:
            named = _PART.search(snapshot.files.text(place.path, place.line))
            span = f"bit {low}" if low == high else f"bits {high}–{low}"
            name = named[1] if named and not named[1][0].isdigit() else span
            yield name if low == high else f"{name} = {value}", place
