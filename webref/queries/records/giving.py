"""The line that gives a field its value.

llvm-tblgen names the line that sets a field, but `let AsmString = asm;` only passes on a template argument.
So the argument is followed back, through the classes and the defms that made the record, until a line says
something of its own.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from webref.model.places import Place, Step
from webref.model.records.classes import ClassFact, Definition, Member, MulticlassFact
from webref.model.records.record import Record
from webref.model.source.corpus import INTRINSICS
from webref.store.snapshot import Snapshot

_STRING = r'"(?:\\.|[^"\\])*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_PUNCTUATION = re.compile(rf"{_STRING}|[<(\[{{]|[>)\]}}]|,")
_NAMED_ARGUMENT = re.compile(r"(\w+)\s*=(?!=)")
_NAME = re.compile(r"(?<![!.\w$])[A-Za-z_]\w*")
_MEMBER_OF = re.compile(r"\w\.(\w+)")
_PARENT = re.compile(r"[:,]\s*(\w+)")
_WORDS_OR_OPERANDS = re.compile(r"\((?:outs|ins)\b")
_MOST_LINES = 40  # of a statement, in which its parents are looked for


@dataclass(frozen=True, eq=False)
class _Scope:
    """A class or a multiclass, without what makes its fact large."""

    name: str
    statement: Step
    parameters: dict[str, Member]
    parents: frozenset[str]
    values: dict[tuple[str, int], str]  # what its body sets, by field and line

    def holds(self, path: str, line: int) -> bool:
        return path == self.statement.path and self.statement.line <= line <= self.statement.last_line


def given_at(snapshot: Snapshot, unit: str, record: Record, name: str, donor: Record | None = None) -> Place:
    """The record must have the field. `donor` is the pseudo that a real form copies fields from."""
    field = record.field(name)
    assert field is not None
    if field.via:
        is_donated = donor is not None and (copied := donor.field(name)) and copied.place == field.place
        return given_at(snapshot, unit, donor, name) if donor and is_donated else field.place
    lineage = snapshot.memo(_lineage, unit)(record.classes, field.path, field.line)
    if not lineage:
        return field.place
    text, place = lineage[0].values.get((name, field.line), ""), field.place
    for scope, user in _uses(snapshot, unit, record, lineage):
        if donor and "." in text and (copies := list(filter(donor.field, _MEMBER_OF.findall(text)))):
            return given_at(snapshot, unit, donor, copies[-1])
        passed = snapshot.memo(_followed)(text, field.type, scope, user)
        if passed is None:
            break
        text, place = passed
    return place


def instead_of(
    snapshot: Snapshot, unit: str, record: Record, place: Place, donor: Record | None = None
) -> Place:
    """`given_at` for the field that was set at this place."""
    name = next((f.name for f in record.fields() if f.line == place.line and f.path == place.path), None)
    return given_at(snapshot, unit, record, name, donor) if name else place


def _lineage(snapshot: Snapshot, unit: str, names: tuple[str, ...], path: str, line: int) -> list[_Scope]:
    """Of a record's classes, the one that holds a line, and those that derive from it in turn."""
    classes = list(filter(None, map(snapshot.memo(_scope, ClassFact, unit), names)))
    lineage = [scope for scope in classes if scope.holds(path, line)][:1]
    while lineage and (child := next((each for each in classes if lineage[-1].name in each.parents), None)):
        lineage.append(child)
    return lineage


def _uses(
    snapshot: Snapshot, unit: str, record: Record, lineage: list[_Scope]
) -> Iterator[tuple[_Scope, Step]]:
    """From a class outwards, each class or multiclass with the statement that gives it its arguments."""
    for scope, child in pairwise(lineage):
        yield scope, child.statement
    yield lineage[-1], record.origin[-1]
    for inner, outer in pairwise(reversed(record.origin)):
        named = snapshot.memo(_multiclasses, unit)(outer)
        enclosing = next((each for each in named if each.holds(inner.path, inner.line)), None)
        if enclosing is None:
            return
        yield enclosing, outer


