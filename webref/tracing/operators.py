"""The bang operators that evaluate all their operands, and need nothing else."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import re2

from webref.tracing.instances import Instance
from webref.tracing.values import Bits, Dag, Items, Traced, UntraceableError, all_edits, number, signed

_MAX_ITEMS = 100_000


def text_of(traced: Traced) -> str | None:
    value = traced.value
    if isinstance(value, Instance):
        return value.name or "anonymous"
    return value if isinstance(value, str) else None if (known := number(traced)) is None else str(known)


def apply(name: str, operands: Sequence[Traced]) -> Traced:
    """A scalar depends on all of each operand. A list or a dag keeps its parts' edits apart."""
    if name in _STRUCTURAL:
        if any(each.value is None for each in operands[: _STRUCTURAL[name][0]]):
            return Traced(None, all_edits(operands))
        return _STRUCTURAL[name][1](*operands)
    if name not in _SCALAR:
        raise UntraceableError(name)
    plain = [number(each) if isinstance(each.value, Bits) else each.value for each in operands]
    result = None if any(each is None for each in plain) else _SCALAR[name](*plain)
    return Traced(signed(result) if isinstance(result, int) else result, all_edits(operands))


def matches(text: str, pattern: str) -> bool:
    """RE2 knows POSIX's classes, such as `[[:digit:]]`, which Python's own module misreads."""
    try:
        return re2.search(pattern, text) is not None
    except re2.error as error:
        raise UntraceableError(pattern) from error


def as_items(traced: Traced) -> Items:
    if not isinstance(traced.value, Items):
        raise UntraceableError("no list")
    return traced.value


def _as_dag(traced: Traced) -> Dag:
    if not isinstance(traced.value, Dag):
        raise UntraceableError("no dag")
    return traced.value


def _spread(traced: Traced) -> list[Traced]:
    return [item.after(traced.edits) for item in as_items(traced)]


def _count(traced: Traced) -> int:
    if (count := number(traced)) is None or abs(count) > _MAX_ITEMS:
        raise UntraceableError("no count")
    return count


def _size(whole: Traced) -> Traced:
    """A list is as long as it is because of each element, as an edit may have added that one."""
    value = whole.value
    return Traced(
        len(value.args if isinstance(value, Dag) else value if isinstance(value, str) else as_items(whole)),
        all_edits([whole]),
    )


def _concatenated(*lists: Traced) -> Traced:
    """An empty list has no element to carry its edits."""
    empty = [each for each in lists if not each.value]
    return Traced(Items(item for each in lists for item in _spread(each)), all_edits(empty))


def _range(*operands: Traced) -> Traced:
    first = operands[0].value
    bounds = [len(first)] if isinstance(first, Items) else map(_count, operands)
    return Traced(Items(map(Traced, range(*bounds))), all_edits(operands))


def _joined_dags(*dags: Traced) -> Traced:
    parts = [(_as_dag(each), each.edits) for each in dags]
    head = next((dag.operator for dag, _ in parts if dag.operator.value is not None), Traced(None))
    args = tuple(arg.after(edits) for dag, edits in parts for arg in dag.args)
    empty = [each for each in dags if not _as_dag(each).args]
    names = tuple(name for dag, _ in parts for name in dag.names)
    named = (dag.operator_name for dag, _ in parts if dag.operator_name.value is not None)
    return Traced(Dag(head, args, names, next(named, Traced(None))), all_edits(empty))


def _dag(head: Traced, args: Traced, names: Traced) -> Traced:
    count = len(as_items(names if args.value is None else args))
    values, labels = ((each,) * count if each.value is None else _spread(each) for each in (args, names))
    return Traced(Dag(head, tuple(values), tuple(labels)))


def _position(dag: Dag, key: Traced) -> int:
    return [name.value for name in dag.names].index(key.value) if isinstance(key.value, str) else _count(key)


def _dag_part(column: str) -> Callable[[Traced, Traced], Traced]:
    def get(whole: Traced, key: Traced) -> Traced:
        parts: tuple[Traced, ...] = getattr(_as_dag(whole), column)
        return parts[_position(_as_dag(whole), key)].after(whole.edits | key.edits)

    return get


def _with_dag_part(column: str) -> Callable[[Traced, Traced, Traced], Traced]:
    def put(whole: Traced, key: Traced, value: Traced) -> Traced:
        dag = _as_dag(whole)
        parts: Any = list(getattr(dag, column))
        parts[_position(dag, key)] = value.after(key.edits)
        changes: dict[str, Any] = {column: tuple(parts)}
        return Traced(dag._replace(**changes), whole.edits)

    return put


