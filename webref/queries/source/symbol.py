"""The page of a name, of one symbol, and of whatever stands at a place in a file."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NoReturn

from msgspec import Struct

from webref.model.errors import BadInputError, NotFoundError
from webref.model.places import Place
from webref.model.source.spellings import record_names
from webref.queries.arguments import Arguments, Window
from webref.queries.page import nearest
from webref.queries.source.files import find_file
from webref.queries.source.lines import read_lines
from webref.queries.source.references import DEFINING_ROLES, file_of
from webref.queries.source.spans import marks
from webref.queries.source.symbol_sections import (
    INHERITING_KINDS,
    USING_GROUPS,
    Grouped,
    Section,
    add_details,
    brief_section,
    grouped,
    heirs_of,
)
from webref.search.file_table import FileTable
from webref.store.records import RecordName
from webref.store.snapshot import Snapshot
from webref.store.symbols import LINK_STYLES, StoredSymbol, Use

_ROWS_OF_A_NAME = 1_000
_ROWS_OF_A_SYMBOL = 300
_DETAILED_SECTIONS = 40
_KIND_RANKS = {"record": 0, "class": 0, "multiclass": 0, "unknown": 2, "parameter": 3, "local": 3}
_PASTED_PUNCTUATION = re.compile(r"^[\s`'\"$&*]*(?:::)?|(?<!operator)\(\)[\s`'\";,]*$|[\s`'\";,]+$")


class Reference(Struct, frozen=True, gc=False, omit_defaults=True):
    path: str
    line: int
    by_name: bool = False


class FolderUses(Struct):
    path: str
    total: int


class SymbolPage(Struct, kw_only=True):
    name: str
    by_name: bool = False  # the symbols are candidates that only the spelling suggests
    is_choice: bool = False  # they are candidates for one reference
    definitions: list[Place] = []
    declarations: list[Place] = []
    references: list[Reference] = []  # those in `window`, of `total`
    bases: list[Place] = []
    derived: list[Place] = []
    overrides: list[Place] = []  # where each overriding method is declared, and where it is defined
    total: int = 0
    window: Window = Window()
    symbol_count: int = 0
    symbols: list[Section] = []  # those that have their references in `window`
    folders: list[FolderUses] = []  # of all references, in their order
    folder: str = ""  # the one that the references are narrowed to


class ProductsPage(Struct):
    path: str
    line: int
    records: list[RecordName]
    total: int
    window: Window


def symbol_page(snapshot: Snapshot, name: str, arguments: Arguments) -> SymbolPage:
    """With `id`, of one symbol. An id from another build that does not fit the name is ignored."""
    symbols, wanted = snapshot.symbols, arguments.number("id", 0)
    symbol = symbols.with_ids([wanted]).get(wanted)
    if symbol and symbol.title == name:
        return _page_of_one(snapshot, symbol, arguments)
    name = re.sub(r" ?:: ?", "::", " ".join(_PASTED_PUNCTUATION.sub("", " ".join(name.split())).split()))
    found = symbols_named(snapshot, name) or _not_found(snapshot, name)
    found.sort(key=lambda symbol: (_KIND_RANKS.get(symbol.kind, 1), symbol.path, symbol.line, symbol.scope))
    return _page(snapshot, name, found, arguments.window(_ROWS_OF_A_NAME), arguments)


def definition_page(snapshot: Snapshot, path: str, arguments: Arguments) -> SymbolPage:
    file = find_file(snapshot, path)
    line, column = arguments.number("line", 0), arguments.number("column", 0)
    if not (line and column):
        raise BadInputError("give a line and a column, each counted from 1, as in ?line=12&column=5")
    marked = marks(snapshot, path, read_lines(snapshot, file, line, line))
    for _, start, length, style, target in marked.spans:
        if start <= column < start + length and style in LINK_STYLES:
            return _page_of_one(snapshot, marked.symbols[target], arguments)
        if start <= column < start + length and style == "include":
            included = snapshot.files.with_id(target).path
            return SymbolPage(name=included, definitions=[Place(included, 1)])
    raise NotFoundError(f"{path} has no linked name at line {line}, column {column}; a tab is one column")


def products_page(snapshot: Snapshot, path: str, arguments: Arguments) -> ProductsPage:
    """The records that a def or a defm made."""
    place, window = (
        Place(find_file(snapshot, path).path, arguments.number("line", 0)),
        arguments.window(2_000),
    )
    if not place.line:
        raise BadInputError("give the line where a def or a defm starts, as in ?line=12")
    return ProductsPage(path, place.line, *snapshot.records.made_at([place], window.start, window.n), window)


def symbols_named(snapshot: Snapshot, name: str) -> list[StoredSymbol]:
    """In any case, where none is spelled exactly so."""
    symbols = snapshot.symbols
    found = symbols.named(name)
    if "::" in name and not any(symbol.path for symbol in found):
        qualifier = name.split("::")[-2]
        records = symbols.records(record_names(name))
        found += [record for record in records if qualifier in record.unit_names] or records
    return found or symbols.named(name, any_case=True)


def _not_found(snapshot: Snapshot, name: str) -> NoReturn:
    last = name.rpartition("::")[2]
    namesakes = [symbol.qualified_name for symbol in snapshot.symbols.named(last, any_case=True)]
    similar = nearest(name, set(namesakes) or snapshot.entries.names("symbol", "")) or namesakes[:5]
    hint = f"; the nearest names are {', '.join(similar)}" if similar else "; try a search"
    message = f"no definition or use of {name[:200]!r} was found in snapshot {snapshot.name}{hint}"
    raise NotFoundError(message, name, [("symbol", "", other) for other in similar])


def _page_of_one(snapshot: Snapshot, symbol: StoredSymbol, arguments: Arguments) -> SymbolPage:
    window = arguments.window(_ROWS_OF_A_SYMBOL)
    if not symbol.is_set:
        return _page(snapshot, symbol.title, [symbol], window, arguments)
    page = _page(snapshot, symbol.title, snapshot.symbols.targets(symbol.id), Window(0, 0), arguments)
    page.is_choice, page.by_name = True, symbol.kind == "guess"
    return page


def _page(
    snapshot: Snapshot, name: str, found: Sequence[StoredSymbol], window: Window, arguments: Arguments
) -> SymbolPage:
    """`target` is the reader's own, whose references come first, and `folder` leaves only its own."""
    target = arguments.text("target")
    own_folder = posixpath.join(posixpath.dirname(snapshot.unit(target).root), "") if target else ""
    stored = snapshot.symbols.uses(symbol.id for symbol in found)
    uses = {key: grouped(snapshot, own, own_folder) for key, own in stored.items()}
    page = SymbolPage(
        name=name, window=window, symbol_count=len(found), folder=arguments.text("folder").strip("/")
    )
    page.folders = _narrowed(snapshot, [uses[symbol.id] for symbol in found], page.folder)
    page.definitions = _places(snapshot, (use for s in found for use in uses[s.id]["definition"]))
    page.declarations = _places(snapshot, (use for s in found for use in uses[s.id]["declaration"]))
    for symbol in found:
        _add_symbol(snapshot, page, symbol, uses[symbol.id])
        _add_family(snapshot, page, symbol)
    return page


