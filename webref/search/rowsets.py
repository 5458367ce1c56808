"""Sets of rows as the bits of one integer: intersecting or counting 500,000 rows takes microseconds."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from operator import or_
from typing import TypeAlias

RowSet: TypeAlias = int
# Rows as plain data, which the export's scripts can follow too: the name of a stored set; `any`, `all` or
# `none` and then other selections; or `path` and a text that the defining file must fit.
Selection: TypeAlias = "str | tuple[Selection, ...]"

NO_ROWS: Selection = ("any",)

_NOT_ZERO = re.compile(rb"[^\0]")


def row_set(rows: Collection[int]) -> RowSet:
    bits = bytearray(max(rows, default=0) // 8 + 1)
    for row in rows:
        bits[row >> 3] |= 1 << (row & 7)
    return from_bytes(bits)


def rows_of(rows: RowSet) -> Iterator[int]:
    """From the lowest."""
    for match in _NOT_ZERO.finditer(to_bytes(rows)):
        first, byte = match.start() * 8, match[0][0]
        yield from (first + bit for bit in range(8) if byte >> bit & 1)


def union(sets: Iterable[RowSet]) -> RowSet:
    return reduce(or_, sets, 0)


def to_bytes(rows: RowSet) -> bytes:
    return rows.to_bytes((rows.bit_length() + 7) // 8, "little")


def from_bytes(data: bytes | bytearray) -> RowSet:
    return int.from_bytes(data, "little")
