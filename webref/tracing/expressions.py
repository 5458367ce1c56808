"""Evaluates a value of the parse tree. Only the branch taken and the element chosen pass on their edits."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from webref.parsing import syntax
from webref.tracing import operators
from webref.tracing.edits import EditedText
from webref.tracing.instances import Instance, Lazy, Scope
from webref.tracing.program import Program
from webref.tracing.values import (
    Bits,
    Dag,
    Edits,
    Items,
    Role,
    Traced,
    UntraceableError,
    all_edits,
    as_choice,
    bit_of,
    chosen,
    number,
)

_DAG_NAME = re.compile(r"\s*:?\s*\$(\w+)")
_BASIC_TYPES = {"int": int, "bit": int, "string": str, "code": str, "bits": Bits, "list": Items, "dag": Dag}
_MAX_RANGE = 100_000
_MAX_STEPS = 2_000_000  # for one field


class Expressions(ABC):
    def __init__(self, program: Program, edited: EditedText) -> None:
        self.program = program
        self.edited = edited
        self.steps = 0

    @abstractmethod
    def field(self, record: Instance, name: str) -> Traced: ...

    @abstractmethod
    def global_value(self, name: str) -> Traced | None: ...

    @abstractmethod
    def instances(self, class_name: str, pattern: str) -> Items: ...

    @abstractmethod
    def membership(self, record: Instance, class_name: str) -> Edits: ...

    @abstractmethod
    def inline_record(self, reference: syntax.ClassRef, scope: Scope) -> Traced: ...

    def edits(self, scope: Scope, start: int, end: int, role: Role = Role.VALUE) -> Edits:
        return self.edited.within(scope.source.path, start, end, role)

    def value(self, node: syntax.Value, scope: Scope, *, is_name: bool = False) -> Traced:
        """In a record's name and after `#`, a word that is no local name is a string."""
        self.steps += 1
        if self.steps > _MAX_STEPS:
            raise UntraceableError("too long")
        match node:
            case syntax.Name():
                return self._named(node, scope, is_name).after(self.edits(scope, node.start, node.end))
            case syntax.FieldAccess():
                holder = self.value(node.base, scope)
                found = (
                    self.field(holder.value, node.field.text)
                    if isinstance(holder.value, Instance)
                    else holder
                )
                return chosen(found, holder.edits).after(self.edits(scope, node.field.start, node.end))
            case syntax.Operation():
                head = node.operands[0].start if node.operands else node.end
                return self._operation(node, scope).after(self.edits(scope, node.start, head))
            case syntax.Integer() | syntax.Text() | syntax.Unset():
                return self._literal(node, scope)
            case syntax.ClassRef():
                return self.inline_record(node, scope)
            case syntax.Paste():
                return self._pasted(node, scope, is_name)
            case syntax.DagValue():
                return self._dag(node, scope)
            case syntax.BitsValue() | syntax.ListValue():
                return self._sequence(node, scope)
            case syntax.RangeList():
                return Traced(Items(self.positions(node.ranges, scope)))
            case syntax.BitSlice() | syntax.ListSlice():
                return self._slice(node, scope)

    def positions(self, ranges: Sequence[syntax.Range], scope: Scope) -> list[Traced]:
        """In the order written. Those of a run depend on its ends only by their position."""
        found = []
        for piece in ranges:
            ends = [self.value(end, scope) for end in filter(None, (piece.first, piece.last))]
            if isinstance(ends[0].value, Items):
                found += [item.after(ends[0].edits) for item in ends[0].value]
                continue
            first, last = number(ends[0]), number(ends[-1])
            if first is None or last is None or abs(abs(last) - first) > _MAX_RANGE:
                raise UntraceableError("no range")
            last, edits = abs(last) if piece.last else last, all_edits(ends)  # `7-0` is lexed as 7 and -0
            if piece.last:
                edits = as_choice(edits)
            step = 1 if first <= last else -1
            found += [Traced(at, edits) for at in range(first, last + step, step)]
        return found

    def converted(self, traced: Traced, kind: syntax.Type) -> Traced:
        kind, value = self.program.types.get(kind.name.text, kind), traced.value
        if kind.width is not None and not isinstance(value, Bits):
            return Traced(Bits(bit_of(traced, at) for at in range(kind.width)))
        if kind.name.text in ("int", "bit") and isinstance(value, Bits):
            return Traced(number(traced), all_edits([traced]))
        if kind.element and isinstance(value, Items):
            return Traced(Items(self.converted(item, kind.element) for item in value), traced.edits)
        return traced

    def _named(self, node: syntax.Name, start: Scope, is_name: bool) -> Traced:
        name = node.text
        scope: Scope | None = start
        while scope:
            offset, variable = scope.variables.get(name, (0, None))
            if variable and (offset <= node.start or scope.source is not start.source):
                return variable()
            if (found := scope.names.get(name)) is not None:
                return found if isinstance(found, Traced) else found()
            if scope.record and name in scope.fields:
                return self.field(scope.record, name)
            scope = scope.outer
        if (known := Traced(name) if is_name else self.global_value(name)) is None:
            raise UntraceableError(name)
        return known

    def _literal(self, node: syntax.Integer | syntax.Text | syntax.Unset, scope: Scope) -> Traced:
        traced = Traced(
            None if isinstance(node, syntax.Unset) else node.value, self.edits(scope, node.start, node.end)
        )
        if scope.source.file.text.startswith("0b", node.start):
            return Traced(Bits(bit_of(traced, at) for at in range(node.end - node.start - 2)))
        return traced

    def _sequence(self, node: syntax.BitsValue | syntax.ListValue, scope: Scope) -> Traced:
        items, shifted = (
            [self.value(item, scope) for item in node.items],
            self.edits(scope, node.start, node.end, Role.POSITION),
        )
        if isinstance(node, syntax.ListValue):
            return Traced(Items(items), shifted)
        widths = (len(item.value) if isinstance(item.value, Bits) else 1 for item in reversed(items))
        return Traced(
            Bits(
                bit_of(item, at)
                for item, width in zip(reversed(items), widths, strict=True)
                for at in range(width)
            ),
            shifted,
        )

    def _slice(self, node: syntax.BitSlice | syntax.ListSlice, scope: Scope) -> Traced:
        whole, positions = self.value(node.base, scope), self.positions(node.ranges, scope)
        wanted = [(at.value, at.edits) for at in positions if isinstance(at.value, int)]
        if isinstance(node, syntax.BitSlice):
            return Traced(Bits(bit_of(whole, at).after(edits) for at, edits in reversed(wanted)))
        items = [operators.as_items(whole)[at].after(edits | whole.edits) for at, edits in wanted]
        is_element = node.is_element and not isinstance(self.value(node.ranges[0].first, scope).value, Items)
        return items[0] if is_element else Traced(Items(items))

    def _pasted(self, node: syntax.Paste, scope: Scope, is_name: bool) -> Traced:
        first = self.value(node.parts[0], scope, is_name=is_name)
        are_lists = isinstance(first.value, Items)
        parts = [first, *(self.value(part, scope, is_name=not are_lists) for part in node.parts[1:])]
        texts = [Traced(operators.text_of(part), all_edits([part])) for part in parts]
        return operators.apply("!listconcat", parts) if are_lists else operators.apply("!strconcat", texts)

    def _dag(self, node: syntax.DagValue, scope: Scope) -> Traced:
        names = []
        for part in (node.operator, *node.args):
            name = _DAG_NAME.match(scope.source.file.text, part.end)
            names.append(Traced(name[1], self.edits(scope, part.end, name.end())) if name else Traced(None))
        head, *args = (self.value(part, scope) for part in (node.operator, *node.args))
        shifted = self.edits(scope, node.start, node.end, Role.POSITION)
        return Traced(Dag(head, tuple(args), tuple(names[1:]), names[0]), shifted)

    def _operation(self, node: syntax.Operation, scope: Scope) -> Traced:
        name, operands = node.operator, node.operands
        if name in ("!if", "!cond"):
            return self._conditional(operands, scope)
        if name == "!switch":
            return self._switched(operands, scope)
        if name in ("!foreach", "!filter", "!sort"):
            return self._mapped(node, scope)
        if name == "!foldl":
            total, items = self.value(operands[0], scope), self.value(operands[1], scope)
            for item in operators.as_items(items):
                total = self.value(operands[4], _binding(scope, operands[2:4], (total, item)))
            return total.after(items.edits)
        values = [self.value(operand, scope) for operand in operands]
        if name in ("!cast", "!isa", "!exists") and node.type:
            return self._typed(name, values[0], node.type)
        if name == "!instances" and node.type:
            pattern = values[0] if values else Traced("")
            return Traced(self.instances(node.type.name.text, str(pattern.value)), pattern.edits)
        return operators.apply(name, values)

    def _conditional(self, operands: Sequence[syntax.Value], scope: Scope) -> Traced:
        """Conditions and values in turn; the last of `!if` has no condition."""
        conditions = []
        for condition, branch in zip(operands[::2], operands[1::2], strict=False):
            conditions.append(self.value(condition, scope))
            if (holds := number(conditions[-1])) is None:
                return Traced(None, all_edits(self.value(operand, scope) for operand in operands))
            if holds:
                return chosen(self.value(branch, scope), all_edits(conditions))
        return chosen(self.value(operands[-1], scope), all_edits(conditions))

    def _switched(self, operands: Sequence[syntax.Value], scope: Scope) -> Traced:
        """The key, then cases and values in turn, then the default."""
        key, tried = self.value(operands[0], scope), []
        for case, branch in zip(operands[1::2], operands[2::2], strict=False):
            tried.append(operators.apply("!eq", [key, self.value(case, scope)]))
            if tried[-1].value is None:
                return Traced(None, all_edits(self.value(operand, scope) for operand in operands))
            if tried[-1].value:
                return chosen(self.value(branch, scope), all_edits(tried))
        return chosen(self.value(operands[-1], scope), all_edits(tried))

    def _mapped(self, node: syntax.Operation, scope: Scope) -> Traced:
        variable, source, body = node.operands

        def result(item: Traced) -> Traced:
            if isinstance(item.value, Dag) and isinstance(whole.value, Dag):
                dag = item.value
                mapped = dag._replace(operator=result(dag.operator), args=tuple(map(result, dag.args)))
                return Traced(mapped, item.edits)
            return self.value(body, _binding(scope, [variable], [item]))

        if isinstance((whole := self.value(source, scope)).value, Dag):
            return result(whole)
        items = operators.as_items(whole)
        results = list(map(result, items))
        if node.operator == "!foreach":
            return Traced(Items(results), whole.edits)
        if node.operator == "!sort":
            keys = [key.value if isinstance(key.value, str) else number(key) for key in results]
            order = sorted(zip(keys, range(len(keys)), strict=True))
            return Traced(Items(items[at] for _, at in order), whole.edits | all_edits(results))
        kept: Iterator[Traced] = (
            item for item, verdict in zip(items, results, strict=True) if number(verdict)
        )
        return Traced(Items(kept), whole.edits | all_edits(results))

    def _typed(self, name: str, traced: Traced, kind: syntax.Type) -> Traced:
        value, wanted = traced.value, kind.name.text
        is_class = wanted in self.program.classes
        if is_class and isinstance(value, str) and name != "!isa":
            found = self.global_value(value)
            value = found.value if found else None
        if name != "!cast":
            if not is_class:
                return Traced(int(isinstance(value, _BASIC_TYPES[wanted])), traced.edits)
            if not isinstance(value, Instance):
                return Traced(0, traced.edits)
            return Traced(int(wanted in value.classes), traced.edits | self.membership(value, wanted))
        if wanted == "string":
            return Traced(operators.text_of(traced), all_edits([traced]))
        return self.converted(Traced(value, traced.edits), kind)


def _binding(scope: Scope, variables: Sequence[syntax.Value], values: Sequence[Traced]) -> Scope:
    names: dict[str, Lazy | Traced] = {
        variable.text: value
        for variable, value in zip(variables, values, strict=True)
        if isinstance(variable, syntax.Name)
    }
    return Scope(scope.source, scope, names)
