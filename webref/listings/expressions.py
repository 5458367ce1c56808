"""Works out an assembler's expressions, in which llc gives the resources of a function that calls others."""

import operator
import re
from collections.abc import Callable, Mapping
from functools import partial, reduce

_TOKEN = re.compile(r"\"[^\"]*\"|[\w.$]+|<<|>>|&&|\|\||[<>=!]=|\S")
_NUMBER = re.compile(r"0x[0-9a-f]{1,16}|0b[01]{1,64}|0[0-7]{0,22}|[1-9]\d{0,19}", re.IGNORECASE)
_BITS = 64
_DEEPEST = 100


def _quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


def _folded(work: Callable[[int, int], int], *values: int) -> int:
    return reduce(work, values)


# As GNU's assembler binds them, the loosest first. A comparison that holds is -1.
_LEVELS: tuple[dict[str, Callable[[int, int], int]], ...] = (
    {"||": lambda left, right: int(bool(left or right))},
    {"&&": lambda left, right: int(bool(left and right))},
    {
        "==": lambda left, right: -(left == right),
        "!=": lambda left, right: -(left != right),
        "<": lambda left, right: -(left < right),
        "<=": lambda left, right: -(left <= right),
        ">": lambda left, right: -(left > right),
        ">=": lambda left, right: -(left >= right),
    },
    {"+": operator.add, "-": operator.sub},
    {"|": operator.or_, "&": operator.and_, "^": operator.xor},
    {
        "*": operator.mul,
        "/": _quotient,
        "%": lambda left, right: left - right * _quotient(left, right),
        "<<": lambda left, right: left << right % _BITS,
        ">>": lambda left, right: left % (1 << _BITS) >> right % _BITS,
    },
)
_BINARY = {sign: (level, work) for level, signs in enumerate(_LEVELS) for sign, work in signs.items()}
_UNARY: dict[str, Callable[[int], int]] = {
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
    "!": lambda value: int(not value),
}
_FUNCTIONS: dict[str, Callable[..., int]] = {
    "max": partial(_folded, max),
    "min": partial(_folded, min),
    "or": partial(_folded, operator.or_),
    "alignto": lambda value, multiple: -(-value // multiple) * multiple,
}


class _UnknownError(Exception):
    pass


class Evaluator:
    def __init__(self, symbols: Mapping[str, str], functions: Mapping[str, Callable[..., int]]) -> None:
        self._symbols, self._functions = symbols, {**_FUNCTIONS, **functions}
        self._known: dict[str, int | None] = {}

    def value(self, expression: str | None, depth: int = 0) -> int | None:
        """None where it is malformed, or needs something that the text does not define."""
        tokens = ["", *reversed(_TOKEN.findall(expression or ""))]
        try:
            found = self._operation(tokens, 0, depth)
        except (_UnknownError, ZeroDivisionError, TypeError):  # the last for a wrong number of arguments
            return None
        return found if tokens == [""] else None

    def symbol(self, name: str, depth: int = 0) -> int | None:
        if name not in self._known:
            self._known[name] = None  # for one that is defined by itself
            self._known[name] = self.value(self._symbols.get(name), depth)
        return self._known[name]

    def _operation(self, tokens: list[str], loosest: int, depth: int) -> int:
        left = self._operand(tokens, depth + 1)
        while tokens[-1] in _BINARY and _BINARY[tokens[-1]][0] >= loosest:
            level, work = _BINARY[tokens.pop()]
            left = _signed(work(left, self._operation(tokens, level + 1, depth + 1)))
        return left

    def _operand(self, tokens: list[str], depth: int) -> int:
        if depth > _DEEPEST or not (token := tokens.pop()):
            raise _UnknownError
        if token in _UNARY:
            return _UNARY[token](self._operand(tokens, depth + 1))
        if token == "(":
            return self._closed(tokens, self._operation(tokens, 0, depth))
        if _NUMBER.fullmatch(token):
            return _signed(int(token, 8 if token[0] == "0" and token.isdecimal() else 0))
        if token in self._functions and tokens[-1] == "(":
            values: list[int] = []
            while tokens[-1] == ("," if values else "("):
                tokens.pop()
                values.append(self._operation(tokens, 0, depth))
            return self._closed(tokens, self._functions[token](*values))
        if (value := self.symbol(token.strip('"'), depth)) is None:
            raise _UnknownError
        return value

    @staticmethod
    def _closed(tokens: list[str], value: int) -> int:
        if tokens.pop() != ")":
            raise _UnknownError
        return value


def _signed(value: int) -> int:
    half = 1 << _BITS - 1
    return (value + half) % (2 * half) - half
