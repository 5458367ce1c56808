"""Tells a release's own tarball from a fork's, which can state the same version."""

import hashlib
from importlib.resources import files
from pathlib import Path

from webref.tools.finding import cache_folder

_DIGITS = 32


def archive_digest(archive: Path) -> str:
    with archive.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGITS]


def release_in(digest: str) -> str | None:
    """The release that an archive is, by webref's list or because this cache downloaded it as that."""
    listed = files(__package__).joinpath("official_archives.txt").read_text(encoding="utf-8")
    for version, *digests in map(str.split, listed.splitlines()):
        if digest in digests:
            return version
    return _note(digest).read_text(encoding="utf-8") if _note(digest).is_file() else None


def note_download(digest: str, version: str) -> None:
    note = _note(digest)
    note.parent.mkdir(exist_ok=True)
    note.write_text(version, encoding="utf-8")


def _note(digest: str) -> Path:
    return cache_folder() / "releases" / digest