def _substituted(old: Traced, new: Traced, whole: Traced) -> Traced:
    if isinstance(whole.value, str) and isinstance(old.value, str) and isinstance(new.value, str):
        if old.value in whole.value:
            return Traced(whole.value.replace(old.value, new.value), all_edits([old, new, whole]))
    elif whole.value is old.value:
        return new.after(old.edits | whole.edits)
    return whole.after(old.edits)


def _without(whole: Traced, unwanted: Traced) -> Traced:
    values = [item.value for item in as_items(unwanted)]
    return Traced(Items(item for item in _spread(whole) if item.value not in values), all_edits([unwanted]))


def _flattened(whole: Traced) -> Traced:
    items = _spread(whole)
    return _concatenated(*items) if items and isinstance(items[0].value, Items) else whole


def _printed(traced: Traced) -> str:
    def named(part: Traced, name: Traced) -> str:
        return _printed(part) + ("" if name.value is None else f":${name.value}")

    match value := traced.value:
        case Bits():
            return f"{{ {', '.join(map(_printed, reversed(value)))} }}"
        case Items():
            return f"[{', '.join(map(_printed, value))}]"
        case Dag():
            args = ", ".join(map(named, value.args, value.names))
            return f"({named(value.operator, value.operator_name)}{args and ' '}{args})"
    return f'"{value}"' if isinstance(value, str) else text_of(traced) or "?"


def _folded(combine: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *operands: reduce(combine, operands)


_SCALAR: dict[str, Callable[..., Any]] = {
    "!add": _folded(operator.add),
    "!mul": _folded(operator.mul),
    "!and": _folded(operator.and_),
    "!or": _folded(operator.or_),
    "!xor": _folded(operator.xor),
    "!strconcat": _folded(operator.add),
    "!sub": operator.sub,
    "!div": lambda a, b: abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1),
    "!not": operator.not_,
    "!shl": lambda a, b: a << b % 64,
    "!sra": lambda a, b: a >> b % 64,
    "!srl": lambda a, b: a % (1 << 64) >> b % 64,
    "!logtwo": lambda a: a.bit_length() - 1,
    "!eq": operator.eq,
    "!ne": operator.ne,
    "!lt": operator.lt,
    "!le": operator.le,
    "!gt": operator.gt,
    "!ge": operator.ge,
    "!tolower": str.lower,
    "!toupper": str.upper,
    "!substr": lambda text, start, length=None: text[start:][:length],
    "!find": str.find,
    "!match": matches,
    "!interleave": lambda items, joint: joint.join(text_of(item) or "" for item in items),
}
# Each with how many of its first operands must be set.
_STRUCTURAL: dict[str, tuple[int | None, Callable[..., Traced]]] = {
    "!size": (1, _size),
    "!empty": (1, lambda whole: Traced(int(not _size(whole).value), _size(whole).edits)),
    "!head": (1, lambda whole: _spread(whole)[0]),
    "!tail": (1, lambda whole: Traced(Items(as_items(whole)[1:]), whole.edits)),
    "!listconcat": (None, _concatenated),
    "!listsplat": (0, lambda item, count: Traced(Items([item] * _count(count)), all_edits([count]))),
    "!listremove": (2, _without),
    "!listflatten": (1, _flattened),
    "!range": (None, _range),
    "!con": (None, _joined_dags),
    "!dag": (0, _dag),
    "!getdagop": (1, lambda whole: _as_dag(whole).operator.after(whole.edits)),
    "!setdagop": (1, lambda whole, head: Traced(_as_dag(whole)._replace(operator=head), whole.edits)),
    "!getdagopname": (1, lambda whole: _as_dag(whole).operator_name.after(whole.edits)),
    "!setdagopname": (
        1,
        lambda whole, name: Traced(_as_dag(whole)._replace(operator_name=name), whole.edits),
    ),
    "!getdagarg": (2, _dag_part("args")),
    "!getdagname": (2, _dag_part("names")),
    "!setdagarg": (2, _with_dag_part("args")),
    "!setdagname": (2, _with_dag_part("names")),
    "!repr": (0, lambda each: Traced(_printed(each), all_edits([each]))),
    "!subst": (0, _substituted),
    "!initialized": (0, lambda each: Traced(int(each.value is not None), each.edits)),
}
_STRUCTURAL |= {"!getop": _STRUCTURAL["!getdagop"], "!setop": _STRUCTURAL["!setdagop"]}  # their old names
