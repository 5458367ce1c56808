"""A place of the snapshot, as a file that an editor can open."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from webref.model.places import Place
from webref.sources.cache import cached
from webref.store.snapshot import Snapshot
from webref.text.lines import decode_text, split_lines

_READ_ONLY = 0o444


def file_of(snapshot: Snapshot, place: Place, folders: Iterable[Path]) -> tuple[Path, int] | None:
    """In the user's checkout, where one of the folders is in one; else a copy of the snapshot's own file."""
    path = PurePosixPath(place.path)
    if path.is_absolute() or ".." in path.parts:  # a snapshot may come from anyone
        return None
    for own in (root / path for root in _roots(folders)):
        if own.is_file():
            return own, _moved_line(snapshot, place, split_lines(decode_text(own.read_bytes())))
    data = snapshot.files.read(place.path)
    return None if data is None else (_copy(path.name, data), place.line)


def _roots(folders: Iterable[Path]) -> Iterator[Path]:
    return iter(dict.fromkeys(root for folder in folders for root in (folder, *folder.parents)))


def _moved_line(snapshot: Snapshot, place: Place, lines: list[str]) -> int:
    """A checkout has moved on since it was indexed: the nearest line with the same text."""
    text = snapshot.files.text(place.path, place.line).strip()
    same = (number for number, line in enumerate(lines, 1) if text and line.strip() == text)
    return min(same, key=lambda number: abs(number - place.line), default=min(place.line, len(lines)))


def _copy(name: str, data: bytes) -> Path:
    def write(folder: Path) -> None:
        (folder / name).write_bytes(data)
        (folder / name).chmod(_READ_ONLY)

    digest = hashlib.sha256(name.encode() + b"\0" + data).hexdigest()[:16]
    return cached(f"viewed/{digest}", write) / name
