"""The prose that the tree has about an opcode: that of what compiles to it, and the comment at its `def`."""

import re
from collections.abc import Iterator
from itertools import islice

from webref.model.instructions.instruction import OpcodeFact
from webref.model.places import Place
from webref.queries.descriptions.borrowing import of_c_intrinsics, of_intrinsics, words
from webref.queries.descriptions.passages import Explanation, Passage, explanation
from webref.queries.source.lines import excerpt
from webref.store.snapshot import Snapshot

_MOST_OF_A_KIND = 2
_MOST_COMMENT_LINES = 12
# Rules, notes to self, and code that is commented out.
_NO_PROSE = re.compile(r"[-=*/]{4}|\b(TODO|FIXME|XXX)\b|\bdefm?\b.*[:;]|^End\b")


def opcode_explanation(snapshot: Snapshot, opcode: OpcodeFact, defined_at: Place) -> Explanation:
    found = [
        *islice(of_c_intrinsics(snapshot, opcode), _MOST_OF_A_KIND),
        *islice(of_intrinsics(snapshot, opcode), _MOST_OF_A_KIND),
        *(() if opcode.is_alias else _comment_above(snapshot, opcode, defined_at)),
    ]
    return explanation(snapshot, opcode.unit, opcode.name, *sorted(found, key=lambda p: not p.is_description))


def _comment_above(snapshot: Snapshot, opcode: OpcodeFact, place: Place) -> Iterator[Passage]:
    """Many head a whole group, so only one that names the instruction is a description."""
    first = max(1, place.line - _MOST_COMMENT_LINES)
    above = [
        line.text.strip() for line in excerpt(snapshot, place.path, first, place.line, place.line).lines[:-1]
    ]
    comment: list[str] = []
    while above and above[-1].startswith("//"):
        comment.insert(0, above.pop().removeprefix("//").strip())
    text = " ".join(filter(None, comment))
    if text and not any(map(_NO_PROSE.search, comment)):
        yield Passage(
            text=text,
            source="the comment at its definition",
            place=Place(place.path, place.line - len(comment)),
            is_description=not words(text).isdisjoint(map(str.lower, (opcode.name, *opcode.leading))),
        )
