"""Makes a stored record again, along the chain of statements that made it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from webref.model.places import Place, Step
from webref.model.records import values as stored
from webref.model.records.record import ANONYMOUS_NAME, Record
from webref.model.source.corpus import Tree, Unit
from webref.parsing import syntax
from webref.tracing import operators
from webref.tracing.edits import EditedText
from webref.tracing.fields import Fields
from webref.tracing.instances import Instance, Layer, Scope
from webref.tracing.program import Located, Program
from webref.tracing.values import (
    NO_EDITS,
    Bits,
    Dag,
    Edits,
    Items,
    Line,
    Role,
    Traced,
    UntraceableError,
    all_edits,
    as_choice,
    number,
)

_ANONYMOUS = "anonymous"
# What a stored value cannot tell: which anonymous record it means, an expression, or a dag operator's name.
_NOT_PLAIN = re.compile(r"anonymous_|![a-z]+[(<]|\(\w+:")
# No edit, but carried like one, as a name can use NAME through a variable.
_USES_NAME = frozenset({(Role.NONE, Line("", 0))})


class Side(NamedTuple):
    """A unit in one of the two trees, and its records as llvm-tblgen evaluated them."""

    unit: Unit
    tree: Tree
    record: Callable[[str], Record | None]
    of_class: Callable[[str], Iterable[str]]  # the names of its records


class Made(NamedTuple):
    name: Traced
    statements: tuple[
        tuple[Located, Scope], ...
    ]  # from the def outwards, each with the scope where it stands


class Records(Fields):
    def __init__(self, program: Program, edited: EditedText, side: Side, other: Side) -> None:
        super().__init__(program, edited)
        self.side, self.other = side, other
        self._globals: dict[str, Traced | None] = {}
        self._by_origin: dict[tuple[Step, ...], dict[str, list[Made]]] = {}

    def global_value(self, name: str) -> Traced | None:
        if name not in self._globals:
            self._globals[name] = self._global_value(name)
        return self._globals[name]

    def instances(self, class_name: str, pattern: str) -> Items:
        """Also those that tblgen had not yet made, in which case the result will differ from tblgen's."""
        names = (name for name in self.side.of_class(class_name) if operators.matches(name, pattern))
        found = filter(None, map(self.global_value, sorted(names, key=_numerically)))
        return Items(
            each.after(self.membership(each.value, class_name))
            for each in found
            if isinstance(each.value, Instance)
        )

    def membership(self, record: Instance, class_name: str) -> Edits:
        """Those that make it a record of the class, where the other side has no such record."""
        other = self.other.record(record.name or "")
        if not record.name or class_name not in record.classes or (other and class_name in other.classes):
            return NO_EDITS
        self.layers(record)
        statements = (located for located, _ in self.candidates_named(record.name)[0].statements)
        return record.existence.union(*(self._inheriting(each, class_name) for each in statements))

    def field(self, record: Instance, name: str) -> Traced:
        """A value that is the same on both sides explains no change, whatever was edited on the way to it."""
        if record.name and name not in record.fields and (kept := self._kept(record.name, name)):
            record.fields[name] = kept
        return super().field(record, name)

    def candidates_named(self, name: str) -> list[Made]:
        record = self.side.record(name)
        return self.candidates(record) if record else []

    def candidates(self, record: Record) -> list[Made]:
        """Several only for an anonymous record, of a statement in a loop."""
        if record.origin not in self._by_origin:
            self._by_origin[record.origin] = self._made(record.origin)
        return self._by_origin[record.origin].get(ANONYMOUS_NAME.sub(_ANONYMOUS, record.name), [])

    def layers(self, record: Instance) -> list[Layer]:
        if record.layers is None:
            made = self.candidates_named(record.name or "")
            if len(made) != 1:
                raise UntraceableError(record.name)
            return self.fill(record, made[0])
        return record.layers

    def fill(self, record: Instance, made: Made) -> list[Layer]:
        record.existence = made.name.edits - _USES_NAME
        record.layers = [
            Layer(self.program.writes(located), {None: self.body_scope(located, around, record)})
            for located, around in made.statements
        ]
        return record.layers

    def _inheriting(self, located: Located, class_name: str) -> Edits:
        found = NO_EDITS
        for parent in self.program.parents(located)[1]:
            if class_name in self.program.ancestors(base := self.program.classes[parent.name.text]):
                found |= self.edited.within(located.source.path, parent.start, parent.name.end)
                found |= self._inheriting(base, class_name)
        return found

    def _kept(self, record: str, name: str) -> Traced | None:
        own, other = self.side.record(record), self.other.record(record)
        if not (own and other) or "anonymous" in record or not (field := own.field(name)):
            return None
        was = other.field(name)
        if not was or was.value != field.value or _NOT_PLAIN.search(field.value):
            return None
        return self._plain(own.value(name))

    def _plain(self, value: stored.Value) -> Traced:
        match value:
            case stored.Ref():
                return self.global_value(value.name) or Traced(None)
            case stored.Bits():
                return Traced(Bits(Traced(bit if isinstance(bit, int) else None) for bit in value.bits))
            case stored.Dag():
                args, names = tuple(map(self._plain, value.args)), tuple(map(Traced, value.names))
                return Traced(Dag(self._plain(value.operator), args, names))
            case tuple():
                return Traced(Items(map(self._plain, value)))
        return Traced(value if isinstance(value, int | str) else None)

    def _global_value(self, name: str) -> Traced | None:
        if located := self.program.variables.get(name):
            assert isinstance(located.statement, syntax.Defvar)
            return self.variable(located.statement, self.surroundings(located))
        if members := self.program.sets.get(name):
            return Traced(Items(each for member in members for each in self._members(member)))
        record = self.side.record(name)
        return Traced(Instance(name, frozenset(record.classes))) if record else None

    def _members(self, located: Located) -> Iterator[Traced]:
        chains = dict.fromkeys(self.program.chains(located))
        for made in (
            made for rest in chains for made in self._expand(located, rest, Scope(located.source), ())
        ):
            record = self.global_value(str(made.name.value)) or Traced(
                Instance(None, self.program.ancestors(made.statements[0][0]))
            )
            if isinstance(record.value, Instance) and record.value.name is None:
                self.fill(record.value, made)
            sets = (block for block in located.enclosing if isinstance(block.statement, syntax.Defset))
            moved = (self.edited.into(located, block, Role.VALUE) for block in sets)
            yield record.after((made.name.edits - _USES_NAME).union(*moved))

    def _made(self, origin: tuple[Step, ...]) -> dict[str, list[Made]]:
        """By name, all that these statements make. Only anonymous records share one."""
        found: dict[str, list[Made]] = {}
        for located in self.program.at.get(Place(origin[0].path, origin[0].line), ()):
            if not located.multiclass_depth:
                for made in self._expand(located, origin[1:], Scope(located.source), ()):
                    found.setdefault(str(made.name.value), []).append(made)
        return found

    def _expand(
        self,
        located: Located,
        rest: Sequence[Step],
        outer: Scope,
        outwards: tuple[tuple[Located, Scope], ...],
    ) -> Iterator[Made]:
        statement = located.statement
        if isinstance(statement, syntax.Multiclass):  # one that passes its name on to those that it inherits
            yield from self._inside(located, rest, outer, _prefix(outer) or Traced(""), outwards)
            return
        for scope in self._turns(located, located.enclosing[located.multiclass_depth :], outer):
            name = self._name(located, scope, _prefix(outer))
            if isinstance(statement, syntax.Defm):
                yield from self._inside(located, rest, scope, name, ((located, scope), *outwards))
            elif not rest:
                yield Made(name.after(scope.edits), ((located, scope), *outwards))

    def _inside(
        self,
        located: Located,
        rest: Sequence[Step],
        scope: Scope,
        name: Traced,
        outwards: tuple[tuple[Located, Scope], ...],
    ) -> Iterator[Made]:
        """Goes on in whichever of the statement's multiclasses holds the next step."""
        for inner in self.program.at.get(Place(rest[0].path, rest[0].line), ()) if rest else ():
            is_inheriting = isinstance(inner.statement, syntax.Multiclass)
            if is_inheriting != (rest[0].kind == "multiclass") or not (
                is_inheriting or inner.multiclass_depth
            ):
                continue
            holder = inner if is_inheriting else inner.enclosing[inner.multiclass_depth - 1]
            for parent in self.program.parents(located)[0]:
                if self.program.multiclasses.get(parent.name.text) is holder:
                    body = self.applied(parent, holder, scope, None)
                    body.names["NAME"] = name.after(_USES_NAME)
                    yield from self._expand(inner, rest[1:], body, outwards)

    def _turns(self, located: Located, blocks: Sequence[Located], outer: Scope) -> Iterator[Scope]:
        """A scope for each time that the blocks around a statement reach it."""
        if not blocks:
            yield Scope(located.source, outer, edits=outer.edits)
            return
        block, inner = blocks[0].statement, (*blocks, located)[1].statement
        new = partial(Scope, blocks[0].source, outer)
        is_chosen = isinstance(block, syntax.Foreach | syntax.If)
        edits = outer.edits | (self.edited.into(located, blocks[0], Role.CHOICE) if is_chosen else NO_EDITS)
        scopes, body = [new(edits=edits)], syntax.nested_statements(block)
        if isinstance(block, syntax.Foreach):
            values = self.value(block.values, scopes[0])
            scopes = [
                new(
                    {block.variable.text: item.after(values.edits)},
                    edits=edits | as_choice(all_edits([item]) | values.edits),
                )
                for item in operators.as_items(values)
            ]
        elif isinstance(block, syntax.If):
            condition = self.value(block.condition, scopes[0])
            body = block.body if number(condition) else block.otherwise
            scopes = (
                [new(edits=edits | as_choice(all_edits([condition])))]
                if any(each is inner for each in body)
                else []
            )
        for scope in scopes:
            self.define(scope, body)
            yield from self._turns(located, blocks[1:], scope)

    def _name(self, located: Located, scope: Scope, prefix: Traced | None) -> Traced:
        """In a multiclass, a name that does not use NAME starts with it."""
        statement = located.statement
        assert isinstance(statement, syntax.Def | syntax.Defm)
        keyword = self.edits(scope, statement.start, statement.start + 1)
        if statement.name is None:
            return Traced(_ANONYMOUS, keyword)
        own = self._text(statement.name, scope).after(keyword)
        return (
            own if prefix is None or own.edits >= _USES_NAME else operators.apply("!strconcat", [prefix, own])
        )

    def _text(self, node: syntax.Value, scope: Scope) -> Traced:
        value = self.value(node, scope, is_name=True)
        return Traced(operators.text_of(value), all_edits([value]))


def _numerically(name: str) -> list[tuple[int, int]]:
    """tblgen's order of records, in which a longer run of digits comes later."""
    return [
        (ord("0"), int(part)) if part.isdigit() else (ord(part), 0) for part in re.findall(r"[0-9]+|.", name)
    ]


def _prefix(scope: Scope) -> Traced | None:
    name = scope.names.get("NAME")
    return name if isinstance(name, Traced) else None
