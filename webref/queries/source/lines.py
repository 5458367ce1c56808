"""Runs of source lines, ready to draw."""

from msgspec import Struct

from webref.store.files import SourceFile
from webref.store.snapshot import Snapshot


class SourceLine(Struct, frozen=True, gc=False):
    line: int
    text: str


class Excerpt(Struct):
    path: str
    lines: list[SourceLine]
    is_cut: bool = False


def read_lines(snapshot: Snapshot, file: SourceFile, first: int, last: int) -> list[SourceLine]:
    texts = snapshot.files.lines(file, first, last)
    return [SourceLine(number, text) for number, text in enumerate(texts, max(first, 1))]


def excerpt(snapshot: Snapshot, path: str, first: int, last: int = 0, max_lines: int = 8) -> Excerpt:
    """A statement's first lines; none where the snapshot does not hold the file."""
    file = snapshot.files.get(path)
    shown = min(max(first, last), first + max_lines - 1)
    return Excerpt(path, read_lines(snapshot, file, first, shown) if file else [], is_cut=shown < last)
