"""TableGen values that know which edited lines they depend on."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, TypeAlias


class UntraceableError(Exception):
    """The evaluation met something that it does not know, so it names no line."""


class Role(IntEnum):
    """How an edit reaches a value. A later role counts only where the earlier ones explain nothing."""

    VALUE = 0  # it is computed from the edited text
    CHOICE = 1  # the edit names a class or a multiclass that it comes through
    POSITION = 2  # the edit is in a list of arguments or elements, where it may have shifted the others
    NONE = 3


class Line(NamedTuple):
    """An edited line."""

    path: str
    line: int
    is_old: bool = False  # then it was deleted
    is_replaced: bool = False  # the other side has other words in place of the ones that were met


Edits: TypeAlias = frozenset[tuple[Role, Line]]
NO_EDITS: Edits = frozenset()


@dataclass(eq=False)
class RecordValue:
    name: str | None  # None for one that a value such as `Lat<4>` makes
    classes: Container[str]


class Traced(NamedTuple):
    value: "int | str | Bits | Items | Dag | RecordValue | None"  # None is unset, or depends on what is
    edits: Edits = NO_EDITS  # besides those of its parts

    def after(self, edits: Edits) -> "Traced":
        return Traced(self.value, self.edits | edits) if edits else self


class Bits(tuple[Traced, ...]):
    """The least significant first."""


class Items(tuple[Traced, ...]):
    """A list."""


class Dag(NamedTuple):
    operator: Traced
    args: tuple[Traced, ...]
    names: tuple[Traced, ...]
    operator_name: Traced = Traced(None)


def parts_of(value: object) -> tuple[Traced, ...]:
    if isinstance(value, Dag):
        return (value.operator, value.operator_name, *value.args, *value.names)
    return value if isinstance(value, Bits | Items) else ()


def all_edits(values: Iterable[Traced]) -> Edits:
    """Those of the values and of their parts, but not of the records that they refer to."""
    found = NO_EDITS
    for each in values:
        found = found | each.edits if each.edits else found
        if isinstance(each.value, tuple):
            found |= all_edits(parts_of(each.value))
    return found


def has_value_edit(edits: Edits) -> bool:
    return any(role == Role.VALUE for role, _ in edits)


def as_choice(edits: Edits) -> Edits:
    return frozenset((max(role, Role.CHOICE), line) for role, line in edits)


def chosen(value: Traced, by: Edits) -> Traced:
    """What led to a value counts for less where the value itself was edited."""
    return value.after(as_choice(by) if by and has_value_edit(all_edits([value])) else by)


def number(traced: Traced) -> int | None:
    value = traced.value
    if not isinstance(value, Bits):
        return value if isinstance(value, int) else None
    known = [bit.value for bit in value if isinstance(bit.value, int)]
    return sum(bit << at for at, bit in enumerate(known)) if len(known) == len(value) else None


def signed(value: int) -> int:
    """TableGen's integers have 64 bits."""
    return (value + (1 << 63)) % (1 << 64) - (1 << 63)


def bit_of(traced: Traced, position: int) -> Traced:
    value = traced.value
    if isinstance(value, Bits):
        return value[position].after(traced.edits)
    return Traced(value >> position & 1 if isinstance(value, int) else None, traced.edits)
