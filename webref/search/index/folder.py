"""Opens a snapshot's search folder, of whichever version, once a glance has found it whole."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from webref.model.errors import DamagedSnapshotError
from webref.model.manifest import FileDigest
from webref.search.index import migration
from webref.search.index.name_table import NameTable, stored_names
from webref.search.index.text_index import TextIndex, shard_folders
from webref.store.database import damaged_search
from webref.store.digests import has_stored_sizes
from webref.store.snapshot import Snapshot

VERSION = 2
_VERSION_FILE = "version"


def name_table(snapshot: Snapshot) -> NameTable:
    return snapshot.cached(stored_names if snapshot.cached(_is_current) else migration.names)


def text_shards(snapshot: Snapshot) -> list[TextIndex]:
    """In the order of their files."""
    return snapshot.cached(_stored_shards if snapshot.cached(_is_current) else migration.text_shards)


def write_version(folder: Path) -> None:
    (folder / _VERSION_FILE).write_text(f"{VERSION}\n")


def looks_whole(folder: Path, stored: Mapping[str, FileDigest]) -> bool:
    if not holds_plain_files(folder):
        return False
    return has_stored_sizes(folder, stored) if stored else migration.can_be_read(folder)


def holds_plain_files(folder: Path) -> bool:
    """A link could lead out of the snapshot, and a pipe or a device might never end."""
    paths = (folder, *folder.rglob("*"))
    return all(not path.is_symlink() and (path.is_file() or path.is_dir()) for path in paths)


def _is_current(snapshot: Snapshot) -> bool:
    folder, marker = snapshot.search_folder, snapshot.search_folder / _VERSION_FILE
    try:
        if not looks_whole(folder, snapshot.manifest.search_files):
            raise damaged_search(snapshot.name)
        version = int(marker.read_bytes()) if marker.exists() else migration.unmarked_version(folder)
    except (PermissionError, FileNotFoundError, ValueError) as error:
        raise damaged_search(snapshot.name) from error
    if version > VERSION:
        raise DamagedSnapshotError(
            f"a newer webref wrote the search index of snapshot {snapshot.name}; "
            f"upgrade, or run `webref repair --snapshot {snapshot.name}`"
        )
    return version == VERSION


def _stored_shards(snapshot: Snapshot) -> list[TextIndex]:
    folders = shard_folders(snapshot.search_folder)
    ranges = pairwise([*folders, snapshot.manifest.file_count])
    return [TextIndex(snapshot, folders[first], range(first, end)) for first, end in ranges]
