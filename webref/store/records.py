"""Expanded records, found by name, by class, or by the statement that made them."""

import struct
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Any, TypeAlias

import msgspec
from msgspec import Struct

from webref.model.places import Place, Step
from webref.model.records.record import Field, Record
from webref.model.source.corpus import INTRINSICS
from webref.store.database import EACH, Database, Writer, each
from webref.store.fields import FieldReader, write_fields

_NAME_COLUMNS = "records.unit, records.name, records.label"
_FEW_RECORDS = 256
_LATEST_RECORDS = 64  # the parts of one page ask for the same record, and for its pseudo
_MOST_LAYOUTS = 512
_NAME = attrgetter("name")

_Shape: TypeAlias = tuple[tuple[str, ...], tuple[str, ...]]  # all classes, and the direct ones


class RecordName(Struct, frozen=True, gc=False):
    unit: str
    name: str
    label: str = ""  # an anonymous record's class and values


class Identity(Struct, frozen=True, gc=False):
    classes: tuple[str, ...]
    name: str
    label: str
    is_inline: bool
    digest: bytes
    class_digest: bytes


def write_records(writer: Writer, unit: str, records: Sequence[Record]) -> None:
    """The records share one table of fields, of which only what they use is stored."""
    shapes: dict[tuple[tuple[str, ...], tuple[str, ...]], int] = {}
    origins: dict[tuple[Step, ...], int] = {}
    used: set[int] = set()
    rows = []
    for record in records:
        used.update(record.field_ids)
        shape = shapes.setdefault((record.classes, record.parents), len(shapes))
        origin = origins.setdefault(record.origin, len(origins))
        ids = struct.pack(f"<{len(record.field_ids)}I", *record.field_ids)
        digests = record.digest, record.class_digest
        rows.append((unit, record.name, shape, origin, record.is_inline, record.label, *digests, ids))
    writer.insert("records", rows)
    write_fields(writer, unit, {field_id: records[0].table[field_id] for field_id in used})
    for (classes, parents), shape in shapes.items():
        writer.insert("shapes", [(unit, shape, " ".join(classes), " ".join(parents))])
        writer.insert("shape_classes", ((name, unit, shape) for name in classes))
    writer.insert(
        "steps",
        (
            (unit, origin, depth, step.kind, step.path, step.line, step.last_line)
            for steps, origin in origins.items()
            for depth, step in enumerate(steps)
        ),
    )


