"""The part of a snapshot that is exported."""

from collections.abc import Sequence
from dataclasses import dataclass

from webref.model.facts import Entry
from webref.model.source.corpus import INTRINSICS, OPENCL
from webref.model.source.extent import tested_units
from webref.model.source.homes import units_of_file
from webref.store.files import SourceFile
from webref.store.snapshot import Snapshot
from webref.store.symbols import StoredSymbol


@dataclass(frozen=True)
class ExportedPart:
    units: tuple[str, ...]
    paths: frozenset[str]
    symbol_names: frozenset[str] | None = None  # of the C++ that `paths` define, where others are left out

    def has_entry(self, entry: Entry) -> bool:
        if entry.kind == "symbol" and self.symbol_names is not None:
            return entry.name in self.symbol_names
        return (
            entry.name in self.paths if entry.kind == "file" else not entry.unit or entry.unit in self.units
        )

    def has_symbol(self, symbol: StoredSymbol) -> bool:
        is_in_a_unit = not symbol.units or any(unit in self.units for unit in symbol.unit_names)
        return is_in_a_unit and (not symbol.path or symbol.path in self.paths or symbol.is_set)


def select(snapshot: Snapshot, targets: Sequence[str], *, all_files: bool = False) -> ExportedPart:
    """Intrinsics and OpenCL always come along, and so does a file that belongs to no unit. What a quick
    snapshot would lack comes only with `all_files`."""
    manifest = snapshot.manifest
    units = manifest.units
    is_whole = not targets or "all" in map(str.lower, targets)
    wanted = {unit.name for unit in (units if is_whole else map(snapshot.unit, targets))}
    names = tuple(unit.name for unit in units if unit.name in {*wanted, INTRINSICS, OPENCL})

    def is_kept(file: SourceFile) -> bool:
        if manifest.is_wider(file.id) and not all_files:
            return False
        if is_whole:
            return True
        homes = [unit.name for unit in units_of_file(units, file.path)] or tested_units(units, file.path)
        return not homes or any(name in names for name in homes)

    kept = list(filter(is_kept, snapshot.files))
    paths = frozenset(file.path for file in kept)
    if len(kept) == manifest.file_count:
        return ExportedPart(names, paths)
    defined = snapshot.symbols.in_files(file.id for file in kept if not file.path.endswith(".td"))
    spellings = (
        (symbol.name, f"{symbol.scope.rpartition('::')[2]}::{symbol.name}")
        for symbol in defined
        if symbol.kind in ("class", "enum", "function", "method")
    )
    return ExportedPart(names, paths, frozenset(name for both in spellings for name in both))


def exported_symbols(snapshot: Snapshot, selection: ExportedPart) -> list[StoredSymbol]:
    """Those that the exported files define, and those with no place of their own that they link to."""
    symbols = snapshot.symbols
    if selection.symbol_names is None:
        return list(filter(selection.has_symbol, symbols.all()))
    files = [file.id for file in snapshot.files if file.path in selection.paths]
    found = {symbol.id: symbol for symbol in symbols.in_files(files) if not symbol.is_set}
    found |= symbols.with_ids(sorted(symbols.linked_from(files) - found.keys()))
    return list(filter(selection.has_symbol, found.values()))
