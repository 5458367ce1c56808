"""Where some lines of a file are in another snapshot."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import Match

from msgspec import Struct

from webref.model.errors import BadInputError
from webref.queries.source.files import find_file
from webref.queries.source.lines import Excerpt, excerpt
from webref.store.snapshot import Snapshot
from webref.text.alignment import matching_blocks
from webref.text.lines import decode_text, split_lines

_SELECTION = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_WORD = re.compile(r"\w")
_CONVINCING_RUN = 4  # of equal lines with words, none of which is unique
_QUOTED_LINES = 40


class Lines(Struct, frozen=True):
    first: int
    last: int


class FollowedPage(Struct, kw_only=True):
    old: str
    new: str
    path: str
    selected: Lines
    found: Lines | None  # None where most of them are gone or changed
    nearest: int  # the line of `new` that follows the last unchanged one above them
    source: Excerpt


def followed_page(old: Snapshot, new: Snapshot, path: str, selected: str) -> FollowedPage:
    had, has = (_stripped_lines(snapshot, path) for snapshot in (old, new))
    given = _SELECTION.fullmatch(selected)
    first, last = sorted((int(given[1]), int(given[2] or given[1]))) if given else (0, 0)
    if not 1 <= first <= len(had):
        raise BadInputError(f"give lines from 1 to {len(had):,}, as in ?selected=12-15")
    lines = Lines(first, min(last, len(had)))
    found, nearest = follow(had, has, lines)
    return FollowedPage(
        old=old.name,
        new=new.name,
        path=path,
        selected=lines,
        found=found,
        nearest=nearest,
        source=excerpt(old, path, lines.first, lines.last, _QUOTED_LINES),
    )


def follow(old: Sequence[str], new: Sequence[str], lines: Lines) -> tuple[Lines | None, int]:
    """`FollowedPage.found` and `nearest`."""
    if old == new:
        return lines, lines.first
    counts = Counter(old), Counter(new)
    unique = {
        text for text, count in counts[0].items() if count == 1 == counts[1][text] and _WORD.search(text)
    }
    blocks = [block for block in matching_blocks(old, new) if _is_convincing(block, old, unique)]
    wanted = range(lines.first - 1, lines.last)
    above = [block for block in blocks if block.a < wanted.start]
    nearest = above[-1].b + min(above[-1].size, wanted.start - above[-1].a) + 1 if above else 1
    places = {
        at: at - block.a + block.b
        for block in blocks
        for at in range(max(block.a, wanted.start), min(block.a + block.size, wanted.stop))
    }
    telling = [at for at in wanted if _WORD.search(old[at])] or wanted
    for candidate in (places, _moved(old, new, wanted, unique)):
        if 2 * sum(at in candidate for at in telling) >= len(telling):
            return Lines(min(candidate.values()) + 1, max(candidate.values()) + 1), nearest
    return None, min(nearest, len(new))


def _is_convincing(block: Match, old: Sequence[str], unique: set[str]) -> bool:
    """An alignment also pairs a `}` or a `return false;` with one in unrelated code."""
    lines = old[block.a : block.a + block.size]
    return not unique.isdisjoint(lines) or len(list(filter(_WORD.search, lines))) >= _CONVINCING_RUN


def _moved(old: Sequence[str], new: Sequence[str], wanted: range, unique: set[str]) -> dict[int, int]:
    """The lines that moved together with the nearest one that each side has just once."""
    anchor = min(
        (at for at, text in enumerate(old) if text in unique), default=None, key=lambda at: _gap(at, wanted)
    )
    if anchor is None:
        return {}
    shift = new.index(old[anchor]) - anchor

    def is_kept(at: int) -> bool:
        return 0 <= at + shift < len(new) and old[at] == new[at + shift]

    between = range(anchor, wanted.start) if anchor < wanted.start else range(wanted.stop, anchor)
    return {at: at + shift for at in filter(is_kept, wanted)} if all(map(is_kept, between)) else {}


def _gap(at: int, wanted: range) -> int:
    return max(wanted.start - at, at - wanted[-1], 0)


def _stripped_lines(snapshot: Snapshot, path: str) -> list[str]:
    """A line that was only indented anew is the same line."""
    data = snapshot.files.read(find_file(snapshot, path).path) or b""
    return [line.strip() for line in split_lines(decode_text(data))]
