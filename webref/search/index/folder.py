"""Whether a snapshot's search index is whole, as far as a glance can tell."""

from collections.abc import Mapping
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from string import ascii_lowercase

from webref.model.errors import DamagedSnapshotError
from webref.model.manifest import FileDigest
from webref.search.index.postings import Postings
from webref.store.digests import has_stored_sizes

# Snapshots without digests all have these folders, each with a table and some fields.
_FIRST_LAYOUT = {"text": ("words", ("word",)), "entries": ("names", ("part", "prose"))}
_MOST_TERMS = 10_000


def looks_whole(folder: Path, stored: Mapping[str, FileDigest]) -> bool:
    if stored:
        return has_stored_sizes(folder, stored)
    statuses = (path.stat() for path in sorted(folder.glob("*/*")))
    return _can_be_read(folder, tuple((status.st_size, status.st_mtime_ns) for status in statuses))


@lru_cache(maxsize=4096)  # a verdict for each state of the files; it keeps nothing open
def _can_be_read(folder: Path, _state: object) -> bool:
    try:
        for name, (table, fields) in _FIRST_LAYOUT.items():
            repaired = folder / f"{name}-0"  # the first shard, as `webref repair` writes it
            with closing(
                Postings(repaired if repaired.exists() else folder / name, folder.parent.name)
            ) as postings:
                postings.table(table)
                for field in fields:
                    _read_last_list(postings, field)
    except DamagedSnapshotError:
        return False
    return True


def _read_last_list(postings: Postings, field: str) -> None:
    """It is the first to be lost from a file that is cut short. A list of one document is kept elsewhere."""
    for letter in reversed(ascii_lowercase):
        for term in reversed(postings.terms_starting(field, letter, _MOST_TERMS)):
            if len(postings.documents(field, term)) > 1:
                return
