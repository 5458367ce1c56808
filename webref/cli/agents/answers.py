"""A transcript as plain text for a model, in parts that each fit a tool's answer."""

import re
from collections.abc import Iterator, Sequence
from textwrap import wrap

from webref.cli.transcript import Block, Note, Rows, Section
from webref.model.errors import BadInputError

LONGEST_ANSWER = 8_000
_LONGEST_LINE = 1_000
_LONGEST_NOTES = 1_500
_LONGEST_ENDING = 1_200
_ROOM_FOR_THE_CUT = 800  # and for a line that says why another snapshot answers
_MOST_TITLES = 8


def answer(sections: Sequence[Section], ending: str, part: int = 1) -> str:
    """`ending` closes every part. So do the first notes, as they say why an answer is empty or partial."""
    notes = "\n".join(b.text for section in sections for b in section.blocks if isinstance(b, Note))
    lines = [
        (section.title, line) for section in sections for block in section.blocks for line in _lines(block)
    ]
    if len(notes) > _LONGEST_NOTES:
        notes, _, rest = (notes[:_LONGEST_NOTES].rpartition("\n")[0], "", notes)
        lines += (("notes", line) for line in _wrapped(rest.removeprefix(notes)))
    tail = "\n".join(filter(None, (notes, ending[:_LONGEST_ENDING])))
    parts = _parts(lines, LONGEST_ANSWER - _ROOM_FOR_THE_CUT - len(tail))
    if part > len(parts):
        raise BadInputError(f"the answer ends with part {len(parts)}; ask for that or a lower one")
    body = "\n".join(line for _, line in parts[part - 1]).strip("\n")
    return "\n\n".join(filter(None, (body, _what_follows(parts, part), tail)))


def _lines(block: Block) -> Iterator[str]:
    """Without the spaces that align a table, which cost a model tokens and tell it nothing."""
    if isinstance(block, Rows):
        for row in filter(None, (block.headers, *block.cells)):
            cells = row if block.headers else filter(None, row)
            yield from _wrapped(re.sub(r"( \| )+\Z", "", " | ".join(cells)))
    elif not isinstance(block, Note):
        yield from _wrapped(block.text)


def _wrapped(text: str) -> Iterator[str]:
    for line in text.split("\n"):
        is_long = len(line) > _LONGEST_LINE
        yield from wrap(line, _LONGEST_LINE, expand_tabs=False, break_on_hyphens=False) if is_long else [line]


def _parts(lines: Sequence[tuple[str, str]], room: int) -> list[list[tuple[str, str]]]:
    parts: list[list[tuple[str, str]]] = [[]]
    left = room
    for title, line in lines:
        if len(line) >= left:
            parts.append([])
            left = room
        parts[-1].append((title, line))
        left -= len(line) + 1
    return parts


def _what_follows(parts: Sequence[Sequence[tuple[str, str]]], part: int) -> str:
    rest = [line for later in parts[part:] for line in later]
    if not rest:
        return f"[Part {part} of {part}.]" if part > 1 else ""
    titles = list(dict.fromkeys(title[:40] for title, _ in rest if title))
    named = f" ({'; '.join(titles[:_MOST_TITLES])}{'; …' * (len(titles) > _MOST_TITLES)})" * bool(titles)
    return (
        f"[Part {part} of {len(parts)}. Cut: {len(rest):,} more lines{named}. "
        f"For the next, repeat the call with part={part + 1}.]"
    )
