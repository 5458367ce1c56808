"""The prose that the tree has about an opcode: that of what compiles to it, and the comment at its `def`."""

import re
from collections.abc import Iterator
from itertools import islice

from webref.model.instructions.instruction import OpcodeFact
from webref.model.places import Place
from webref.model.source.corpus import INTRINSICS
from webref.queries.c_intrinsics.links import documented_c_intrinsics
from webref.queries.compiled.links import BY_COMPILING, producers
from webref.queries.descriptions.passages import Explanation, Passage, explanation
from webref.queries.source.lines import excerpt
from webref.store.snapshot import Snapshot

_MOST_OF_A_KIND = 2
_MOST_READ = 8
_MOST_COMMENT_LINES = 12
# Rules, notes to self, and code that is commented out.
_NO_PROSE = re.compile(r"[-=*/]{4}|\b(TODO|FIXME|XXX)\b|\bdefm?\b.*[:;]|^End\b")


def opcode_explanation(snapshot: Snapshot, opcode: OpcodeFact, defined_at: Place) -> Explanation:
    found = [
        *islice(_of_c_intrinsics(snapshot, opcode), _MOST_OF_A_KIND),
        *islice(_of_intrinsics(snapshot, opcode), _MOST_OF_A_KIND),
        *(() if opcode.is_alias else _comment_above(snapshot, opcode, defined_at)),
    ]
    return explanation(snapshot, opcode.unit, opcode.name, *sorted(found, key=lambda p: not p.is_description))


def _of_c_intrinsics(snapshot: Snapshot, opcode: OpcodeFact) -> Iterator[Passage]:
    """`_mm_abs_ps` is one `andps` too. So where there are several, one must name the instruction itself."""
    documented = documented_c_intrinsics(snapshot, opcode.unit, opcode.name)
    for each in documented:
        if len(documented) == 1 or opcode.name in _words(each.documentation.text):
            yield _borrowed("c-intrinsic", each.name, each.documentation.summary, each.place)


def _of_intrinsics(snapshot: Snapshot, opcode: OpcodeFact) -> Iterator[Passage]:
    """`llvm.fabs` is one `v_and_b32` too. So a generic one must be named like the instruction."""
    alone = [each for each in producers(snapshot, opcode.unit, opcode.name) if each.how == BY_COMPILING]
    parts = set(re.split("[._]", opcode.name))
    named = [each for each in alone if each.kind == "intrinsic"]
    for each in sorted(named, key=lambda each: len(each.name))[:_MOST_READ]:
        entry = snapshot.entries.get(each.kind, INTRINSICS, each.name)
        if entry and entry.description and (entry.targets or each.name.removeprefix("llvm.") in parts):
            yield _borrowed(each.kind, each.name, entry.description.partition("\n\n")[0], None)


def _borrowed(kind: str, name: str, text: str, place: Place | None) -> Passage:
    source = f"{name}, which compiles to just this instruction"
    return Passage(text=text, source=source, entry=(kind, name), place=place)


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
            is_description=not _words(text).isdisjoint(map(str.lower, (opcode.name, *opcode.leading))),
        )


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\w.]*\w", text.lower()))
