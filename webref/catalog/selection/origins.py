"""Which record a pattern of the matcher comes from.

The matcher names no record. It gives a line, which a `foreach` shares between many records and which can be
that of a twin with other predicates, and the predicates as C++.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from webref.catalog.selection.fragments import has_condition
from webref.model.places import Place, Step
from webref.model.records.record import Record, RecordSet

_WORD = re.compile(r"\$?[\w.]+")
_OPERATOR = re.compile(r"\(([^\s,:()]+)")
_SET_RESULTS = re.compile(r"\(set (?:(?:\(\w+ [^()]*\)|[^\s,()]+), )+(?=\()|\(implicit \w+\)")
_UNPRINTED = frozenset(
    {"set", "node", "srcvalue", "bitconvert", "OtherVT", "iPTR", "cPTR", "Any", "iAny", "fAny", "vAny"}
)
_INDIRECT_TYPES = frozenset({"HwModeSelect", "PtrValueType"})


class Origin(NamedTuple):
    records: tuple[Record, ...]  # those that it can be, which have the same predicates
    place: Place


class Statements:
    """From a line that tblgen names to the first line of its statement."""

    def __init__(self, records: Sequence[Record]) -> None:
        steps = {step for record in records for step in record.origin}
        # An inheriting multiclass holds other statements, which then take their lines from it.
        widest_first = sorted(steps, key=lambda step: step.line - step.last_line if step.last_line else 0)
        self._starts = {
            (step.path, line): start_of(step)
            for step in widest_first
            for line in range(step.line, max(step.line, step.last_line) + 1)
        }

    def start(self, place: Place) -> Place:
        return self._starts.get((place.path, place.line), place)


def start_of(step: Step) -> Place:
    return Place(step.path, step.line)


class Origins:
    def __init__(self, records: RecordSet) -> None:
        self._records = records
        stating = [record for record in records.of_class("Instruction") if "(" in _text(record, "Pattern")]
        stating += records.of_class("Pattern")
        self.statements = Statements(stating)
        self._checks = cache(self._read_checks)
        self._at = cache(self._find_at)
        self._needs = cache(self._read_needs)
        self._shown_by = cache(self._read_shown)
        self._may_give = cache(self._read_instructions)
        self._by_checks: dict[tuple[frozenset[str], str], list[Record]] = defaultdict(list)
        for record in stating:
            checks = self._checks(_text(record, "Predicates"))
            outermost = record.name if "Instruction" in record.classes else self._first_instruction(record)
            self._by_checks[checks, outermost].append(record)

    def at(
        self, checks: frozenset[str], instruction: str, words: frozenset[str], place: Place
    ) -> Origin | None:
        """`instruction` is the first in its result, and `words` are all the names in source and result."""
        fitting = tuple(each for each in self._at(checks, instruction, place) if self._needs(each) <= words)
        return Origin(fitting, place) if fitting else None

    def elsewhere(
        self, checks: frozenset[str], instruction: str, words: frozenset[str], _: Place
    ) -> Origin | None:
        """The place is then named as tblgen would: by the innermost defm, if there is one."""
        fitting = [
            each for each in self._by_checks.get((checks, instruction), ()) if self._needs(each) <= words
        ]
        most = max((len(self._needs(each)) for each in fitting), default=0)
        nearest = tuple(each for each in fitting if len(self._needs(each)) == most)
        return Origin(nearest, start_of(nearest[0].origin[-2:][0])) if nearest else None

    def loosely_at(
        self, checks: frozenset[str], instruction: str, _: frozenset[str], place: Place
    ) -> Origin | None:
        """For a record that names something which tblgen simplified away."""
        records = self._at(checks, instruction, place)
        return Origin(records, place) if records else None

    def _find_at(self, checks: frozenset[str], instruction: str, place: Place) -> tuple[Record, ...]:
        start = self.statements.start(place)
        return tuple(
            each for each in self._by_checks.get((checks, instruction), ()) if start in _starts(each.origin)
        )

    def _read_checks(self, predicates: str) -> frozenset[str]:
        conditions = (self._records[name].string("CondString") for name in _WORD.findall(predicates))
        return frozenset(" ".join(f"({each})".split()) for each in conditions if each)

    def _first_instruction(self, record: Record) -> str:
        return next(self._instructions_in(_text(record, "ResultInstrs")), "")

    def _instructions_in(self, dag: str) -> Iterator[str]:
        return (name for operator in _OPERATOR.findall(dag) for name in self._may_give(operator))

    def _read_instructions(self, operator: str) -> tuple[str, ...]:
        record = self._records.get(operator)
        if record and "PatFrags" in record.classes:
            return tuple(self._instructions_in(_text(record, "Fragments")))
        return (operator,) if record and "Instruction" in record.classes else ()

    def _read_needs(self, record: Record) -> frozenset[str]:
        """The names that every pattern of the record shows."""
        if "Instruction" in record.classes:
            text = _SET_RESULTS.sub("", _text(record, "Pattern"))
        else:
            text = _text(record, "PatternToMatch") + _text(record, "ResultInstrs")
        return frozenset().union(*map(self._shown_by, _WORD.findall(text)))

    def _read_shown(self, word: str) -> frozenset[str]:
        record = self._records.get(word)
        if record is None or word in _UNPRINTED:
            return frozenset()
        if "PatFrags" not in record.classes:
            kinds = {"SDNode", "Intrinsic", "ComplexPattern", "Instruction", "CondCode", "ValueType"}
            is_shown = kinds.intersection(record.classes) and not _INDIRECT_TYPES.intersection(record.classes)
            return frozenset({word} if is_shown else ())
        inner = _WORD.findall(_text(record, "Fragments")) if len(record.items("Fragments")) == 1 else ()
        return frozenset({word} if has_condition(record) else ()).union(*map(self._shown_by, inner))


@cache
def _starts(origin: tuple[Step, ...]) -> frozenset[Place]:
    return frozenset(map(start_of, origin))


def _text(record: Record, name: str) -> str:
    field = record.field(name)
    return field.value if field else ""
