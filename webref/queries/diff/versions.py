"""The same page in the index's other snapshots: whether it exists there, and where it changed."""

from collections.abc import Hashable, Sequence
from typing import Literal

from msgspec import Struct

from webref.model.corpus import INTRINSICS
from webref.model.errors import DamagedSnapshotError, NotFoundError
from webref.model.kinds import ENTRY_KINDS, UNITLESS_KINDS
from webref.store.index import Index
from webref.store.order import newest_first
from webref.store.snapshot import Snapshot

_FILE_PAGES = ("xref", "more", "raw", "download", "definition")

# Stands for something that exists, but whose contents cannot be compared.
_PRESENT = "present"


class Version(Struct):
    snapshot: str
    status: Literal["missing", "present", "same", "changed"]  # the last two, against `since`
    since: str | None  # the next older snapshot that has it


class VersionsPage(Struct):
    current: str
    segments: list[str]  # the page's path below the snapshot's name
    versions: list[Version]  # the newest first


def versions_page(index: Index, current: str, segments: Sequence[str]) -> VersionsPage:
    versions: list[Version] = []
    earlier: tuple[str, Hashable] | None = None
    for snapshot in reversed(newest_first(listed.summary for listed in index.listing()[0])):
        try:
            state = _state(index.peek(snapshot.name), segments)
        except (NotFoundError, DamagedSnapshotError):  # it was removed just now, or the front page names it
            continue
        if state is None:
            versions.append(Version(snapshot.name, "missing", None))
            continue
        if earlier is None or _PRESENT in (state, earlier[1]):
            versions.append(Version(snapshot.name, "present", None))
        else:
            versions.append(Version(snapshot.name, "same" if state == earlier[1] else "changed", earlier[0]))
        earlier = snapshot.name, state
    return VersionsPage(current, list(segments), versions[::-1])


def _state(snapshot: Snapshot, segments: Sequence[str]) -> Hashable:
    """What the page is about, such that it is equal where nothing changed; None where it does not exist."""
    kind, *rest = segments or [""]
    if kind in _FILE_PAGES:
        path = "/".join(rest).strip("/")
        file = snapshot.files.get(path)
        return file.sha256 if file else _PRESENT if snapshot.files.walk(path) else None
    if kind == "symbol" or kind not in (*ENTRY_KINDS, "decode", "encode") or not rest:
        return _PRESENT
    if kind in UNITLESS_KINDS:
        return _entry_state(snapshot, kind, None, "/".join(rest))
    try:
        return _entry_state(snapshot, kind, snapshot.unit(rest[0]).name, "/".join(rest[1:]))
    except NotFoundError:
        return None


def _entry_state(snapshot: Snapshot, kind: str, unit: str | None, name: str) -> Hashable:
    if not name:
        return _PRESENT
    if kind == "record" and unit:
        return snapshot.records.digests(unit, [name]) or None
    for entry in snapshot.entries.named(name):
        if (entry.kind, entry.name) == (kind, name) and (unit is None or entry.unit in (unit, INTRINSICS)):
            return snapshot.records.digests(entry.unit, entry.variants) or _PRESENT
    return None
