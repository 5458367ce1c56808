"""Which pages an export has, and which of them are files of their own."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from webref.export.file_names import file_names
from webref.export.keys import in_script_order, page_key
from webref.export.selection import ExportedPart, exported_symbols
from webref.model.facts import Entry
from webref.model.kinds import KINDS, LISTED_KINDS, UNITLESS_KINDS
from webref.model.places import GENERATED_FOLDER, Place
from webref.model.source.tests import CitingTests
from webref.queries.codegen.pipeline import units_with_pipelines
from webref.queries.instructions.opcode import find_opcode
from webref.queries.matrices.links import choices_for, spellings
from webref.queries.matrices.shapes import FORMATS, shape_of
from webref.queries.selection.patterns import list_names
from webref.queries.source.files import WINDOW_LINES, is_shown_whole
from webref.queries.source.references import DEFINING_ROLES, PREVIEW_ROWS
from webref.queries.source.symbol_sections import SHOWN_PRODUCTS
from webref.queries.source.tests import SHOWN_TESTS
from webref.store.snapshot import Snapshot
from webref.store.symbols import StoredSymbol


@dataclass(frozen=True)
class Plan:
    selection: ExportedPart
    files: dict[str, str]  # by the page's path
    packed: list[str]  # the keys of the other pages, in order. A page's later parts are found as it is drawn.
    folded: dict[int, str]  # the symbols that their record's page stands for, with its unit


def entry_path(kind: str, unit: str, name: str) -> str:
    """With no name, that of the kind's list."""
    if kind == "file":
        return f"xref/{name}"
    return f"{kind}/{name}" if kind in UNITLESS_KINDS else f"{kind}/{unit}/{name}"


def make_plan(snapshot: Snapshot, selection: ExportedPart) -> Plan:
    pages = [
        ("help", True),
        ("manuals", True),
        *_entries(snapshot, selection),
        *((f"pipeline/{unit}", True) for unit in units_with_pipelines(snapshot) if unit in selection.units),
        *_sources(snapshot, selection),
    ]
    packed = {page_key(path) for path, is_file in pages if not is_file}
    symbols = exported_symbols(snapshot, selection)
    folded = _folded(snapshot, symbols)
    packed.update(_symbols(snapshot, (symbol for symbol in symbols if symbol.id not in folded)))
    packed.update(
        _records(snapshot, selection), _windows(snapshot, selection), _test_lists(snapshot, selection)
    )
    packed.update(matrix_keys(snapshot, selection))
    packed.update(_pattern_lists(snapshot, selection))
    files = file_names(path for path, is_file in pages if is_file)
    return Plan(selection, files, sorted(packed, key=in_script_order), folded)


def _entries(snapshot: Snapshot, selection: ExportedPart) -> Iterator[tuple[str, bool]]:
    for unit in selection.units:
        for kind in LISTED_KINDS:
            if kind in snapshot.manifest.counts.get(unit, {}):
                yield entry_path(kind, unit, ""), True
            for entry in snapshot.entries.all(kind, unit) if kind != "record" else ():
                yield entry_path(kind, unit, entry.name), _has_file(entry)
                if kind == "encoding":  # for its opcode map on each processor
                    yield entry_path(kind, unit, entry.name), False
                if kind in ("class", "multiclass"):
                    yield entry_path("symbol", "", entry.name), False
    for entry in filter(selection.has_entry, snapshot.entries.all("symbol", "")):
        yield entry_path("symbol", "", entry.name), False


def matrix_keys(snapshot: Snapshot, selection: ExportedPart) -> Iterator[str]:
    """Each layout's page, and one for each GPU, wave size and format that it offers."""
    for unit in selection.units:
        for name in snapshot.entries.names("opcode", unit):
            path, shape = f"matrix/{unit}/{name}", shape_of(name)
            if shape and (choices := choices_for(spellings(snapshot, find_opcode(snapshot, unit, name)))):
                yield page_key(path)
                for choice in choices:
                    for each in ("", *FORMATS) if shape.is_mixed else ("",):
                        yield page_key(path, {"cpu": choice.cpu, "mode": choice.mode, "format": each})


def _pattern_lists(snapshot: Snapshot, selection: ExportedPart) -> Iterator[str]:
    for unit in selection.units:
        if "node" in snapshot.manifest.counts.get(unit, {}):
            yield from (
                page_key(f"patterns/{unit}", {"of": name}) for name in ("", *list_names(snapshot, unit))
            )


def _has_file(entry: Entry) -> bool:
    return KINDS[entry.kind].is_exported_as_file and not entry.is_foreign


def _sources(snapshot: Snapshot, selection: ExportedPart) -> Iterator[tuple[str, bool]]:
    yield "xref/", True
    for file in snapshot.files:
        if file.path in selection.paths:
            is_written = not file.path.startswith(GENERATED_FOLDER)
            yield f"xref/{file.path}", is_written and is_shown_whole(snapshot, file)
            yield from ((f"xref/{folder}", True) for folder in PurePosixPath(file.path).parents[:-1])


def _windows(snapshot: Snapshot, selection: ExportedPart) -> Iterator[str]:
    for file in snapshot.files:
        if file.path in selection.paths and not is_shown_whole(snapshot, file):
            starts = range(WINDOW_LINES, file.line_count, WINDOW_LINES)
            yield from (page_key(f"xref/{file.path}", {"start": start}) for start in starts)


def _test_lists(snapshot: Snapshot, selection: ExportedPart) -> Iterator[str]:
    for fact in (fact for unit in selection.units for fact in snapshot.facts.all(CitingTests, unit)):
        if len(fact.places) > SHOWN_TESTS:
            kind, _, name = fact.name.partition("/")
            yield page_key(f"tests/{kind}/{fact.unit}/{name}")


def _records(snapshot: Snapshot, selection: ExportedPart) -> Iterator[str]:
    for unit in selection.units:
        yield from (
            page_key(entry_path("record", unit, found.name)) for found in snapshot.records.names(unit)
        )


def _folded(snapshot: Snapshot, symbols: Sequence[StoredSymbol]) -> dict[int, str]:
    """Most records are named only by a few generated lines, and their own page lists them all."""
    unspelled = [s for s in symbols if s.kind == "record" and not s.column and len(s.unit_names) == 1]
    uses = snapshot.symbols.uses(symbol.id for symbol in unspelled)
    generated = {file.id for file in snapshot.files if file.path.startswith(GENERATED_FOLDER)}

    def is_told_whole(symbol: StoredSymbol) -> bool:
        counts = Counter(use.file for use in uses[symbol.id] if use.role not in DEFINING_ROLES)
        return all(file in generated and count <= PREVIEW_ROWS for file, count in counts.items())

    return {symbol.id: symbol.unit_names[0] for symbol in filter(is_told_whole, unspelled)}


def _symbols(snapshot: Snapshot, symbols: Iterable[StoredSymbol]) -> Iterator[str]:
    for symbol in symbols:
        yield page_key(entry_path("symbol", "", symbol.title), {"id": symbol.id})
        if symbol.kind in ("def", "defm"):
            _, count = snapshot.records.made_at([Place(symbol.path, symbol.first_line)], 0, 0)
            if count > SHOWN_PRODUCTS:
                yield page_key(f"made/{symbol.path}", {"line": symbol.first_line})
