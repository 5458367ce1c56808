"""Pairs each statement of one side with what it is on the other, though it was edited, moved or renamed."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from operator import attrgetter

from rapidfuzz.distance import Indel

from webref.parsing import syntax
from webref.tracing.patch import Patch
from webref.tracing.program import Program

_LIKENESS_OF_A_RENAMED = 0.6
_START = attrgetter("start")
_LINE = attrgetter("node.line")


@dataclass(eq=False)
class Part:
    """A statement, or an item of a record's body. Its head is its text up to the first part that it holds."""

    path: str
    file: syntax.ParsedFile
    node: syntax.Statement
    parent: "Part | None"

    @property
    def start(self) -> int:
        return self.node.start

    @property
    def is_in_record(self) -> bool:
        return self.parent is not None and isinstance(self.parent.node, syntax.Class | syntax.Def)

    @cached_property
    def children(self) -> list["Part"]:
        nodes = syntax.nested_statements(self.node) or getattr(self.node, "body", ())
        return [Part(self.path, self.file, node, self) for node in nodes]

    @cached_property
    def head(self) -> str:
        return self.file.text[
            self.start : self.children[0].start if self.children else self.node.end
        ].rstrip()

    @cached_property
    def lines(self) -> range:
        """Of its head."""
        return range(self.node.line, self.node.line + self.head.count("\n") + 1)

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Its kind and its name. A block without a name goes by the first statement that it holds."""
        node, owners = (
            self.node,
            (each for each in self.ancestors() if isinstance(each.node, syntax.Multiclass)),
        )
        owner = None if self.is_in_record else next((each.key for each in owners), None)
        if name := getattr(node, "name", None):
            return owner, type(node), "".join(self.file.source(name).split())
        if syntax.nested_statements(node):
            return owner, type(node), self.children[0].key[1:]
        return owner, type(node), None

    def ancestors(self) -> Iterator["Part"]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()


class Outline:
    """One side's parts."""

    other: "Outline"

    def __init__(self, program: Program, patch: Patch, is_old: bool) -> None:
        self.program, self.patch, self.is_old = program, patch, is_old
        self._top = cache(self._top_parts)
        self._choice = cache(self._best_match)

    def part_at(self, path: str, offset: int) -> Part | None:
        found, parts = None, self._top(path)
        while (at := bisect_right(parts, offset, key=_START)) and offset < parts[at - 1].node.end:
            found, parts = parts[at - 1], parts[at - 1].children
        return found

    def part_on(self, path: str, line: int) -> Part | None:
        """The one in which the line's text starts."""
        for file in self.program.files.get(path, ())[:1]:
            start = file.line_starts[line - 1]
            text = file.text[start:].partition("\n")[0]
            return self.part_at(path, start + len(text) - len(text.lstrip()))
        return None

    def counterpart(self, part: Part) -> Part | None:
        match = self._choice(part)
        return match if match and self.other._choice(match) is part else None

    def is_touched(self, part: Part) -> bool:
        return self.patch.file(part.path).touches(part.lines, self.is_old)

    def image(self, part: Part) -> range:
        """The lines of the other side that stand where its head does."""
        first, last = (self.patch.file(part.path).image(part.lines[at], self.is_old) for at in (0, -1))
        return range(first.start, last.stop)

    def is_near(self, part: Part, other: Part) -> bool:
        return part.path == other.path and _overlap(self.image(part), other.lines)

    def _best_match(self, part: Part) -> Part | None:
        if part.is_in_record:
            assert part.parent
            holder = self.counterpart(part.parent)
            named = (each for each in (holder.children if holder else ()) if each.key == part.key)
            return self._most_alike(
                part, (e for e in named if self.is_near(part, e) or self.other.is_touched(e))
            )
        near = list(self.other._within(self.other._top(part.path), self.image(part), type(part.node)))
        return (
            self._most_alike(part, (each for each in near if each.key == part.key and each.key[2]))
            or self._most_alike(part, self._moved(part, near))
            or self._most_alike(part, near, _LIKENESS_OF_A_RENAMED)
        )

    def _moved(self, part: Part, near: Sequence[Part]) -> Iterable[Part]:
        """A statement without a name has moved only if its text is the same."""
        if part.key[2] is None and (same := [each for each in near if each.head == part.head]):
            return same
        if not self.is_touched(part):
            return ()
        return (each for each in self.other._touched[part.key] if part.key[2] or each.head == part.head)

    def _most_alike(self, part: Part, candidates: Iterable[Part], least: float = 0) -> Part | None:
        """One that shares a line with it comes first, and of equals the one in the same position."""
        patch, image = self.patch.file(part.path), self.image(part)
        kept = {patch.image(at, self.is_old).start for at in part.lines if not patch.edit_at(at, self.is_old)}
        edit = patch.edit_at(part.node.line, self.is_old)
        expected = image.start + (part.node.line - edit.lines(self.is_old).start if edit else 0)

        def score(other: Part) -> tuple[int, float, int]:
            shared = len(kept.intersection(other.lines)) if other.path == part.path else 0
            return (
                shared,
                Indel.normalized_similarity(part.head, other.head),
                -abs(other.node.line - expected),
            )

        scores = {each: score(each) for each in candidates}
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and (scores[best][0] or scores[best][1] >= least) else None

    def _within(self, parts: Sequence[Part], lines: range, kind: type) -> Iterator[Part]:
        first = bisect_right(parts, lines.start - 1, key=lambda part: part.node.last_line)
        for part in parts[first : bisect_right(parts, lines.stop - 1, key=_LINE)]:
            if type(part.node) is kind and _overlap(part.lines, lines):
                yield part
            if syntax.nested_statements(part.node):
                yield from self._within(part.children, lines, kind)

    @cached_property
    def _touched(self) -> dict[tuple[object, ...], list[Part]]:
        """By their keys, the statements with an edited line."""
        found = defaultdict(list)
        pending = [
            part for path in self.program.files if self.patch.file(path).edits for part in self._top(path)
        ]
        for part in pending:
            if self.is_touched(part):
                found[part.key].append(part)
            pending += part.children if syntax.nested_statements(part.node) else ()
        return found

    def _top_parts(self, path: str) -> list[Part]:
        """A file that is included twice can have other statements each time."""
        files = reversed(self.program.files.get(path, ()))
        parts = {node.start: Part(path, file, node, None) for file in files for node in file.statements}
        return sorted(parts.values(), key=_START)


def _overlap(one: range, other: range) -> bool:
    return max(one.start, other.start) < min(one.stop, other.stop)
