"""Selection patterns: what each matches, with its fragments expanded, and the instructions that it produces.

Only the order of a dag's operators matters here, and that is read from its text: RISCV has too many patterns
to parse them all.
"""

import re
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from webref.catalog.context import Context
from webref.model.facts import Link
from webref.model.intrinsics.intrinsic import PRODUCES
from webref.model.records.record import Record, RecordSet

_OPERATOR = re.compile(r"\(([^\s,:()]+)")
_TRANSPARENT_NODES = frozenset({"bitconvert", "set", "implicit"})


class Match(Struct, frozen=True, gc=False):
    """An intrinsic's or an SDNode's record that a pattern matches."""

    operation: str
    is_whole: bool  # the pattern matches no other operation with it


class Pattern(Struct, gc=False):
    record: Record
    matches: tuple[Match, ...]
    instructions: tuple[str, ...]  # outermost first, without generic ones such as COPY_TO_REGCLASS


def read_patterns(context: Context) -> list[Pattern]:
    """Use it through `context.shared`."""
    records = context.records
    reader = _Reader(records)
    patterns = [
        Pattern(record, reader.matches(source), (record.name,))
        for record in records.of_class("Instruction")
        if "(" in (source := _text(record, "Pattern"))
    ]
    for record in records.of_class("Pattern"):
        produced = reader.instructions(_text(record, "ResultInstrs"))
        patterns.append(Pattern(record, reader.matches(_text(record, "PatternToMatch")), produced))
    return [pattern for pattern in patterns if pattern.matches and pattern.instructions]


def patterns_with_one_instruction(context: Context) -> Iterator[tuple[Record, str, tuple[str, ...]]]:
    """Each such pattern, its instruction, and the operators that it matches, without the types among them."""
    records, reader = context.records, _Reader(context.records)
    types = {record.name for record in records.of_class("ValueType")}
    for record in (*records.of_class("Instruction"), *records.of_class("Pattern")):
        is_own = "Instruction" in record.classes
        operators = _OPERATOR.findall(_text(record, "Pattern" if is_own else "PatternToMatch"))
        produced = (record.name,) if is_own else reader.instructions(_text(record, "ResultInstrs"))
        if operators and len(produced) == 1:
            yield record, produced[0], tuple(name for name in operators if name not in types)


def derive(context: Context) -> Iterator[Link]:
    unit = context.unit.name
    for pattern in context.shared(read_patterns):
        for name in pattern.instructions:
            yield Link(
                relation=PRODUCES, source_unit=unit, source=pattern.record.name, target_unit=unit, target=name
            )


def is_target_instruction(record: Record | None) -> bool:
    if record is None or "Instruction" not in record.classes:
        return False
    return record.string("Namespace") != "TargetOpcode" and "GenericInstruction" not in record.classes


def _text(record: Record, name: str) -> str:
    field = record.field(name)
    return field.value if field else ""


class _Reader:
    def __init__(self, records: RecordSet) -> None:
        self._records = records
        self._matched_by = cache(self._read_operator)
        self._produced_by = cache(self._read_result)

    def matches(self, dag: str) -> tuple[Match, ...]:
        """Empty for a fragment that never matches, such as null_frag."""
        operators = _OPERATOR.findall(dag)
        found = [matches for name in operators if (matches := self._matched_by(name))]
        if "null_frag" in operators or not found:
            return ()
        inner = [match for matches in found[1:] for match in matches if not self._is_leaf(match.operation)]
        if not inner:
            return found[0]
        return tuple(dict.fromkeys(Match(match.operation, False) for match in (*found[0], *inner)))

    def instructions(self, dag: str) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(name for part in _OPERATOR.findall(dag) for name in self._produced_by(part))
        )

    def _read_operator(self, name: str) -> tuple[Match, ...]:
        record = self._records.get(name)
        if record is None or name in _TRANSPARENT_NODES:
            return ()
        if "PatFrags" in record.classes:
            dags = alternatives(_text(record, "Fragments"))
            return tuple(dict.fromkeys(match for dag in dags for match in self.matches(dag)))
        return (Match(name, True),) if "SDNode" in record.classes or "Intrinsic" in record.classes else ()

    def _read_result(self, name: str) -> tuple[str, ...]:
        record = self._records.get(name)
        if record is not None and "PatFrags" in record.classes:
            return self.instructions(_text(record, "Fragments"))
        return (name,) if is_target_instruction(record) else ()

    def _is_leaf(self, name: str) -> bool:
        profile = self._records.get(self._records[name].ref("TypeProfile"))
        return profile is not None and profile.integer("NumOperands") == 0


def alternatives(dags: str) -> Iterator[str]:
    """Each dag of a list."""
    depth = start = 0
    for bracket in re.finditer(r"[()]", dags):
        start = bracket.start() if depth == 0 else start
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            yield dags[start : bracket.end()]
