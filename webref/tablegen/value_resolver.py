"""The half of the scope resolver that reads types and values. resolver.py reads statements."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from webref.model.records.record import RecordSet
from webref.model.source.symbols import Role, TablegenKind
from webref.parsing import syntax
from webref.parsing.syntax import ClassRef, Name, Operation, Value
from webref.parsing.unit_syntax import Inclusion
from webref.parsing.value_parser import TYPE_KEYWORDS
from webref.tablegen.scopes import (
    Binding,
    ListOf,
    Scope,
    Shape,
    ValueType,
    common_type,
    element_of,
)

IMPLICIT_NAME = "NAME"
# The operators that bind names: how many operands they take, which is the list, and which names its item.
_LOOPS = {"!foreach": (3, 1, 0), "!filter": (3, 1, 0), "!sort": (3, 1, 0), "!foldl": (5, 1, 3)}


class Mention(Struct, frozen=True, gc=False):
    name: Name
    role: Role
    bindings: tuple[Binding, ...]  # none where it is not resolved; a `let ... in` can set several fields
    within: Binding | None  # the class, multiclass, def or defm that it stands in


class ValueResolver:
    def __init__(self, root: Inclusion, records: RecordSet | None, paths: Container[str] | None) -> None:
        self.mentions: dict[str, list[Mention]] = defaultdict(list)  # by path
        self._paths = paths
        self.enter(root)
        self.records = records
        self.scope = Scope(None)
        self.within: Binding | None = None
        self.globals: dict[str, Binding] = {}
        self.classes: dict[str, Binding] = {}
        self.aliases: dict[str, Binding] = {}
        self.def_shapes: dict[tuple[str, int], Shape] = {}  # by path and line
        # A `!cast` can name a record that is defined later.
        self.casts: list[tuple[str, Name, Binding | None]] = []

    def enter(self, inclusion: Inclusion) -> None:
        self.inclusion = inclusion
        # Of a file that is not wanted, only what it defines for the others is worked out.
        self.is_wanted = self._paths is None or inclusion.path in self._paths

    def mention(self, name: Name, binding: Binding | None, role: Role = "reference") -> ValueType:
        if self.is_wanted:
            bindings = (binding,) if binding else ()
            self.mentions[self.inclusion.path].append(Mention(name, role, bindings, self.within))
        return binding.type if binding else None

    def define(
        self, kind: TablegenKind, name: Name, statement: syntax.Statement | None, value_type: ValueType = None
    ) -> Binding:
        owner = self.within.name if self.within else ""
        lines = (statement.line, statement.last_line) if statement else (name.line, name.line)
        binding = Binding(
            kind, name.text, self.inclusion.path, name.line, name.column, lines, owner, value_type
        )
        self.mention(name, binding, "definition")
        return binding

    def define_variable(self, name: Name, value_type: ValueType) -> None:
        self.scope.variables[name.text] = self.define("variable", name, None, value_type)

    def quoted_name(self, node: Value | None) -> Name | None:
        """The inside of a plain string, as a name."""
        if not (isinstance(node, syntax.Text) and 0 < len(node.value) == node.end - node.start - 2):
            return None
        return Name(node.start + 1, node.end - 1, node.value, *self.inclusion.file.position(node.start + 1))

    @contextmanager
    def inner_scope(self, record: Shape | None = None) -> Iterator[None]:
        outer, self.scope = self.scope, Scope(self.scope, record=record)
        yield
        self.scope = outer

    def find_global(self, name: str) -> Binding | None:
        return self.globals.get(name) or self._expanded_record(name)

    def _expanded_record(self, name: str) -> Binding | None:
        """A record whose name only expansion spells is defined by the `def` that made it."""
        record = self.records.get(name) if self.records else None
        if record is None:
            return None
        place = record.place
        own = self.def_shapes.get((place.path, place.line))
        parents = self.shapes_of(self.classes.get(parent) for parent in record.parents)
        shape = Shape(parents, own.fields if own else {})
        self.globals[name] = Binding("record", name, place.path, place.line, 0, (place.line,) * 2, type=shape)
        return self.globals[name]

    @staticmethod
    def shapes_of(classes: Iterable[Binding | None]) -> tuple[Shape, ...]:
        return tuple(found.type for found in classes if found and isinstance(found.type, Shape))

    def type(self, node: syntax.Type | None) -> ValueType:
        if node is None:
            return None
        text = node.name.text
        if text in TYPE_KEYWORDS:
            return ListOf(self.type(node.element)) if node.element else None
        return self.mention(node.name, self.aliases.get(text) or self.classes.get(text))

    def class_ref(self, node: ClassRef, target: Binding | None, role: Role) -> ValueType:
        found = self.mention(node.name, target, role)
        for argument in node.arguments:
            if argument.name:
                self.mention(
                    argument.name, (target.arguments or {}).get(argument.name.text) if target else None
                )
            self.visit(argument.value)
        return found

    def value(self, node: Value | None, is_name: bool = False) -> ValueType:
        """Notes the names in a value, and gives its type. With `is_name`, as in a record's name and after a
        `#`, a word that is not in scope stands for its own text."""
        match node:
            case Name():
                return self._name(node, is_name)
            case syntax.Integer() | syntax.Text():
                return None
            case syntax.DagValue():
                self.visit(node.operator, *node.args)
            case syntax.FieldAccess():
                base = self.value(node.base, is_name)
                return self.mention(
                    node.field, base.find(node.field.text) if isinstance(base, Shape) else None
                )
            case ClassRef():
                return self.class_ref(node, self.classes.get(node.name.text), "reference")
            case Operation():
                return self._operation(node)
            case syntax.ListValue():
                items = self._values(node.items)
                return ListOf(self.type(node.element) or common_type(items))
            case syntax.Paste():
                return self._paste(node, is_name)
            case syntax.BitsValue():
                self.visit(*node.items)
            case syntax.BitSlice():
                self.value(node.base, is_name)
                self.ranges(node.ranges)
            case syntax.ListSlice():
                base = self.value(node.base, is_name)
                indices = self.ranges(node.ranges)
                return element_of(base) if node.is_element and not isinstance(indices[0], ListOf) else base
            case syntax.RangeList():
                self.ranges(node.ranges)
        return None

    def visit(self, *nodes: Value | None) -> None:
        """For values whose type does not matter."""
        if self.is_wanted:
            for node in nodes:
                self.value(node)

    def _values(self, nodes: Iterable[Value | None]) -> list[ValueType]:
        return [self.value(node) for node in nodes]

    def ranges(self, ranges: Iterable[syntax.Range]) -> list[ValueType]:
        return self._values(end for piece in ranges for end in (piece.first, piece.last))

    def is_bare_word(self, node: Name) -> bool:
        return node.text != IMPLICIT_NAME and self.scope.find(node.text) is None

    def _name(self, node: Name, is_name: bool) -> ValueType:
        found = self.scope.find(node.text)
        if found is None and (is_name or node.text == IMPLICIT_NAME):
            return None
        return self.mention(node, found or self.find_global(node.text))

    def _paste(self, node: syntax.Paste, is_name: bool) -> ValueType:
        types = []
        for part in node.parts:
            types.append(self.value(part, is_name))
            is_name = not isinstance(types[-1], ListOf)
        return common_type(types) if isinstance(types[0], ListOf) else None

    def _operation(self, node: Operation) -> ValueType:
        stated = self.type(node.type)
        if node.operator in _LOOPS and len(node.operands) == _LOOPS[node.operator][0]:
            return self._loop(node)
        types = self._values(node.operands)
        is_cast = node.operator in ("!cast", "!exists") and isinstance(stated, Shape)
        if self.is_wanted and is_cast and node.operands and (name := self.quoted_name(node.operands[0])):
            self.casts.append((self.inclusion.path, name, self.within))
        return _result_type(node.operator, stated, types)

    def _loop(self, node: Operation) -> ValueType:
        _, list_at, item_at = _LOOPS[node.operator]
        items = self.value(node.operands[list_at])
        variables = [(node.operands[item_at], element_of(items))]
        if node.operator == "!foldl":
            variables.append((node.operands[2], self.value(node.operands[0])))
        with self.inner_scope():
            for variable, value_type in variables:
                if isinstance(variable, Name):
                    self.define_variable(variable, value_type)
            result = self.value(node.operands[-1])
        if node.operator == "!foldl":
            return variables[-1][1] or result
        return ListOf(result) if node.operator == "!foreach" and isinstance(items, ListOf) else items


def _result_type(operator: str, stated: ValueType, operands: list[ValueType]) -> ValueType:
    first = operands[0] if operands else None
    match operator:
        case "!cast" | "!getdagop" | "!getop" | "!getdagarg":
            return stated
        case "!if":
            return common_type(operands[1:])
        case "!cond":
            return common_type(operands[1::2])
        case "!switch":
            return common_type([*operands[2::2], *operands[-1:]])
        case "!listconcat":
            return common_type([*operands, ListOf(None)])
        case "!tail" | "!listremove":
            return first
        case "!head":
            return element_of(first)
        case "!listflatten":
            return element_of(first) if isinstance(element_of(first), ListOf) else first
        case "!listsplat":
            return ListOf(first)
        case "!instances" | "!range":
            return ListOf(stated)
        case "!subst":
            return common_type(operands[2:])
    return None
