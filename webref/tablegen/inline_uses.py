"""Finds the value, such as `Box<2>`, that made each inline record.

From LLVM 20 on tblgen gives that line itself. Before, it gives the line of `class Box`.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from webref.model.places import Place, Step
from webref.model.records.record import ANONYMOUS_NAME, Record, RecordSet
from webref.model.records.values import Bits, Ref, Value
from webref.parsing import syntax
from webref.parsing.unit_syntax import Inclusion
from webref.tablegen.sites import Site, Sites

# Parents are no values, and nested statements are walked in their own turn.
_NOT_VALUES = ("parents", "body", "otherwise")


class _Use(NamedTuple):
    order: int  # in which tblgen reads them
    step: Step
    statement: Place  # of the class, def or other statement that holds it
    is_literal: bool  # in all its arguments, so that it makes just one record


# A class's uses: by the fields that copy their literal arguments, then by those arguments.
_Uses: TypeAlias = dict[tuple[str, ...], dict[tuple[Value, ...], list[_Use]]]


def place_inline_records(records: RecordSet, root: Inclusion, sites: Sites) -> None:
    """Where the use cannot be told, the origin stays at the class, and its kind says so."""
    misplaced = {
        record.name: (record, site)
        for record in records
        if record.is_inline and record.classes and (site := sites.classes.get(record.classes[-1]))
        if isinstance(site.statement, syntax.Class)
        if (record.place.path, record.place.line) == (site.step.path, site.statement.name.line)
    }
    if not misplaced:
        return
    uses = _uses(records, root, sites)
    holders = _holders(records)
    for record, site in misplaced.values():
        use = _chosen(_fitting(uses[record.classes[-1]], record), holders.get(record.name), sites)
        record.origin = (use.step if use else Step("class", site.step.path, record.place.line),)


def _fitting(uses: _Uses, record: Record) -> list[_Use]:
    def value(name: str) -> Value:
        found = record.value(name)
        return found.number() if isinstance(found, Bits) else found

    return sorted(
        use for names, by_values in uses.items() for use in by_values.get(tuple(map(value, names)), ())
    )


def _chosen(fitting: list[_Use], holder: Record | None, sites: Sites) -> _Use | None:
    if fitting and (fitting[0].is_literal or all(use.step == fitting[0].step for use in fitting)):
        return fitting[0]
    if holder:
        bases = (sites.classes[name].step for name in holder.classes if name in sites.classes)
        places = {Place(step.path, step.line) for step in (*holder.origin, *bases)}
        near = [use for use in fitting if use.statement in places]
        if len({use.step for use in near}) == 1:
            return near[0]
    return next((use for use in fitting if use.is_literal), None)


def _holders(records: RecordSet) -> dict[str, Record]:
    """For each anonymous record, one that a `def` made and that holds it in a field."""
    unseen = {at for at, field in enumerate(records.table) if "anonymous_" in field.value}
    found: dict[str, Record] = {}
    for record in records:
        if not record.is_inline and (holding := unseen.intersection(record.field_ids)):
            unseen -= holding
            for at in holding:
                for name in ANONYMOUS_NAME.findall(records.table[at].value):
                    found.setdefault(name, record)
    return found


def _uses(records: RecordSet, root: Inclusion, sites: Sites) -> dict[str, _Uses]:
    found: dict[str, _Uses] = defaultdict(dict)
    order = count()
    copies: dict[str, dict[str, str]] = {}
    for inclusion, statement, _ in root.walk():
        around = Place(inclusion.path, statement.line)
        for value in _inline_values(statement):
            name = value.name.text
            if name in sites.classes and name in records.classes:
                if name not in copies:
                    copies[name] = {field.value: field.name for field in records.classes[name].fields()}
                literals = dict(_literals(value, sites.classes[name], copies[name], records))
                step = Step("def", inclusion.path, value.name.line)
                use = _Use(next(order), step, around, len(literals) == len(value.arguments))
                found[name].setdefault(tuple(literals), {}).setdefault(tuple(literals.values()), []).append(
                    use
                )
    return found


def _literals(
    value: syntax.ClassRef, site: Site, copies: dict[str, str], records: RecordSet
) -> Iterator[tuple[str, Value]]:
    assert isinstance(site.statement, syntax.Class)
    for argument, declared in zip(value.arguments, site.statement.template_args, strict=False):
        field = copies.get(f"{value.name.text}:{(argument.name or declared.name).text}")
        given = argument.value
        if field and isinstance(given, syntax.Text | syntax.Integer):
            yield field, given.value
        elif field and isinstance(given, syntax.Name) and records.get(given.text):
            yield field, Ref(given.text)


def _inline_values(statement: syntax.Statement) -> Iterator[syntax.ClassRef]:
    pending: list[object] = [
        getattr(statement, name) for name in statement.__struct_fields__ if name not in _NOT_VALUES
    ]
    pending += [parent.arguments for parent in getattr(statement, "parents", ())]
    if isinstance(statement, syntax.Class | syntax.Def):
        pending.append(statement.body)
    pending.reverse()
    while pending:
        node = pending.pop()
        if isinstance(node, syntax.ClassRef):
            yield node
        if isinstance(node, tuple):
            pending += reversed(node)
        elif isinstance(node, Struct) and not isinstance(node, syntax.Name | syntax.Integer | syntax.Text):
            pending += [getattr(node, name) for name in reversed(node.__struct_fields__)]
