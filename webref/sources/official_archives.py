"""Tells a release's own tarball from a fork's, which can state the same version."""

import hashlib
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import msgspec
from msgspec import Struct

from webref.tools.finding import cache_folder

# The kind of archive that GitHub and its mirrors serve. A distribution's own is of the kind of its name.
RELEASE = "release"

_DIGITS = 32
_LIST = files(__package__) / "official_archives.txt"


class _Download(Struct):
    version: str
    mirror: str  # empty for GitHub and apt, which vouch for what they serve


def archive_digest(archive: Path) -> str:
    with archive.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGITS]


def listed_releases() -> list[str]:
    """From the oldest."""
    return list(dict.fromkeys(version for version, _, _ in _listed()))


def release_in(digest: str) -> str | None:
    """The release that an archive is: by webref's list, or because GitHub or apt gave it as that."""
    return next((version for version, known in _known() if known == digest), None)


def known_digests(version: str, mirror: str) -> list[str]:
    """Of the release's official archives, and then of what this mirror gave for it."""
    return [digest for known, digest in _known(mirror) if known == version]


def contradicted_digest(digest: str, version: str, kind: str) -> str | None:
    """The listed digest of that archive of the release, unless the download is one of its listed archives."""
    listed = {its_kind: known for its_version, its_kind, known in _listed() if its_version == version}
    return None if digest in listed.values() else listed.get(kind)


def note_download(digest: str, version: str, mirror: str) -> None:
    if release_in(digest) is None:
        _notes().mkdir(exist_ok=True)
        partial = _notes() / f"{digest}.partial"
        partial.write_bytes(msgspec.json.encode(_Download(version, mirror)))
        partial.replace(partial.with_suffix(".json"))


def _known(mirror: str = "") -> Iterator[tuple[str, str]]:
    yield from ((version, digest) for version, _, digest in _listed())
    notes = {
        path.stem: msgspec.json.decode(path.read_bytes(), type=_Download) for path in _notes().glob("*.json")
    }
    for origin in dict.fromkeys(("", mirror)):
        yield from ((note.version, digest) for digest, note in notes.items() if note.mirror == origin)


def _listed() -> list[list[str]]:
    return [line.split() for line in _LIST.read_text(encoding="utf-8").splitlines() if line[0] != "#"]


def _notes() -> Path:
    return cache_folder() / "releases"
