"""Symbols, their uses, and the spans that link source text to them. symbols.sql specifies the tables."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Literal, TypeAlias, get_args
from urllib.parse import quote, unquote

from msgspec import Struct, msgpack
from msgspec.structs import astuple

from webref.model.places import Place
from webref.model.source.symbols import Diagnostic, Role, SymbolKind
from webref.store.cache import CACHE
from webref.store.database import EACH, Database, Writer, each
from webref.text.lines import CHUNK_LINES

ROLES: tuple[Role, ...] = get_args(Role)
StoredKind: TypeAlias = SymbolKind | Literal["unknown", "choice", "guess"]

# Line, column, length, style and target. A `model.symbols.Style` has no target; that of `definition` or
# `reference` is a symbol, and that of `include` a file. A link can lie inside a span that is not one.
Span: TypeAlias = tuple[int, int, int, str, int]

LINK_STYLES = ("definition", "reference")

_COLUMNS = (
    "symbols.id, name, scope, kind, units, coalesce(path, ''), line, name_column, first_line, last_line, "
    "definitions, is_used, note FROM symbols LEFT JOIN files ON files.id = file"
)
_IS_THING = "kind NOT IN ('choice', 'guess')"
_KEPT_SYMBOLS = 8192
_KEPT_BYTES = _KEPT_SYMBOLS * 600
_NUMBERS = msgpack.Decoder(list[int])
_SPANS = msgpack.Decoder(list[Span])


class StoredSymbol(Struct, frozen=True, gc=False):
    id: int
    name: str
    scope: str
    kind: StoredKind
    units: str
    path: str  # empty where no indexed file defines or declares it
    line: int
    column: int
    first_line: int
    last_line: int
    definitions: int
    is_used: bool
    note: str

    @property
    def qualified_name(self) -> str:
        return f"{self.scope}::{self.name}" if self.scope else self.name

    @property
    def title(self) -> str:
        """A nameless def goes by its keyword."""
        return self.name or self.kind

    @property
    def is_set(self) -> bool:
        return self.kind in ("choice", "guess")

    @property
    def unit_names(self) -> list[str]:
        return list(map(unquote, self.units.split()))

    def unit_among(self, preferred: Sequence[str]) -> str:
        units = self.unit_names
        return next((unit for unit in preferred if unit in units), units[0] if units else "")


class Use(Struct, frozen=True, gc=False):
    file: int
    line: int
    column: int  # 0 under gen/, and where only expansion spells a definition
    role: Role
    by_name: bool = False
    scope: int = 0


class SymbolDraft(Struct, gc=False):
    """A symbol while the indexer gathers its uses."""

    id: int
    name: str = ""
    scope: str = ""
    kind: StoredKind = "unknown"
    units: str = ""
    file: int | None = None
    line: int = 0
    column: int = 0
    first_line: int = 0
    last_line: int = 0
    definitions: int = 0
    is_used: bool = False
    note: str = ""
    uses: list[int] = []

    def set_units(self, names: Iterable[str]) -> None:
        self.units = " ".join(map(quote, names))

    def add_unit(self, name: str) -> None:
        self.units = f"{self.units} {quote(name)}".lstrip()

    def add_use(self, file: int, line: int, column: int, role: Role, by_name: bool, scope: int) -> None:
        self.uses += (file, line, column, 2 * ROLES.index(role) + by_name, scope)
        if role == "definition":
            self.definitions += 1
        elif role != "declaration":
            self.is_used = True


class Heading(Struct, frozen=True, gc=False, array_like=True):
    line: int
    name: str
    kind: str
    depth: int = 0


class Outline(Struct, frozen=True):
    headings: list[Heading] = []
    diagnostics: list[Diagnostic] = []


def write_symbols(writer: Writer, drafts: Iterable[SymbolDraft]) -> None:
    writer.insert("symbols", ((*astuple(draft)[:-1], msgpack.encode(draft.uses)) for draft in drafts))


def write_scopes(writer: Writer, names: Iterable[str]) -> None:
    """A scope's id is its position in `names`."""
    writer.insert("scopes", enumerate(names))


