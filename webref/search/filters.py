"""`path:`, `kind:`, `target:` and `cpu:`, checked against a snapshot."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from rapidfuzz import fuzz, process

from webref.model.errors import BadInputError, NotFoundError
from webref.model.kinds import ENTRY_KINDS
from webref.model.source.corpus import Unit
from webref.search.rules import KIND_SYNONYMS
from webref.search.syntax import Field, Query, Term
from webref.search.words import name_key
from webref.store.snapshot import Snapshot

T = TypeVar("T")


class Filters:
    """Each attribute is a pair: the wanted values, of which one must hold, and the unwanted."""

    def __init__(self, snapshot: Snapshot, query: Query) -> None:
        self._snapshot = snapshot
        self.paths = query.filters_on("path")
        self.kinds = _resolved(query, "kind", _kind)
        self.targets = _resolved(query, "target", self._unit)
        named = _resolved(query, "cpu", self._cpus)
        self.cpus = (_flat(named[0]), _flat(named[1]))

    def _unit(self, name: str) -> Unit:
        try:
            return self._snapshot.unit(name)
        except NotFoundError as error:
            raise BadInputError(str(error)) from error

    def _cpus(self, name: str) -> list[str]:
        known = self._snapshot.cached(processors)
        if name.lower() in known:
            return [known[name.lower()][0][1]]
        if sold := self._snapshot.cached(products).get(name_key(name)):
            return sold
        similar = process.extract(name[:80].lower(), list(known), scorer=fuzz.ratio, limit=5)
        cure = f"the nearest names are {', '.join(match[0] for match in similar)}" if similar else "drop cpu:"
        raise BadInputError(f"snapshot {self._snapshot.name} has no processor {name[:80]!r}; {cure}")


def processors(snapshot: Snapshot) -> dict[str, list[tuple[str, str]]]:
    """The unit and the name of each, by its name in lower case."""
    found: dict[str, list[tuple[str, str]]] = {}
    for unit in snapshot.manifest.units:
        for name in snapshot.entries.names("processor", unit.name):
            found.setdefault(name.lower(), []).append((unit.name, name))
    return found


def products(snapshot: Snapshot) -> dict[str, list[str]]:
    """The processors of each product and architecture, by its key."""
    found: dict[str, list[str]] = {}
    for entry in snapshot.entries.all("processor"):
        for key in dict.fromkeys(map(name_key, entry.aliases)):
            found.setdefault(key, []).append(entry.name)
    return found


def _flat(lists: Iterable[list[str]]) -> list[str]:
    return [name for own in lists for name in own]


def _resolved(query: Query, field: Field, resolve: Callable[[str], T]) -> tuple[list[T], list[T]]:
    def values(terms: Iterable[Term]) -> list[T]:
        return [resolve(value) for term in terms for value in term.text.split(",") if value]

    wanted, unwanted = query.filters_on(field)
    return values(wanted), values(unwanted)


def _kind(name: str) -> str:
    for spelling in (name.lower(), name.lower().removesuffix("s"), name.lower().removesuffix("es")):
        if (kind := KIND_SYNONYMS.get(spelling, spelling)) in ENTRY_KINDS:
            return kind
    raise BadInputError(f"there is no kind {name[:80]!r}; use one of {', '.join(ENTRY_KINDS)}")
