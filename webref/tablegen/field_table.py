"""Changes the table of distinct fields that a unit's records share."""

from array import array
from collections.abc import Callable
from typing import TypeVar, cast

from webref.model.records.record import Field, Record, RecordSet

_Key = TypeVar("_Key")


class Numbering(dict[_Key, int]):
    """Asks `number` about a key that it lacks, so that `map` can look up millions without running Python."""

    def __init__(self, number: Callable[[_Key], int], known: dict[_Key, int]) -> None:
        super().__init__(known)
        self._number = number

    def __missing__(self, key: _Key) -> int:
        return self._number(key)


def field_ids(record: Record) -> "array[int]":
    """A record's positions in the table, to be changed in place. The dump reader gives each its own array."""
    return cast("array[int]", record.field_ids)


def compact(records: RecordSet) -> None:
    """Drops the fields that no record holds, and merges those that are equal."""
    kept: dict[Field, int] = {}

    def keep(old: int) -> int:
        renumbered[old] = kept.setdefault(records.table[old], len(kept))
        return renumbered[old]

    renumbered: Numbering[int] = Numbering(keep, {})
    for record in (*records.classes.values(), *records):
        record.field_ids = array("I", list(map(renumbered.__getitem__, record.field_ids)))
    records.table[:] = kept
