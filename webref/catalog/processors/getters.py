"""Reads a predicate's C++, such as `Subtarget->hasAVX() && !Subtarget->hasAVX512()`, as features.

The question is what a processor must have, and not when the code generator chooses the instruction. So a
test for a feature's absence, for a tuning feature or for a compiler option asks nothing of the processor.
"""

import ast
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from webref.model.processors import ALWAYS, UNKNOWN, Condition, all_of, any_of, has
from webref.model.records.record import Record

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_INLINE_GETTER = re.compile(r"\bbool\s+(\w+)\(\)\s*const\s*\{\s*return\s+([^;{}]+);\s*\}")
_IN_PYTHON = {"&&": " and ", "||": " or ", "!": " not ", "->": ".", "::": "."}
_OPERATOR = re.compile(r"&&|\|\||!(?!=)|->|::")
_SUBTARGET = "Subtarget"


class Features(NamedTuple):
    """A target's features, and the records' names of those that say nothing of the hardware."""

    records: Sequence[Record]
    for_tuning: Collection[str]
    of_modes: Collection[str]


class Getters:
    def __init__(self, header: str, features: Features, renamed: Mapping[str, str]) -> None:
        self._features, self._renamed = features, renamed
        self._setters = {(member_of(record), record.string("Value")): record for record in features.records}
        # From LLVM 15 llvm-tblgen writes a getter for each member that a feature sets.
        self._bodies = {member[:1].lower() + member[1:]: member for member, _ in self._setters}
        self._bodies.update(_INLINE_GETTER.findall(_COMMENT.sub("", header)))

    def requirement(self, cpp: str) -> Condition:
        return self._parsed(cpp, True, ())

    def _parsed(self, cpp: str, is_wanted: bool, callers: tuple[str, ...]) -> Condition:
        text = " ".join(_OPERATOR.sub(lambda operator: _IN_PYTHON[operator[0]], cpp).split())
        try:
            return self._read(ast.parse(text, mode="eval").body, is_wanted, callers)
        except (SyntaxError, ValueError, RecursionError):
            return UNKNOWN

    def _read(self, node: ast.expr, is_wanted: bool, callers: tuple[str, ...]) -> Condition:
        """`callers` are the getters whose bodies the node is in."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self._read(operand, not is_wanted, callers)
            case ast.BoolOp(operator, operands):
                join = all_of if isinstance(operator, ast.And) == is_wanted else any_of
                return join(self._read(operand, is_wanted, callers) for operand in operands)
            case ast.Call(ast.Attribute(ast.Name(owner), getter), []) if owner == _SUBTARGET:
                return self._called(getter, is_wanted, callers)
            case ast.Call(ast.Name(getter), []) if callers:
                return self._called(getter, is_wanted, callers)
            case ast.Name(member) if callers:
                return self._set_by(member, "true", is_wanted)
            case ast.Compare(ast.Name(member), [ast.GtE()], [ast.Name(level)]) if callers:
                return self._set_by(member, level, is_wanted)
        return self._unread(node, callers)

    def _unread(self, node: ast.expr, callers: tuple[str, ...]) -> Condition:
        return UNKNOWN if callers or _SUBTARGET in ast.unparse(node) else ALWAYS

    def _called(self, getter: str, is_wanted: bool, callers: tuple[str, ...]) -> Condition:
        body = self._bodies.get(getter) or self._bodies.get(self._renamed.get(getter, ""))
        if body is None or getter in callers:
            return UNKNOWN
        return self._parsed(body, is_wanted, (*callers, getter))

    def _set_by(self, member: str, value: str, is_wanted: bool) -> Condition:
        record = self._setters.get((member, value))
        if record is None:
            return UNKNOWN
        feature = has(record.string("Name"))
        if record.name in self._features.of_modes:
            return feature if is_wanted else Condition("not", (feature,))
        return feature if is_wanted and record.name not in self._features.for_tuning else ALWAYS


def member_of(feature: Record) -> str:
    """The member of the C++ subtarget that it sets. The field was renamed in LLVM 17."""
    return feature.string("FieldName") or feature.string("Attribute")
