"""The list of a kind's entries, filtered by words and by facets."""

from collections.abc import Sequence

from msgspec import Struct

from webref.model.errors import BadInputError
from webref.model.facts import Entry
from webref.model.intrinsics.c_intrinsics import C_INTRINSIC
from webref.queries.arguments import Arguments, Window
from webref.queries.registers.table import REGISTER_KINDS, require_registers
from webref.search.index.name_rows import reading_of
from webref.search.vocabulary import PHRASES_OF_PARTS
from webref.search.words import name_parts, stem, typed_words
from webref.store.snapshot import Snapshot
from webref.text.lines import natural_key

_MAX_FILTER_LENGTH = 500


class Item(Struct, gc=False):
    kind: str
    unit: str
    name: str
    summary: str
    description: str


class Choice(Struct, gc=False):
    value: str
    count: int  # of the items that choosing it would leave
    is_chosen: bool


class ListPage(Struct):
    kind: str
    unit: str
    q: str
    items: list[Item]
    total: int
    window: Window
    facets: dict[str, list[Choice]]


class _Listing:
    """A list prepared for filtering: each facet's value has the set of its entries' positions."""

    def __init__(self, snapshot: Snapshot, kind: str, unit: str) -> None:
        self.entries = listed_entries(snapshot, kind, unit)
        self.texts = [filter_text(entry) for entry in self.entries]
        self.meanings = [meaning_text(entry) for entry in self.entries]
        self.members: dict[str, dict[str, set[int]]] = {}
        for position, entry in enumerate(self.entries):
            for facet, values in entry.facets.items():
                for value in values:
                    self.members.setdefault(facet, {}).setdefault(value, set()).add(position)

    def matching(self, text: str) -> set[int]:
        positions: Sequence[int] = range(len(self.entries))
        for word in set(text.lower().split()):
            whole = f" {stem(word)} "
            # A whole word of a meaning, so that `add` is not `address`; or its start, while it is typed.
            meant = whole if any(whole in meaning for meaning in self.meanings) else f" {word}"
            positions = [at for at in positions if word in self.texts[at] or meant in self.meanings[at]]
        return set(positions)

    def having(self, facet: str, chosen: Sequence[str]) -> set[int]:
        wanted = {value.lower() for value in chosen}
        return set().union(*(at for value, at in self.members[facet].items() if value.lower() in wanted))


def listed_entries(snapshot: Snapshot, kind: str, unit: str) -> list[Entry]:
    return [entry for entry in snapshot.entries.all(kind, unit or None) if not entry.part_of]


def filter_text(entry: Entry) -> str:
    """What the words of a filter are looked for in."""
    parts = entry.variants if entry.kind == C_INTRINSIC else ()
    return " ".join((entry.name, *entry.aliases[:8], *parts, entry.description[:200])).lower()


def meaning_text(entry: Entry) -> str:
    """The stems of what search takes its name to say, between spaces."""
    reading = reading_of(entry)
    synonyms = (phrase for part in name_parts(entry.name) for phrase in PHRASES_OF_PARTS.get(part, ()))
    words = typed_words(" ".join((reading.text if reading else "", *synonyms)))
    return " ".join(("", *dict.fromkeys(map(stem, words)), ""))


def list_page(snapshot: Snapshot, kind: str, unit: str, arguments: Arguments) -> ListPage:
    """Values of one facet are alternatives; different facets must all hold. With no unit, all are listed."""
    unit = snapshot.unit(unit).name if unit else ""
    if kind in REGISTER_KINDS:
        require_registers(snapshot, unit)
    text, window = arguments.text("q"), arguments.window()
    if len(text) > _MAX_FILTER_LENGTH:
        raise BadInputError(f"a filter can have at most {_MAX_FILTER_LENGTH} characters; shorten it")
    listing = snapshot.cached(_Listing, kind, unit)
    matching = listing.matching(text)
    chosen = {facet: arguments.texts(facet) for facet in listing.members}
    allowed = {facet: listing.having(facet, values) for facet, values in chosen.items() if values}
    facets = {}
    for facet, members in listing.members.items():
        others = matching.intersection(*(at for other, at in allowed.items() if other != facet))
        wanted = {value.lower() for value in chosen[facet]}
        choices = (Choice(value, len(at & others), value.lower() in wanted) for value, at in members.items())
        shown = (choice for choice in choices if choice.count or choice.is_chosen)
        facets[facet] = sorted(shown, key=lambda choice: natural_key(choice.value))
    positions = sorted(matching.intersection(*allowed.values()))
    entries = (listing.entries[at] for at in window.of(positions))
    items = [Item(e.kind, e.unit, e.name, e.summary, e.description[:200]) for e in entries]
    return ListPage(kind, unit, text, items, len(positions), window, facets)
