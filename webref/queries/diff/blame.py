"""The edited source lines behind a diff's changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property

from msgspec import Struct

from webref.model.places import Place
from webref.model.records.record import Record
from webref.model.source.corpus import INTRINSICS
from webref.queries.diff.comparison import Comparison, Subject
from webref.store import pacing
from webref.store.snapshot import Snapshot
from webref.tracing.records import Side
from webref.tracing.tracer import Blamed, Tracer

# Changed fields. Each takes a few milliseconds, and two releases differ in 100,000.
MAX_TRACED = 5_000
# Stand for the field of a record that only one side has.
ADDED, REMOVED = "+", "-"

_BATCH = 500
_MOST_EQUALS = 20

# A record, and one of its fields.
Key = tuple[Subject, str]


class Cause(Struct, frozen=True):
    """With `is_edited` false, no edited line was found, and this is merely where the value is set."""

    snapshot: str
    path: str
    line: int
    text: str
    is_edited: bool


class EditedLine(Struct, frozen=True):
    path: str
    line: int
    is_removed: bool  # then `line` is the old file's
    records: int  # that it changes, adds or removes


@dataclass
class Traces:
    blamed: dict[Key, Blamed] = field(default_factory=dict)
    is_whole: bool = True  # every change of the diff was traced
    finds_nothing: bool = False  # the records are the same, and so are their classes

    @property
    def explains_all(self) -> bool:
        return self.is_whole and all(each.edited or each.removed for each in self.blamed.values())

    def lines(self) -> list[EditedLine]:
        subjects: dict[tuple[Place, bool], set[Subject]] = defaultdict(set)
        for (subject, _), blamed in self.blamed.items():
            for place, is_removed in blamed.places():
                subjects[place, is_removed].add(subject)
        return [EditedLine(at.path, at.line, gone, len(subjects[at, gone])) for at, gone in sorted(subjects)]


def keys_of(comparison: Comparison) -> Iterator[Key]:
    yield from (
        (subject, change.field) for subject, changes in comparison.changed.items() for change in changes
    )
    yield from ((subject, ADDED) for subject in comparison.added)
    yield from ((subject, REMOVED) for subject in comparison.removed)


class Blame:
    def __init__(self, old: Snapshot, new: Snapshot) -> None:
        self._snapshots = old, new

    def cause(self, unit: str, name: str, field: str) -> Cause:
        key = Subject(unit, name, "", ""), field
        return self.causes(key, self.trace([key]).get(key, Blamed()))[0]

    def trace(self, keys: Iterable[Key]) -> dict[Key, Blamed]:
        """One unit at a time, as its parse trees take much memory. One that a side lacks has no edits."""
        by_unit: dict[str, list[Key]] = defaultdict(list)
        for key in dict.fromkeys(keys):
            by_unit[key[0].unit].append(key)
        shared = set.intersection(*({unit.name for unit in s.manifest.units} for s in self._snapshots))
        return {
            key: blamed
            for unit, own in by_unit.items()
            for key, blamed in (
                self._of_unit(unit, own) if unit in shared else dict.fromkeys(own, Blamed()).items()
            )
        }

    def causes(self, key: Key, blamed: Blamed) -> list[Cause]:
        """The edited lines, or else the line that sets the value or makes the record."""
        if found := [
            self._quote(not is_removed, place, is_edited=True) for place, is_removed in blamed.places()
        ]:
            return found
        subject, name = key
        old, new = (snapshot.records.get(subject.unit, subject.name) for snapshot in self._snapshots)
        is_new = name == ADDED or (name != REMOVED and bool(new and new.field(name)))
        record = new if is_new else old
        assert record is not None
        setter = record.field(name) or record.origin[0]
        return [self._quote(is_new, Place(setter.path, setter.line), is_edited=False)]

    def _of_unit(self, unit: str, keys: list[Key]) -> Iterator[tuple[Key, Blamed]]:
        sides = (_side(snapshot, unit) for snapshot in self._snapshots)
        tracer = Tracer(*sides, by_one_tblgen=are_by_one_tblgen(*self._snapshots))
        removed, added = (
            snapshot.records.many(unit, (subject.name for subject, name in keys if name == wanted))
            for snapshot, wanted in zip(self._snapshots, (REMOVED, ADDED), strict=True)
        )
        equals = [_Equals(snapshot, unit) for snapshot in self._snapshots]
        for start in range(0, len(keys), _BATCH):
            batch = keys[start : start + _BATCH]
            names = {subject.name for subject, name in batch if name not in (ADDED, REMOVED)}
            old, new = (snapshot.records.many(unit, names) for snapshot in self._snapshots)
            for subject, name in batch:
                pacing.check()
                if name == ADDED:
                    tries = (tracer.added(each, removed.values()) for each in equals[1](added[subject.name]))
                    blamed = _first_with_cause(tries)
                elif name == REMOVED:
                    tries = (
                        tracer.removed(each, added.values()) for each in equals[0](removed[subject.name])
                    )
                    blamed = _first_with_cause(tries)
                else:
                    blamed = tracer.changed(old[subject.name], new[subject.name], name)
                yield (subject, name), blamed

    def _quote(self, is_new: bool, place: Place, *, is_edited: bool) -> Cause:
        snapshot = self._snapshots[is_new]
        text = snapshot.files.text(place.path, place.line)
        return Cause(snapshot.name, place.path, place.line, text.strip()[:200], is_edited)


class _Equals:
    """Of anonymous records that are the same, the comparison takes any for the one that came or went."""

    def __init__(self, snapshot: Snapshot, unit: str) -> None:
        self._records, self._unit = snapshot.records, unit

    def __call__(self, record: Record) -> Iterator[Record]:
        yield record
        if record.is_anonymous:
            names = [name for name in self._by_digest[record.digest] if name != record.name]
            yield from self._records.many(self._unit, names[:_MOST_EQUALS]).values()

    @cached_property
    def _by_digest(self) -> dict[bytes, list[str]]:
        found = defaultdict(list)
        for identity in self._records.identities(self._unit):
            if identity.label and not identity.is_inline:
                found[identity.digest].append(identity.name)
        return found


def _first_with_cause(tries: Iterable[Blamed]) -> Blamed:
    return next((each for each in tries if each.places()), Blamed())


def are_by_one_tblgen(old: Snapshot, new: Snapshot) -> bool:
    return (
        len({(s.manifest.provenance.tblgen_version, s.manifest.provenance.tblgen_digest) for s in (old, new)})
        == 1
    )


def _side(snapshot: Snapshot, unit: str) -> Side:
    def outline(name: str) -> Record | None:
        return snapshot.records.get(unit, name) or snapshot.records.get(INTRINSICS, name)

    def of_class(name: str) -> list[str]:
        found = (snapshot.records.of_class(own, name, 0, -1)[0] for own in {unit, INTRINSICS})
        return list({record.name for records in found for record in records})

    return Side(snapshot.unit(unit), snapshot.files, cache(outline), cache(of_class))
