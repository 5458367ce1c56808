"""The edited lines behind one unit's changed, added and removed records."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple, ParamSpec

from webref.model.places import Place
from webref.model.records.record import Record
from webref.parsing.unit_syntax import parse_unit
from webref.tracing.counterparts import Outline
from webref.tracing.differences import field_edits, record_edits
from webref.tracing.edits import EditedText
from webref.tracing.patch import Patch
from webref.tracing.program import Program
from webref.tracing.records import Records, Side
from webref.tracing.silencing import newest
from webref.tracing.values import (
    NO_EDITS,
    Edits,
    Line,
    Role,
    UntraceableError,
)

# What evaluating text that tblgen accepts can raise, where this package misreads it.
_MISREAD = (UntraceableError, LookupError, TypeError, ValueError, ArithmeticError, RecursionError)
_FEW_LINES = 10

_Arguments = ParamSpec("_Arguments")


class Blamed(NamedTuple):
    """The first two are empty where webref cannot tell."""

    edited: tuple[Place, ...] = ()  # lines of the new files
    removed: tuple[Place, ...] = ()  # lines that only the old files have
    # Also the lines that may have a part in it, each with whether it is the old side's.
    involved: frozenset[tuple[Place, bool]] = frozenset()

    def places(self) -> list[tuple[Place, bool]]:
        return [*((place, False) for place in self.edited), *((place, True) for place in self.removed)]


class Tracer:
    """With `by_one_tblgen`, nothing but the edits can have changed a record."""

    def __init__(self, old: Side, new: Side, *, by_one_tblgen: bool = True) -> None:
        self._sides = old, new
        self._patch = Patch(old.tree, new.tree)
        self._by_one_tblgen = by_one_tblgen

    def changed(self, old: Record, new: Record, name: str) -> Blamed:
        before, after = self._evaluators
        was, now = (_tried(field_edits, *each, name) for each in ((before, old, new), (after, new, old)))
        return self._blamed(was, now)

    def added(self, record: Record, removed: Iterable[Record] = ()) -> Blamed:
        """A changed anonymous record is both added and removed, and perhaps only one meets the edit."""
        now = _tried(record_edits, self._evaluators[1], record)
        was = NO_EDITS if _strongest(now) else self._of_twins(record, removed, is_old=False)
        return _with_own_lines(self._blamed(was, now), record, is_old=False)

    def removed(self, record: Record, added: Iterable[Record] = ()) -> Blamed:
        was = _tried(record_edits, self._evaluators[0], record)
        now = NO_EDITS if _strongest(was) else self._of_twins(record, added, is_old=True)
        return _with_own_lines(self._blamed(was, now), record, is_old=True)

    @cached_property
    def _evaluators(self) -> tuple[Records, Records]:
        old, new = self._sides
        programs = (
            Program(parse_unit(unit.root, unit.include_folders, tree)) for unit, tree, *_ in self._sides
        )
        before, after = (
            Outline(each, self._patch, is_old) for each, is_old in zip(programs, (True, False), strict=True)
        )
        before.other, after.other = after, before
        return Records(before.program, EditedText(before), old, new), Records(
            after.program, EditedText(after), new, old
        )

    def _of_twins(self, record: Record, others: Iterable[Record], *, is_old: bool) -> Edits:
        """The edits of the other side's record that the same statement makes, and that is most like it."""
        outline, first = self._evaluators[not is_old].edited.outline, record.origin[0]
        part = outline.part_on(first.path, first.line)
        if not (record.is_anonymous and part and (twin := outline.counterpart(part))):
            return NO_EDITS
        values = {(field.name, field.value) for field in record.fields()}
        nearest = max(
            (
                each
                for each in others
                if (each.origin[0].path, each.origin[0].line) == (twin.path, twin.node.line)
            ),
            key=lambda each: sum((field.name, field.value) in values for field in each.fields()),
            default=None,
        )
        return _tried(record_edits, self._evaluators[is_old], nearest) if nearest else NO_EDITS

    def _blamed(self, was: Edits, now: Edits) -> Blamed:
        """What the value is made of now, and what it has lost. Old words that were replaced count only where
        nothing else does, since the new value would have met their replacement if that mattered."""
        lost = frozenset((role, line) for role, line in was if not line.is_replaced)
        lines = (
            _strongest(now) | _strongest(lost)
            or _strongest(was)
            or _in_role(now | lost, Role.POSITION)
            or _in_role(was, Role.POSITION)
            or self._only_edit
        )
        places = {(Place(line.path, line.line), line.is_old) for line in lines}
        edited, removed = (
            tuple(sorted(at for at, is_old in places if is_old == side)) for side in (False, True)
        )
        involved = frozenset((Place(line.path, line.line), line.is_old) for _, line in was | now)
        return Blamed(edited, removed, involved | places)

    @cached_property
    def _only_edit(self) -> set[Line]:
        """Where the unit has a single edit of a few lines, that is the cause of every change."""
        paths = {path for side in self._sides for path in side.unit.files}
        if not (self._by_one_tblgen and (found := self._patch.only_edit(paths))):
            return set()
        path, edit = found
        lines = {
            Line(path, at, is_old)
            for is_old in (True, False)
            for at in edit.lines(is_old)
            if self._patch.file(path).has_words(at, is_old)
        }
        return set(newest(lines)) if len(lines) <= _FEW_LINES else set()


def _tried(
    trace: Callable[_Arguments, Edits], *arguments: _Arguments.args, **named: _Arguments.kwargs
) -> Edits:
    try:
        return trace(*arguments, **named)
    except _MISREAD:
        return NO_EDITS


def _strongest(edits: Edits) -> set[Line]:
    return _in_role(edits, Role.VALUE) or _in_role(edits, Role.CHOICE)


def _with_own_lines(blamed: Blamed, record: Record, *, is_old: bool) -> Blamed:
    places = {place for field in record.fields() for place in (field.place, *field.via)}
    places.update(Place(step.path, step.line) for step in record.origin)
    return blamed._replace(involved=blamed.involved.union((place, is_old) for place in places))


def _in_role(edits: Edits, role: Role) -> set[Line]:
    return {line for own, line in edits if own == role}
