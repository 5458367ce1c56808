"""The instructions that an InstRW's `(instrs ...)` or `(instregex ...)` stands for."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from webref.model.errors import RecordShapeError
from webref.model.records.values import Dag, Ref, Value

_LITERAL_START = re.compile(r"\w*(?![*+?{])")


class InstructionSets:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = sorted(names)
        self._matches: dict[str, set[str]] = {}

    def expand(self, value: Value) -> set[str]:
        """Raises ValueError for a set operator that it does not know."""
        if isinstance(value, Ref):
            return {value.name}
        if isinstance(value, tuple):
            return set().union(*map(self.expand, value))
        operator = value.operator.name if isinstance(value, Dag) and isinstance(value.operator, Ref) else ""
        if not isinstance(value, Dag) or operator not in ("instregex", "instrs", "add", "sub", "and"):
            raise RecordShapeError(f"an InstRW uses the set operator {operator!r}")
        if operator == "instregex":
            return set().union(*(self._matching(str(pattern)) for pattern in value.args))
        if operator == "sub":
            return self.expand(value.args[0]) - self.expand(value.args[1:])
        return (
            set.intersection(*map(self.expand, value.args)) if operator == "and" else self.expand(value.args)
        )

    def _matching(self, pattern: str) -> set[str]:
        if pattern not in self._matches:
            try:
                compiled = re.compile(pattern)
            except re.error as error:
                raise RecordShapeError(f"an InstRW has the pattern {pattern!r}: {error}") from error
            prefix = _prefix(pattern.removeprefix("^"))
            first, end = (bisect_left(self._names, bound) for bound in (prefix, prefix + "\U0010ffff"))
            # llvm-tblgen anchors the whole pattern; but its own ^ anchors only the first alternative.
            test = (
                compiled.search if pattern.startswith("^") and _has_alternatives(pattern) else compiled.match
            )
            self._matches[pattern] = set(filter(test, self._names[first:end]))
        return self._matches[pattern]


def _prefix(pattern: str) -> str:
    """What every name that matches starts with."""
    literal = _LITERAL_START.match(pattern)
    return literal[0] if literal and not _has_alternatives(pattern) else ""


def _has_alternatives(pattern: str) -> bool:
    """Outside all parentheses."""
    depth = 0
    for character in pattern:
        depth += (character == "(") - (character == ")")
        if character == "|" and depth == 0:
            return True
    return False
