"""What a list of SchedWrites and SchedReads costs in one scheduling model."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from webref.catalog.scheduling.resources import Resources, held_resources
from webref.model.instructions.scheduling import Case, Condition, Cost
from webref.model.records.record import Record, RecordSet

# Variants multiply. ARM's load-multiples have hundreds of cases, which tell a reader nothing.
MAX_CASES = 24  # of one latency; past these it is left out


class _UnstatedError(Exception):
    """The model does not support the instruction, or gives it too many cases."""


class _Branch(NamedTuple):
    truths: dict[str, bool]  # what the predicates must give
    operands: tuple[tuple[Record, ...], ...]  # for each, the reads or the writes that follow each other


class Scheduler:
    def __init__(self, records: RecordSet, model: str, major: int) -> None:
        """`major` is LLVM's version."""
        self._records = records
        self._resources = Resources(records, model, major)
        self._aliases = {
            alias.ref("MatchRW"): records[alias.ref("AliasRW") or ""]
            for alias in records.of_class("SchedAlias")
            if alias.ref("SchedModel") in (model, None)
        }
        self._described = {
            record.ref(field): record
            for class_name, field in (("WriteRes", "WriteType"), ("ReadAdvance", "ReadType"))
            for record in records.of_class(class_name)
            if record.ref("SchedModel") == model
        }
        self._cases: dict[tuple[str, ...], tuple[Case, ...]] = {}

    def cases(self, names: tuple[str, ...]) -> tuple[Case, ...]:
        """Empty where the model states no latency."""
        if names not in self._cases:
            try:
                cases = tuple(map(self._case, self._all_of(names)))
            except _UnstatedError:
                cases = ()
            differ = len({(case.cycles, case.micro_ops, case.resources) for case in cases}) > 1
            self._cases[names] = cases if differ else tuple(map(_unconditional, cases[-1:]))
        return self._cases[names]

    def _all_of(self, names: Sequence[str]) -> list[_Branch]:
        branches = [_Branch({}, ())]
        for name in names:
            branches = _joined(branches, self._expand(self._records[name]))
        return branches

    def _expand(self, record: Record) -> list[_Branch]:
        if alias := self._aliases.get(record.name):
            return self._expand(alias)
        if "WriteSequence" in record.classes:
            return _in_sequence(self._all_of(record.refs("Writes") * (record.integer("Repeat") or 1)))
        if "SchedVariant" in record.classes:
            return self._variants(record)
        return [_Branch({}, ((record,),))]

    def _variants(self, record: Record) -> list[_Branch]:
        branches: list[_Branch] = []
        earlier: dict[str, bool] = {}
        for variant in map(self._records.__getitem__, record.refs("Variants")):
            predicate = self._records[variant.ref("Predicate") or ""]
            is_default = predicate.name == "NoSchedPred" or predicate.ref("Pred") == "TruePred"
            selected = self._all_of(variant.refs("Selected"))
            guard = _Branch(earlier | ({} if is_default else {predicate.name: True}), ())
            branches += _joined([guard], selected if record.flag("Variadic") else _in_sequence(selected))
            earlier[predicate.name] = False
        return branches

    def _case(self, branch: _Branch) -> Case:
        results = [run for run in branch.operands if run and "SchedWrite" in run[0].classes]
        if not results:
            raise _UnstatedError
        writes = [write for run in results for write in run]
        costs = {write: self._write_cost(write) for write in writes}
        reads = (read for run in branch.operands for read in run if "SchedRead" in read.classes)
        early = max(filter(None, map(self._early_read, reads)), key=lambda cost: cost.cycles, default=None)
        slowest = max(sum(costs[write].cycles for write in run) for run in results)
        descriptions = list(map(self._description, writes))
        micro_ops = sum(description.integer("NumMicroOps") or 0 for description in descriptions)
        return Case(
            conditions=tuple(self._condition(name) for name, holds in branch.truths.items() if holds),
            cycles=slowest + (early.cycles if early else 0),
            micro_ops=micro_ops,
            resources=held_resources(descriptions),
            writes=tuple(costs.values()),
            early_read=early,
            throughput=self._resources.throughput(descriptions, micro_ops),
        )

    def _description(self, record: Record) -> Record:
        """Its WriteRes or ReadAdvance; a SchedWriteRes or a SchedReadAdvance is its own."""
        return self._described.get(record.name, record)

    def _write_cost(self, write: Record) -> Cost:
        description = self._description(write)
        cycles = description.integer("Latency")
        if cycles is None or cycles < 0 or description.flag("Unsupported"):
            raise _UnstatedError
        return Cost(write.label or write.name, cycles, description.place)

    def _early_read(self, read: Record) -> Cost | None:
        description = self._description(read)
        advance = description.integer("Cycles") or 0
        if advance >= 0 or description.refs("ValidWrites"):
            return None
        return Cost(read.label or read.name, -advance, description.place)

    def _condition(self, name: str) -> Condition:
        predicate = self._records[name]
        inner = self._records.get(predicate.ref("Pred"))
        named = inner if inner and predicate.is_anonymous else predicate
        return Condition(
            named.label or named.name, " ".join(predicate.string("Predicate").split()), named.place
        )


def _joined(firsts: list[_Branch], seconds: list[_Branch]) -> list[_Branch]:
    """Each pair whose conditions do not contradict each other."""
    branches = [
        _Branch(first.truths | second.truths, first.operands + second.operands)
        for first in firsts
        for second in seconds
        if all(first.truths.get(name, holds) == holds for name, holds in second.truths.items())
    ]
    if len(branches) > MAX_CASES:
        raise _UnstatedError
    return branches


def _in_sequence(branches: list[_Branch]) -> list[_Branch]:
    return [_Branch(branch.truths, (sum(branch.operands, ()),)) for branch in branches]


def _unconditional(case: Case) -> Case:
    return replace(case, conditions=())
