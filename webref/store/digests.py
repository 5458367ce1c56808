"""The sizes and digests of a search folder's files, which have no checksums of their own."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from webref.model.manifest import FileDigest


def digest_folder(folder: Path) -> dict[str, FileDigest]:
    """By each file's path within the folder."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): digest_file(path) for path in files}


def digest_file(path: Path) -> FileDigest:
    with path.open("rb") as file:
        return FileDigest(path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest())


def has_stored_sizes(folder: Path, stored: Mapping[str, FileDigest]) -> bool:
    """Quick enough for every listing. It finds a file that is missing or cut short, but no flipped bit."""
    try:
        return all((folder / name).stat().st_size == digest.size for name, digest in stored.items())
    except (FileNotFoundError, NotADirectoryError):
        return False
