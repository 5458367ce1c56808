"""The value of a C++ enumerator, where it is spelled out with numbers, shifts and other enumerators."""

import ast
import operator
import re
from collections.abc import Callable

from webref.store.snapshot import Snapshot
from webref.store.symbols import StoredSymbol

_VALUE = re.compile(r"[^=,]*=([^,}]+)")
_NOISE = re.compile(r"//.*|/\*.*?\*/|\b(?:U?INT\d+_C|u?int\d+_t)\b|(?<=\d)[uUlL]+\b")
_OPERATORS: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.LShift: operator.lshift,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.BitOr: operator.or_,
}
_MOST_STEPS = 64
_MOST_BITS = 64


class _UnknownError(Exception):
    """The value is given in some other way."""


def enumerator_value(snapshot: Snapshot, enumerator: StoredSymbol) -> int | None:
    steps = iter(range(_MOST_STEPS))

    def of_symbol(symbol: StoredSymbol) -> int:
        file = snapshot.files.get(symbol.path)
        if file is None or next(steps, None) is None:
            raise _UnknownError
        text = "\n".join(snapshot.files.lines(file, symbol.line, symbol.last_line))[symbol.column - 1 :]
        given = _VALUE.match(_NOISE.sub("", text))
        return of_node(ast.parse(f"({given[1]})" if given else "", mode="eval").body)

    def of_node(node: ast.expr) -> int:
        match node:
            case ast.Constant(value=int(value)):
                return value
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                first, second = of_node(left), of_node(right)
                if not isinstance(op, ast.LShift) or 0 <= second < _MOST_BITS:
                    return _OPERATORS[type(op)](first, second)
            case ast.Name(name):
                named = snapshot.symbols.named(f"{enumerator.scope}::{name}".removeprefix("::"))
                if len(own := [symbol for symbol in named if symbol.path == enumerator.path]) == 1:
                    return of_symbol(own[0])
        raise _UnknownError

    try:
        return of_symbol(enumerator)
    except (_UnknownError, SyntaxError, ValueError, RecursionError):
        return None
