"""Makes a stored record again, along the chain of statements that made it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from webref.model.places import Place, Step
from webref.model.records.record import ANONYMOUS_NAME, Record
from webref.parsing import syntax
from webref.tracing import operators
from webref.tracing.edits import EditedTokens
from webref.tracing.fields import Fields
from webref.tracing.instances import Instance, Layer, Scope
from webref.tracing.program import Located, Program
from webref.tracing.values import Items, Role, Traced, UntraceableError, all_edits, number

_ANONYMOUS = "anonymous"
# No edit, but carried like one, as a name can use NAME through a variable.
_USES_NAME = frozenset({(Role.NONE, Place("", 0))})


class Made(NamedTuple):
    name: Traced
    statements: tuple[
        tuple[Located, Scope], ...
    ]  # from the def outwards, each with the scope where it stands


class Records(Fields):
    """`stored` gives a record as tblgen evaluated it, of which only the classes and the origin are used."""

    def __init__(
        self,
        program: Program,
        edited: EditedTokens,
        stored: Callable[[str], Record | None],
        of_class: Callable[[str], Iterable[str]],
    ) -> None:
        super().__init__(program, edited)
        self._stored = stored
        self._of_class = of_class
        self._globals: dict[str, Traced | None] = {}
        self._by_origin: dict[tuple[Step, ...], dict[str, list[Made]]] = {}

    def global_value(self, name: str) -> Traced | None:
        if name not in self._globals:
            self._globals[name] = self._global_value(name)
        return self._globals[name]

    def instances(self, class_name: str, pattern: str) -> Items:
        """Also those that tblgen had not yet made, in which case the result will differ from tblgen's."""
        names = (name for name in self._of_class(class_name) if operators.matches(name, pattern))
        return Items(filter(None, map(self.global_value, sorted(names, key=_numerically))))

    def candidates(self, record: Record) -> list[Made]:
        """Several only for an anonymous record, of a statement in a loop."""
        if record.origin not in self._by_origin:
            self._by_origin[record.origin] = self._made(record.origin)
        return self._by_origin[record.origin].get(ANONYMOUS_NAME.sub(_ANONYMOUS, record.name), [])

    def layers(self, record: Instance) -> list[Layer]:
        if record.layers is None:
            stored = self._stored(record.name or "")
            made = self.candidates(stored) if stored else []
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

    def _global_value(self, name: str) -> Traced | None:
        if located := self.program.variables.get(name):
            assert isinstance(located.statement, syntax.Defvar)
            return self.variable(located.statement, self.surroundings(located))
        if members := self.program.sets.get(name):
            return Traced(Items(each for member in members for each in self._members(member)))
        record = self._stored(name)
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
            yield record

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
        scopes, body = [new(edits=outer.edits)], syntax.nested_statements(block)
        if isinstance(block, syntax.Foreach):
            values = self.value(block.values, scopes[0])
            scopes = [
                new(
                    {block.variable.text: item.after(values.edits)},
                    edits=outer.edits | _as_choice(item.after(values.edits)),
                )
                for item in operators.as_items(values)
            ]
        elif isinstance(block, syntax.If):
            condition = self.value(block.condition, scopes[0])
            body = block.body if number(condition) else block.otherwise
            scopes = (
                [new(edits=outer.edits | _as_choice(condition))]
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


def _as_choice(traced: Traced) -> frozenset[tuple[Role, Place]]:
    return frozenset((max(role, Role.CHOICE), place) for role, place in all_edits([traced]))
