"""What TableGen names stand for, and as much of their types as `a.b` needs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from webref.model.source.symbols import TablegenKind


@dataclass(eq=False, slots=True)
class Shape:
    """The fields of a class or a record. A class holds all of its fields, so that a look-up is short."""

    parents: tuple["Shape", ...] = ()
    fields: dict[str, "Binding"] = field(default_factory=dict)
    classes: tuple["Shape", ...] = ()  # of a class: its bases and then itself

    def find(self, name: str) -> "Binding | None":
        """The nearest declaration. A later parent overrides an earlier one, as its value does."""
        found = self.fields.get(name)
        if found is None:
            for parent in reversed(self.parents):
                if found := parent.fields.get(name):
                    break
        return found

    def all_classes(self) -> tuple["Shape", ...]:
        return self.classes or tuple(dict.fromkeys(c for parent in self.parents for c in parent.classes))

    def flatten(self) -> None:
        """Makes this the shape of a class, once its parents are known."""
        self.fields = {name: found for shape in (*self.parents, self) for name, found in shape.fields.items()}
        self.classes = tuple(dict.fromkeys((*(c for parent in self.parents for c in parent.classes), self)))


@dataclass(frozen=True, slots=True)
class ListOf:
    element: "ValueType"


# None stands for every type that has no fields, and for one that is not known.
ValueType: TypeAlias = Shape | ListOf | None


@dataclass(eq=False, slots=True)
class Binding:
    """One thing with a name, and where it is defined."""

    kind: TablegenKind
    name: str
    path: str
    line: int
    column: int
    lines: tuple[int, int]  # the first and the last of its statement
    owner: str = ""  # the class, multiclass or def that it stands in
    type: ValueType = None
    arguments: dict[str, "Binding"] | None = None  # of a class or a multiclass
    bases: tuple["Binding", ...] = ()


@dataclass(slots=True)
class Scope:
    """The look-up order is llvm-tblgen's: variables, then fields, then template arguments, then outwards."""

    outer: "Scope | None"
    variables: dict[str, Binding] = field(default_factory=dict)
    record: Shape | None = None

    def find(self, name: str) -> Binding | None:
        for scope in self._outwards():
            if found := scope.variables.get(name) or (scope.record and scope.record.find(name)):
                return found
        return None

    def _outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer


def element_of(value_type: ValueType) -> ValueType:
    return value_type.element if isinstance(value_type, ListOf) else None


def common_type(types: Iterable[ValueType]) -> ValueType:
    """The type of a list's items or of a condition's branches: the classes that all of them have."""
    known, depth = list(filter(None, types)), 0
    # A chain of defvars can nest lists to any depth, so this does not recurse.
    while len(known) > 1 and isinstance(known[0], ListOf):
        known, depth = list(filter(None, map(element_of, known))), depth + 1
    common = _common_shape(known) if len(known) > 1 else next(iter(known), None)
    for _ in range(depth):
        common = ListOf(common)
    return common


def _common_shape(types: Iterable[ValueType]) -> Shape:
    shapes = {shape.classes or shape.parents: shape for shape in types if isinstance(shape, Shape)}
    first, *others = (shape.all_classes() for shape in shapes.values())
    shared = set(first).intersection(*others)
    return Shape(tuple(shape for shape in first if shape in shared))
