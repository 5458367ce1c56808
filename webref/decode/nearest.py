"""The instruction that bytes come nearest to, where they match none."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from webref.decode.machine import Hits, Machine, Shape
from webref.decode.reader import Spot
from webref.decode.settings import Setting
from webref.model.encodings.bits import Piece
from webref.model.encodings.formats import Row
from webref.store.snapshot import Snapshot

# The format that a record's others build on, and its size.
_Family = tuple[tuple[str, ...], int]


class Near(NamedTuple):
    row: Row
    off: int  # a mask of the bits that differ from its fixed ones
    is_stray: bool  # all of those lie in fields that it leaves unused
    keeps_format: bool  # none of them is among those that name its format
    rivals: Sequence[Row]  # records with the same fixed bits


class Neighbours:
    """Get them with `snapshot.cached(Neighbours, unit)`.

    A record fixes its opcode, and also fixes to 0 the fields of its format that it does not use. One wrong
    bit of the opcode makes another instruction, so it counts for more than any number in those fields.
    A wrong bit among those that name the format counts for still more.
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
        """Of equally near ones, that for which bits need only be cleared, and then the plainest."""
        found = (
            (row, off, (off & core).bit_count() + 2 * (off & naming).bit_count(), naming, off & bits)
            for shape, word in spot.words.items()
            for core, naming, mask, bits, row in self._allowed(setting).get(shape, ())
            if (off := (word ^ bits) & mask)
        )
        best = min(
            found,
            key=lambda each: (each[2], each[1].bit_count(), each[4].bit_count(), len(each[0].name)),
            default=None,
        )
        if best is None:
            return None
        row, off, distance, naming, _ = best
        rivals = self._machine.ranked(self._hits_of(row), setting)
        return Near(row, off, not distance, bool(naming) and not off & naming, rivals)

    def _hits_of(self, row: Row) -> Hits:
        return self._machine.hits(int(row.bits, 16), self._machine.shape(row))

    def unused_fields(self, near: Near) -> list[str]:
        """What the record's siblings call the bits that are off; the widest field for each."""
        pieces = sorted(self._fields[near.row.formats, near.row.size], key=lambda p: (-p.width, p.name))
        names, off = [], near.off
        for piece in pieces:
            if piece.mask & off:
                names.append(piece.name)
                off &= ~piece.mask
        return names

    def _family(self, row: Row) -> _Family:
        return self._machine.table.formats[row.formats][:1], row.size

    def _field_bits(self, formats: int, size: int) -> int:
        bits = 0
        for piece in self._fields.get((formats, size), ()):
            bits |= piece.mask
        return bits

    def _rows_of(self, setting: Setting) -> dict[Shape, list[tuple[int, int, int, int, Row]]]:
        machine, found = self._machine, defaultdict(list)
        firsts = (
            next(
                (row for row in bucket if not row.is_parser_only and machine.tier(row, setting) is not None),
                None,
            )
            for bucket in machine.buckets
        )
        rows = list(filter(None, firsts))
        naming = self._naming_bits(rows)
        for row in rows:
            mask, bits = int(row.mask, 16), int(row.bits, 16)
            core = mask & ~(self._unused(row.formats, row.size) & ~bits)
            found[machine.shape(row)].append((core, core & naming[self._family(row)], mask, bits, row))
        return found

    def _naming_bits(self, rows: Sequence[Row]) -> dict[_Family, int]:
        """Those that all of a family's records fix alike."""
        naming, firsts = dict[_Family, int](), dict[_Family, int]()
        for row in rows:
            family, bits = self._family(row), int(row.bits, 16)
            alike = int(row.mask, 16) & ~(bits ^ firsts.setdefault(family, bits))
            naming[family] = naming.get(family, alike) & alike
        return naming
