"""The lines that differ between two trees. Only these can be blamed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from webref.model.source.corpus import Tree
from webref.parsing.lexer import COMMENT, END, scan, tokenize
from webref.text.alignment import matching_blocks
from webref.text.lines import decode_text, split_lines

_START, _END = attrgetter("start"), attrgetter("end")


class Edit(NamedTuple):
    """Neighbouring lines of the old file, and those that took their place. One of the two can be empty."""

    old: range
    new: range

    def lines(self, is_old: bool) -> range:
        return self.old if is_old else self.new


class FilePatch:
    """Lines count from 1. A file that a tree lacks is empty there."""

    def __init__(self, old: str, new: str) -> None:
        self._texts = {True: old, False: new}
        self.edits: list[Edit] = []
        had = has = 0
        for block in matching_blocks(split_lines(old), split_lines(new)) if old != new else ():
            if (had, has) != (block.a, block.b):
                self.edits.append(Edit(range(had + 1, block.a + 1), range(has + 1, block.b + 1)))
            had, has = block.a + block.size, block.b + block.size
        self._starts = {side: [edit.lines(side).start for edit in self.edits] for side in (True, False)}

    def edit_at(self, line: int, is_old: bool) -> Edit | None:
        edit = self._last_edit(line, is_old)
        return edit if edit and line in edit.lines(is_old) else None

    def touches(self, lines: range, is_old: bool) -> bool:
        return bool(self.edits) and any(self.edit_at(line, is_old) for line in lines)

    def image(self, line: int, is_old: bool) -> range:
        """On the other side, the same line, or the lines of the edit that holds it."""
        if edit := self._last_edit(line, is_old):
            own, other = edit.lines(is_old), edit.lines(not is_old)
            if line in own:
                return other
            line += other.stop - own.stop
        return range(line, line + 1)

    def is_cosmetic(self, edit: Edit) -> bool:
        """Whether undoing it leaves the tokens of the new file as they are."""
        new, (start, end) = self._texts[False], self._span(edit.new, False)
        # A comment or a block of code can reach into the edit from outside.
        tokens = tokenize(new)
        first, last = (tokens[bisect_right(tokens, at, key=_END) - (at == len(new))] for at in (start, end))
        before, after = new[min(first.start, start) : start], new[end : last.end if last.start < end else end]
        undone = self.text(edit.old, True)
        return words(before + undone + after) == words(before + new[start:end] + after)

    def has_words(self, line: int, is_old: bool) -> bool:
        """Whether it holds more than white space and comments."""
        tokens, (start, end) = tokenize(self._texts[is_old]), self._span(range(line, line + 1), is_old)
        on_it = tokens[bisect_right(tokens, start, key=_END) : bisect_left(tokens, end, key=_START)]
        return any(token.kind not in (COMMENT, END) for token in on_it)

    def text(self, lines: range, is_old: bool) -> str:
        return self._texts[is_old][slice(*self._span(lines, is_old))]

    def _span(self, lines: range, is_old: bool) -> tuple[int, int]:
        offsets, size = self._offsets[is_old], len(self._texts[is_old])
        return min(offsets[lines.start - 1], size), min(offsets[lines.stop - 1], size)

    @cached_property
    def _offsets(self) -> dict[bool, list[int]]:
        return {
            side: list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
            for side, text in self._texts.items()
        }

    def _last_edit(self, line: int, is_old: bool) -> Edit | None:
        at = bisect_right(self._starts[is_old], line)
        return self.edits[at - 1] if at else None


class Patch:
    """A file is compared when it is first asked for."""

    def __init__(self, old: Tree, new: Tree) -> None:
        self.file = cache(
            lambda path: FilePatch(*(decode_text(tree.read(path) or b"") for tree in (old, new)))
        )

    def only_edit(self, paths: Iterable[str]) -> tuple[str, Edit] | None:
        """Where these files have just one edit that is more than layout and comments."""
        edits = self._real_edits(paths)
        first = next(edits, None)
        return None if next(edits, None) else first

    def _real_edits(self, paths: Iterable[str]) -> Iterator[tuple[str, Edit]]:
        for path in sorted(paths):
            file = self.file(path)
            yield from ((path, edit) for edit in file.edits if not file.is_cosmetic(edit))


def words(text: str) -> list[str]:
    return [token.text for token in scan(text) if token.kind not in (COMMENT, END)]
