"""The instruction that bytes come nearest to, where they match none."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from webref.decode.machine import Machine, Shape
from webref.decode.reader import Spot
from webref.decode.settings import Setting
from webref.model.encodings.bits import Piece
from webref.model.encodings.formats import Row
from webref.store.snapshot import Snapshot


class Near(NamedTuple):
    row: Row
    off: int  # a mask of the bits that differ from its fixed ones
    is_stray: bool  # all of those lie in fields that it leaves unused


class Neighbours:
    """Get them with `snapshot.cached(Neighbours, unit)`.

    A record fixes its opcode, and also fixes to 0 the fields of its format that it does not use. One wrong
    bit of the opcode makes another instruction, so it counts for more than any number in those fields.
    """

    def __init__(self, snapshot: Snapshot, unit: str) -> None:
        self._machine = machine = snapshot.cached(Machine, unit)
        self._fields: dict[tuple[int, int], set[Piece]] = defaultdict(set)
        for formats, size, pieces in {(row.formats, row.size, row.pieces) for row in machine.table.rows}:
            if machine.table.formats[formats]:
                self._fields[formats, size].update(machine.table.pieces[pieces])
        self._unused = lru_cache(maxsize=None)(self._field_bits)
        self._allowed = lru_cache(maxsize=32)(self._rows_of)

    def nearest(self, spot: Spot, setting: Setting) -> Near | None:
        scored = (
            ((off & core).bit_count(), off.bit_count(), row.name, off, row)
            for shape, word in spot.words.items()
            for core, mask, bits, row in self._allowed(setting).get(shape, ())
            if (off := (word ^ bits) & mask)
        )
        best = min(scored, default=None)
        return best and Near(best[-1], best[-2], not best[0])

    def unused_fields(self, near: Near) -> list[str]:
        """What the record's siblings call the bits that are off; the widest field for each."""
        pieces = sorted(self._fields[near.row.formats, near.row.size], key=lambda p: (-p.width, p.name))
        names, off = [], near.off
        for piece in pieces:
            if piece.mask & off:
                names.append(piece.name)
                off &= ~piece.mask
        return names

    def _field_bits(self, formats: int, size: int) -> int:
        bits = 0
        for piece in self._fields.get((formats, size), ()):
            bits |= piece.mask
        return bits

    def _rows_of(self, setting: Setting) -> dict[Shape, list[tuple[int, int, int, Row]]]:
        machine, found = self._machine, defaultdict(list)
        for bucket in machine.buckets:
            usable = (
                row for row in bucket if not row.is_parser_only and machine.tier(row, setting) is not None
            )
            if row := next(usable, None):
                mask, bits = int(row.mask, 16), int(row.bits, 16)
                core = mask & ~(self._unused(row.formats, row.size) & ~bits)
                found[machine.shape(row)].append((core, mask, bits, row))
        return found
