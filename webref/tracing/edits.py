"""The edited lines that each piece of one side's text stands for.

A statement is compared with its counterpart word by word, when it is first asked about. So one that only
moved has no edit, and comments and white space never count. A word on an unedited line can still be new to
its statement, as when an `#ifdef` around it now holds. It then stands for the line that brought that about.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from webref.parsing.lexer import COMMENT, DIRECTIVE, END, scan
from webref.tracing.counterparts import Outline, Part
from webref.tracing.program import Located
from webref.tracing.silencing import edited, newest, silencers
from webref.tracing.values import NO_EDITS, Edits, Line, Role


class _Word(NamedTuple):
    """A token, or one line of a block of code."""

    text: str
    offset: int
    line: int


class EditedText:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.within = cache(self._within)
        self.into = cache(self._into)
        self._marks = cache(self._marks_of)

    def _within(self, path: str, start: int, end: int, role: Role = Role.VALUE) -> Edits:
        """Of a span in one statement's head."""
        part = self.outline.part_at(path, start)
        marks = self._marks(part) if part else ()
        chosen = marks[bisect_left(marks, (start,)) : bisect_left(marks, (end,))]
        return frozenset((max(role, least), line) for _, least, line in chosen) if chosen else NO_EDITS

    def _into(self, located: Located, block: Located, role: Role) -> Edits:
        """Those that put a statement in a block, where the other side has it outside."""
        own, other = self.outline, self.outline.other
        part, around = (own.part_at(each.source.path, each.statement.start) for each in (located, block))
        if not (part and around and (twin := own.counterpart(part))):
            return NO_EDITS
        twin_around = own.counterpart(around)
        if not twin_around:
            return self.within(around.path, around.start, around.start + 1, role)
        if twin_around in twin.ancestors() or part.path != around.path:
            return NO_EDITS
        moved = [*edited(own, part.path, part.lines[:1]), *edited(other, twin.path, twin.lines[:1])]
        lines = (
            moved
            if not own.is_near(part, twin)
            else [*_ends(own, around), *_ends(other, twin_around)] or moved
        )
        return frozenset((role, line) for line in newest(lines))

    def _marks_of(self, part: Part) -> list[tuple[int, Role, Line]]:
        """The offset of each word that its counterpart lacks, with its strongest role and its edited line."""
        outline, twin = self.outline, self.outline.counterpart(part)
        if twin and twin.head == part.head and twin.file.inactive == part.file.inactive == ():
            if outline.is_near(part, twin):
                return []
            # Its words are the same, but where it stands may matter.
            lines = newest(
                [
                    *edited(outline, part.path, part.lines[:1]),
                    *edited(outline.other, twin.path, twin.lines[:1]),
                ]
            )
            return [(word.offset, Role.POSITION, line) for word in _words(part) for line in lines]
        words, others = _words(part), _words(twin) if twin else []
        matches, replaced = self._aligned(part, words, twin, others)
        successors = self._successors(part, words, twin, others, matches) if outline.is_old else {}
        causes = cache(lambda line: self._causes(part, line, successors))
        return [
            (word.offset, Role.VALUE, line._replace(is_replaced=at in replaced))
            for at, word in enumerate(words)
            if at not in matches
            for line in causes(word.line)
        ]

    def _aligned(
        self, part: Part, words: Sequence[_Word], twin: Part | None, others: Sequence[_Word]
    ) -> tuple[dict[int, int], set[int]]:
        """The words that match, never across a kept line, and those that have others in their place."""
        patch, is_old = self.outline.patch.file(part.path), self.outline.is_old
        lines = {word.line for word in words if not patch.edit_at(word.line, is_old)}
        images = (
            {patch.image(line, is_old).start: line for line in lines}
            if twin and twin.path == part.path
            else {}
        )
        kept = sorted(images.keys() & {word.line for word in others})
        own_keys, other_keys = _keys(words, [images[line] for line in kept]), _keys(others, kept)
        matches: dict[int, int] = {}
        replaced: set[int] = set()
        had = has = 0
        # Both sides align from old to new, so that they agree where there are several ways.
        for block in Indel.editops(*[own_keys, other_keys][:: 1 if is_old else -1]).as_matching_blocks():
            own, other = (block.a, block.b) if is_old else (block.b, block.a)
            replaced.update(range(had, own) if other > has else ())
            matches.update((own + at, other + at) for at in range(block.size))
            had, has = own + block.size, other + block.size
        return matches, replaced

    def _successors(
        self,
        part: Part,
        words: Sequence[_Word],
        twin: Part | None,
        others: Sequence[_Word],
        matches: dict[int, int],
    ) -> dict[int, Line]:
        """For an old line that was changed rather than deleted, the new line."""
        if twin is None:
            return {}
        patch, found = self.outline.patch.file(part.path), {}
        heirs: dict[int, list[int]] = defaultdict(list)
        for own, other in matches.items():
            heirs[words[own].line].append(others[other].line)
        for line, count in Counter(word.line for word in words).items():
            edit = patch.edit_at(line, True)
            new = heirs[line] if 2 * len(heirs[line]) >= count or line == part.node.line else []
            if not new and edit and len(edit.old) == len(edit.new) and twin.path == part.path:
                new = [at for at in [edit.new[line - edit.old.start]] if at in twin.lines]
            if successor := next(edited(self.outline.other, twin.path, new), None):
                found[line] = successor
        return found

    def _causes(self, part: Part, line: int, successors: dict[int, Line]) -> list[Line]:
        own = self.outline
        if lines := list(edited(own, part.path, [line])):
            return [successors.get(line, lines[0])]
        if lines := silencers(own, part.path, line):
            return lines
        # It is there on both sides, so it has come to belong to another statement.
        image = own.patch.file(part.path).image(line, own.is_old).start
        holders = ((own, part), (own.other, own.other.part_on(part.path, image)))
        return newest(
            end
            for side, each in holders
            if each
            for end in _ends(side, each.parent if each.is_in_record else each)
        )


def _ends(outline: Outline, part: Part | None) -> Iterator[Line]:
    """Those of its first and last line that are edited."""
    if part:
        yield from edited(outline, part.path, {part.node.line, part.node.last_line})


def _keys(words: Sequence[_Word], kept_lines: Sequence[int]) -> list[tuple[str, int, bool]]:
    kept = set(kept_lines)
    return [(word.text, bisect_left(kept_lines, word.line), word.line in kept) for word in words]


def _words(part: Part) -> list[_Word]:
    found = []
    for token in scan(part.head):
        # `0-3` is lexed as 0 and -3, but the parser's range ends at a 3 that starts after the dash.
        offset = part.start + token.start + (token.text.startswith("-") and token.text != "-")
        if token.kind in (COMMENT, DIRECTIVE, END) or any(a <= offset < b for a, b in part.file.inactive):
            continue
        first = part.file.position(offset)[0]
        for line, piece in enumerate(token.text.split("\n"), first):
            found.append(_Word(piece, offset, line))
    return found
