"""The same page in the index's other snapshots: whether it exists there, and where it changed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Literal

from msgspec import Struct

from webref.model.errors import DamagedSnapshotError, NotFoundError
from webref.model.kinds import ENTRY_KINDS, UNITLESS_KINDS
from webref.queries.diff.states import FILE_PAGES, State, has_changed, state_of, unit_called, units_listing
from webref.queries.source.left_out import would_hold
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
    lacking: list[Version] = []
    found: list[State] = []
    for snapshot, state in _states(index, names, segments):
        version = Version(
            snapshot.name, "present" if state else "missing", None, path=state.path if state else ""
        )
        versions.append(version)
        if state is None:
            lacking.append(version)
            continue
        if earlier and earlier[1].is_comparable and state.is_comparable:
            version.status = "changed" if has_changed(*earlier, snapshot, state) else "same"
            version.since = earlier[0].name
        earlier = snapshot, state
        found.append(state)
    for version in lacking:  # each is opened again, as an index can have more than may be open at once
        pacing.check()
        with suppress(NotFoundError, DamagedSnapshotError):
            version.is_indexed = _would_hold(index.peek(version.snapshot), segments, found)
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


def _would_hold(snapshot: Snapshot, segments: Sequence[str], found: Sequence[State]) -> bool:
    """Whether the snapshot would have the page if its tree had the thing. `found` is what the others have."""
    kind, *rest = segments
    if kind in FILE_PAGES:
        path = "/".join(rest).strip("/")
        return would_hold(snapshot, path) or would_hold(snapshot, f"{path}/")
    if kind == "symbol":
        homes = [path for state in found for path in state.homes]
        return any(would_hold(snapshot, path) for path in homes) or not found
    if kind == "tests":
        return not snapshot.manifest.quick and unit_called(snapshot, rest[1]) in units_listing(
            snapshot, rest[0]
        )
    units = units_listing(snapshot, kind if kind in ENTRY_KINDS else "opcode")
    if kind in UNITLESS_KINDS:
        return bool(units & {state.unit for state in found} if found else units)
    return unit_called(snapshot, rest[0]) in units
