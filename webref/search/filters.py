"""The filters of the query language. Each is one class here, and an item of FILTERS.

The syntax, the index, the command and the export's scripts all take them from that list.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, TypeAlias

from rapidfuzz import fuzz, process

from webref.model.errors import BadInputError
from webref.model.facts import Entry
from webref.model.kinds import ENTRY_KINDS
from webref.model.source.corpus import Unit
from webref.search.file_table import FileTable, belongs, fitting
from webref.search.rowsets import NO_ROWS, Selection
from webref.search.words import name_key
from webref.store.snapshot import Snapshot

FileTest: TypeAlias = Callable[[int], object]  # takes a file's id
Spellings: TypeAlias = dict[str, list[str]]  # the values that a text in lower case, or its key, stands for

_LONGEST_QUOTED = 80


class Filter:
    """One of the wanted values must hold, and none of the unwanted."""

    name: ClassVar[str]
    noun: ClassVar[str]  # what a value is
    kinds: ClassVar[Sequence[str]] = ENTRY_KINDS  # of the entries that it can judge
    judges_files: ClassVar[bool] = False  # if not, wanting a value asks for entries alone
    doubted: ClassVar[Selection] = NO_ROWS  # rows that it keeps without being sure
    # What the page says of `lacking`, `unknown` and `doubted` rows, of `other_kinds`, and of `lines`.
    notes: ClassVar[Mapping[str, str]] = {}

    def __init__(self, snapshot: Snapshot, wanted: Sequence[str] = (), unwanted: Sequence[str] = ()) -> None:
        self.snapshot, self.wanted, self.unwanted = snapshot, wanted, unwanted

    def __bool__(self) -> bool:
        return bool(self.wanted or self.unwanted)

    @staticmethod
    def spellings(snapshot: Snapshot, units: Sequence[Unit]) -> Spellings:
        raise NotImplementedError

    @staticmethod
    def sets_of(entry: Entry) -> Iterable[str]:
        """The sets of rows that indexing puts the entry in, for `having` and `unknown` to name."""
        return ()

    def having(self, value: str) -> Selection:
        return f"{self.name}:{value}"

    def unknown(self, value: str) -> Selection:
        """The rows that may or may not have it."""
        return NO_ROWS

    def file_test(self, value: str) -> FileTest:
        raise NotImplementedError

    def values_of(self, typed: str) -> Iterator[str]:
        known = self.snapshot.cached(_spellings, type(self))
        for text in filter(None, typed.split(",")):
            if not (values := known.get(text.lower()) or known.get(name_key(text))):
                raise BadInputError(self.refusal(text[:_LONGEST_QUOTED], known)).lacked_by(
                    self.snapshot.folder, text
                )
            yield from values

    def refusal(self, typed: str, known: Spellings) -> str:
        values = dict.fromkeys(value for own in known.values() for value in own)
        return f"there is no {self.noun} {typed!r}; use one of {', '.join(values)}"

    def passing(self, *, or_unknown: bool = False) -> Selection:
        """The rows that are known to pass; or also those that are not known to fail."""
        wanted = [*map(self.having, self.wanted), *map(self.unknown, self.wanted if or_unknown else ())]
        failing = [*map(self.having, self.unwanted), *map(self.unknown, () if or_unknown else self.unwanted)]
        parts: list[Selection] = [("any", *wanted)] if wanted else []
        return ("all", *parts, *([self.judged(), ("none", *failing)] if failing else []))

    def judged(self) -> Selection:
        return _of_kinds(self.kinds)

    def files_passing(self, files: Iterable[int]) -> Iterable[int]:
        wanted, unwanted = (list(map(self.file_test, values)) for values in (self.wanted, self.unwanted))
        if wanted:
            files = filter(wanted[0] if len(wanted) == 1 else lambda at: any(t(at) for t in wanted), files)
        return (file for file in files if not any(test(file) for test in unwanted)) if unwanted else files


class PathFilter(Filter):
    """It takes any text, so it has no spellings."""

    name = noun = "path"
    judges_files = True

    @staticmethod
    def spellings(snapshot: Snapshot, units: Sequence[Unit]) -> Spellings:
        return {}

    def values_of(self, typed: str) -> Iterator[str]:
        yield typed

    def having(self, value: str) -> Selection:
        return "path", value

    def file_test(self, value: str) -> FileTest:
        return fitting(value, self.snapshot.cached(FileTable).lower_paths)


class KindFilter(Filter):
    name = noun = "kind"

    @staticmethod
    def spellings(snapshot: Snapshot, units: Sequence[Unit]) -> Spellings:
        kinds: dict[str, str] = {kind: kind for kind in ENTRY_KINDS}
        kinds |= {"instruction": "opcode", "mnemonic": "opcode", "cpu": "processor", "gpu": "processor"}
        return {word + plural: [kind] for word, kind in kinds.items() for plural in ("", "s", "es")}

    @staticmethod
    def sets_of(entry: Entry) -> Iterable[str]:
        return [f"kind:{entry.kind}"]


class TargetFilter(Filter):
    name = noun = "target"
    judges_files = True

    @staticmethod
    def spellings(snapshot: Snapshot, units: Sequence[Unit]) -> Spellings:
        by_folder = {unit.target.lower(): [unit.name] for unit in reversed(units) if unit.target}
        return by_folder | {unit.name.lower(): [unit.name] for unit in units}

    @staticmethod
    def sets_of(entry: Entry) -> Iterable[str]:
        return (f"target:{unit}" for unit in (entry.unit, *entry.targets))

    def file_test(self, value: str) -> FileTest:
        unit, paths = self.snapshot.unit(value), self.snapshot.cached(FileTable).paths
        return lambda file: belongs(unit, paths[file])

    def refusal(self, typed: str, known: Spellings) -> str:
        units = ", ".join(unit.name for unit in self.snapshot.manifest.units)
        return f"snapshot {self.snapshot.name} has no unit or target {typed!r}; it has {units}"


class CpuFilter(Filter):
    name, noun = "cpu", "processor"
    _COMPILED = ("intrinsic", "builtin", "c-intrinsic", "ir")  # of these, only some processors are known
    kinds = ("opcode", "feature", *_COMPILED)
    doubted = "undecided"
    notes: ClassVar = {
        "lacking": "Entries that match: {own}. None of them is known to be on {values}.",
        "unknown": "Left out as unknown: {own}, which {values} may or may not have.",
        "doubted": "For {own} of these opcodes, some processors are not known. Their rows say so.",
        "other_kinds": "cpu: applies to opcodes, features, intrinsics, builtins and IR, "
        "and not to kind:{own}.",
        "lines": "cpu: does not apply to source lines, so it has not narrowed them.",
    }

    @staticmethod
    def spellings(snapshot: Snapshot, units: Sequence[Unit]) -> Spellings:
        """A processor's name, or else a product or an architecture."""
        entries = [entry for unit in units for entry in snapshot.entries.all("processor", unit.name)]
        sold: Spellings = {}
        for entry in entries:
            for key in dict.fromkeys(map(name_key, entry.aliases)):
                sold.setdefault(key, []).append(entry.name)
        return sold | {entry.name.lower(): [entry.name] for entry in reversed(entries)}

    @staticmethod
    def sets_of(entry: Entry) -> Iterator[str]:
        having = entry.facets.get("cpu", ())
        yield from (f"cpu:{cpu}" for cpu in having)
        yield from (f"lacks:{cpu}" for cpu in entry.lacking)
        if "not known" in entry.facets.get("availability", ()):
            yield "undecided"
        if "pseudo" in entry.facets.get("form", ()) and not having:
            yield "unassembled"

    def unknown(self, value: str) -> Selection:
        """Among its own target's, and the generic."""
        own = (f"target:{unit}" for unit, _ in self.snapshot.cached(processors).get(value.lower(), ()))
        targets = (f"target:{unit.name}" for unit in self.snapshot.manifest.units if unit.target)
        return (
            "all",
            ("any", _of_kinds(self._COMPILED), "unassembled"),
            ("any", *own, ("none", *targets)),
            ("none", self.having(value), f"lacks:{value}", "foreign"),
        )

    def refusal(self, typed: str, known: Spellings) -> str:
        similar = process.extract(typed.lower(), list(self.snapshot.cached(processors)), scorer=fuzz.ratio)
        cure = f"the nearest names are {', '.join(match[0] for match in similar)}" if similar else "drop cpu:"
        return f"snapshot {self.snapshot.name} has no processor {typed!r}; {cure}"


FILTERS = {own.name: own for own in (PathFilter, KindFilter, TargetFilter, CpuFilter)}

Filters: TypeAlias = Mapping[str, Filter]  # one of each, by its name


def rows_passing(filters: Iterable[Filter], *, or_unknown: bool = False) -> Selection:
    return "all", *(own.passing(or_unknown=or_unknown) for own in filters if own)


def files_passing(filters: Iterable[Filter], files: Iterable[int]) -> Iterable[int]:
    for own in filters:
        files = own.files_passing(files) if own.judges_files else files
    return files


def processors(snapshot: Snapshot) -> dict[str, list[tuple[str, str]]]:
    """The unit and the name of each, by its name in lower case."""
    found: dict[str, list[tuple[str, str]]] = {}
    for unit in snapshot.manifest.units:
        for name in snapshot.entries.names("processor", unit.name):
            found.setdefault(name.lower(), []).append((unit.name, name))
    return found


def _spellings(snapshot: Snapshot, kind: type[Filter]) -> Spellings:
    return kind.spellings(snapshot, snapshot.manifest.units)


def _of_kinds(kinds: Iterable[str]) -> Selection:
    return "any", *(f"kind:{kind}" for kind in kinds)
