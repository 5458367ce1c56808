"""Compares and shows values so that `anonymous_N` numbers and renamed classes do not count."""

from collections.abc import Iterator
from functools import cached_property

from webref.model.records.record import ANONYMOUS_NAME, Record
from webref.model.source.corpus import INTRINSICS
from webref.store.records import Identity
from webref.store.snapshot import Snapshot

_MAX_DEPTH = 6


class Side:
    """One unit of one snapshot. A unit that the snapshot lacks has no records."""

    def __init__(self, snapshot: Snapshot, unit: str, shared: "Side | None" = None) -> None:
        self.snapshot = snapshot
        self.unit = unit
        self.shared = shared

    @cached_property
    def own(self) -> dict[str, Identity]:
        return {identity.name: identity for identity in self.snapshot.records.identities(self.unit)}

    @cached_property
    def visible(self) -> dict[str, Identity]:
        return self.shared.own | self.own if self.shared else self.own

    @cached_property
    def class_names(self) -> set[str]:
        units = {self.unit, INTRINSICS}
        return {name for unit in units for name in self.snapshot.entries.names("class", unit)}

    def identity(self, name: str) -> Identity | None:
        return self.visible.get(name)

    def record(self, name: str) -> Record:
        records = self.snapshot.records
        return records.get(self.unit, name) or records.many(INTRINSICS, [name])[name]

    def held(self, value: str) -> list[Identity]:
        return list(filter(None, map(self.identity, ANONYMOUS_NAME.findall(value))))

    def canonical(self, value: str, *, with_classes: bool) -> str:
        """The value, with each anonymous record standing as its digest."""

        def digest(name: str) -> str:
            found = self.identity(name)
            return (found.digest + found.class_digest * with_classes).hex() if found else "anonymous"

        return ANONYMOUS_NAME.sub(lambda name: digest(name[0]), value) if "anonymous_" in value else value

    def readable(self, value: str) -> str:
        """The value, with each anonymous record shown by its class and values."""
        return ANONYMOUS_NAME.sub(lambda n: self.visible[n[0]].label if n[0] in self.visible else n[0], value)


class SparseSide(Side):
    """For comparing a few records, without reading those of the whole unit."""

    def identity(self, name: str) -> Identity | None:
        return next(iter(self.snapshot.records.identified(self.unit, [name])), None)


class Sides:
    def __init__(self, old: Side, new: Side) -> None:
        self.old = old
        self.new = new
        self._swaps: dict[tuple[str, str], bool] = {}

    def differ(self, old: str, new: str) -> bool:
        if self.old.canonical(old, with_classes=False) != self.new.canonical(new, with_classes=False):
            return True
        return any(self.is_swap(*pair) for pair in self._unlike_held(old, new))

    def is_changed(self, old: Identity, new: Identity) -> bool:
        """Of two records with equal digests. A named record's own classes are no part of its value."""
        return self.is_swap(old, new) if new.label else any(self._unlike_fields(old, new))

    def is_swap(self, old: Identity, new: Identity) -> bool:
        """Whether two anonymous records with equal values still mean different things.

        `ImmArg<0>` and `NoCapture<0>` do, as each has a class that the other lacks and both snapshots know.
        A class that was renamed, added or dropped is a refactoring.
        """
        key = old.name, new.name
        if key not in self._swaps:
            self._swaps[key] = False  # ends a cycle
            lost, gained = set(old.classes) - set(new.classes), set(new.classes) - set(old.classes)
            self._swaps[key] = bool(lost & self.new.class_names and gained & self.old.class_names) or any(
                self._unlike_fields(old, new)
            )
        return self._swaps[key]

    def show(self, old: str, new: str, depth: int = 0) -> tuple[str, str]:
        """Two differing values. Where the labels of anonymous records hide the difference, it is added."""
        shown = self.old.readable(old), self.new.readable(new)
        if shown[0] == shown[1] and depth < _MAX_DEPTH:
            for pair in self._unlike_held(old, new):
                for name, *values in self._unlike_fields(*pair):
                    inner = self.show(values[0], values[1], depth + 1)
                    return f"{shown[0]} with {name} = {inner[0]}", f"{shown[1]} with {name} = {inner[1]}"
        return shown

    def _unlike_held(self, old: str, new: str) -> Iterator[tuple[Identity, Identity]]:
        pairs = zip(self.old.held(old), self.new.held(new), strict=False)
        return ((a, b) for a, b in pairs if (a.digest, a.class_digest) != (b.digest, b.class_digest))

    def _unlike_fields(self, old: Identity, new: Identity) -> Iterator[tuple[str, str, str]]:
        before = {field.name: field.value for field in self.old.record(old.name).fields()}
        after = {field.name: field.value for field in self.new.record(new.name).fields()}
        for name in before | after:
            values = before.get(name, "(none)"), after.get(name, "(none)")
            if self.differ(*values):
                yield name, *values
