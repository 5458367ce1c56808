"""What the catalog worked out: facts, entries, links and notices."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeVar

from msgspec import msgpack

from webref.model.facts import Entry, Fact, Finding, Link, Notice
from webref.model.places import Place
from webref.store.database import EACH, Database, Writer, each

F = TypeVar("F", bound=Fact)
T = TypeVar("T")

_ENTRY = msgpack.Decoder(Entry)
_decoder: Callable[[type], msgpack.Decoder[Any]] = cache(msgpack.Decoder)


def write_findings(writer: Writer, findings: Iterable[Finding]) -> None:
    rows: dict[str, list[tuple[object, ...]]] = {"facts": [], "entries": [], "links": [], "notices": []}
    for found in findings:
        if isinstance(found, Fact):
            rows["facts"].append((found.kind, found.unit, found.name, writer.deflate(msgpack.encode(found))))
        elif isinstance(found, Entry):
            rows["entries"].append((found.kind, found.unit, found.name, msgpack.encode(found)))
        elif isinstance(found, Link):
            place = (found.place.path, found.place.line) if found.place else (None, None)
            ends = found.source_unit, found.source, found.target_unit, found.target
            rows["links"].append((found.relation, *ends, *place, found.note))
        else:
            rows["notices"].append((found.unit, found.text))
    for table, table_rows in rows.items():
        writer.insert(table, table_rows)


class Facts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, kind: type[F], unit: str, name: str) -> F | None:
        return self.many(kind, unit, [name]).get(name)

    def many(self, kind: type[F], unit: str, names: Iterable[str]) -> dict[str, F]:
        condition = f"unit = ? AND name IN {EACH}"
        return {fact.name: fact for fact in self._select(kind, condition, unit, each(names))}

    def all(self, kind: type[F], unit: str | None = None) -> list[F]:
        """By unit, then by name."""
        return self._select(kind, "1") if unit is None else self._select(kind, "unit = ?", unit)

    def has_any(self, kind: type[Fact]) -> bool:
        return bool(self._database.rows("SELECT 1 FROM facts WHERE kind = ? LIMIT 1", kind.kind))

    def all_as(self, kind: str, view: type[T]) -> list[T]:
        """A kind's facts, read only as far as a struct with some of their attributes."""
        return self._decode(view, "SELECT data FROM facts WHERE kind = ?", kind)

    def notices(self) -> list[Notice]:
        return [Notice(*row) for row in self._database.rows("SELECT DISTINCT * FROM notices")]

    def _select(self, kind: type[F], condition: str, *parameters: object) -> list[F]:
        sql = f"SELECT data FROM facts WHERE kind = ? AND {condition} ORDER BY unit, name"
        return self._decode(kind, sql, kind.kind, *parameters)

    def _decode(self, view: type[T], sql: str, *parameters: object) -> list[T]:
        database = self._database
        packed = database.column(sql, *parameters)
        return [database.unpack(_decoder(view), database.inflate(data)) for data in packed]


class Entries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, kind: str, unit: str, name: str) -> Entry | None:
        return next(iter(self._select("kind = ? AND unit = ? AND name = ?", kind, unit, name)), None)

    def named(self, name: str) -> list[Entry]:
        """The entries of every kind and unit with that name, in any case."""
        return self._select("name = ? COLLATE NOCASE", name)

    def all(self, kind: str | None = None, unit: str | None = None) -> list[Entry]:
        """By kind, unit and name."""
        given = {column: value for column, value in (("kind", kind), ("unit", unit)) if value is not None}
        condition = " AND ".join(f"{column} = ?" for column in given) or "1"
        return self._select(f"{condition} ORDER BY kind, unit, name", *given.values())

    def names(self, kind: str, unit: str) -> list[str]:
        return self._database.column("SELECT name FROM entries WHERE kind = ? AND unit = ?", kind, unit)

    def counts(self) -> dict[str, dict[str, int]]:
        """By unit, then by kind."""
        counts: dict[str, dict[str, int]] = {}
        for kind, unit, count in self._database.rows(
            "SELECT kind, unit, count(*) FROM entries GROUP BY 1, 2"
        ):
            counts.setdefault(unit, {})[kind] = count
        return counts

    def _select(self, condition: str, *parameters: object) -> list[Entry]:
        packed = self._database.column(f"SELECT data FROM entries WHERE {condition}", *parameters)
        return [self._database.unpack(_ENTRY, data) for data in packed]


class Links:
    """Links come back in the order in which the catalog gave them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def outgoing(self, relation: str, sources: Iterable[str], unit: str | None = None) -> list[Link]:
        condition = f"source IN {EACH} AND source_unit = coalesce(?, source_unit)"
        return self._select(relation, condition, each(sources), unit)

    def incoming(self, relation: str, targets: Iterable[str], unit: str | None = None) -> list[Link]:
        condition = f"target IN {EACH} AND target_unit = coalesce(?, target_unit)"
        return self._select(relation, condition, each(targets), unit)

    def all(self, relation: str) -> list[Link]:
        return self._select(relation, "1")

    def _select(self, relation: str, condition: str, *parameters: object) -> list[Link]:
        sql = f"SELECT * FROM links WHERE relation = ? AND {condition} ORDER BY +rowid"
        return [_link(row) for row in self._database.rows(sql, relation, *parameters)]


def _link(row: Any) -> Link:
    relation, source_unit, source, target_unit, target, path, line, note = row
    return Link(
        relation=relation,
        source_unit=source_unit,
        source=source,
        target_unit=target_unit,
        target=target,
        place=None if path is None else Place(path, line),
        note=note,
    )
