"""The edits behind just those parts of a value in which the two sides differ."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from webref.model.records import values as stored
from webref.model.records.record import ANONYMOUS_NAME, Record
from webref.tracing.instances import Instance
from webref.tracing.records import Records, Side
from webref.tracing.values import (
    NO_EDITS,
    Bits,
    Dag,
    Edits,
    Items,
    Traced,
    UntraceableError,
    as_choice,
    has_value_edit,
    number,
    parts_of,
)

_MAX_CANDIDATES = 200


def field_edits(records: Records, record: Record, other: Record, name: str) -> Edits:
    records.steps = 0
    return _of_field(records, Instance(record.name, record.classes), record, other, name)


def record_edits(records: Records, record: Record) -> Edits:
    """A named record is there because of its name. An anonymous one is new as soon as any value of it is."""
    records.steps = 0
    for made in records.candidates(record)[:_MAX_CANDIDATES]:
        instance = Instance(record.name, record.classes)
        records.fill(instance, made)
        if not record.is_anonymous or has_value_edit(instance.existence):
            return instance.existence
        if all(agrees(records.field(instance, name), record.value(name)) for name in record.layout):
            return instance.existence | _of_all(records, Traced(replace(instance, name=None)))
    raise UntraceableError(record.name)


def _of_field(records: Records, instance: Instance, record: Record, other: Record, name: str) -> Edits:
    if record.field(name) is None:
        return NO_EDITS
    if other.field(name) is None:
        return records.declaration(instance, name)
    value, was = record.value(name), other.value(name)
    if isinstance(value, stored.Bits) and isinstance(was, stored.Bits) and len(value.bits) == len(was.bits):
        changed = [at for at, bit in enumerate(value.bits) if bit != was.bits[at]]
        traced = Traced(Bits(records.bits(instance, name, changed)))
        value, was = stored.Bits(tuple(value.bits[at] for at in changed)), None
    else:
        traced = records.field(instance, name)
    if not agrees(traced, value):
        raise UntraceableError("llvm-tblgen has another value")
    return _differing(records, traced, value, was)


def _differing(records: Records, traced: Traced, value: stored.Value, was: stored.Value) -> Edits:
    """What led to a value counts for less where each of its parts that differ was itself edited."""
    parts = list(_of_parts(records, traced, value, was))
    is_explained = parts and all(map(has_value_edit, parts))
    return (as_choice(traced.edits) if is_explained else traced.edits).union(*parts)


def _of_parts(records: Records, traced: Traced, value: stored.Value, was: stored.Value) -> Iterator[Edits]:
    own = traced.value
    if isinstance(own, Instance) and own.name is None and (pair := _inline_records(records, value, was)):
        now, before = pair
        for name in now.layout:
            if not (before.field(name) and _is_same(records, now.value(name), before.value(name))):
                yield _of_field(records, own, now, before, name)
    elif isinstance(own, Items) and isinstance(value, tuple) and isinstance(was, tuple):
        yield from _of_items(records, own, value, was)
    elif isinstance(own, Dag) and isinstance(value, stored.Dag) and isinstance(was, stored.Dag):
        yield from _of_items(records, [own.operator], [value.operator], [was.operator])
        yield from _of_items(records, own.args, value.args, was.args)
        yield from _of_items(records, own.names, value.names, was.names)
        yield from filter(None, [own.operator_name.edits])
    else:
        yield _of_all(records, Traced(own))


def _of_items(
    records: Records, own: Sequence[Traced], value: Sequence[stored.Value], was: Sequence[stored.Value]
) -> Iterator[Edits]:
    """Items pair by their position, or by their value where there are more or fewer."""
    if len(value) == len(was):
        for item, now, before in zip(own, value, was, strict=True):
            if not _is_same(records, now, before):
                yield _differing(records, item, now, before)
        return
    spare = Counter(_identity(records.other, each) for each in was)
    identities = [_identity(records.side, each) for each in value]
    counts = Counter(identities)
    yield from (
        _of_all(records, item) for item, key in zip(own, identities, strict=True) if counts[key] > spare[key]
    )


def _of_all(records: Records, traced: Traced) -> Edits:
    """An inline record counts by all that it holds."""
    own = traced.value
    if isinstance(own, Instance) and own.name is None:
        parts: Iterable[Traced] = (records.field(own, name) for name in records.field_names(own))
    else:
        parts = parts_of(own)
    return traced.edits.union(*(_of_all(records, part) for part in parts))


def _inline_records(records: Records, value: stored.Value, was: stored.Value) -> tuple[Record, Record] | None:
    if isinstance(value, stored.Ref) and isinstance(was, stored.Ref):
        now, before = records.side.record(value.name), records.other.record(was.name)
        if now and before and before.is_anonymous:
            return now, before
    return None


def _is_same(records: Records, value: stored.Value, was: stored.Value) -> bool:
    return _identity(records.side, value) == _identity(records.other, was)


def _identity(side: Side, value: stored.Value) -> Hashable:
    """The value, in which an anonymous record stands as its values and its own classes."""
    match value:
        case stored.Ref(name) if record := side.record(name) if ANONYMOUS_NAME.fullmatch(name) else None:
            return record.digest, record.parents
        case stored.Dag():
            return _identity(side, (value.operator, *value.args)), value.names
        case tuple():
            return tuple(_identity(side, each) for each in value)
    return value


def agrees(traced: Traced, value: stored.Value) -> bool:
    """Whether it is what tblgen gave, as far as that is resolved."""
    own = traced.value
    if isinstance(value, stored.Bits):
        return _all_agree(own, value.bits) if isinstance(own, Bits) else number(traced) == value.number()
    if isinstance(value, stored.Dag):
        return isinstance(own, Dag) and _all_agree((own.operator, *own.args), (value.operator, *value.args))
    if isinstance(value, tuple):
        return isinstance(own, Items) and _all_agree(own, value)
    if isinstance(value, stored.Ref) and isinstance(own, Instance):
        return own.name in (None, value.name)
    if isinstance(value, str):
        return isinstance(own, str) and (own == value or "anonymous_" in value)
    return number(traced) == value if isinstance(value, int) else own is None or number(traced) is None


def _all_agree(parts: Iterable[Traced], values: tuple[stored.Value, ...]) -> bool:
    parts = list(parts)
    return len(parts) == len(values) and all(map(agrees, parts, values))
