"""Compares every record of two snapshots. Digests settle most; only the rest are read, a batch at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from webref.model.records.record import Record
from webref.model.source.corpus import INTRINSICS, OPENCL
from webref.queries.diff.values import Side, Sides
from webref.store.records import Identity
from webref.store.snapshot import Snapshot

_BATCH = 4000
_KIND_BY_CLASS = {
    "Instruction": "instruction",
    "Intrinsic": "intrinsic",
    "Pattern": "pattern",
    "InstAlias": "alias",
    "MnemonicAlias": "alias",
    "Register": "register",
    "RegisterClass": "register",
    "Processor": "processor",
    "SubtargetFeature": "feature",
}


class Subject(Struct, frozen=True, gc=False):
    unit: str
    name: str
    kind: str
    label: str  # of a `def :` statement


@dataclass(frozen=True, slots=True, eq=False)
class FieldChange:
    """Shared by all the records that changed alike. A value is None where the field does not exist."""

    id: int
    field: str
    old: str | None
    new: str | None


@dataclass
class Comparison:
    added: list[Subject] = field(default_factory=list)
    removed: list[Subject] = field(default_factory=list)
    changed: dict[Subject, list[FieldChange]] = field(default_factory=dict)
    reclassed: dict[Subject, tuple[list[str], list[str]]] = field(default_factory=dict)  # lost, gained

    def subjects(self) -> list[Subject]:
        return [*self.added, *self.removed, *self.changed, *self.reclassed]


def compare(old: Snapshot, new: Snapshot) -> Comparison:
    result = Comparison()
    changes: dict[tuple[str, str | None, str | None], FieldChange] = {}
    shared = Sides(Side(old, INTRINSICS, None), Side(new, INTRINSICS, None))
    for unit in dict.fromkeys(unit.name for unit in (*new.manifest.units, *old.manifest.units)):
        is_shared = unit == INTRINSICS
        sides = shared if is_shared else Sides(Side(old, unit, shared.old), Side(new, unit, shared.new))
        _UnitComparison(sides, result, changes).run()
    return result


class _UnitComparison:
    def __init__(
        self, sides: Sides, result: Comparison, changes: dict[tuple[str, str | None, str | None], FieldChange]
    ) -> None:
        self._sides = sides
        self._unit = sides.new.unit
        self._result = result
        self._changes = changes
        self._value_ids: dict[tuple[str, str], int] = {}
        self._field_names: list[str] = []
        self._judged: dict[tuple[int | None, int | None], FieldChange | None] = {}

    def run(self) -> None:
        old, new = (
            {n: i for n, i in s.own.items() if not i.label} for s in (self._sides.old, self._sides.new)
        )
        self._result.added += self._subjects(new[name] for name in new.keys() - old.keys())
        self._result.removed += self._subjects(old[name] for name in old.keys() - new.keys())
        unlike = sorted(name for name in old.keys() & new.keys() if _both(old[name]) != _both(new[name]))
        for start in range(0, len(unlike), _BATCH):
            for name, changes in self._field_changes(unlike[start : start + _BATCH]):
                if changes:
                    self._result.changed[self._subject(new[name])] = changes
                else:
                    self._note_classes(old[name], new[name])
        self._match_statements()

    def _field_changes(self, names: list[str]) -> Iterator[tuple[str, list[FieldChange]]]:
        before, after = (
            s.snapshot.records.many(self._unit, names) for s in (self._sides.old, self._sides.new)
        )
        old_ids, new_ids = self._identify(self._sides.old, before), self._identify(self._sides.new, after)
        field_name = self._field_names.__getitem__
        for name in names:
            old, new = before[name], after[name]
            had, has = (
                set(map(old_ids.__getitem__, old.field_ids)),
                set(map(new_ids.__getitem__, new.field_ids)),
            )
            lost, gained = ({field_name(value): value for value in side} for side in (had - has, has - had))
            changes = []
            for field_ in sorted(lost | gained):
                pair = lost.get(field_), gained.get(field_)
                if pair not in self._judged:
                    self._judged[pair] = self._judge(field_, old, new)
                if change := self._judged[pair]:
                    changes.append(change)
            yield name, changes

    def _identify(self, side: Side, records: Mapping[str, Record]) -> list[int]:
        """A number for each field of the records' shared table, equal across snapshots for equal values."""
        ids = []
        for found in next(iter(records.values())).table:
            key = found.name, side.canonical(found.value, with_classes=True)
            if key not in self._value_ids:
                self._value_ids[key] = len(self._field_names)
                self._field_names.append(found.name)
            ids.append(self._value_ids[key])
        return ids

    def _judge(self, name: str, old: Record, new: Record) -> FieldChange | None:
        before, after = old.field(name), new.field(name)
        shown: tuple[str | None, str | None]
        if before and after:
            if not self._sides.differ(before.value, after.value):
                return None
            shown = self._sides.show(before.value, after.value)
        else:
            shown = (
                self._sides.old.readable(before.value) if before else None,
                self._sides.new.readable(after.value) if after else None,
            )
        return self._changes.setdefault((name, *shown), FieldChange(len(self._changes), name, *shown))

    def _match_statements(self) -> None:
        """A `def :` has no name that lasts, so it pairs by its values, and first by its classes too."""
        old, new = (
            [i for i in s.own.values() if i.label and not i.is_inline]
            for s in (self._sides.old, self._sides.new)
        )
        unmatched: dict[bytes, dict[bytes, list[Identity]]] = defaultdict(lambda: defaultdict(list))
        for statement in old:
            unmatched[statement.digest][statement.class_digest].append(statement)
        inexact = [s for s in new if not (same := unmatched[s.digest][s.class_digest]) or not same.pop()]
        added = []
        for statement in inexact:
            alike = (same for same in unmatched[statement.digest].values() if same)
            if twins := next((same for same in alike if not self._sides.is_swap(same[-1], statement)), None):
                self._note_classes(twins.pop(), statement)
            else:
                added.append(statement)
        self._result.added += self._subjects(added)
        left = (
            statement for by_class in unmatched.values() for same in by_class.values() for statement in same
        )
        self._result.removed += self._subjects(left)

    def _note_classes(self, old: Identity, new: Identity) -> None:
        had, has = set(old.classes), set(new.classes)
        if had != has:
            self._result.reclassed[self._subject(new)] = sorted(had - has), sorted(has - had)

    def _subjects(self, identities: Iterable[Identity]) -> list[Subject]:
        return sorted(map(self._subject, identities), key=lambda subject: (subject.label, subject.name))

    def _subject(self, identity: Identity) -> Subject:
        kinds = (_KIND_BY_CLASS[name] for name in identity.classes if name in _KIND_BY_CLASS)
        is_builtin = self._unit == OPENCL and "Builtin" in identity.classes
        return Subject(
            self._unit, identity.name, "opencl" if is_builtin else next(kinds, "other"), identity.label
        )


def _both(identity: Identity) -> tuple[bytes, bytes]:
    return identity.digest, identity.class_digest
