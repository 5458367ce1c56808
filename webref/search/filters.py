"""`path:`, `kind:`, `target:` and `cpu:`, checked against a snapshot."""

import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from posixpath import dirname
from typing import TypeVar

from rapidfuzz import fuzz, process

from webref.model.corpus import Unit
from webref.model.errors import BadInputError, NotFoundError
from webref.model.kinds import ENTRY_KINDS
from webref.search.rules import KIND_SYNONYMS
from webref.search.syntax import Field, Query, Term
from webref.store.files import SourceFile
from webref.store.snapshot import Snapshot

T = TypeVar("T")


class Filters:
    """Each attribute is a pair: the wanted values, of which one must hold, and the unwanted."""

    def __init__(self, snapshot: Snapshot, query: Query) -> None:
        self._snapshot = snapshot
        self.paths = query.filters_on("path")
        self.kinds = _resolved(query, "kind", _kind)
        self.targets = _resolved(query, "target", self._unit)
        self.cpus = _resolved(query, "cpu", self._cpu)

    def files(self) -> list[SourceFile]:
        files = list(self._snapshot.files)
        if any(self.paths):
            files = [file for file in files if _passes(self.paths, file.path, _fits_path)]
        if any(self.targets):
            files = [file for file in files if _passes(self.targets, file.path, belongs)]
        return files

    def _unit(self, name: str) -> Unit:
        try:
            return self._snapshot.unit(name)
        except NotFoundError as error:
            raise BadInputError(str(error)) from error

    def _cpu(self, name: str) -> str:
        known = self._snapshot.cached(processors)
        if name.lower() in known:
            return known[name.lower()][0][1]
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


def _passes(values: tuple[list[T], list[T]], path: str, fits: Callable[[T, str], bool]) -> bool:
    wanted, unwanted = values
    is_wanted = not wanted or any(fits(value, path) for value in wanted)
    return is_wanted and not any(fits(value, path) for value in unwanted)


def _fits_path(term: Term, path: str) -> bool:
    """Any part of the path, in any case. With a star, the path's end must fit too."""
    wanted, path = re.sub(r"^\./", "/", term.text.lower().replace("\\", "/")), f"/{path.lower()}"
    if term.form == "wildcard":
        return fnmatchcase(path, "*" + re.sub(r"[\[?]", r"[\g<0>]", wanted))
    return wanted in path


def belongs(unit: Unit, path: str) -> bool:
    """A target has its own folder and the one under gen/; any other unit has the files that it reads."""
    folders = tuple(f"{dirname(own)}/" for own in (unit.root, *(output.path for output in unit.generated)))
    if unit.target:
        return path.startswith(folders)
    return path in unit.files or any(output.path == path for output in unit.generated)
