"""A scheduling model's resources, and the throughput that they allow, as llvm-mca works it out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from webref.model.records.record import Record, RecordSet

_HELD_FIELDS = ("ReleaseAtCycles", "ResourceCycles")  # the second until LLVM 17
# Before it, a resource counted as busy from the instruction's issue, even if it was acquired later.
_FIRST_TO_COUNT_FROM_ACQUIRING = 21


class Resources:
    def __init__(self, records: RecordSet, model: str, major: int) -> None:
        self._records, self._counts_waiting = records, major < _FIRST_TO_COUNT_FROM_ACQUIRING
        self._issue_width = max(records[model].integer("IssueWidth") or 1, 1)
        units = (each for each in records.of_class("ProcResourceUnits") if each.ref("SchedModel") == model)
        self._of_kind = {each.ref("Kind"): each for each in units}
        self._groups = [each for each in records.of_class("ProcResGroup") if each.ref("SchedModel") == model]
        self._burdened = cache(self._with_wider)

    def throughput(self, descriptions: Sequence[Record], micro_ops: int) -> float:
        """That of the busiest resource; without any, the width of issue decides."""
        busy: Counter[str] = Counter()
        for name, acquire, release in _uses(descriptions):
            for burdened in self._burdened(name):
                busy[burdened] += release if self._counts_waiting else release - acquire
        loads = [cycles / units for name, cycles in busy.items() if cycles and (units := self._units(name))]
        return round(max(loads, default=micro_ops / self._issue_width), 2)

    def _with_wider(self, name: str) -> list[str]:
        """A resource, those that it is a part of, and the groups that hold it whole."""
        record = self._resolved(name)
        members, names = set(record.refs("Resources")) or {name}, [name]
        while wider := record.ref("Super"):
            record = self._resolved(wider)
            names.append(record.name)
        holders = (group for group in self._groups if members <= set(group.refs("Resources")))
        return names + [group.name for group in holders if group.name != name]

    def _units(self, name: str) -> int:
        record = self._resolved(name)
        return sum(map(self._units, record.refs("Resources"))) or record.integer("NumUnits") or 0

    def _resolved(self, name: str) -> Record:
        return self._of_kind.get(name) or self._records[name]


def held_resources(descriptions: Iterable[Record]) -> tuple[tuple[str, int], ...]:
    """Each resource that some WriteRes records name, with the cycles for which they hold it."""
    held: Counter[str] = Counter()
    for name, acquire, release in _uses(descriptions):
        held[name] += release - acquire
    return tuple((+held).items())


def _uses(descriptions: Iterable[Record]) -> Iterator[tuple[str, int, int]]:
    for description in descriptions:
        names = description.refs("ProcResources")
        releases = next(filter(None, map(description.items, _HELD_FIELDS)), (1,) * len(names))
        acquires = description.items("AcquireAtCycles") or (0,) * len(names)
        for name, release, acquire in zip(names, releases, acquires, strict=False):
            if isinstance(release, int) and isinstance(acquire, int):
                yield name, acquire, release
