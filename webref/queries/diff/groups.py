"""Gathers the records whose field changed alike, and for the same reason."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from webref.queries.diff.blame import Blame, Cause, Key, Traces
from webref.queries.diff.comparison import Comparison, FieldChange, Subject
from webref.queries.diff.details import narrowed
from webref.tracing.tracer import Blamed

MAX_GROUPS = 30
_GROUP_EXAMPLES = 3
_MOST_CAUSES = 5

# A change as it is shown: the field or its bits, and the parts of the two values that differ.
Shown = tuple[str, str | None, str | None]


class Group(Struct):
    """One change that several records share. `old` and `new` are the whole values of the first."""

    id: int
    field: str
    old: str | None
    new: str | None
    count: int
    examples: list[Subject]
    cause: Cause  # the first of `causes`
    causes: tuple[Cause, ...] = ()
    shown: Shown = ("", None, None)
    part: int = 0  # which of the groups with this change it is, counting from 1
    is_sampled: bool = False  # not all its records were traced, so the causes are those of the first
    more_causes: int = 0  # that `causes` leaves out


class Alike(Struct):
    """The records whose change reads the same."""

    change: FieldChange  # the first
    members: list[Subject]

    def parts(self, traces: Traces) -> list[list[Subject]]:
        """Apart by their edited lines, where those are known for all."""
        by_cause: dict[object, list[Subject]] = defaultdict(list)
        for subject in self.members:
            if (blamed := traces.blamed.get((subject, self.change.field))) is None:
                return [self.members]
            by_cause[blamed.edited, blamed.removed].append(subject)
        return list(by_cause.values())


def alike(comparison: Comparison) -> list[Alike]:
    """The largest first. Values that differ only outside the changed part read the same."""
    found: dict[Shown, Alike] = {}
    reading = cache(shown)
    for subject, changes in comparison.changed.items():
        for change in changes:
            if (key := reading(change)) not in found:
                found[key] = Alike(change, [])
            found[key].members.append(subject)
    return sorted(found.values(), key=lambda each: -len(each.members))


def shown(change: FieldChange) -> Shown:
    if change.old is None or change.new is None:
        return change.field, change.old, change.new
    return narrowed(change.field, change.old, change.new)


def samples(sets: list[Alike]) -> Iterator[Key]:
    return ((each.members[0], each.change.field) for each in sets[:MAX_GROUPS])


def largest_groups(sets: list[Alike], traces: Traces, blame: Blame) -> tuple[list[Group], int]:
    """With how many there are in all."""
    parts = [(each, at, members) for each in sets for at, members in enumerate(each.parts(traces), 1)]
    groups = []
    for each, at, members in sorted(parts, key=lambda part: -len(part[2]))[:MAX_GROUPS]:
        change, key = each.change, (members[0], each.change.field)
        causes = blame.causes(key, traces.blamed.get(key, Blamed()))
        is_sampled = any((subject, change.field) not in traces.blamed for subject in members)
        counted = change.id, change.field, change.old, change.new, len(members), members[:_GROUP_EXAMPLES]
        listed, more = tuple(causes[:_MOST_CAUSES]), len(causes[_MOST_CAUSES:])
        groups.append(Group(*counted, causes[0], listed, shown(change), at, is_sampled, more))
    return groups, len(parts)
