"""The prose about an opcode or an OpenCL builtin, the most authoritative first."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from webref.model.descriptions import Edition, VendorText, VendorTexts
from webref.model.instructions import OpcodeFact
from webref.model.places import Place
from webref.queries.descriptions.manuals import manuals_page
from webref.queries.instructions.target import target_of
from webref.queries.source.lines import excerpt
from webref.store.snapshot import Snapshot

_MOST_COMMENT_LINES = 12
# Rules, notes to self, and code that is commented out.
_NO_PROSE = re.compile(r"[-=*/]{4}|\b(TODO|FIXME|XXX)\b|\bdefm?\b.*[:;]|^End\b")


class Passage(Struct, kw_only=True):
    text: str
    source: str  # in words
    editions: list[Edition] = []  # the manuals that say just this
    processors: str = ""  # a summary of those that it is about, where that is not all
    called: str = ""  # the manual's name for it, where that is another
    entry: tuple[str, str] | None = None  # the kind and name of what it really describes
    place: Place | None = None
    is_description: bool = True  # a comment may be about anything


class Explanation(Struct):
    passages: list[Passage]
    manual_option: str | None  # the value of --manual that the snapshot lacks for this unit

    @property
    def description(self) -> str | None:
        return next((passage.text for passage in self.passages if passage.is_description), None)

    @property
    def source(self) -> str | None:
        return next((passage.source for passage in self.passages if passage.is_description), None)


def explanation(snapshot: Snapshot, unit: str, name: str, *further: Passage) -> Explanation:
    vendors = _vendor_passages(snapshot, unit, name)
    return Explanation([*vendors, *further], manuals_page(snapshot).missing.get(unit))


def opcode_explanation(snapshot: Snapshot, opcode: OpcodeFact, defined_at: Place) -> Explanation:
    comments = () if opcode.is_alias else _comment_above(snapshot, defined_at, [opcode.name, *opcode.leading])
    return explanation(snapshot, opcode.unit, opcode.name, *comments)


def _comment_above(snapshot: Snapshot, place: Place, names: list[str]) -> Iterator[Passage]:
    """The comment that ends on the line before. Only one that has a name is a description."""
    first = max(1, place.line - _MOST_COMMENT_LINES)
    above = [
        line.text.strip() for line in excerpt(snapshot, place.path, first, place.line, place.line).lines[:-1]
    ]
    comment: list[str] = []
    while above and above[-1].startswith("//"):
        comment.insert(0, above.pop().removeprefix("//").strip())
    text = " ".join(filter(None, comment))
    if text and not any(map(_NO_PROSE.search, comment)):
        words = set(re.findall(r"[\w.]*\w", text.lower()))
        yield Passage(
            text=text,
            source="the comment at its definition",
            place=Place(place.path, place.line - len(comment)),
            is_description=any(name.lower() in words for name in names),
        )


def _vendor_passages(snapshot: Snapshot, unit: str, name: str) -> Iterator[Passage]:
    """Editions with the same text share a passage. The newest processors come first."""
    fact = snapshot.facts.get(VendorTexts, unit, name)
    if fact is None:
        return
    same: dict[tuple[str, str], list[VendorText]] = defaultdict(list)
    target = target_of(snapshot, unit)
    for text in sorted(
        fact.texts, key=lambda text: -max(map(target.ranks.__getitem__, text.processors), default=0)
    ):
        same[text.text, text.called].append(text)
    for (prose, called), texts in same.items():
        editions = [text.edition for text in texts]
        processors = {cpu for text in texts for cpu in text.processors}
        yield Passage(
            text=prose,
            source="; ".join(f"{each.title}, {each.version} ({each.licence})" for each in editions),
            editions=editions,
            processors=target.set_of(processors).summary if processors else "",
            called=called,
        )
