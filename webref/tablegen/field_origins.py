"""Gives each field the line that really set it, following copies such as `ps.mayLoad` to their source.

Records that went through the same assignments have the same shape, and the work is done once for each shape.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from webref.model.places import Place
from webref.model.records.record import Field, Record, RecordSet
from webref.model.records.values import Bits, Value, parse_value
from webref.parsing import syntax
from webref.tablegen.field_table import field_ids
from webref.tablegen.sites import Site, Sites
from webref.tablegen.writes import Replay, Write

MAX_COPY_DEPTH = 32


class _Shape(NamedTuple):
    misplaced: list[tuple[int, Write]]  # by position in the record
    copies: dict[int, list[tuple[int, str]]]  # by probe: a position, and the holder's field


class FieldOrigins:
    """Call `place` for every record, and then `follow_copies`."""

    def __init__(self, records: RecordSet, sites: Sites) -> None:
        self._records = records
        self._table = records.table
        self._replay = Replay(site for site in sites.all if isinstance(site.statement, syntax.Class))
        self._shapes: dict[tuple[Site, ...], _Shape] = {}
        self._placed: dict[tuple[int, Write], int] = {}
        self._bit_lets: dict[tuple[Write, str], tuple[tuple[int, int, Place], ...]] = {}
        self._followed: dict[tuple[int, int], int] = {}
        self._pending: dict[Record, list[tuple[Record, list[tuple[int, str]]]]] = {}
        self.has_idle_inline_holder = False  # then a probe alone may have made that inline record

    def place(self, record: Record, chain: Sequence[Site], holders: Mapping[int, str]) -> None:
        """`chain` runs from the outermost defm to the def, or is one class."""
        key = tuple(site for site in reversed(chain) if site.classes or site.assignments)
        shape = self._shapes.get(key) or self._shapes.setdefault(key, self._shape(record, key))
        ids = field_ids(record)
        for position, write in shape.misplaced:
            found = self._placed.get((ids[position], write))
            ids[position] = self._add_placed(ids[position], write) if found is None else found
        for probe, name in holders.items():
            holder = self._records.get(name)
            if holder is not None and probe in shape.copies:
                self._pending.setdefault(record, []).append((holder, shape.copies[probe]))
            elif holder is not None and holder.is_inline:
                self.has_idle_inline_holder |= all(holders.get(used) != name for used in shape.copies)

    def follow_copies(self) -> None:
        """A holder's own copies are followed before those that read it."""
        while self._pending:
            stack = [self._pending.popitem()]
            while stack:
                record, sources = stack[-1]
                waiting = next((holder for holder, _ in sources if holder in self._pending), None)
                if waiting is not None:
                    stack.append((waiting, self._pending.pop(waiting)))
                    continue
                stack.pop()
                for holder, copies in sources:
                    self._follow(record, holder, copies)

    def _shape(self, record: Record, sites: Sequence[Site]) -> _Shape:
        shape = _Shape([], {})
        writes = self._replay.last_writes(sites)
        for position, field in enumerate(record.fields()):
            write = writes.get(field.name)
            if write is None:
                continue
            assignment = write.assignment
            place = assignment.place
            if place.line != field.line or place.path != field.path or assignment.bits != ():
                shape.misplaced.append((position, write))
            copy = assignment.copy
            if copy is not None:
                shape.copies.setdefault(copy.probe, []).append((position, copy.field))
        return shape

    def _add_placed(self, field_id: int, write: Write) -> int:
        field, place = self._table[field_id], write.assignment.place
        if (write, field.type) not in self._bit_lets:
            is_piecewise = write.assignment.bits != () and field.type.startswith("bits<")
            self._bit_lets[write, field.type] = write.bit_lets(int(field.type[5:-1])) if is_piecewise else ()
        placed = replace(field, path=place.path, line=place.line, bit_lets=self._bit_lets[write, field.type])
        self._placed[field_id, write] = self._add(placed)
        return self._placed[field_id, write]

    def _follow(self, record: Record, holder: Record, copies: list[tuple[int, str]]) -> None:
        ids = field_ids(record)
        for position, name in copies:
            if name in holder.layout:
                key = ids[position], holder.field_ids[holder.layout[name]]
                found = self._followed.get(key)
                ids[position] = (
                    self._followed.setdefault(key, self._add_followed(*key)) if found is None else found
                )

    def _add_followed(self, copy_id: int, source_id: int) -> int:
        copy, source = self._table[copy_id], self._table[source_id]
        if len(source.via) >= MAX_COPY_DEPTH or (
            copy.value != source.value and _plain(copy) != _plain(source)
        ):
            return copy_id
        bit_lets = source.bit_lets if source.type == copy.type else ()
        via = (copy.place, *source.via)
        return self._add(replace(copy, path=source.path, line=source.line, via=via, bit_lets=bit_lets))

    def _add(self, field: Field) -> int:
        self._table.append(field)
        return len(self._table) - 1


def _plain(field: Field) -> Value:
    """A copy may turn one kind of number into another, or a string into code."""
    value = parse_value(field.type, field.value)
    if isinstance(value, Bits) and (value.number() is not None or set(value.bits) == {None}):
        return value.number()
    return value
