"""Field values as llvm-tblgen prints them, read back into Python.

tblgen never escapes strings, so inside a list or a dag a string ends at the first quote that a delimiter
follows. Whatever cannot be read with certainty becomes an `Expression` that holds the text.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

from msgspec import Struct


class Ref(Struct, frozen=True, gc=False):
    """A record's name or, inside `Bits`, a one-bit field's."""

    name: str


class BitRef(Struct, frozen=True, gc=False):
    """One bit of another field: `vdst{7}`."""

    name: str
    index: int


class Expression(Struct, frozen=True, gc=False):
    """A value that tblgen left unevaluated, such as `!if(x, 1, 0)`."""

    text: str


class Bits(Struct, frozen=True):
    """`bits[0]` is the least significant. Each is 0, 1, None, a `BitRef`, a `Ref` or an `Expression`."""

    bits: tuple["Value", ...]

    def number(self) -> int | None:
        """The value, where every bit is known."""
        total = 0
        for position, bit in enumerate(self.bits):
            if not isinstance(bit, int):
                return None
            total |= bit << position
        return total


class Dag(Struct, frozen=True):
    """`names[i]` is the `$name` of `args[i]`, without the dollar sign."""

    operator: "Value"
    args: tuple["Value", ...]
    names: tuple[str | None, ...]


# None is TableGen's `?`, and a tuple is a list.
Value: TypeAlias = "int | str | Ref | BitRef | Expression | Bits | Dag | tuple[Value, ...] | None"

_STRING = re.compile(r'"(.*?)"(?=, |[\])]|:\$|$| [\w("\[?{-])|\[\{(.*?)\}\](?=, |[\])]|:\$|$)', re.DOTALL)
_WORD = re.compile(r"([^\s,:()\[\]{}<>\"]+)(?:\{(\d+)\})?")
_INTEGER = re.compile(r"-?\d+")
_DAG_NAME = re.compile(r":\$?([^\s,()]+)")
_BRACKET = re.compile(r'"[^"]*"|[(\[{<]|[)\]}>]|, ')
_NAME_OR_STRING = re.compile(r'"[^"]*"|\[\{.*?\}\]|[:$][\w$]+|([^\s,:()\[\]{}<>"$]+)', re.DOTALL)


class _UnreadableError(Exception):
    pass


def is_text_type(type_name: str) -> bool:
    return type_name in ("string", "code")


@lru_cache(maxsize=1 << 17)
def parse_value(type_name: str, text: str) -> Value:
    """Reads one field's value. Never raises."""
    if text == "?":
        return None
    if is_text_type(type_name):
        if len(text) > 1 and text[0] == text[-1] == '"':
            return text[1:-1]
        return text[2:-2] if text.startswith("[{") and text.endswith("}]") else Expression(text)
    try:
        value, end = _read(text, 0)
    except (_UnreadableError, RecursionError, ValueError):  # the last, for a number too long for `int`
        return Expression(text)
    return value if end == len(text) else Expression(text)


def name_spans(type_name: str, text: str) -> Iterator[tuple[int, int]]:
    """Where in a value's text the names of records can stand: not in strings, bits or `$names`."""
    if is_text_type(type_name) or type_name in ("bit", "int") or type_name.startswith("bits<"):
        return
    for match in _NAME_OR_STRING.finditer(text):
        if match[1] and match[1] != "?" and not _INTEGER.fullmatch(match[1]):
            yield match.span()


def walk(value: Value) -> Iterator[Value]:
    """The value and all that its lists and dags hold, outermost first."""
    yield value
    children = (value.operator, *value.args) if isinstance(value, Dag) else value
    if isinstance(children, tuple):
        for child in children:
            yield from walk(child)


def _read(text: str, at: int) -> tuple[Value, int]:
    if string := _STRING.match(text, at):
        if string[1] is not None:
            return string[1], string.end()
        if not text.startswith("[{ ", at) or not _is_list_of_bits(string[0]):
            return string[2], string.end()
    if text.startswith("[", at):
        return _read_items(text, at + 1, "]")
    if text.startswith("{ ", at):
        bits, end = _read_items(text, at + 2, " }")
        return Bits(bits[::-1]), end
    if text.startswith("(", at):
        return _read_dag(text, at + 1)
    word = _WORD.match(text, at)
    if word is None or text.startswith("!", at) or text.startswith(("<", "["), word.end()):
        return _read_expression(text, at)
    if word[2]:
        return BitRef(word[1], int(word[2])), word.end()
    if _INTEGER.fullmatch(word[1]):
        return int(word[1]), word.end()
    return (None if word[1] == "?" else Ref(word[1])), word.end()


def _is_list_of_bits(text: str) -> bool:
    """`[{ 0, 1 }]` is a list that holds bits, not a piece of code."""
    return set(text) <= set("[]{}01?, ")


def _read_items(text: str, at: int, closer: str) -> tuple[tuple[Value, ...], int]:
    items: list[Value] = []
    while not text.startswith(closer, at):
        if items:
            at = _after(text, at, ", ")
        item, at = _read(text, at)
        items.append(item)
    return tuple(items), at + len(closer)


def _read_dag(text: str, at: int) -> tuple[Dag, int]:
    operator, at = _read(text, at)
    if operator_name := _DAG_NAME.match(text, at):
        at = operator_name.end()
    args: list[Value] = []
    names: list[str | None] = []
    while not text.startswith(")", at):
        arg, at = _read(text, _after(text, at, ", " if args else " "))
        name = _DAG_NAME.match(text, at)
        at = name.end() if name else at
        args.append(arg)
        names.append(name[1] if name else None)
    return Dag(operator, tuple(args), tuple(names)), at + 1


def _read_expression(text: str, start: int) -> tuple[Expression, int]:
    """Takes the text up to the comma or bracket that ends the item."""
    depth, end = 0, len(text)
    for token in _BRACKET.finditer(text, start):
        if token[0] in "([{<":
            depth += 1
        elif depth == 0 and not token[0].startswith('"'):
            end = token.start()
            break
        elif token[0] in ")]}>":
            depth -= 1
    expression = text[start:end].rstrip(" ")
    if not expression:
        raise _UnreadableError
    return Expression(expression), start + len(expression)


def _after(text: str, at: int, expected: str) -> int:
    if not text.startswith(expected, at):
        raise _UnreadableError
    return at + len(expected)
