"""The same page in the index's other snapshots: whether it exists there, and where it changed."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from webref.model.errors import DamagedSnapshotError, NotFoundError
from webref.model.kinds import ENTRY_KINDS, UNITLESS_KINDS
from webref.queries.diff.states import State, has_changed, state_of, unit_called, units_listing
from webref.store import pacing
from webref.store.index import Index, SnapshotSummary
from webref.store.order import newest_first
from webref.store.snapshot import Snapshot


class Version(Struct):
    snapshot: str
    status: Literal["missing", "present", "same", "changed"]  # the last two, against `since`
    since: str | None  # the next older snapshot that has it
    is_indexed: bool = True  # false where it is missing only as far as the snapshot was indexed
    path: str = ""  # the file whose text it is


class VersionsPage(Struct):
    current: str
    segments: list[str]  # the page's path below the snapshot's name
    versions: list[Version]  # the newest first


def versions_page(index: Index, current: str, segments: Sequence[str]) -> VersionsPage:
    names = [summary.name for summary in oldest_first(index)]
    return VersionsPage(current, list(segments), versions_in(index, names, segments)[::-1])


def oldest_first(index: Index) -> list[SnapshotSummary]:
    return newest_first(listed.summary for listed in index.listing()[0])[::-1]


def versions_in(index: Index, names: Iterable[str], segments: Sequence[str]) -> list[Version]:
    """In the order of `names`, each against the one before it."""
    versions: list[Version] = []
    earlier: tuple[Snapshot, State] | None = None
    lacking: list[tuple[Version, set[str]]] = []  # each with the units that could have had the entry
    homes: set[str] = set()
    for snapshot, state in _states(index, names, segments):
        version = Version(
            snapshot.name, "present" if state else "missing", None, path=state.path if state else ""
        )
        versions.append(version)
        if state is None:
            lacking.append((version, _units_searched(snapshot, segments)))
            continue
        if earlier and earlier[1].is_comparable and state.is_comparable:
            version.status = "changed" if has_changed(*earlier, snapshot, state) else "same"
            version.since = earlier[0].name
        earlier = snapshot, state
        homes.add(state.unit)
    if segments and segments[0] in ENTRY_KINDS and segments[0] != "symbol":
        for version, units in lacking:
            version.is_indexed = bool(units & homes if segments[0] in UNITLESS_KINDS and homes else units)
    return versions


def _states(
    index: Index, names: Iterable[str], segments: Sequence[str]
) -> Iterator[tuple[Snapshot, State | None]]:
    for name in names:
        pacing.check()
        try:
            snapshot = index.peek(name)
            yield snapshot, state_of(snapshot, segments)
        except (NotFoundError, DamagedSnapshotError):  # it was removed just now, or the front page names it
            continue


def _units_searched(snapshot: Snapshot, segments: Sequence[str]) -> set[str]:
    kind, *rest = segments
    units = units_listing(snapshot, kind)
    return units if kind in UNITLESS_KINDS else units & {unit_called(snapshot, rest[0])}
