"""A unit's stored patterns. A quick or an older snapshot has none."""

from webref.model.selection.patterns import Pattern, PatternTables, RootPatterns
from webref.store.snapshot import Snapshot


def pattern_tables(snapshot: Snapshot, unit: str) -> PatternTables | None:
    """None where the snapshot has no patterns of that unit."""
    return snapshot.cached(_read_tables, unit)


def patterns_of(snapshot: Snapshot, unit: str, operator: str) -> tuple[Pattern, ...]:
    """Those that start at it, in the selector's order. It is a record, or an enumerator such as ISD::ADD."""
    tables = pattern_tables(snapshot, unit)
    if tables is None:
        return ()
    root = tables.operators[operator].root if operator in tables.operators else operator
    return snapshot.cached(_read_patterns, unit, root) if root in tables.counts else ()


def _read_tables(snapshot: Snapshot, unit: str) -> PatternTables | None:
    return snapshot.facts.get(PatternTables, unit, "")


def _read_patterns(snapshot: Snapshot, unit: str, root: str) -> tuple[Pattern, ...]:
    found = snapshot.facts.get(RootPatterns, unit, root)
    return found.patterns if found else ()
