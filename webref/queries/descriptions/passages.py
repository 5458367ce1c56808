"""The prose about an opcode or an OpenCL builtin, the most authoritative first."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from webref.model.descriptions.passages import Edition, VendorText, VendorTexts
from webref.model.places import Place
from webref.queries.descriptions.manuals import manuals_page
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot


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
