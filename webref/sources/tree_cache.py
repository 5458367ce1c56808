"""The cache's unpacked trees, and the files that those of git revisions share. Both are bounded."""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from webref.sources.cache import cached, scratch
from webref.sources.layout import WantedFiles
from webref.tools.finding import cache_folder

_MAX_BYTES = 4 << 30
_MAX_TREES = 16
_IN_USE_SECONDS = 6 * 3600  # another indexer may still read what was used more recently
# Raise this when `WantedFiles` takes in more, so that trees already in the cache are unpacked again.
_SELECTION_VERSION = 2


def tree_key(origin: str, selection: WantedFiles, *details: str) -> str:
    """`origin` is an archive's digest, or a commit."""
    details += ("all files",) * selection.all_files + ("some tests",) * (not selection.all_tests)
    what = repr((_SELECTION_VERSION, selection.td_folders, details))
    return f"trees/{origin}-{hashlib.sha256(what.encode()).hexdigest()[:8]}"


def kept_tree(key: str) -> Path | None:
    """The tree, marked as just used; None where the cache lacks it."""
    tree = cache_folder() / key
    with suppress(OSError):  # a cache that cannot be written still serves
        os.utime(tree)
    return tree if os.path.isdir(tree) else None  # noqa: PTH112


def cached_tree(key: str, fill: Callable[[Path], None]) -> Path:
    """Where the tree is missing, `fill` writes it, and older trees make room."""
    if tree := kept_tree(key):
        return tree
    tree = cached(key, fill)
    with scratch("pruning") as dropped:
        for spare in _spare_trees(tree.parent):
            spare.rename(dropped / spare.name)  # at once, so that no tree is ever there in part
            spare.with_name(f"{spare.name}.lock").unlink(missing_ok=True)
            shutil.rmtree(dropped / spare.name, ignore_errors=True)
        _drop_unlinked_blobs()
    return tree


@contextmanager
def blob_store() -> Iterator[Path]:
    """The folder of git's files by their ids. While it is held, none of them is dropped."""
    folder = cache_folder() / "blobs"
    folder.mkdir(exist_ok=True)
    with FileLock(f"{folder}.lock"):
        yield folder


def _spare_trees(folder: Path) -> Iterator[Path]:
    """Those used longest ago, past either limit, and what killed runs left."""
    room = _MAX_BYTES
    for position, tree in enumerate(sorted(filter(Path.is_dir, folder.iterdir()), key=_idle_seconds)):
        is_leftover = tree.suffix == ".partial"
        if position < _MAX_TREES and room >= 0 and not is_leftover:
            room -= _size(tree)
        if (position >= _MAX_TREES or room < 0 or is_leftover) and _idle_seconds(tree) > _IN_USE_SECONDS:
            yield tree


def _idle_seconds(tree: Path) -> float:
    try:
        return time.time() - tree.stat().st_mtime
    except FileNotFoundError:  # another process has just finished it
        return 0


def _size(folder: Path | str) -> int:
    """A file that trees share counts for each, which also bounds their folders and links."""
    with os.scandir(folder) as entries:
        return sum(
            _size(entry.path)
            if entry.is_dir(follow_symlinks=False)
            else entry.stat(follow_symlinks=False).st_size
            for entry in entries
        )


def _drop_unlinked_blobs() -> None:
    with blob_store() as store:
        for blob in store.iterdir():
            if blob.stat().st_nlink == 1:
                blob.unlink()
