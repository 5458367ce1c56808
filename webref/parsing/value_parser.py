"""The half of the parser that reads types and values. parser.py reads statements."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import TypeVar

from webref.parsing import syntax
from webref.parsing.lexer import CODE, DAG_NAME, END, INTEGER, INVALID, NAME, OPERATOR, STRING, Token
from webref.parsing.syntax import Argument, ClassRef, Name, Range, Type, Value

MAX_NESTING = 100

# `dump` and `deftype` were ordinary names before LLVM 18 and 19.
NAME_KINDS = frozenset({NAME, "dump", "deftype"})
TYPE_KEYWORDS = frozenset({"bit", "bits", "code", "dag", "int", "list", "string"})
# Where a record's name ends and its parents or its body start.
NAME_ENDS = frozenset({":", ";", "{"})

_SUFFIX_STARTS = frozenset({".", "[", "{"})
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "t": "\t"}
_MAX_DECIMAL_LENGTH = 64
_UNCLOSED = {'"': "string", "[": "code block", "/*": "comment"}

Item = TypeVar("Item")


class ParseError(Exception):
    def __init__(self, offset: int, message: str) -> None:
        super().__init__(message)
        self.offset = offset


def string_value(literal: str) -> str:
    """A string token without its quotes and escapes."""
    inner = literal[1:-1]
    return _ESCAPE.sub(lambda match: _ESCAPED.get(match[1], match[1]), inner) if "\\" in inner else inner


class ValueParser:
    def __init__(self, tokens: Sequence[Token], line_starts: Sequence[int]) -> None:
        self.tokens = tokens  # without comments and directives; the last is END
        self.line_starts = line_starts
        self.at = 0
        self.token = tokens[0]
        self.depth = 0

    def advance(self) -> Token:
        token = self.token
        if token.kind != END:
            self.at += 1
            self.token = self.tokens[self.at]
        return token

    def accept(self, kind: str) -> bool:
        if self.token.kind != kind:
            return False
        self.at += 1
        self.token = self.tokens[self.at]
        return True

    def expect(self, kind: str, described: str = "") -> Token:
        if self.token.kind != kind:
            raise self.unexpected(described or f"'{kind}'")
        return self.advance()

    def unexpected(self, wanted: str) -> ParseError:
        token = self.token
        if token.kind == INVALID:
            for opener, what in _UNCLOSED.items():
                if token.text.startswith(opener):
                    return ParseError(token.start, f"this {what} is never closed")
        found = "the end of the file" if token.kind == END else repr(token.text[:30])
        return ParseError(token.start, f"expected {wanted}, found {found}")

    def last_end(self) -> int:
        """Where the last token that was read ends."""
        token = self.tokens[self.at - 1]
        return token.start + len(token.text)

    def descend(self) -> None:
        """Bounds the depth of the tree, so that neither parsing nor walking it can exhaust the stack."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise ParseError(self.token.start, f"nested more than {MAX_NESTING} levels deep")

    def items(self, item: Callable[[], Item], closer: str) -> tuple[Item, ...]:
        """Reads items between commas, and the bracket that closes them."""
        found = []
        while not self.accept(closer):
            found.append(item())
            if not self.accept(",") and self.token.kind != closer:
                raise self.unexpected(f"',' or '{closer}'")
        return tuple(found)

    def name(self) -> Name:
        if self.token.kind not in NAME_KINDS:
            raise self.unexpected("a name")
        return self._word()

    def _word(self) -> Name:
        token = self.advance()
        start = token.start
        line = bisect_right(self.line_starts, start)
        return Name(start, start + len(token.text), token.text, line, start - self.line_starts[line - 1] + 1)

    def type(self) -> Type:
        if self.token.kind != NAME and self.token.kind not in TYPE_KEYWORDS:
            raise self.unexpected("a type")
        name = self._word()
        if name.text not in ("bits", "list"):
            return Type(name.start, name.end, name)
        self.expect("<")
        self.descend()
        element = self.type() if name.text == "list" else None
        width = self._integer().value if name.text == "bits" else None
        self.depth -= 1
        return Type(name.start, self.expect(">").end, name, element, width)

    def value(self, is_name: bool = False) -> Value:
        """With `is_name`, a `{` starts the record's body and not a range of bits."""
        first = self._suffixed(is_name)
        if self.token.kind != "#":
            return first
        parts = [first]
        while self.accept("#") and self.token.kind not in NAME_ENDS:
            parts.append(self._suffixed(is_name))
        return syntax.Paste(first.start, self.last_end(), tuple(parts))

    def _suffixed(self, is_name: bool) -> Value:
        depth = self.depth
        self.descend()
        value = self._named() if self.token.kind in NAME_KINDS else self._simple()
        while self.token.kind in _SUFFIX_STARTS and not (is_name and self.token.kind == "{"):
            self.descend()
            value = self._suffix(value)
        self.depth = depth
        return value

    def _suffix(self, base: Value) -> Value:
        opener = self.advance().kind
        if opener == ".":
            field = self.name()
            return syntax.FieldAccess(base.start, field.end, base, field)
        ranges = self.items(self.range, "}" if opener == "{" else "]")
        if opener == "{":
            return syntax.BitSlice(base.start, self.last_end(), base, ranges)
        is_element = len(ranges) == 1 and ranges[0].last is None and self.tokens[self.at - 2].kind != ","
        return syntax.ListSlice(base.start, self.last_end(), base, ranges, is_element)

    def range(self) -> Range:
        first = self.value()
        if self.accept("...") or self.accept("-"):
            return Range(first, self.value())
        if self.token.kind == INTEGER and self.token.text.startswith("-"):
            last = self._integer()  # `7-0` is the two tokens `7` and `-0`
            return Range(first, syntax.Integer(last.start + 1, last.end, -last.value))
        return Range(first)

    def _named(self) -> Name | ClassRef:
        name = self._word()
        return self.class_ref(name) if self.token.kind == "<" else name

    def class_ref(self, name: Name) -> ClassRef:
        arguments = self.items(self._argument, ">") if self.accept("<") else ()
        return ClassRef(name.start, self.last_end(), name, arguments)

    def _argument(self) -> Argument:
        value = self.value()
        if self.token.kind == "=" and isinstance(value, Name | syntax.Text):
            self.advance()
            return Argument(self.value(), value if isinstance(value, Name) else self._as_name(value))
        return Argument(value)

    def _as_name(self, text: syntax.Text) -> Name:
        line = bisect_right(self.line_starts, text.start)
        return Name(text.start, text.end, text.value, line, text.start - self.line_starts[line - 1] + 1)

    def _simple(self) -> Value:
        token = self.token
        kind, start = token.kind, token.start
        if kind == INTEGER:
            return self._integer()
        if kind == STRING:
            return self._strings()
        if kind == "(":
            return self._dag()
        if kind == OPERATOR:
            return self._operation()
        if kind == "[":
            return self._list()
        if self.accept("{"):
            items = self.items(self.value, "}")
            return syntax.BitsValue(start, self.last_end(), items)
        if self.accept(CODE):
            return syntax.Text(start, token.end, token.text[2:-2])
        if self.accept("true") or self.accept("false"):
            return syntax.Integer(start, token.end, int(kind == "true"))
        self.expect("?", "a value")
        return syntax.Unset(start, token.end)

    def _integer(self) -> syntax.Integer:
        token = self.expect(INTEGER, "a number")
        base = 0 if token.text.startswith(("0x", "0b")) else 10
        if base and len(token.text) > _MAX_DECIMAL_LENGTH:
            raise ParseError(token.start, "this number is too large")
        return syntax.Integer(token.start, token.end, int(token.text, base))

    def _strings(self) -> syntax.Text:
        start = self.token.start
        pieces = []
        while self.token.kind == STRING:
            pieces.append(string_value(self.advance().text))
        return syntax.Text(start, self.last_end(), "".join(pieces))

    def _list(self) -> syntax.ListValue:
        start = self.advance().start
        items = self.items(self.value, "]")
        element = self._type_argument()
        return syntax.ListValue(start, self.last_end(), items, element)

    def _type_argument(self) -> Type | None:
        if not self.accept("<"):
            return None
        found = self.type()
        self.expect(">")
        return found

    def _dag(self) -> syntax.DagValue:
        start = self.advance().start
        operator = self._dag_argument()
        args = self.items(self._dag_argument, ")")
        return syntax.DagValue(start, self.last_end(), operator, args)

    def _dag_argument(self) -> Value:
        if self.token.kind == DAG_NAME:
            start = self.advance().start
            return syntax.Unset(start, start)
        value = self.value()
        if self.accept(":"):
            self.expect(DAG_NAME, "a $name")
        return value

    def _operation(self) -> syntax.Operation:
        operator = self.advance()
        result_type = self._type_argument()
        self.expect("(")
        operands = []
        while not self.accept(")"):
            operands.append(self.value())
            if not (self.accept(",") or self.accept(":") or self.token.kind == ")"):
                raise self.unexpected("',' or ')'")
        return syntax.Operation(operator.start, self.last_end(), operator.text, result_type, tuple(operands))
