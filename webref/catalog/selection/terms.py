"""Reads a dag as llvm-tblgen prints it once its fragments are expanded and its types inferred."""

import re
from functools import cache

from msgspec.structs import replace

from webref.catalog.intrinsics.names import ir_name
from webref.model.errors import RecordShapeError
from webref.model.records.record import RecordSet
from webref.model.selection.patterns import Role, Term

_TYPES = r"(?::\{[^}]*\})*"
_SUFFIX = r"(?:<<[^>]*>>)*(?::\$[^\s,()]*)?"
_TOKEN = re.compile(rf"\([^\s,():<]+{_TYPES}|\){_SUFFIX}|[^\s,():<]+{_TYPES}{_SUFFIX}")
_HEAD = re.compile(r"\(?([^\s,():<]*)")
_TYPE_SET = re.compile(r":\{([^}]*)\}")
_CONDITION = re.compile(r"<<P:(?:\d+:)?Predicate_([^>]*)>>")
_NAME = re.compile(r":\$(?!pred:\d)([^:]+)")
_INTRINSIC_NODES = frozenset({"intrinsic_wo_chain", "intrinsic_w_chain", "intrinsic_void"})


class TermReader:
    def __init__(self, records: RecordSet) -> None:
        self._records = records
        # As tblgen numbers them, from 1.
        intrinsics = sorted(
            records.of_class("Intrinsic"), key=lambda r: (r.string("TargetPrefix"), ir_name(r))
        )
        self._intrinsics = {str(number): record.name for number, record in enumerate(intrinsics, 1)}
        self._leaf = cache(self._read_leaf)
        self._opening = cache(self._read_opening)
        self.read = cache(self._read)

    def _read(self, text: str) -> Term:
        open_terms: list[tuple[str, list[Term]]] = [("", [])]
        for token in _TOKEN.findall(text):
            if token[0] == "(":
                open_terms.append((token, []))
            elif token[0] == ")" and len(open_terms) > 1:
                opening, operands = open_terms.pop()
                open_terms[-1][1].append(self._closed(opening, operands, token))
            else:
                open_terms[-1][1].append(self._leaf(token))
        if len(open_terms) > 1 or len(open_terms[0][1]) != 1:
            raise RecordShapeError(f"webref cannot read the pattern {text[:200]}")
        return open_terms[0][1][0]

    def _closed(self, opening: str, operands: list[Term], closing: str) -> Term:
        role, operator, types = self._opening(opening)
        if operator in _INTRINSIC_NODES and operands and operands[0].operator in self._intrinsics:
            operator = self._intrinsics[operands.pop(0).operator]
        name, conditions = _suffix(closing)
        return Term(role, operator, types, name, tuple(operands), conditions)

    def _read_opening(self, token: str) -> tuple[Role, str, tuple[str, ...]]:
        operator = _operator(token)
        record = self._records.get(operator)
        role: Role = "complex" if record and "ComplexPattern" in record.classes else "operation"
        return role, operator, _types(token)

    def _read_leaf(self, token: str) -> Term:
        operator, types, (name, conditions) = _operator(token), _types(token), _suffix(token)
        term = Term("value", operator, types, name, (), conditions)
        if operator in ("?", "node"):
            return replace(term, operator="")
        record = self._records.get(operator)
        classes = record.classes if record else ()
        if "ComplexPattern" in classes:
            return replace(term, role="complex")
        if operator in ("immAllOnesV", "immAllZerosV"):
            return replace(term, role="literal")
        is_exact = "ValueType" in classes and types == ("Other",) and operator != "OtherVT"
        if record is None or is_exact or {"Register", "CondCode", "SubRegIndex"}.intersection(classes):
            return replace(term, role="literal")
        return replace(term, operator="") if record.is_anonymous else term


def _operator(token: str) -> str:
    head = _HEAD.match(token)
    return head[1] if head else ""


def _types(token: str) -> tuple[str, ...]:
    """Where tblgen leaves a choice, as by hardware mode, it is written `i32|i64`."""
    choices = (" ".join(re.findall(r"\[([^\]]*)\]", each)).split() for each in _TYPE_SET.findall(token))
    return tuple("|".join(dict.fromkeys(choice)) for choice in choices)


@cache
def _suffix(token: str) -> tuple[str, tuple[str, ...]]:
    name = _NAME.search(token)
    return name[1] if name else "", tuple(dict.fromkeys(_CONDITION.findall(token)))