class Records:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._fields = FieldReader(database)

    def locate(self, unit: str, names: Iterable[str]) -> dict[str, RecordName]:
        """Those of the names that are records as seen from a unit: its own, else those of Intrinsics."""
        sql = (
            f"SELECT {_NAME_COLUMNS} FROM records WHERE name IN {EACH} AND +unit IN (?, ?) ORDER BY unit = ?"
        )
        rows = self._database.rows(sql, each(names), unit, INTRINSICS, unit)
        return {row[1]: RecordName(*row) for row in rows}

    def named(self, name: str) -> list[RecordName]:
        """The records of that name in every unit."""
        rows = self._database.rows(f"SELECT {_NAME_COLUMNS} FROM records WHERE name = ?", name)
        return [RecordName(*row) for row in rows]

    def labelled(self, label: str) -> list[RecordName]:
        """The anonymous records that pages call so. It reads all of them."""
        sql = f"SELECT {_NAME_COLUMNS} FROM records WHERE name GLOB 'anonymous_*' AND label = ?"
        return [RecordName(*row) for row in self._database.rows(sql, label)]

    def get(self, unit: str, name: str) -> Record | None:
        """A record stored under exactly this unit; `locate` tells which unit that is."""
        return self._database.memo(_read_record, unit, most=_LATEST_RECORDS)(name)

    def many(self, unit: str, names: Iterable[str]) -> dict[str, Record]:
        """They share one `table`."""
        return self._build(unit, self._named_rows(unit, names))

    def several(self, unit: str, names: Iterable[str]) -> dict[str, Record]:
        """As `many`, but each may have a `table` of its own. For a page's few records that is quicker."""
        rows = self._named_rows(unit, names)
        if len(rows) > _FEW_RECORDS:
            return self._build(unit, rows)
        return {row[1]: self._build_one(unit, row) for row in rows}

    def origin(self, unit: str, name: str) -> tuple[Step, ...]:
        """As `get(unit, name).origin`, without reading the fields."""
        ids = self._database.column("SELECT origin FROM records WHERE name = ? AND +unit = ?", name, unit)
        return self._database.memo(_read_origin, unit)(ids[0]) if ids else ()

    def all(self, unit: str) -> dict[str, Record]:
        """Seconds and hundreds of megabytes for a large unit: for checks and exports, not for a page."""
        return self._build(unit, self._database.rows("SELECT * FROM records WHERE unit = ?", unit))

    def names(self, unit: str) -> list[RecordName]:
        rows = self._database.rows(f"SELECT {_NAME_COLUMNS} FROM records WHERE unit = ? ORDER BY name", unit)
        return [RecordName(*row) for row in rows]

    def identities(self, unit: str) -> list[Identity]:
        """Enough of every record to tell whether another snapshot has the same."""
        return self._identities(unit, "unit = ?")

    def identified(self, unit: str, names: Iterable[str]) -> list[Identity]:
        """The identities of the named records, as seen from a unit."""
        wanted = each(names)
        units = dict.fromkeys((INTRINSICS, unit))
        found = (self._identities(own, f"+unit = ? AND name IN {EACH}", wanted) for own in units)
        return list({identity.name: identity for own in found for identity in own}.values())

    def digests(self, unit: str, names: Iterable[str]) -> tuple[bytes, ...]:
        """The sorted digests of the named records, as seen from a unit."""
        sql = f"SELECT digest FROM records WHERE name IN {EACH} AND +unit IN (?, ?) ORDER BY digest"
        return tuple(self._database.column(sql, each(names), unit, INTRINSICS))

    def of_class(self, unit: str | None, name: str, start: int, count: int) -> tuple[list[RecordName], int]:
        """A slice of the records that derive from a class, in one unit or in all, and their total."""
        source = (
            "shape_classes AS c CROSS JOIN records ON records.unit = c.unit AND records.shape = c.shape "
            "WHERE c.class = ? AND c.unit = coalesce(?, c.unit)"
        )
        return self._slice(source, (name, unit), start, count)

    def made_at(self, places: Sequence[Place], start: int, count: int) -> tuple[list[RecordName], int]:
        """A slice of the records whose chain passes through any of the statements, and their total."""
        source = (
            "(SELECT DISTINCT unit, origin FROM json_each(?) AS p CROSS JOIN steps "
            " ON line = json_extract(p.value, '$.line') AND steps.path = json_extract(p.value, '$.path')"
            ") AS s CROSS JOIN records ON records.unit = s.unit AND records.origin = s.origin "
            "WHERE NOT is_inline"
        )
        return self._slice(source, (msgspec.json.encode(places).decode(),), start, count)

    def _named_rows(self, unit: str, names: Iterable[str]) -> list[Any]:
        sql = f"SELECT * FROM records WHERE name IN {EACH} AND +unit = ?"
        return self._database.rows(sql, each(names), unit)

    def _identities(self, unit: str, condition: str, *parameters: object) -> list[Identity]:
        sql = f"SELECT shape, name, label, is_inline, digest, class_digest FROM records WHERE {condition}"
        rows = self._database.rows(sql, unit, *parameters)
        shapes = _shapes(self._database, unit, {row[0] for row in rows})
        return [Identity(shapes[row[0]][0], *row[1:]) for row in rows]

    def _slice(
        self, source: str, parameters: tuple[object, ...], start: int, count: int
    ) -> tuple[list[RecordName], int]:
        (total,) = self._database.column(f"SELECT count(*) FROM {source}", *parameters)
        order = "ORDER BY records.label != '', records.name, records.unit LIMIT ? OFFSET ?"
        sql = f"SELECT {_NAME_COLUMNS} FROM {source} {order}"
        return [RecordName(*row) for row in self._database.rows(sql, *parameters, count, start)], total

    def _build_one(self, unit: str, row: Any) -> Record:
        """From what other records have left in the cache."""
        memo, fields = self._database.memo, self._fields.of_record(unit, _field_ids(row))
        layout = memo(_layout, most=_MOST_LAYOUTS)(tuple(map(_NAME, fields)))
        shape, origin = memo(_read_shape, unit)(row[2]), memo(_read_origin, unit)(row[3])
        return _record(row, shape, origin, fields, range(len(fields)), layout)

    def _build(self, unit: str, rows: list[Any]) -> dict[str, Record]:
        """They share one table of fields."""
        stored_ids = list(map(_field_ids, rows))
        fields = self._fields.read(unit, set().union(*stored_ids))
        table, positions = list(fields.values()), {field_id: at for at, field_id in enumerate(fields)}
        shapes = _shapes(self._database, unit, {row[2] for row in rows})
        origins = _origins(self._database, unit, {row[3] for row in rows})
        field_names, layouts = list(map(_NAME, table)), cache(partial(_layout, self._database))
        records = {}
        for row, ids in zip(rows, stored_ids, strict=True):
            field_ids = tuple(map(positions.__getitem__, ids))
            layout = layouts(tuple(map(field_names.__getitem__, field_ids)))
            records[row[1]] = _record(row, shapes[row[2]], origins[row[3]], table, field_ids, layout)
        return records


def _field_ids(row: Any) -> tuple[int, ...]:
    return struct.unpack(f"<{len(row[8]) // 4}I", row[8])


def _record(
    row: Any,
    shape: _Shape,
    origin: tuple[Step, ...],
    table: Sequence[Field],
    field_ids: Sequence[int],
    layout: Mapping[str, int],
) -> Record:
    _, name, _, _, is_inline, label, digest, class_digest, _ = row
    return Record(
        name, *shape, origin, table, field_ids, layout, bool(is_inline), label, digest, class_digest
    )


def _layout(_database: Database, names: tuple[str, ...]) -> dict[str, int]:
    return {name: position for position, name in enumerate(names)}


def _read_record(database: Database, unit: str, name: str) -> Record | None:
    return Records(database).several(unit, [name]).get(name)


def _read_shape(database: Database, unit: str, shape: int) -> _Shape:
    return _shapes(database, unit, {shape})[shape]


def _read_origin(database: Database, unit: str, origin: int) -> tuple[Step, ...]:
    return _origins(database, unit, {origin})[origin]


def _shapes(database: Database, unit: str, ids: set[int]) -> dict[int, _Shape]:
    rows = database.rows(f"SELECT * FROM shapes WHERE unit = ? AND id IN {EACH}", unit, each(ids))
    return {row[1]: (tuple(row[2].split()), tuple(row[3].split())) for row in rows}


def _origins(database: Database, unit: str, ids: set[int]) -> dict[int, tuple[Step, ...]]:
    origins: dict[int, tuple[Step, ...]] = dict.fromkeys(ids, ())
    sql = f"SELECT * FROM steps WHERE unit = ? AND origin IN {EACH} ORDER BY origin, depth"
    for row in database.rows(sql, unit, each(ids)):
        origins[row[1]] += (Step(*row[3:]),)
    return origins
