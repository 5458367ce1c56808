"""The folder that keeps downloaded trees and tools. An entry is there whole or not at all."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from webref.model.errors import WebrefError
from webref.tools.finding import cache_folder


def cached(key: str, fill: Callable[[Path], None]) -> Path:
    """The cache's folder `key`. Where it is missing, one process has `fill` write it and the others wait."""
    entry = cache_folder() / key
    if entry.is_dir():
        return entry
    with scratch(key) as partial:
        if not entry.is_dir():
            fill(partial)
            partial.rename(entry)
    return entry


@contextmanager
def scratch(key: str) -> Iterator[Path]:
    """An empty folder beside the cache's entry `key`, for one process at a time. It is deleted afterwards."""
    entry = cache_folder() / key
    partial = entry.with_name(f".{entry.name}.partial")
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{entry}.lock"):
            shutil.rmtree(partial, ignore_errors=True)  # left by a process that was killed
            partial.mkdir()
            try:
                yield partial
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    except OSError as error:
        raise WebrefError(
            f"cannot write to the cache {cache_folder()}: {error.strerror or error}; "
            "make room there, or name another folder in WEBREF_CACHE"
        ) from error
