"""Evaluates a record's field from the assignments that reach it."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

from webref.parsing import syntax
from webref.tracing import operators
from webref.tracing.expressions import Expressions
from webref.tracing.instances import Instance, Layer, Scope, variables
from webref.tracing.program import Located, Route, Write
from webref.tracing.values import Bits, Edits, Role, Traced, UntraceableError, bit_of

# An assignment, with the layer that it belongs to.
_Applied = tuple[Write, Layer]


class Fields(Expressions):
    @abstractmethod
    def layers(self, record: Instance) -> list[Layer]: ...

    def field(self, record: Instance, name: str) -> Traced:
        if name not in record.fields:
            writes = self._writes(record, name)
            kind = self._type(writes)
            if kind.width is not None:
                value = Traced(
                    Bits(self.bits(record, name, range(kind.width))), self._declaring(writes, Role.CHOICE)
                )
            else:
                value = self._guarded(record, (name, None), partial(self._whole, writes, kind))
            record.fields[name] = value
        return record.fields[name]

    def bits(self, record: Instance, name: str, wanted: Iterable[int]) -> list[Traced]:
        """Only the `let`s that place these bits are evaluated."""
        writes, missing = self._writes(record, name), dict.fromkeys(wanted, Traced(None))
        found = dict(missing)
        for turn, (write, layer) in reversed(list(enumerate(writes))):
            if not missing:
                break
            scope, statement = self._scope(write, layer), write.statement
            ranges = statement.bits if isinstance(statement, syntax.Let) else ()
            placed = [at.value for at in reversed(self.positions(ranges, scope))] if ranges else None
            taken = {
                at: at if placed is None else placed.index(at)
                for at in missing
                if placed is None or at in placed
            }
            if taken:
                value = self._guarded(record, (name, turn), partial(self._assigned, statement, scope))
                for at, position in taken.items():
                    found[at] = bit_of(value, position)
                    del missing[at]
        return list(found.values())

    def declaration(self, record: Instance, name: str) -> Edits:
        """Those that give the record this field and that set it, whatever the value is computed from."""
        writes = self._writes(record, name)
        return (
            self._declaring(writes, Role.VALUE)
            | self._declaring(writes[-1:], Role.VALUE)
            | self._scope(*writes[0]).edits
        )

    def field_names(self, record: Instance) -> list[str]:
        return [name for layer in self.layers(record) for name in layer.writes]

    def inline_record(self, reference: syntax.ClassRef, scope: Scope) -> Traced:
        base = self.program.classes[reference.name.text]
        record = Instance(None, self.program.ancestors(base))
        own = self.applied(reference, base, scope, record)
        record.layers = [Layer(self.program.writes(base), {None: own})]
        return Traced(record, self.edits(scope, reference.start, reference.name.end))

    def body_scope(self, located: Located, around: Scope, record: Instance | None) -> Scope:
        fields = self.program.writes(located) if record else ()
        scope = Scope(located.source, around, {}, record, fields, around.edits)
        self.define(scope, getattr(located.statement, "body", ()))
        return scope

    def define(self, scope: Scope, body: Iterable[syntax.Statement]) -> None:
        for variable in variables(body):
            scope.variables[variable.name.text] = variable.end, cache(partial(self.variable, variable, scope))

    def variable(self, variable: syntax.Defvar, scope: Scope) -> Traced:
        return self.value(variable.value, scope).after(
            self.edits(scope, variable.start, variable.value.start)
        )

    def applied(
        self, reference: syntax.ClassRef, base: Located, caller: Scope, record: Instance | None
    ) -> Scope:
        """The scope of a class's or a multiclass's body, with the reference's arguments."""
        assert isinstance(base.statement, syntax.Class | syntax.Multiclass)
        scope = self.body_scope(base, self.surroundings(base), record)
        scope.edits = caller.edits | self.edits(caller, reference.start, reference.name.end, Role.CHOICE)
        declared = base.statement.template_args
        given = {
            (each.name or slot.name).text: each
            for each, slot in zip(reference.arguments, declared, strict=False)
        }
        shifted = self.edits(caller, reference.start, reference.end, Role.POSITION)
        if declared:
            shifted |= self.edits(scope, declared[0].start, declared[-1].end, Role.POSITION)
        for slot in declared:
            scope.names[slot.name.text] = cache(
                partial(self._argument, given.get(slot.name.text), slot, caller, scope, shifted)
            )
        if record:
            scope.names["NAME"] = Traced(operators.text_of(Traced(record)), record.existence)
        return scope

    def surroundings(self, located: Located) -> Scope:
        """The variables of the blocks around a class, a multiclass or a global variable."""
        scope = Scope(located.source)
        for block in located.enclosing:
            scope = Scope(block.source, scope)
            self.define(scope, syntax.nested_statements(block.statement))
        return scope

    def _argument(
        self,
        given: syntax.Argument | None,
        slot: syntax.Declaration,
        caller: Scope,
        scope: Scope,
        shifted: Edits,
    ) -> Traced:
        if given:
            value = self.value(given.value, caller)
            value = value.after(self.edits(caller, given.name.start, given.name.end)) if given.name else value
        else:
            value = self.value(slot.value, replace(scope, fields=())) if slot.value else Traced(None)
        return self.converted(value, slot.type).after(shifted)

    def _writes(self, record: Instance, name: str) -> list[_Applied]:
        return [(write, layer) for layer in self.layers(record) for write in layer.writes.get(name, ())]

    def _type(self, writes: Sequence[_Applied]) -> syntax.Type:
        for write, _ in writes:
            if isinstance(write.statement, syntax.Declaration):
                return self.program.types.get(write.statement.type.name.text, write.statement.type)
        raise UntraceableError("no such field")

    def _declaring(self, writes: Sequence[_Applied], role: Role) -> Edits:
        write, layer = writes[0]
        return self.edits(self._scope(write, layer), write.statement.start, write.statement.name.end, role)

    def _whole(self, writes: Sequence[_Applied], kind: syntax.Type) -> Traced:
        *earlier, (write, layer) = writes
        value = self.converted(self._assigned(write.statement, self._scope(write, layer)), kind)
        if mode := isinstance(write.statement, syntax.Let) and write.statement.mode:
            if (before := self._whole(earlier, kind)).value is None:
                return value.after(before.edits)
            parts = [before, value][:: 1 if mode == "append" else -1]
            return operators.apply(
                {"list": "!listconcat", "dag": "!con"}.get(kind.name.text, "!strconcat"), parts
            )
        return value.after(self._declaring(writes, Role.CHOICE))

    def _assigned(self, statement: syntax.Declaration | syntax.Let, scope: Scope) -> Traced:
        value = self.value(statement.value, scope) if statement.value else Traced(None)
        head = self.edits(
            scope, statement.name.start, statement.value.start if statement.value else statement.end
        )
        return value.after(head | scope.edits)

    def _guarded(
        self, record: Instance, key: tuple[str, int | None], compute: Callable[[], Traced]
    ) -> Traced:
        """A field that is needed for its own value stays unresolved, as in tblgen."""
        if key in record.running:
            return Traced(None)
        record.running.add(key)
        try:
            return compute()
        finally:
            record.running.remove(key)

    def _scope(self, write: Write, layer: Layer) -> Scope:
        if write.route not in layer.scopes:
            scope = layer.scopes[None]
            route: Route | None = write.route
            while route:
                key = scope, route.parent.start
                if key not in layer.inherited:
                    heading = replace(scope, fields=route.earlier)
                    layer.inherited[key] = self.applied(route.parent, route.base, heading, scope.record)
                scope, route = layer.inherited[key], route.onward
            layer.scopes[write.route] = scope
        scope = layer.scopes[write.route]
        if not write.block:
            return scope
        block, taker = write.block
        # The value of a `let ... in` sees neither the record's fields nor its class's arguments.
        return Scope(
            block.source, scope.outer, edits=scope.edits | self.edited.into(taker, block, Role.VALUE)
        )
