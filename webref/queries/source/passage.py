"""The lines at a place that someone named, with some around them."""

from msgspec import Struct

from webref.model.errors import BadInputError, NotFoundError
from webref.queries.source.lines import SourceLine, read_lines
from webref.queries.source.locations import Location, location_in, location_of
from webref.store.snapshot import Snapshot

_LINES_BEFORE = 5
_LINES_AFTER = 24


class SourcePassage(Struct):
    path: str
    line: int  # the one that was named, or 0
    lines: list[SourceLine]
    total: int
    note: str | None
    namesakes: list[str]  # other files that the path fits


def passage_named(snapshot: Snapshot, text: str) -> SourcePassage | None:
    """For `file:line`, `file:first-last`, a compiler's message or a GitHub address; else None."""
    location = location_in(snapshot, text)
    return _passage(snapshot, location) if location else None


def passage_at(snapshot: Snapshot, path: str, line: int, last_line: int = 0) -> SourcePassage:
    """The end of a path will do."""
    return _passage(snapshot, location_of(snapshot, path.strip(), line, last_line))


def _passage(snapshot: Snapshot, location: Location) -> SourcePassage:
    if not location.places:
        upstream = f" It is at {location.upstream}" if location.upstream else ""
        raise NotFoundError(f"{location.note}{upstream}")
    place, *others = location.places
    file = snapshot.files.get(place.path)
    assert file is not None
    if 0 < place.last_line < place.line:
        raise BadInputError(
            f"the lines {place.line}-{place.last_line} run backwards; put the lower one first"
        )
    first = place.line if place.last_line else place.line - _LINES_BEFORE
    last = place.last_line or max(place.line, _LINES_BEFORE) + _LINES_AFTER
    lines = read_lines(snapshot, file, first, last)
    namesakes = [other.path for other in others]
    return SourcePassage(place.path, place.line, lines, file.line_count, location.note, namesakes)
