"""Where the menu of every page, and the home page, lead."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from msgspec import Struct

from webref.model.errors import WebrefError
from webref.model.kinds import KINDS, LISTED_KINDS, EntryKind
from webref.model.source.corpus import INTRINSICS, OPENCL, Unit
from webref.queries.codegen.pipeline import units_with_pipelines
from webref.queries.encodings.requests import is_decodable
from webref.store.snapshot import Snapshot

# All units share one list of each of these, in which the facet `target` picks a unit's own.
BY_TARGET = ("intrinsic", "builtin", "c-intrinsic", "pass", "option")
_OF_ALL_TARGETS: dict[EntryKind, str] = {
    "intrinsic": "All intrinsics",
    "builtin": "All Clang builtins",
    "ir": "IR instructions",
    "opencl": "OpenCL builtins",
    "term": "Terms of the manuals",
    "pass": "All passes",
    "option": "All options of llc",
}


class Destination(Struct, frozen=True):
    title: str
    segments: tuple[str, ...]  # below the snapshot
    target: str = ""  # the facet that a list is filtered by


class Menu(Struct):
    unit: str
    lists: list[Destination]  # of that unit
    tools: dict[str, Destination]  # for the reader's own code, by their routes
    shared: list[Destination]
    other_units: list[str]


def menu_unit(snapshot: Snapshot, names: Iterable[str], shown: Collection[str] = ()) -> str:
    """The target that one of a page's names stands for, or else the snapshot's first.

    `shown` are the units that an export holds; by default all count.
    """
    units = _targets(snapshot, shown)
    meant = {unit.target: unit.name for unit in reversed(units)} | {unit.name: unit.name for unit in units}
    return next((meant[name] for name in names if name in meant), units[0].name)


def menu_of(snapshot: Snapshot, unit: str, shown: Collection[str] = ()) -> Menu:
    own, counts = snapshot.unit(unit), snapshot.manifest.counts
    kinds = {kind for name, held in counts.items() if name in (shown or counts) for kind in held}
    shared = [Destination(title, (kind, "")) for kind, title in _OF_ALL_TARGETS.items() if kind in kinds]
    others = [other.name for other in _targets(snapshot, shown) if other != own]
    lists, tools = list(_lists(snapshot, own, kinds)), {}
    with suppress(WebrefError):  # the page that reports a damaged snapshot has the menu too
        tools = {tool.segments[0]: tool for tool in _tools(snapshot, own)}
        lists += _beside_lists(snapshot, own)
    return Menu(own.name, lists, tools, shared, others)


def _targets(snapshot: Snapshot, shown: Collection[str]) -> list[Unit]:
    """A target's second unit, such as R600, comes last."""
    units = [unit for unit in snapshot.manifest.units if not shown or unit.name in shown]
    targets = [unit for unit in units if unit.name not in (INTRINSICS, OPENCL)] or units
    first_names = {unit.target for unit in targets}.intersection(unit.name for unit in targets)
    return sorted(targets, key=lambda unit: unit.target in first_names and unit.name != unit.target)


def _lists(snapshot: Snapshot, unit: Unit, kinds: Collection[str]) -> Iterator[Destination]:
    counts = snapshot.manifest.counts.get(unit.name, {})
    for kind in LISTED_KINDS:
        title = KINDS[kind].title
        if kind == "intrinsic" and kind in kinds and unit.known_target.intrinsic_prefix:
            yield Destination(title, (kind, ""), unit.known_target.intrinsic_prefix)
        elif kind in counts and kind in BY_TARGET and kind != "intrinsic":
            yield Destination(title, (kind, ""), unit.name)
        elif kind in counts and KINDS[kind].has_unit:
            yield Destination(title, (kind, unit.name, ""))


def _beside_lists(snapshot: Snapshot, unit: Unit) -> Iterator[Destination]:
    if "node" in snapshot.manifest.counts.get(unit.name, {}):
        yield Destination("Selection patterns", ("patterns", unit.name))
    if unit.name in units_with_pipelines(snapshot):
        yield Destination("Pipelines", ("pipeline", unit.name))


def _tools(snapshot: Snapshot, unit: Unit) -> Iterator[Destination]:
    if unit.known_target.triple:
        yield Destination("Compile", ("compile", unit.name))
    if "opcode" in snapshot.manifest.counts.get(unit.name, {}):
        yield Destination("Explain a listing", ("explain", unit.name))
    if is_decodable(snapshot, unit.name):
        yield Destination("Decode bytes", ("decode", unit.name))
        if unit.known_target.triple:  # it asks llvm-mc
            yield Destination("Encode assembly", ("encode", unit.name))