def write_edges(writer: Writer, edges: dict[int, list[int]]) -> None:
    writer.insert("symbol_edges", ((source, *edge) for source in edges for edge in enumerate(edges[source])))


def write_generated_rows(writer: Writer, file: int, rows: Iterable[tuple[int, list[int]]]) -> None:
    writer.insert("generated_rows", ((symbol, file, msgpack.encode(lines)) for symbol, lines in rows))


def write_spans(writer: Writer, file: int, spans: Iterable[Span]) -> None:
    chunks = groupby(spans, key=lambda span: (span[0] - 1) // CHUNK_LINES)
    writer.insert(
        "spans", ((file, number, writer.deflate(msgpack.encode(list(own)))) for number, own in chunks)
    )


def write_outline(writer: Writer, file: int, outline: Outline) -> None:
    writer.insert("outlines", [(file, writer.deflate(msgpack.encode(outline)))])


class Symbols:
    def __init__(self, database: Database) -> None:
        self._database = database

    def scope_name(self, scope: int) -> str:
        return self._database.memo(_read_scope)(scope)

    def with_ids(self, ids: Iterable[int]) -> dict[int, StoredSymbol]:
        """Neighbouring lines name the same symbols, so the latest are kept."""
        wanted = list(ids)
        kept: dict[int, StoredSymbol] = CACHE.get(self._database, StoredSymbol, dict, lambda _: _KEPT_BYTES)
        found = {key: symbol for key in wanted if (symbol := kept.get(key))}
        if len(found) == len(wanted):
            return found
        missing = self._select(f"symbols.id IN {EACH}", each(key for key in wanted if key not in found))
        found.update((symbol.id, symbol) for symbol in missing)
        kept.update(found)
        if len(kept) > _KEPT_SYMBOLS:
            kept.clear()
        return {key: found[key] for key in wanted if key in found}

    def all(self) -> list[StoredSymbol]:
        return self._select("1")

    def in_files(self, files: Iterable[int]) -> list[StoredSymbol]:
        """Those that are defined there, or else first declared."""
        return self._select(f"file IN {EACH}", each(files))

    def linked_from(self, files: Iterable[int]) -> set[int]:
        """The ids of the symbols that the files' names link to."""
        packed = self._database.column(f"SELECT data FROM spans WHERE file IN {EACH}", each(files))
        chunks = (self._database.unpack(_SPANS, self._database.inflate(data)) for data in packed)
        return {span[4] for chunk in chunks for span in chunk if span[3] in LINK_STYLES}

    def named(self, name: str, *, any_case: bool = False) -> list[StoredSymbol]:
        """The name may be qualified by any number of its innermost scopes."""
        found = self._select(f"name = ? COLLATE NOCASE AND {_IS_THING}", name.rpartition("::")[2] or None)
        fold = str.lower if any_case else str
        return [symbol for symbol in found if fold(f"::{symbol.qualified_name}").endswith(fold(f"::{name}"))]

    def records(self, names: Iterable[str]) -> list[StoredSymbol]:
        wanted = set(names)
        found = self._select(f"name COLLATE NOCASE IN {EACH} AND kind = 'record'", each(wanted))
        return [symbol for symbol in found if symbol.name in wanted]

    def definitions(self, name: str) -> list[Place]:
        """Where a name is defined. For one that only expansion spells, that is the line of its `def`."""
        symbols = {symbol.id: symbol for symbol in self.named(name) if symbol.definitions}
        repeated = self.uses(key for key, symbol in symbols.items() if symbol.definitions > 1)
        others = [use for uses in repeated.values() for use in uses if use.role == "definition"]
        sql = f"SELECT id, path FROM files WHERE id IN {EACH}"
        paths = dict(self._database.rows(sql, each(use.file for use in others)))
        places = {Place(symbol.path, symbol.line) for symbol in symbols.values()}
        return sorted(places.union(Place(paths[use.file], use.line) for use in others))

    def names_matching(self, pattern: str, limit: int) -> list[str]:
        """The defined names that fit a pattern with `*` and `?`, in exact case."""
        prefix = pattern.replace("?", "*").partition("*")[0]
        sql = (
            "SELECT DISTINCT name FROM symbols WHERE name COLLATE NOCASE BETWEEN ? AND ? AND name GLOB ? "
            f"AND definitions AND {_IS_THING} LIMIT ?"
        )
        return self._database.column(sql, prefix, f"{prefix}\U0010ffff", pattern.replace("[", "[[]"), limit)

    def uses(self, ids: Iterable[int], *, generated: bool = True) -> dict[int, list[Use]]:
        """By symbol, with its definitions and declarations."""
        wanted = each(ids)
        rows = self._database.rows(f"SELECT id, uses FROM symbols WHERE id IN {EACH}", wanted)
        uses = {symbol: _uses(self._numbers(data)) for symbol, data in rows}
        sql = f"SELECT * FROM generated_rows WHERE symbol IN {EACH}"
        for symbol, file, lines in self._database.rows(sql, wanted) if generated else ():
            uses[symbol] += [Use(file, line, 0, "reference") for line in self._numbers(lines)]
        return uses

    def targets(self, symbol: int) -> list[StoredSymbol]:
        """A class's bases, what a method overrides, or a set's candidates."""
        sql = "SELECT target FROM symbol_edges WHERE source = ? ORDER BY position"
        ids = self._database.column(sql, symbol)
        return list(map(self.with_ids(ids).__getitem__, ids))

    def heirs(self, symbols: Iterable[int]) -> list[StoredSymbol]:
        """The classes that derive directly from the symbols, or the methods that override them."""
        edges = f"SELECT source FROM symbol_edges WHERE target IN {EACH}"
        return self._select(f"symbols.id IN ({edges}) AND {_IS_THING} ORDER BY name, scope", each(symbols))

    def spans(self, file: int, lines: Iterable[int]) -> list[Span]:
        spans: list[Span] = []
        for chunk, own in groupby(lines, lambda line: (line - 1) // CHUNK_LINES):
            by_line = self._database.cached(_read_spans, file, chunk, growth=11)
            spans += (span for line in own for span in by_line.get(line, ()))
        return spans

    def has_outline(self, file: int) -> bool:
        """Whether the file's names were read while indexing."""
        return self._database.memo(_has_outline)(file)

    def outline(self, file: int) -> Outline | None:
        """None for plain text."""
        found = self._database.column("SELECT data FROM outlines WHERE file = ?", file)
        return msgpack.decode(self._database.inflate(found[0]), type=Outline) if found else None

    def _numbers(self, data: bytes) -> list[int]:
        return self._database.unpack(_NUMBERS, data)

    def _select(self, condition: str, *parameters: object) -> list[StoredSymbol]:
        rows = self._database.rows(f"SELECT {_COLUMNS} WHERE {condition}", *parameters)
        return [StoredSymbol(*row) for row in rows]


def _read_spans(database: Database, file: int, chunk: int) -> dict[int, list[Span]]:
    found = database.column("SELECT data FROM spans WHERE file = ? AND chunk = ?", file, chunk)
    spans = database.unpack(_SPANS, database.inflate(found[0])) if found else []
    return {line: list(own) for line, own in groupby(spans, key=itemgetter(0))}


def _read_scope(database: Database, scope: int) -> str:
    return "".join(database.column("SELECT name FROM scopes WHERE id = ?", scope))


def _has_outline(database: Database, file: int) -> bool:
    return bool(database.column("SELECT 1 FROM outlines WHERE file = ?", file))


def _uses(numbers: list[int]) -> list[Use]:
    return [
        Use(file, line, column, ROLES[role // 2], role % 2 == 1, scope)
        for file, line, column, role, scope in zip(*[iter(numbers)] * 5, strict=True)
    ]
