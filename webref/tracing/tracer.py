"""The edited lines behind one unit's changed, added and removed records."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from webref.model.places import Place
from webref.model.records import values as stored
from webref.model.records.record import Record
from webref.model.source.corpus import Tree, Unit
from webref.parsing.unit_syntax import parse_unit
from webref.tracing.edits import edited_tokens
from webref.tracing.instances import Instance
from webref.tracing.program import Program
from webref.tracing.records import Records
from webref.tracing.values import (
    NO_EDITS,
    Bits,
    Dag,
    Edits,
    Items,
    Role,
    Traced,
    UntraceableError,
    all_edits,
    number,
    parts_of,
)

# What evaluating text that tblgen accepts can raise, where this package misreads it.
_MISREAD = (UntraceableError, LookupError, TypeError, ValueError, ArithmeticError, RecursionError)
_MAX_CANDIDATES = 200


class Side(NamedTuple):
    unit: Unit
    tree: Tree
    record: Callable[[str], Record | None]
    of_class: Callable[[str], Iterable[str]]  # the names of its records


class Blamed(NamedTuple):
    """The first two are empty where webref cannot tell."""

    edited: tuple[Place, ...] = ()  # lines of the new files
    removed: tuple[Place, ...] = ()  # lines that only the old files have
    # Also the lines that may have a part in it, each with whether it is the old side's.
    involved: frozenset[tuple[Place, bool]] = frozenset()

    def places(self) -> list[tuple[Place, bool]]:
        return [*((place, False) for place in self.edited), *((place, True) for place in self.removed)]


class Tracer:
    def __init__(self, old: Side, new: Side) -> None:
        self._sides = old, new

    def changed(self, old: Record, new: Record, name: str) -> Blamed:
        before, after = self._evaluators
        return self._blamed(
            lambda: _field_edits(before, old, new, name), lambda: _field_edits(after, new, old, name)
        )

    def added(self, record: Record) -> Blamed:
        blamed = self._blamed(lambda: NO_EDITS, lambda: _record_edits(self._evaluators[1], record))
        return _with_own_lines(blamed, record, is_old=False)

    def removed(self, record: Record) -> Blamed:
        blamed = self._blamed(lambda: _record_edits(self._evaluators[0], record), lambda: NO_EDITS)
        return _with_own_lines(blamed, record, is_old=True)

    @cached_property
    def _evaluators(self) -> tuple[Records, Records]:
        old, new = (
            Program(parse_unit(unit.root, unit.include_folders, tree)) for unit, tree, *_ in self._sides
        )
        dropped, added = edited_tokens(old.files, new.files)
        before, after = self._sides
        return Records(old, dropped, *before[2:]), Records(new, added, *after[2:])

    def _blamed(self, in_old: Callable[[], Edits], in_new: Callable[[], Edits]) -> Blamed:
        """What the value is made of now comes first. Only then counts what it was made of, and has lost."""
        try:
            now = in_new()
            edited = _in_role(now, Role.VALUE) or _in_role(now, Role.CHOICE)
            was = NO_EDITS if edited else in_old()
        except _MISREAD:
            return Blamed()
        lost = _in_role(was, Role.VALUE) or _in_role(was, Role.CHOICE)
        edited = edited or (() if lost else _in_role(now, Role.POSITION))
        lost = lost or (() if edited else _in_role(was, Role.POSITION))
        survivors = self._evaluators[0].edited.survivors
        edited = edited or tuple(sorted({survivors[place] for place in lost if place in survivors}))
        involved = frozenset(
            (place, is_old) for is_old, edits in ((False, now), (True, was)) for _, place in edits
        )
        removed = tuple(place for place in lost if place not in survivors)
        return Blamed(edited, removed, involved)


def _with_own_lines(blamed: Blamed, record: Record, *, is_old: bool) -> Blamed:
    places = {place for field in record.fields() for place in (field.place, *field.via)}
    places.update(Place(step.path, step.line) for step in record.origin)
    return blamed._replace(involved=blamed.involved.union((place, is_old) for place in places))


def _in_role(edits: Edits, role: Role) -> tuple[Place, ...]:
    return tuple(sorted(place for own, place in edits if own == role))


def _field_edits(records: Records, record: Record, other: Record, name: str) -> Edits:
    if record.field(name) is None:
        return NO_EDITS
    records.steps = 0
    instance, value, was = Instance(record.name, record.classes), record.value(name), other.value(name)
    if isinstance(value, stored.Bits) and isinstance(was, stored.Bits) and len(value.bits) == len(was.bits):
        changed = [at for at, bit in enumerate(value.bits) if bit != was.bits[at]]
        traced = Traced(Bits(records.bits(instance, name, changed)))
        value, was = stored.Bits(tuple(value.bits[at] for at in changed)), None
    else:
        traced = records.field(instance, name)
    if not agrees(traced, value):
        raise UntraceableError("llvm-tblgen has another value")
    return frozenset().union(*_differing(records, traced, value, was))


def _differing(records: Records, traced: Traced, value: stored.Value, was: stored.Value) -> Iterator[Edits]:
    """The edits of the parts that the other side lacks. An inline record counts by all that it holds."""
    yield traced.edits
    own = traced.value
    if isinstance(own, Instance) and own.name is None:
        for name in records.field_names(own):
            yield from _differing(records, records.field(own, name), None, None)
    elif isinstance(own, Items) and isinstance(value, tuple) and isinstance(was, tuple):
        for at, item in enumerate(own):
            is_kept = value[at] in was if len(value) != len(was) else value[at] == was[at]
            if not is_kept or "anonymous_" in str(value[at]):
                yield from _differing(records, item, None, None)
    elif isinstance(own, Dag | Items):
        for part in parts_of(own):
            yield from _differing(records, part, None, None)
    else:
        yield all_edits([traced])


def _record_edits(records: Records, record: Record) -> Edits:
    """A named record is there because of its name. An anonymous one is new as soon as any value of it is."""
    records.steps = 0
    for made in records.candidates(record)[:_MAX_CANDIDATES]:
        instance = Instance(record.name, record.classes)
        records.fill(instance, made)
        if not record.is_anonymous or _in_role(instance.existence, Role.VALUE):
            return instance.existence
        if all(agrees(records.field(instance, name), record.value(name)) for name in record.layout):
            return instance.existence.union(
                *_differing(records, Traced(replace(instance, name=None)), None, None)
            )
    raise UntraceableError(record.name)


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
