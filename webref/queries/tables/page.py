"""A searchable table or enum, filtered and sorted."""

import operator
import re
from collections.abc import Sequence

from msgspec import Struct

from webref.model.errors import BadInputError
from webref.model.places import Place
from webref.model.records.tables import CellKind, Column, Table, TableDefinition
from webref.model.source.corpus import INTRINSICS
from webref.queries.arguments import Arguments, Window
from webref.queries.page import EntryPage, fields_of, unknown
from webref.store.snapshot import Snapshot

ROWS_A_PAGE = 100

_MAX_FILTER_WORDS = 20
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_OPERATOR = "[<>!]=|[<>]|=+"
# Before a letter, a `<` can start a word, as in `IsOdd=1 <b>`.
_SPACED_OPERATOR = re.compile(r" ?([<>!]=|=+|[<>](?=[ \d-])) ?")
_NUMBER = re.compile(r"-?(?:0x[0-9a-f]{1,32}|0b[01]{1,128}|\d{1,40})", re.ASCII)


class ColumnType(Struct):
    kind: CellKind
    enum: str


class RowSource(Struct, gc=False):
    index: int  # in the generated array
    start: int  # of the page that holds it, unfiltered and unsorted
    record: str
    generated: Place | None
    links: dict[
        int, tuple[str, str]
    ]  # by column: the cell's record, and its opcode or intrinsic if it has one


class TablePage(TableDefinition, EntryPage, kw_only=True):
    columns: list[str]
    column_types: list[ColumnType]
    rows: list[list[str]]  # the cells as llvm-tblgen writes them
    sources: list[RowSource]  # one for each of `rows`
    total: int
    unfiltered_total: int
    window: Window
    q: str
    sort: str  # a column's name, after a minus sign for the descending order


def table_page(snapshot: Snapshot, unit: str, name: str, arguments: Arguments) -> TablePage:
    unit = snapshot.unit(unit).name
    name = snapshot.cached(_table_names, unit).get(name) or unknown(snapshot, "table", unit, name)
    table, entries = snapshot.cached(load_table, unit, name), snapshot.cached(_linkable, unit)
    text, sort, window = arguments.text("q"), arguments.text("sort"), arguments.window(ROWS_A_PAGE)
    indexes = _sorted(table, _matching(snapshot, table, text), sort)
    shown = window.of(indexes)
    return TablePage(
        **fields_of(table, TableDefinition),
        columns=[column.name for column in table.columns],
        column_types=[ColumnType(column.kind, column.enum) for column in table.columns],
        rows=[[cell.text for cell in table.row(index)] for index in shown],
        sources=[_source(table, index, entries) for index in shown],
        total=len(indexes),
        unfiltered_total=len(table.records),
        window=window,
        q=text,
        sort=sort,
    )


def _table_names(snapshot: Snapshot, unit: str) -> dict[str, str]:
    """A table also goes by its lookup functions and, in the older form, by its class."""
    entries = snapshot.entries.all("table", unit)
    others = {alias: e.name for e in entries for alias in (*e.aliases, e.name.removesuffix("sList"))}
    return others | {entry.name: entry.name for entry in entries}


def load_table(snapshot: Snapshot, unit: str, name: str) -> Table:
    return snapshot.facts.get(Table, unit, name) or unknown(snapshot, "table", unit, name)


def _linkable(snapshot: Snapshot, unit: str) -> frozenset[str]:
    return frozenset(snapshot.entries.names("opcode", unit) + snapshot.entries.names("intrinsic", INTRINSICS))


def _source(table: Table, index: int, entries: frozenset[str]) -> RowSource:
    lines = table.generated_lines
    generated = Place(table.generated.path, lines[index]) if table.generated and lines else None
    links = {
        at: (cell.record, cell.entry if cell.entry in entries else "")
        for at, cell in enumerate(table.row(index))
        if cell.record
    }
    return RowSource(index, index - index % ROWS_A_PAGE, table.records[index], generated, links)


def _column(table: Table, name: str) -> Column:
    for spell in (str, str.lower):
        if found := next((column for column in table.columns if spell(column.name) == spell(name)), None):
            return found
    known = ", ".join(column.name for column in table.columns)
    raise BadInputError(f"{table.name} has no column {name[:60]!r}; it has {known}")


