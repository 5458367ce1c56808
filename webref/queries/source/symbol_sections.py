"""What a symbol's page says of each of the things that share its name."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from msgspec import Struct

from webref.model.kinds import KINDS
from webref.model.places import Place
from webref.queries.source.lines import Excerpt, excerpt
from webref.queries.source.references import DEFINING_ROLES, FileRows, file_of, file_rows, in_reading_order
from webref.store.records import RecordName
from webref.store.snapshot import Snapshot
from webref.store.symbols import StoredSymbol, Symbols, Use

BY_NAME = "by name"
INHERITING_KINDS = ("class", "multiclass", "method")
USING_GROUPS = ("base", "instantiation", "assignment", "reference", BY_NAME)

SHOWN_PRODUCTS = 40
_SHOWN_DEFINING_LINES = 50

# A symbol's uses by their role, or BY_NAME; each line once, in the order of reading.
Grouped = dict[str, list[Use]]


class Relative(Struct):
    id: int
    name: str
    scope: str
    path: str  # empty where it is outside the indexed files
    line: int


class UseGroup(Struct):
    role: str
    total: int
    files: list[FileRows]


class Section(Struct, kw_only=True):
    id: int
    name: str
    scope: str
    kind: str
    units: list[str]
    path: str
    line: int
    first_line: int
    is_defined: bool
    is_used: bool
    note: str
    reference_count: int
    groups: list[UseGroup]
    source: Excerpt | None = None
    started_by: Excerpt | None = None  # the outermost defm of a record's chain
    summary: str = ""
    bases: list[Relative] = []  # direct ones; of a method, what it overrides
    further_bases: list[Relative] = []
    heirs: list[Relative] = []  # direct subclasses; of a method, all that override it
    products: list[RecordName] = []  # the first of the records that a def or a defm made
    product_count: int = 0
    has_page: bool = False  # as a record, a class or a multiclass of its first unit


def grouped(snapshot: Snapshot, uses: Iterable[Use], own_folder: str = "") -> Grouped:
    groups: Grouped = {role: [] for role in (*DEFINING_ROLES, *USING_GROUPS)}
    for use in uses:
        groups[BY_NAME if use.by_name else use.role].append(use)
    return {role: own and in_reading_order(snapshot, own, own_folder) for role, own in groups.items()}


def heirs_of(symbols: Symbols, symbol: StoredSymbol) -> list[StoredSymbol]:
    if symbol.kind == "method":
        return _closure([symbol], lambda found: symbols.heirs(heir.id for heir in found))
    return symbols.heirs([symbol.id]) if symbol.kind in ("class", "multiclass") else []


def brief_section(
    snapshot: Snapshot, symbol: StoredSymbol, uses: Grouped, shown: Grouped, *, is_quoted: bool = False
) -> Section:
    """`shown` are the references on this page. With `is_quoted`, the symbol's only place needs no row."""
    shown = {role: uses[role][:_SHOWN_DEFINING_LINES] for role in DEFINING_ROLES} | shown
    own_role = "definition" if symbol.definitions else "declaration"
    if is_quoted and symbol.path and len(uses[own_role]) == 1:
        del shown[own_role]
    return Section(
        id=symbol.id,
        name=symbol.title,
        scope=symbol.scope,
        kind=symbol.kind,
        units=symbol.unit_names,
        path=symbol.path,
        line=symbol.line,
        first_line=symbol.first_line,
        is_defined=symbol.definitions > 0,
        is_used=bool(symbol.is_used),
        note=symbol.note,
        reference_count=sum(len(uses[role]) for role in USING_GROUPS),
        groups=[_group(snapshot, symbol, role, uses[role], own) for role, own in shown.items() if own],
    )


def add_details(snapshot: Snapshot, symbol: StoredSymbol, section: Section) -> None:
    symbols = snapshot.symbols
    if symbol.path:
        section.source = excerpt(snapshot, symbol.path, symbol.first_line, symbol.last_line, 6)
    if symbol.kind in INHERITING_KINDS:
        bases = symbols.targets(symbol.id)
        further = _closure(bases, lambda found: [top for base in found for top in symbols.targets(base.id)])
        section.bases, section.further_bases = _relatives(bases), _relatives(further)
        section.heirs = _relatives(heirs_of(symbols, symbol))
    if (
        symbol.kind in KINDS
        and symbol.path.endswith(".td")
        and (entry := snapshot.entries.get(symbol.kind, symbol.unit_among(()), symbol.name))
    ):
        section.has_page, section.summary = True, entry.summary if symbol.kind == "record" else ""
    if symbol.kind == "record" and not symbol.column:
        for step in snapshot.records.origin(symbol.unit_among(()), symbol.name)[:-1][:1]:
            section.started_by = excerpt(snapshot, step.path, step.line, step.last_line, 3)
    if symbol.kind in ("def", "defm"):
        place = Place(symbol.path, symbol.first_line)
        section.products, section.product_count = snapshot.records.made_at([place], 0, SHOWN_PRODUCTS)


def _group(
    snapshot: Snapshot, symbol: StoredSymbol, role: str, uses: list[Use], shown: list[Use]
) -> UseGroup:
    totals = {file: len(list(own)) for file, own in groupby(uses, file_of)}
    files = [file_rows(snapshot, symbol.name, list(own), totals[at]) for at, own in groupby(shown, file_of)]
    return UseGroup(role, len(uses), files)


def _closure(
    start: list[StoredSymbol], step: Callable[[list[StoredSymbol]], list[StoredSymbol]]
) -> list[StoredSymbol]:
    """All that any number of steps reach, the nearest first."""
    reached, fresh = dict.fromkeys(start), start
    while fresh := [symbol for symbol in dict.fromkeys(step(fresh)) if symbol not in reached]:
        reached.update(dict.fromkeys(fresh))
    return [symbol for symbol in reached if symbol not in start]


def _relatives(symbols: Sequence[StoredSymbol]) -> list[Relative]:
    return [Relative(symbol.id, symbol.title, symbol.scope, symbol.path, symbol.line) for symbol in symbols]
