"""The vendor's documents for a set of processors."""

from collections.abc import Iterable

from webref.model.descriptions.passages import Cited, Hardware
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot


def hardware_of(snapshot: Snapshot, unit: str) -> dict[str, Hardware]:
    return snapshot.cached(_hardware, unit)


def documents(snapshot: Snapshot, unit: str, processors: Iterable[str]) -> dict[str, Cited]:
    """Each under a short label: its architecture, else its generation, else its first processor."""
    known, subtargets = hardware_of(snapshot, unit), target_of(snapshot, unit).processors
    found: dict[str, Cited] = {}
    for name in filter(known.__contains__, processors):
        for document in known[name].documents:
            if document not in found.values():
                label = known[name].architecture or subtargets[name].family
                found[name if not label or label in found else label] = document
    return found


def _hardware(snapshot: Snapshot, unit: str) -> dict[str, Hardware]:
    return {each.name: each for each in snapshot.facts.all(Hardware, unit)}
