"""Links for the record names inside TableGen values."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Protocol

from webref.model.records.values import name_spans
from webref.store.records import RecordName
from webref.store.snapshot import Snapshot

Mentions = dict[str, RecordName]


class Typed(Protocol):
    @property
    def type(self) -> str: ...
    @property
    def value(self) -> str: ...


@lru_cache(maxsize=1 << 13)
def _name_spans(type_name: str, text: str) -> tuple[tuple[int, int], ...]:
    return tuple(name_spans(type_name, text))


def mentions(snapshot: Snapshot, unit: str, fields: Iterable[Typed]) -> Mentions:
    """The records that the values name."""
    named = snapshot.memo(_named_in, unit)
    return {name: record for field in fields for name, record in named(field.type, field.value).items()}


def _named_in(snapshot: Snapshot, unit: str, type_name: str, text: str) -> Mentions:
    return snapshot.records.locate(unit, {text[start:end] for start, end in _name_spans(type_name, text)})


def named_by(field: Typed, mentioned: Mentions) -> tuple[tuple[str, RecordName], ...]:
    """The items of `mentioned` that this value names."""
    if not (spans := _name_spans(field.type, field.value)):
        return ()
    names = [field.value[start:end] for start, end in spans]
    return tuple([(name, mentioned[name]) for name in names if name in mentioned])


def value_parts(field: Typed, mentioned: Mapping[str, RecordName]) -> list[str | RecordName]:
    """A value's text, with each record that it names set apart."""
    parts: list[str | RecordName] = []
    at = 0
    for start, end in _name_spans(field.type, field.value):
        if record := mentioned.get(field.value[start:end]):
            parts += field.value[at:start], record
            at = end
    return [*parts, field.value[at:]]


def readable_value(field: Typed, mentioned: Mapping[str, RecordName]) -> str:
    """A value's text, with each anonymous record shown by its class and values."""
    parts = value_parts(field, mentioned)
    return "".join(part if isinstance(part, str) else part.label or part.name for part in parts)
