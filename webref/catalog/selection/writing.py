"""Writes a pattern as a person would, and tells which patterns are variations of one."""

import re
from functools import cache

from webref.model.records.record import Record, RecordSet
from webref.model.records.values import Dag, Ref
from webref.model.selection.patterns import Term

_UNWRITTEN_TYPES = frozenset({"Other", "iPTR", "isVoid"})
_TYPE_IN_A_NAME = re.compile(r"(?:nx)?(?:v\d+)?(?:bf|[if])\d+|\d+")


class PatternWriter:
    def __init__(self, records: RecordSet) -> None:
        self._records = records
        self._arity = cache(self._arity_as_one_node)
        self._source = cache(self._write_source)
        self.result = cache(self._write_result)
        self.family = cache(self._family)
        self._accesses_memory = cache(self._has_memory_operand)
        self._untyped = cache(self._without_types)

    def source(self, term: Term) -> str:
        text = self._source(term, ())
        return text if text.startswith("(") else f"({text})"

    def commutes(self, operator: str) -> bool:
        """In its first two operands."""
        record = self._records[operator]
        return "SDNPCommutative" in record.refs("Properties") or "Commutative" in record.refs(
            "IntrProperties"
        )

    def _write_source(self, term: Term, around: tuple[str, ...]) -> str:
        """A type is written where it is not that of the operation around it."""
        operator = self._written_operator(term) or next(iter(term.types), "node")
        name = f":${term.name}" if term.name else ""
        if term.operands:
            inner = around if not term.types or term.types[0] in _UNWRITTEN_TYPES else term.types[:1]
            text = f"({operator} {', '.join(self._source(each, inner) for each in term.operands)}){name}"
        elif term.role == "operation" and "Intrinsic" in self._records[term.operator].classes:
            text = f"({operator}){name}"
        else:
            text = operator + name
        shown = term.types[:1]
        is_plain = not shown or shown == around or shown[0] == operator or shown[0] in _UNWRITTEN_TYPES
        return text if is_plain else f"({shown[0]} {text})"

    def _write_result(self, term: Term) -> str:
        """What the source has named is only named."""
        if term.name and term.role != "literal":
            return f"${term.name}"
        if term.operands:
            return f"({term.operator} {', '.join(map(self.result, term.operands))})"
        return f"({term.operator})" if term.role == "operation" else term.operator or "?"

    def _written_operator(self, term: Term) -> str:
        """The outermost fragment that only puts a condition on this node, as `zextloadi8` does on `ld`."""
        fragments = (name for name in reversed(term.conditions) if not self._records[name].is_anonymous)
        return next((name for name in fragments if self._arity(name) == len(term.operands)), term.operator)

    def _arity_as_one_node(self, name: str) -> int | None:
        """None for a fragment that stands for several nodes, has alternatives or reorders its operands."""
        fragment = self._records[name]
        operands, bodies = fragment.dag("Operands"), fragment.items("Fragments")
        if operands is None or len(bodies) != 1 or not isinstance(body := bodies[0], Dag):
            return None
        if not operands.args:
            return 0
        inner = self._records.get(body.operator.name) if isinstance(body.operator, Ref) else None
        if inner is None or body.names != operands.names or any(isinstance(arg, Dag) for arg in body.args):
            return None
        return self._arity(inner.name) if "PatFrags" in inner.classes else len(body.args)

    def _family(self, term: Term) -> str:
        """Its shape without types, addresses and the order of commutative operands."""
        if term.role == "literal":
            return "_" if term.types == ("Other",) and not term.operator.startswith("SET") else term.operator
        if term.role != "operation" or term.operator == "timm":
            return "_"
        if not term.operands:
            return term.operator
        is_access = self._accesses_memory(term.operator)
        parts = ["_" if is_access and _is_address(each) else self.family(each) for each in term.operands]
        if self.commutes(term.operator):
            parts[:2] = sorted(parts[:2])
        condition = self._untyped(term.conditions[-1]) if term.conditions else ""
        return f"({term.operator} {condition} {' '.join(parts)})"

    def _without_types(self, fragment: str) -> str:
        return _TYPE_IN_A_NAME.sub("", fragment_label(self._records[fragment])).rstrip("_")

    def _has_memory_operand(self, operator: str) -> bool:
        record: Record = self._records[operator]
        return "SDNPMemOperand" in record.refs("Properties")


def fragment_label(record: Record) -> str:
    """An anonymous one goes by its class, such as DivergentBinFrag."""
    return record.parents[0] if record.is_anonymous and record.parents else record.name


def _is_address(operand: Term) -> bool:
    return operand.role == "literal" or operand.types == ("iPTR",)
