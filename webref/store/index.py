"""The index folder as readers see it: which snapshots it holds right now."""

import os
import re
import threading
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec import Struct

from webref.model.errors import DamagedSnapshotError, NotFoundError, WebrefError
from webref.model.manifest import FileDigest
from webref.model.source.corpus import Provenance
from webref.store.database import DATABASE_FILE, FileVersion, damaged, file_version, forbidden
from webref.store.order import latest_first
from webref.store.snapshot import Snapshot

LATEST = "latest"
RESERVED_NAMES = (LATEST, "api", "diff", "static", "healthz", "opensearch.xml", "favicon.ico", "robots.txt")
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
_MOST_NAMED = 20  # in a message


def index_folder(given: Path | None = None) -> Path:
    return given or Path(os.environ.get("WEBREF_INDEX") or "index")


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise WebrefError(
            f"{name!r} cannot name a snapshot; use up to 64 letters, digits, dots, dashes and underscores, "
            "starting with a letter or a digit"
        )
    if name.lower() in RESERVED_NAMES:
        raise WebrefError(f"the name {name!r} is reserved; choose another with --name")


class SnapshotSummary(Struct):
    name: str
    build_id: str
    created: str
    provenance: Provenance
    units: list[str]
    file_count: int
    line_count: int


def summarise(snapshot: Snapshot) -> SnapshotSummary:
    manifest = snapshot.manifest
    return SnapshotSummary(
        name=snapshot.name,
        build_id=manifest.build_id,
        created=manifest.created,
        provenance=manifest.provenance,
        units=[unit.name for unit in manifest.units],
        file_count=manifest.file_count,
        line_count=manifest.line_count,
    )


class Listed(NamedTuple):
    """What is known of a snapshot while it is closed."""

    summary: SnapshotSummary
    search_folder: Path
    search_files: dict[str, FileDigest]
    version: FileVersion | None


class Index:
    """Looks at the disk on every call, so that publishing and removing need no restart."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._open: WeakValueDictionary[str, Snapshot] = WeakValueDictionary()
        self._listed: dict[str, Listed] = {}
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        return [name for name in self._folders() if _is_snapshot(self.folder / name)]

    def spelling(self, name: str) -> str | None:
        """The name as a snapshot has it, which may differ in case."""
        return next(
            (known for known in self._folders(name.lower()) if _is_snapshot(self.folder / known)), None
        )

    def known_name(self, name: str) -> str:
        """As `spelling`, for a snapshot that has to be there."""
        if known := self.spelling(name):
            return known
        if name in self._closed():
            raise forbidden(f"the folder {name}")
        names = self.names()
        others = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        cure = f"it has {', '.join(names[:_MOST_NAMED])}{others}" if names else "run `webref index 22`"
        raise NotFoundError(f"the index has no snapshot {name!r}; {cure}")

    def open(self, name: str) -> Snapshot:
        """A snapshot by its name, or `latest`, in any case."""
        snapshot = self.peek(self._latest() if name.lower() == LATEST else name)
        snapshot.keep_open()
        return snapshot

    def peek(self, name: str) -> Snapshot:
        """For a glance at many snapshots in turn: one that was not open is closed again with its last use."""
        is_known = (name in self._open or name in self._listed) and _is_snapshot(self.folder / name)
        return self._current(name if is_known else self.known_name(name))

    def listing(self) -> tuple[list[Listed], dict[str, str]]:
        """The snapshots, `latest` first, and why each of the others cannot be read. It keeps none open."""
        listed = {}
        problems = {name: str(forbidden(f"the folder {name}")) for name in self._closed()}
        for name in self.names():
            try:
                listed[name] = self._describe(name)
            except DamagedSnapshotError as error:
                problems[name] = str(error)
        self._listed = listed
        return [
            listed[own.name] for own in latest_first(found.summary for found in listed.values())
        ], problems

    def _describe(self, name: str) -> Listed:
        version, known = file_version(self.folder / name / DATABASE_FILE), self._listed.get(name)
        if known and known.version == version:
            return known
        snapshot = self._current(name)
        return Listed(summarise(snapshot), snapshot.search_folder, snapshot.manifest.search_files, version)

    def _folders(self, only: str | None = None) -> list[str]:
        """Those with a name that a snapshot could have. `only` is a name in lower case."""
        try:
            found = [entry for entry in os.scandir(self.folder) if only in (None, entry.name.lower())]
        except (FileNotFoundError, NotADirectoryError):
            return []
        except PermissionError as error:
            raise forbidden("the index folder") from error
        return sorted(entry.name for entry in found if _NAME.fullmatch(entry.name) and entry.is_dir())

    def _closed(self) -> list[str]:
        """Folders that may be snapshots, as when the indexer ran as another user under a strict umask."""
        return [name for name in self._folders() if not os.access(self.folder / name, os.X_OK)]

    def _latest(self) -> str:
        listed, problems = self.listing()
        if listed:
            return listed[0].summary.name
        if problems:
            raise DamagedSnapshotError(next(iter(problems.values())))
        raise NotFoundError("the index has no snapshot yet; run `webref index 22`")

    def _current(self, name: str) -> Snapshot:
        try:
            (self.folder / name / DATABASE_FILE).stat()
        except OSError as error:
            raise damaged(name, f"{DATABASE_FILE}: {error.strerror}") from error
        with self._lock:
            snapshot = self._open.get(name)
            if snapshot is None or not snapshot.database.is_current():
                snapshot = self._open[name] = Snapshot(self.folder / name)
            return snapshot


def _is_snapshot(folder: Path) -> bool:
    """Other folders are not ours to list, replace or remove."""
    return os.path.lexists(folder / DATABASE_FILE) or any(folder.glob("search-*"))