def _narrowed(snapshot: Snapshot, uses: Sequence[Grouped], folder: str) -> list[FolderUses]:
    """Drops the references outside the folder, if one is given, and counts them all by folder."""
    paths = snapshot.cached(FileTable).paths
    by_folder: dict[str, int] = defaultdict(int)
    for own in uses:
        for role in filter(own.get, USING_GROUPS):
            runs = [(paths[file].rpartition("/")[0], list(run)) for file, run in groupby(own[role], file_of)]
            for name, run in runs:
                by_folder[name] += len(run)
            if folder:
                own[role] = [use for name, run in runs if name == folder for use in run]
    return [FolderUses(*counted) for counted in by_folder.items()]


def _add_symbol(snapshot: Snapshot, page: SymbolPage, symbol: StoredSymbol, uses: Grouped) -> None:
    """One without references is on the page where they would have been. With `n=0`, all are listed bare."""
    start, end = page.window.start, page.window.start + page.window.n
    is_on_page = start <= page.total <= end or not page.window.n
    shown: Grouped = {}
    paths = snapshot.cached(FileTable).paths
    for role in filter(uses.get, USING_GROUPS):
        shown[role] = uses[role][max(start - page.total, 0) : max(end - page.total, 0)]
        page.total += len(uses[role])
        page.references += [Reference(paths[use.file], use.line, use.by_name) for use in shown[role]]
    if is_on_page or any(shown.values()):
        is_detailed = len(page.symbols) < _DETAILED_SECTIONS
        page.symbols.append(brief_section(snapshot, symbol, uses, shown, is_quoted=is_detailed))
        if is_detailed:
            add_details(snapshot, symbol, page.symbols[-1])


def _add_family(snapshot: Snapshot, page: SymbolPage, symbol: StoredSymbol) -> None:
    if symbol.kind not in INHERITING_KINDS:
        return
    symbols = snapshot.symbols
    page.bases += (Place(base.path, base.line) for base in symbols.targets(symbol.id) if base.path)
    heirs = heirs_of(symbols, symbol)
    if symbol.kind != "method":
        page.derived += (Place(heir.path, heir.line) for heir in heirs)
        return
    uses = (use for own in symbols.uses(heir.id for heir in heirs).values() for use in own)
    places = _places(snapshot, (use for use in uses if use.role in DEFINING_ROLES))
    page.overrides = list(dict.fromkeys(page.overrides + places))


def _places(snapshot: Snapshot, uses: Iterable[Use]) -> list[Place]:
    return list(dict.fromkeys(Place(snapshot.files.with_id(use.file).path, use.line) for use in uses))
