"""Classes and multiclasses."""

from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact

# Relations to a class or a multiclass. An instantiation's source is the defm's name, as written.
SUBCLASS = "subclass"
SUBMULTICLASS = "submulticlass"
INSTANTIATION = "instantiation"


class Member(Struct, frozen=True, gc=False):
    """A template argument or a field."""

    name: str  # with its range, where a `let` sets only some bits
    type: str
    value: str  # empty where none is given
    path: str
    line: int
    comment: str = ""


class Parent(Struct, frozen=True, gc=False):
    kind: str  # class or multiclass
    name: str
    arguments: str  # as written, with their angle brackets


class Product(Struct, frozen=True, gc=False):
    """A def or a defm in a multiclass."""

    kind: str
    name: str  # as written
    parents: tuple[Parent, ...]
    path: str
    line: int


class Definition(Fact, kw_only=True):
    path: str
    line: int
    last_line: int
    description: str | None
    arguments: tuple[Member, ...]
    parents: tuple[Parent, ...]


class ClassFact(Definition, kw_only=True):
    kind: ClassVar[str] = "class"
    classes: tuple[str, ...]  # all of its bases, the furthest first
    fields: tuple[Member, ...]  # what its body declares or sets, as written
    inherited: tuple[Member, ...]  # the other fields, as llvm-tblgen evaluates them for this class


class MulticlassFact(Definition, kw_only=True):
    kind: ClassVar[str] = "multiclass"
    statements: tuple[Product, ...]
