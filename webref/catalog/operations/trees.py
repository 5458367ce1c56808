"""What a pattern matches, as a tree with its fragments unfolded.

A fragment can mean more than its body, through C++ or through flags: `or_is_add` is no plain `or`, and
`sextloadi8` no plain load. Such a fragment stays in the tree under its own name.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

from webref.model.records.record import Record, RecordSet
from webref.model.records.values import Bits, Dag, Ref, Value

_MEMORY_FLAGS = ("IsLoad", "IsStore", "IsAtomic")
# C++ that only asks whether an instruction is worth using, or which unit should run it.
_ABOUT_COST = re.compile(r"isDivergent|hasOneUse|use_empty|hasAnyUseOfValue|isUniformLoad|isSimple")
_ABOUT_VALUES = re.compile(
    r"Known|Mask|Disjoint|Bits|NaN|Flags\(|ExtValue|Constant(SD|FP)|ExtensionType|Align|VT\("
)
_NEVER = re.compile(r"\s*(\(void\)\s*N;)?\s*return false;\s*")
_ABOUT_THE_NODE = re.compile(r"\b(N|Imm|Op|Node|Operands)\b")


class UnreadableError(Exception):
    """The pattern never matches, or a formula would not be true to it."""


@dataclass(frozen=True, slots=True)
class Node:
    record: Record | None  # an operator; for a leaf, what it must be
    args: tuple["Node", ...] = ()
    variable: str = ""  # its `$name`
    type: str = ""
    number: int | None = None
    is_unused: bool = False  # it matches only where nothing uses its result

    def is_a(self, *class_names: str) -> bool:
        return self.record is not None and any(name in self.record.classes for name in class_names)

    def walk(self) -> Iterator["Node"]:
        yield self
        for arg in self.args:
            yield from arg.walk()


class Unfolder:
    def __init__(self, records: RecordSet) -> None:
        self._records = records
        self._body = cache(self._read_body)

    def tree(self, value: Value, name: str | None = None, bound: Mapping[str, Node] | None = None) -> Node:
        """`bound` has the arguments of the fragment whose body the value is in."""
        if isinstance(value, Dag):
            node = self._applied(value, bound or {})
            return replace(node, variable=name) if name and name not in (bound or {}) else node
        if isinstance(value, int | Bits):
            return Node(None, number=value if isinstance(value, int) else value.number(), variable=name or "")
        record = None if value is None else self._record(value)
        type_name = record.name if record and "ValueType" in record.classes and name else ""
        if bound and name and name in bound:
            return replace(bound[name], type=bound[name].type or type_name)
        if record and not name and "PatFrags" in record.classes:
            return self._applied(Dag(value, (), ()), {})
        return Node(None if type_name else record, variable=name or "", type=type_name)

    def core(self, fragment: Record) -> Record:
        """The node at the root of a fragment, however much it adds to it."""
        while "PatFrags" in fragment.classes and (body := _plainest(fragment)):
            while "ValueType" in self._record(body.operator).classes and isinstance(body.args[0], Dag):
                body = body.args[0]
            inner = self._record(body.operator)
            is_cast = "ValueType" in inner.classes
            fragment = self._record(body.args[0]) if is_cast else inner
        return fragment

    def _applied(self, dag: Dag, bound: Mapping[str, Node]) -> Node:
        operator = self._record(dag.operator)
        args = tuple(self.tree(arg, name, bound) for arg, name in zip(dag.args, dag.names, strict=True))
        if "ValueType" in operator.classes and len(args) == 1:
            return replace(args[0], type=operator.name)
        if operator.name == "null_frag":
            raise UnreadableError
        if "PatFrags" not in operator.classes:
            return Node(operator, args)
        is_unused = operator.flag("HasNoUse") or "use_empty" in operator.string("PredicateCode")
        body, formals = self._body(operator), operator.dag("Operands")
        if body is None or formals is None:
            return Node(operator, args, is_unused=is_unused)
        node = self.tree(body, None, dict(zip(filter(None, formals.names), args, strict=False)))
        return replace(node, is_unused=True) if is_unused else node

    def _read_body(self, fragment: Record) -> Dag | None:
        """None where the body would not say all that the fragment means."""
        code = fragment.string("PredicateCode") + fragment.string("ImmediateCode")
        if _NEVER.fullmatch(code):
            raise UnreadableError
        is_about_cost = _ABOUT_COST.search(code) and not _ABOUT_VALUES.search(code)
        is_idle = is_about_cost or not _ABOUT_THE_NODE.search(code)
        if is_idle and not any(map(fragment.flag, _MEMORY_FLAGS)):
            if body := _plainest(fragment):
                return body
            raise UnreadableError
        if fragment.is_anonymous:
            raise UnreadableError
        return None

    def _record(self, value: Value) -> Record:
        if isinstance(value, Ref) and (record := self._records.get(value.name)):
            return record
        raise UnreadableError


def _plainest(fragment: Record) -> Dag | None:
    """Any of a fragment's alternatives will do, but not the one for strict floating point."""
    bodies = [body for body in fragment.items("Fragments") if isinstance(body, Dag)]
    return min(bodies, key=lambda body: "strict" in str(body.operator).lower(), default=None)
