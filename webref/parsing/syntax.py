"""The parse tree of a TableGen file.

`start` and `end` are offsets into the decoded text. Lines and columns count from 1. Trees are cached and
shared between units, so they are immutable.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from msgspec import Struct

from webref.parsing.lexer import Token


class Node(Struct, frozen=True, gc=False):
    start: int
    end: int


class Name(Node, frozen=True):
    text: str
    line: int
    column: int


class Type(Node, frozen=True):
    """`name` is `int`, `bits`, `list` and so on, or a class's or a deftype's name."""

    name: Name
    element: "Type | None" = None  # of a list
    width: int | None = None  # of bits


class Integer(Node, frozen=True):
    """Also `true` and `false`."""

    value: int


class Text(Node, frozen=True):
    """A run of adjacent strings, or a `[{ code }]` block, without quotes and escapes."""

    value: str


class Unset(Node, frozen=True):
    """`?`, or the absent value of a dag argument that is only a `$name`."""


class BitsValue(Node, frozen=True):
    items: tuple["Value", ...]


class ListValue(Node, frozen=True):
    items: tuple["Value", ...]
    element: Type | None


class DagValue(Node, frozen=True):
    operator: "Value"
    args: tuple["Value", ...]


class Argument(Struct, frozen=True, gc=False):
    value: "Value"
    name: Name | None = None  # where it is passed by name


class ClassRef(Node, frozen=True):
    """A parent class or multiclass or, as a value, an inline record such as `Lat<4>`."""

    name: Name
    arguments: tuple[Argument, ...]


class Operation(Node, frozen=True):
    """`!cast<type>(operands)`. The operands of `!cond` are its conditions and values in turn."""

    operator: str  # with its `!`
    type: Type | None
    operands: tuple["Value", ...]


class FieldAccess(Node, frozen=True):
    base: "Value"
    field: Name


class Range(Struct, frozen=True, gc=False):
    """`7-0`, `7...0` or, without `last`, a single position."""

    first: "Value"
    last: "Value | None" = None


class RangeList(Node, frozen=True):
    """What a `foreach` runs over, where that is not a list: `0-3` or `{0, 2...5}`."""

    ranges: tuple[Range, ...]


class BitSlice(Node, frozen=True):
    base: "Value"
    ranges: tuple[Range, ...]


class ListSlice(Node, frozen=True):
    base: "Value"
    ranges: tuple[Range, ...]
    is_element: bool  # `x[1]`, as opposed to `x[1,]` and `x[1...2]`


class Paste(Node, frozen=True):
    """`a # b # c`. A trailing `#` adds no part."""

    parts: tuple["Value", ...]


Value: TypeAlias = (
    Name
    | Integer
    | Text
    | Unset
    | BitsValue
    | ListValue
    | DagValue
    | ClassRef
    | Operation
    | FieldAccess
    | RangeList
    | BitSlice
    | ListSlice
    | Paste
)


class Statement(Node, frozen=True):
    """Anything that stands at the top level, in a block or in a record's body."""

    line: int
    last_line: int


Block: TypeAlias = tuple[Statement, ...]


class Include(Statement, frozen=True):
    file: Text  # its span holds the quotes


class Declaration(Statement, frozen=True):
    """A field in a record's body, or a template argument."""

    type: Type
    name: Name
    value: Value | None


class Let(Statement, frozen=True):
    """A `let` in a record's body, or one binding of a `let ... in`."""

    name: Name
    bits: tuple[Range, ...]  # empty where the whole field is set
    value: Value
    mode: str = ""  # `append` or `prepend`


class Defvar(Statement, frozen=True):
    name: Name
    value: Value


class Deftype(Statement, frozen=True):
    name: Name
    type: Type


class Assert(Statement, frozen=True):
    condition: Value
    message: Value


class Dump(Statement, frozen=True):
    value: Value


class Class(Statement, frozen=True):
    name: Name
    template_args: tuple[Declaration, ...]
    parents: tuple[ClassRef, ...]
    body: Block


class Multiclass(Statement, frozen=True):
    name: Name
    template_args: tuple[Declaration, ...]
    parents: tuple[ClassRef, ...]
    body: Block


class Def(Statement, frozen=True):
    name: Value | None
    parents: tuple[ClassRef, ...]
    body: Block


class Defm(Statement, frozen=True):
    name: Value | None
    parents: tuple[ClassRef, ...]  # multiclasses, then classes
    semicolon: int | None  # its offset; None where it is missing


class Defset(Statement, frozen=True):
    type: Type
    name: Name
    body: Block


class Foreach(Statement, frozen=True):
    variable: Name
    values: Value
    body: Block


class If(Statement, frozen=True):
    condition: Value
    body: Block
    otherwise: Block


class LetIn(Statement, frozen=True):
    lets: tuple[Let, ...]
    body: Block


class Problem(Struct, frozen=True, order=True, gc=False):
    """A diagnostic."""

    line: int
    column: int
    message: str


class ParsedFile(Struct, frozen=True):
    text: str
    statements: Block  # the active ones
    problems: tuple[Problem, ...]
    inactive: tuple[tuple[int, int], ...]  # the spans that the preprocessor skips
    marked: tuple[Token, ...]  # every token that is not a name or punctuation, inactive ones too
    line_starts: Sequence[int]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column of an offset."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def source(self, node: Node) -> str:
        return self.text[node.start : node.end]


def nested_statements(statement: Statement) -> Block:
    """The statements directly inside a block statement. A record's body holds none."""
    if isinstance(statement, If):
        return statement.body + statement.otherwise
    return statement.body if isinstance(statement, Multiclass | Defset | Foreach | LetIn) else ()


def walk(statements: Block, enclosing: Block = ()) -> Iterator[tuple[Statement, Block]]:
    """Each statement in source order, with those that enclose it, outermost first."""
    for statement in statements:
        yield statement, enclosing
        if nested := nested_statements(statement):
            yield from walk(nested, (*enclosing, statement))
