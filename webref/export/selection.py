"""The part of a snapshot that is exported."""

from collections.abc import Sequence
from dataclasses import dataclass

from webref.model.corpus import INTRINSICS, OPENCL
from webref.model.facts import Entry
from webref.model.homes import units_of_file
from webref.store.snapshot import Snapshot
from webref.store.symbols import StoredSymbol


@dataclass(frozen=True)
class ExportedPart:
    units: tuple[str, ...]
    paths: frozenset[str]

    def has_entry(self, entry: Entry) -> bool:
        return (
            entry.name in self.paths if entry.kind == "file" else not entry.unit or entry.unit in self.units
        )

    def has_symbol(self, symbol: StoredSymbol) -> bool:
        is_in_a_unit = not symbol.units or any(unit in self.units for unit in symbol.unit_names)
        return is_in_a_unit and (not symbol.path or symbol.path in self.paths)


def select(snapshot: Snapshot, targets: Sequence[str]) -> ExportedPart:
    """Intrinsics and OpenCL always come along, and so does a file that belongs to no unit."""
    units = snapshot.manifest.units
    is_whole = not targets or "all" in map(str.lower, targets)
    wanted = {unit.name for unit in (units if is_whole else map(snapshot.unit, targets))}
    names = tuple(unit.name for unit in units if unit.name in {*wanted, INTRINSICS, OPENCL})

    def is_kept(path: str) -> bool:
        homes = [] if is_whole else units_of_file(units, path)
        return not homes or any(unit.name in names for unit in homes)

    return ExportedPart(names, frozenset(filter(is_kept, snapshot.files.walk(""))))