def _followed(
    snapshot: Snapshot, text: str, type_name: str, scope: _Scope, user: Step
) -> tuple[str, Place] | None:
    """A value's text and type in a scope, to the argument that a statement passes for it."""
    parameter = _passed_on(text, scope, type_name)
    return None if parameter is None else _argument(snapshot, user, scope, parameter)


def _passed_on(text: str, scope: _Scope, type_name: str) -> Member | None:
    """The parameter that a value comes from, unless the value has words or operands of its own."""
    strings = "".join(re.sub(r"\\.", "", found) for found in re.findall(_STRING, text))
    if re.search(r"\w\w", strings) or _WORDS_OR_OPERANDS.search(text):
        return None
    named = [scope.parameters.get(name) for name in _NAME.findall(re.sub(_STRING, "", text))]
    alike = [parameter for parameter in named if parameter and parameter.type == type_name]
    order = list(scope.parameters.values())
    alike.sort(key=order.index)  # a class lists what matters first, and separators and the like last
    return alike[0] if alike else named[0] if named and all(named) else None


def _argument(snapshot: Snapshot, user: Step, scope: _Scope, parameter: Member) -> tuple[str, Place]:
    """What a statement passes for a parameter, or else its default, which is followed no further."""
    source = _source(snapshot, user)
    opening = re.search(rf"[:,]\s*{scope.name}\s*<", source)
    position = list(scope.parameters).index(parameter.name)
    for at, (start, end) in enumerate(_items(source, opening.end()) if opening else ()):
        text = source[start:end].strip()
        named = _NAMED_ARGUMENT.match(text)
        if named[1] == parameter.name if named else at == position:
            line = user.line + source.count("\n", 0, source.index(text, start))
            return text[named.end() :] if named else text, Place(user.path, line)
    return "", Place(parameter.path, parameter.line) if parameter.value else Place(user.path, user.line)


def _items(source: str, start: int) -> Iterator[tuple[int, int]]:
    """The spans of a list of arguments that opens before `start`."""
    depth = 0
    for mark in _PUNCTUATION.finditer(source, start):
        if depth == 0 and mark[0] in (",", ">"):
            yield start, mark.start()
            if mark[0] == ">":
                return
            start = mark.end()
        else:
            depth += (mark[0] in "<([{") - (mark[0] in ">)]}")


def _multiclasses(snapshot: Snapshot, unit: str, statement: Step) -> list[_Scope]:
    """Those that it derives from or instantiates."""
    known, scopes = snapshot.cached(_multiclass_names), snapshot.memo(_scope, MulticlassFact, unit)
    names = (name for name in _PARENT.findall(_source(snapshot, statement)) if name in known)
    return list(filter(None, map(scopes, names)))


def _multiclass_names(snapshot: Snapshot) -> frozenset[str]:
    units = snapshot.manifest.units
    return frozenset(name for unit in units for name in snapshot.entries.names("multiclass", unit.name))


def _source(snapshot: Snapshot, statement: Step) -> str:
    """Without comments, on the same lines."""
    last = min(statement.last_line, statement.line + _MOST_LINES)
    text = snapshot.files.text(statement.path, statement.line, last)
    return _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)


def _scope(snapshot: Snapshot, kind: type[Definition], unit: str, name: str) -> _Scope | None:
    fact = snapshot.facts.get(kind, unit, name) or snapshot.facts.get(kind, INTRINSICS, name)
    if fact is None:
        return None
    fields = fact.fields if isinstance(fact, ClassFact) else ()
    return _Scope(
        name,
        Step("class", fact.path, fact.line, fact.last_line),
        {parameter.name: parameter for parameter in fact.arguments},
        frozenset(parent.name for parent in fact.parents),
        {(member.name, member.line): member.value for member in fields},
    )