def _matching(snapshot: Snapshot, table: Table, text: str) -> Sequence[int]:
    """Every word must hold. `Column=4,5` asks for a whole cell with one of the values, `Column>10` compares
    numbers, and any other word asks for a part of any cell."""
    words = _filter_words(text)
    if sum(map(len, words)) > _MAX_FILTER_WORDS:
        raise BadInputError(f"a filter can have at most {_MAX_FILTER_WORDS} words; shorten it")
    indexes: Sequence[int] = range(len(table.records))
    for word, *others in words:
        name, sign, value = _parted(word)
        is_column = any(column.name.lower() == name.lower() for column in table.columns)
        if not (sign.endswith("=") or (sign and (is_column or _is_number(value)))):
            texts = snapshot.cached(row_texts, table.unit, table.name)
            indexes = [at for at in indexes if all(part.lower() in texts[at] for part in (word, *others))]
        elif value:
            if not name:
                raise BadInputError(f"{word[:60]} needs a column's name before it, as in Column{word[:60]}")
            column = _column(table, name)
            wanted = _chosen_values(column, sign, [own.lower().strip('"') for own in (value, *others)])
            indexes = [at for at in indexes if column.cells[at] in wanted]
    return indexes


def _filter_words(text: str) -> list[list[str]]:
    """Each with the further values that commas add to it. Any other comma only parts words."""
    words: list[list[str]] = []
    for gap, word in re.findall("([ ,]*)([^ ,]+)", _SPACED_OPERATOR.sub(r"\1", " ".join(text.split()))):
        earlier = _parted(words[-1][0])[2] if words else ""
        is_alike = _is_number(word) if _is_number(earlier) else gap == "," and not _parted(word)[1]
        if earlier and "," in gap and is_alike:
            words[-1].append(word)
        else:
            words.append([word])
    return words


def _parted(word: str) -> tuple[str, str, str]:
    name, sign, value = (*re.split(f"({_OPERATOR})", word, maxsplit=1), "", "")[:3]
    return name, sign, value


def _is_number(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word.lower()))


def row_texts(snapshot: Snapshot, unit: str, name: str) -> list[str]:
    """What a filter's words are looked for in: the record's name and the cells, numbers in decimal too."""
    table = snapshot.cached(load_table, unit, name)
    by_column = [table.records]
    for column in table.columns:
        texts = [
            f"{cell.text} {int(cell.text, 0) if column.kind == 'number' else cell.entry}"
            for cell in column.values
        ]
        by_column.append([texts[at] for at in column.cells])
    return [" ".join(row).lower() for row in zip(*by_column, strict=True)]


def _chosen_values(column: Column, sign: str, words: list[str]) -> set[int]:
    if column.kind == "number" and (word := next((own for own in words if not _is_number(own)), None)):
        raise BadInputError(f"{column.name} needs a number, such as 10 or 0x1f, not {word[:60]!r}")
    if sign not in _COMPARISONS:
        equal = {at for word in words for at in _equal_values(column, word)}
        return set(range(len(column.values))) - equal if sign == "!=" else equal
    if column.kind != "number":
        raise BadInputError(f"{column.name} does not hold numbers, so {sign} cannot compare it; use = or !=")
    if words[1:] or not words[0]:
        raise BadInputError(f"{sign} compares with one number; only = and != take several")
    cells = enumerate(column.values)
    return {at for at, cell in cells if _COMPARISONS[sign](int(cell.text, 0), _number(words[0]))}


def _number(word: str) -> int:
    return int(word) if word.lstrip("-").isdigit() else int(word, 0)


def _equal_values(column: Column, word: str) -> set[int]:
    spellings = _spellings(word)
    cells = enumerate(column.values)
    return {at for at, cell in cells if cell.text.lower().strip('"') in spellings or word == cell.entry != ""}


def _spellings(word: str) -> set[str]:
    """How a cell can spell a value, in lower case: 1 is also `0x1` and `true`."""
    if not _NUMBER.fullmatch(word):
        return {word}
    number = _number(word)
    return {word, str(number), hex(number), {0: "false", 1: "true"}.get(number, word)}


def _sorted(table: Table, indexes: Sequence[int], sort: str) -> Sequence[int]:
    if not sort:
        return indexes
    column = _column(table, sort.removeprefix("-"))
    if column.kind in ("number", "bit"):
        return sorted(indexes, key=column.cells.__getitem__, reverse=sort.startswith("-"))
    texts = [cell.text.lower().strip('"') for cell in column.values]
    return sorted(indexes, key=lambda at: texts[column.cells[at]], reverse=sort.startswith("-"))
