"""What a patch breaks, though no record shows it: the disassembler, and patterns that GlobalISel had."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Literal

from msgspec import Struct

from webref.model.encodings.conflicts import DecodingConflicts
from webref.model.places import Place
from webref.model.records.record import ANONYMOUS_NAME
from webref.model.selection.patterns import Pattern, PatternTables, RootPatterns
from webref.queries.diff.comparison import Comparison
from webref.store.snapshot import Snapshot


class DiffWarning(Struct, frozen=True):
    kind: Literal["decoding-conflict", "disassembler-fails", "pattern-not-imported"]
    unit: str
    message: str
    records: tuple[str, ...]
    detail: str  # llvm-tblgen's report, or the pattern
    place: Place | None = None  # in the new snapshot


def warnings(old: Snapshot, new: Snapshot, whole: Comparison) -> list[DiffWarning]:
    """Only of units that both snapshots have, and in which some record differs."""
    touched: dict[str, set[str]] = defaultdict(set)
    for subject in whole.subjects():
        touched[subject.unit].add(subject.name)
    had = {unit.name for unit in old.manifest.units}
    units = [unit.name for unit in new.manifest.units if unit.name in had and unit.name in touched]
    conflicts = (warning for unit in units for warning in _conflicts(old, new, unit, touched[unit]))
    return [*conflicts, *(warning for unit in units for warning in _lost_imports(old, new, unit))]


def _conflicts(old: Snapshot, new: Snapshot, unit: str, touched: Collection[str]) -> Iterator[DiffWarning]:
    before, after = (side.facts.get(DecodingConflicts, unit, "") for side in (old, new))
    if after is None:
        return
    is_known = before is not None and not before.failure
    if after.failure and is_known:
        message = "llvm-tblgen no longer generates the disassembler."
        yield DiffWarning("disassembler-fails", unit, message, (), after.failure)
    known = [set(conflict.records) for conflict in before.conflicts] if before else []
    for conflict in after.conflicts:
        changed = [name for name in conflict.records if name in touched]
        # Without the old side's conflicts, only a changed record ties one to the patch.
        if (is_known or changed) and not any(each.issuperset(conflict.records) for each in known):
            *others, last = conflict.records
            message = f"Decoding conflict: the disassembler cannot tell {', '.join(others)} from {last}."
            record = new.records.get(unit, changed[0]) if changed else None
            place = record.place if record else None
            yield DiffWarning("decoding-conflict", unit, message, conflict.records, conflict.report, place)


def _lost_imports(old: Snapshot, new: Snapshot, unit: str) -> Iterator[DiffWarning]:
    tables = [side.facts.get(PatternTables, unit, "") for side in (old, new)]
    if not (tables[0] and tables[1] and tables[0].has_global_isel):
        return
    lost: dict[tuple[Place, str | None], list[Pattern]] = defaultdict(list)
    for root in tables[1].counts:
        before, after = (side.facts.get(RootPatterns, unit, root) for side in (old, new))
        for pattern in _no_longer_imported(before.patterns, after.patterns) if before and after else ():
            lost[pattern.place, pattern.global_isel.reason if pattern.global_isel else None].append(pattern)
    for (place, reason), patterns in sorted(lost.items(), key=lambda item: item[0][0]):
        records = tuple(dict.fromkeys(name for each in patterns for name in each.instructions))
        count = len({each.record for each in patterns})
        what = f"{count:,} patterns" if count > 1 else "a pattern"
        message = f"GlobalISel no longer imports {what}: {reason}"
        shown = f"{patterns[0].source_text} → {patterns[0].result_text}"
        yield DiffWarning("pattern-not-imported", unit, message, records, shown, place)


def _no_longer_imported(before: Collection[Pattern], after: Collection[Pattern]) -> Iterator[Pattern]:
    """An edited pattern is known by what it kept: its record's name, its source or its instructions."""
    still = {_text(each) for each in after if _is(each, imported=True)}
    gone = (each for each in before if _is(each, imported=True) and _text(each) not in still)
    marks = {mark for each in gone for mark in _marks(each)}
    skipped = {_text(each) for each in before if _is(each, imported=False)}
    for pattern in after if marks else ():
        if _is(pattern, imported=False) and _text(pattern) not in skipped and marks & _marks(pattern):
            yield pattern


def _is(pattern: Pattern, *, imported: bool) -> bool:
    return pattern.global_isel is not None and pattern.global_isel.imported == imported


def _text(pattern: Pattern) -> tuple[str, str]:
    return pattern.source_text, pattern.result_text


def _marks(pattern: Pattern) -> set[object]:
    name = "" if ANONYMOUS_NAME.search(pattern.record) else pattern.record
    produced = pattern.instructions and (pattern.instructions, pattern.source.types)
    return set(filter(None, (name, pattern.source_text, produced)))
