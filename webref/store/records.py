"""Expanded records, found by name, by class, or by the statement that made them."""

import struct
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from webref.model.corpus import INTRINSICS
from webref.model.places import Place, Step
from webref.model.records import Record
from webref.store.database import EACH, Database, Writer, each
from webref.store.fields import FieldReader, write_fields

_NAME_COLUMNS = "records.unit, records.name, records.label"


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

    def get(self, unit: str, name: str) -> Record | None:
        """A record stored under exactly this unit; `locate` tells which unit that is."""
        return self.many(unit, [name]).get(name)

    def many(self, unit: str, names: Iterable[str]) -> dict[str, Record]:
        sql = f"SELECT * FROM records WHERE name IN {EACH} AND +unit = ?"
        return self._build(unit, self._database.rows(sql, each(names), unit))

    def origin(self, unit: str, name: str) -> tuple[Step, ...]:
        """As `get(unit, name).origin`, without reading the fields."""
        ids = self._database.column("SELECT origin FROM records WHERE name = ? AND +unit = ?", name, unit)
        return self._origins(unit, set(ids))[ids[0]] if ids else ()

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

    def _identities(self, unit: str, condition: str, *parameters: object) -> list[Identity]:
        sql = f"SELECT shape, name, label, is_inline, digest, class_digest FROM records WHERE {condition}"
        rows = self._database.rows(sql, unit, *parameters)
        shapes = self._shapes(unit, {row[0] for row in rows})
        return [Identity(shapes[row[0]][0], *row[1:]) for row in rows]

    def _slice(
        self, source: str, parameters: tuple[object, ...], start: int, count: int
    ) -> tuple[list[RecordName], int]:
        (total,) = self._database.column(f"SELECT count(*) FROM {source}", *parameters)
        order = "ORDER BY records.label != '', records.name, records.unit LIMIT ? OFFSET ?"
        sql = f"SELECT {_NAME_COLUMNS} FROM {source} {order}"
        return [RecordName(*row) for row in self._database.rows(sql, *parameters, count, start)], total

    def _build(self, unit: str, rows: list[Any]) -> dict[str, Record]:
        if not rows:
            return {}
        stored_ids = [struct.unpack(f"<{len(row[8]) // 4}I", row[8]) for row in rows]
        fields = self._fields.read(unit, set().union(*stored_ids))
        table, positions = list(fields.values()), {field_id: at for at, field_id in enumerate(fields)}
        shapes = self._shapes(unit, {row[2] for row in rows})
        origins = self._origins(unit, {row[3] for row in rows})
        field_names = [field.name for field in table]
        layouts: dict[tuple[str, ...], dict[str, int]] = {}
        records = {}
        for row, ids in zip(rows, stored_ids, strict=True):
            _, name, shape, origin, is_inline, label, digest, class_digest, _ = row
            field_ids = tuple(map(positions.__getitem__, ids))
            names = tuple(map(field_names.__getitem__, field_ids))
            if names not in layouts:
                layouts[names] = {field: position for position, field in enumerate(names)}
            classes, parents = shapes[shape]
            record = Record(name, classes, parents, origins[origin], table, field_ids, layouts[names])
            record.is_inline, record.label = bool(is_inline), label
            record.digest, record.class_digest = digest, class_digest
            records[name] = record
        return records

    def _shapes(self, unit: str, ids: set[int]) -> dict[int, tuple[tuple[str, ...], tuple[str, ...]]]:
        rows = self._database.rows(f"SELECT * FROM shapes WHERE unit = ? AND id IN {EACH}", unit, each(ids))
        return {row[1]: (tuple(row[2].split()), tuple(row[3].split())) for row in rows}

    def _origins(self, unit: str, ids: set[int]) -> dict[int, tuple[Step, ...]]:
        origins: dict[int, tuple[Step, ...]] = dict.fromkeys(ids, ())
        sql = f"SELECT * FROM steps WHERE unit = ? AND origin IN {EACH} ORDER BY origin, depth"
        for row in self._database.rows(sql, unit, each(ids)):
            origins[row[1]] += (Step(*row[3:]),)
        return origins
