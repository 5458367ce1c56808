"""A cache of what llvm-tblgen gave, so that a unit whose files have not changed is not run again."""

import hashlib
import os
import time
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import zstandard

from webref.tools.disk import writing_to

_MAX_BYTES = 1 << 30
_IN_USE_SECONDS = 6 * 3600  # another indexer may still read what was used more recently


def digest(parts: Iterable[object]) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()


@cache
def code_digest(*patterns: str, but: frozenset[str] = frozenset()) -> str:
    """Of webref's own files outside the packages `but`, so that what other code made is not current."""
    package = Path(__file__).parents[1]
    paths = sorted(file.relative_to(package) for pattern in patterns for file in package.glob(pattern))
    own = (package / path for path in paths if path.parts[0] not in but and "__pycache__" not in path.parts)
    return digest(file.read_bytes() for file in own if file.is_file())


def ensure(path: Path, produce: Callable[[], bytes]) -> None:
    """Leaves the product in the cache, marked as just used."""
    if _is_whole(path):
        os.utime(path)
        return
    data = zstandard.ZstdCompressor(level=1, write_checksum=True).compress(produce())
    partial = path.with_name(f"{uuid.uuid4().hex}.partial")
    try:
        with writing_to(path.parent, "WEBREF_CACHE"):
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(data)
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def load(path: Path) -> bytes:
    return zstandard.decompress(path.read_bytes())


def prune(folder: Path) -> None:
    """Drops the least recently used products beyond the cache's size."""
    with suppress(FileNotFoundError):
        products = [(path.stat(), path) for path in folder.iterdir()]
        total = 0
        for status, path in sorted(products, key=lambda product: -product[0].st_mtime):
            total += status.st_size
            is_spare = total > _MAX_BYTES or path.suffix == ".partial"
            if is_spare and time.time() - status.st_mtime > _IN_USE_SECONDS:
                path.unlink()


def _is_whole(path: Path) -> bool:
    try:
        load(path)
    except (FileNotFoundError, zstandard.ZstdError):
        return False
    return True
