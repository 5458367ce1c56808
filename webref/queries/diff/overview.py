"""What a user of LLVM asks of a release: which processors, features, opcodes and functions came and went."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from webref.model.facts import Entry
from webref.model.kinds import KIND_TITLES, EntryKind
from webref.queries.diff.details import SignatureChange
from webref.queries.diff.states import units_listing
from webref.store.snapshot import Snapshot

_KINDS: tuple[EntryKind, ...] = ("processor", "feature", "opcode", "intrinsic", "builtin", "opencl")
_OTHER_TARGETS = "other targets"


class News(Struct):
    """Of one kind of entry in one unit. Intrinsics go by their prefix."""

    kind: EntryKind
    unit: str
    group: str
    added: list[str]
    removed: list[str]
    changed: list[str]  # in their signature

    @property
    def title(self) -> str:
        return KIND_TITLES[self.kind] + ("" if self.kind == "opencl" else f", {self.group}")

    def lists(self) -> list[tuple[str, list[str]]]:
        """Those that have names, each after the word for it."""
        named = ("new", self.added), ("removed", self.removed), ("with another signature", self.changed)
        return [(word, names) for word, names in named if names]


def overview(old: Snapshot, new: Snapshot, signatures: Sequence[SignatureChange]) -> list[News]:
    """Only of units that both snapshots have. Targets that are not indexed come last."""
    changed = {(signature.kind, signature.name) for signature in signatures}
    rows = [
        row
        for kind in _KINDS
        for unit in sorted(units_listing(old, kind) & units_listing(new, kind))
        for row in _news(kind, unit, old, new, changed)
    ]
    return sorted(rows, key=lambda row: row.group == _OTHER_TARGETS)


def _news(
    kind: EntryKind, unit: str, old: Snapshot, new: Snapshot, changed: set[tuple[str, str]]
) -> Iterator[News]:
    before, after = ({entry.name: entry for entry in side.entries.all(kind, unit)} for side in (old, new))
    indexed = _indexed_targets(before.values()) & _indexed_targets(after.values())
    groups: dict[str, list[str]] = defaultdict(list)
    for name, entry in sorted((before | after).items()):
        if (name in before) != (name in after) or (kind, name) in changed:
            groups[_group_of(entry, indexed)].append(name)
    for group, names in sorted(groups.items()):
        added, removed = ([name for name in names if name not in side] for side in (before, after))
        yield News(kind, unit, group, added, removed, [name for name in names if (kind, name) in changed])


def _indexed_targets(entries: Iterable[Entry]) -> set[str]:
    return {target for entry in entries if not entry.is_foreign for target in entry.facets.get("target", ())}


def _group_of(entry: Entry, indexed: set[str]) -> str:
    if entry.kind != "intrinsic":
        return entry.unit
    return next(filter(indexed.__contains__, entry.facets.get("target", ())), _OTHER_TARGETS)
