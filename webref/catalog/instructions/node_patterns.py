"""For each SelectionDAG node: the types that its patterns take, what they give, and on which processors."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from webref.catalog.context import Context
from webref.catalog.instructions.patterns import Pattern, read_patterns
from webref.catalog.instructions.records import Instructions
from webref.catalog.processors.availability import Availability
from webref.model.instructions.node_patterns import NodeChoice, NodePatterns
from webref.model.records.record import Record, RecordSet

_NAME = re.compile(r"(?<![$\w])\w+")
_OUTERMOST = re.compile(r"\[?\((?!set )(\w+)")
_DESTINATION = re.compile(r"^\[\(set (\w+):\$\w+,(?: \w+(?::\$\w+)?,)* \((\w+)")


def derive(context: Context) -> Iterator[NodePatterns]:
    """Several records can stand for one opcode of the DAG, and each gets the patterns of all."""
    records, types = context.records, _Types(context.records)
    grouped: defaultdict[str, dict[tuple[str, str], list[Pattern]]] = defaultdict(lambda: defaultdict(list))
    instructions = context.shared(Instructions)
    for pattern in context.shared(read_patterns):
        first = instructions[pattern.instructions[0]]
        for match in pattern.matches:
            node = records[match.operation]
            if match.is_whole and "SDNode" in node.classes:
                for value_type in types.of(pattern, node):
                    grouped[node.string("Opcode")][value_type, first.mnemonic or first.name].append(pattern)
    choices = {
        opcode: tuple(_choice(context, value_type, own) for (value_type, _), own in groups.items())
        for opcode, groups in grouped.items()
    }
    for node in records.of_class("SDNode"):
        if own_choices := choices.get(node.string("Opcode")):
            yield NodePatterns(unit=context.unit.name, name=node.name, choices=own_choices)


def _choice(context: Context, value_type: str, patterns: list[Pattern]) -> NodeChoice:
    availability, first = context.shared(Availability), patterns[0]
    possible: set[str] = set()
    sure: set[str] = set()
    for predicates, processors in {
        (availability.predicates(own.record), availability.of(context.records[own.instructions[0]]))
        for own in patterns
    }:
        possible.update(set(processors).intersection(availability.allowed_by(predicates)))
        sure.update(set(processors).intersection(availability.surely_allowed_by(predicates)))
    instruction = context.shared(Instructions)[first.instructions[0]]
    processors = availability.in_order(possible)
    return NodeChoice(
        value_type, instruction.name, instruction.mnemonic, processors, possible != sure, first.record.place
    )


class _Types:
    def __init__(self, records: RecordSet) -> None:
        self._records = records
        self._named = cache(self._read)

    def of(self, pattern: Pattern, node: Record) -> tuple[str, ...]:
        """A cast of the result or its register class tells; else the first operand that is no address."""
        source = pattern.record.field("PatternToMatch") or pattern.record.field("Pattern")
        text = source.value if source else ""
        outermost = _OUTERMOST.match(text)
        if outermost and not self._named(outermost[1]) and self._starts_with_address(node):
            text = _after_first_operand(text[outermost.end() :])
        destination = _DESTINATION.match(text)
        cast = self._named(destination[2]) if destination else ()
        return cast or next(filter(None, (self._named(name[0]) for name in _NAME.finditer(text))), ("",))

    def _starts_with_address(self, node: Record) -> bool:
        profile = self._records.get(node.ref("TypeProfile"))
        constraints = (self._records[name] for name in profile.refs("Constraints")) if profile else ()
        pointers = [own.integer("OperandNum") for own in constraints if "SDTCisPtrTy" in own.classes]
        return profile is not None and profile.integer("NumResults") in pointers

    def _read(self, name: str) -> tuple[str, ...]:
        record = self._records.get(name)
        for class_name, field in (("ValueTypeByHwMode", "Objects"), ("RegisterClass", "RegTypes")):
            if record and class_name in record.classes:
                return tuple(dict.fromkeys(own for each in record.refs(field) for own in self._named(each)))
        if record and "RegisterOperand" in record.classes:
            return self._named(record.ref("RegClass") or "")
        return (name,) if record and "ValueType" in record.classes else ()


def _after_first_operand(operands: str) -> str:
    depth = 0
    for mark in re.finditer(r"[(),]", operands):
        if mark[0] == "," and depth == 0:
            return operands[mark.end() :]
        depth += {"(": 1, ")": -1, ",": 0}[mark[0]]
    return ""
