"""Which processors have an instruction. Get it with `context.shared(Availability)`.

A predicate counts by its `AssemblerCondDag`, as in the assembler. One that is only C++ rules nothing out.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from webref.catalog.context import Context
from webref.catalog.instructions.records import Instructions
from webref.catalog.targets.known import target_hooks
from webref.model.errors import RecordShapeError
from webref.model.instructions import Gate
from webref.model.processors import Condition
from webref.model.records import Field, Record
from webref.model.text import natural_key
from webref.model.values import Dag, Ref, Value

_NUMBERED_NAME = re.compile(r"[a-z]+\d\w*")


@dataclass(frozen=True, eq=False)
class Processor:
    name: str  # as in -mcpu
    record: Record
    features: frozenset[str]  # records' names, closed under Implies
    modes: dict[str, frozenset[str]]  # its features in each way that it can run; the default comes first
    family: str  # its generation, where the target has such


class Availability:
    def __init__(self, context: Context) -> None:
        self._records = context.records
        self._hooks = context.shared(target_hooks)
        self._instructions = context.shared(Instructions)
        self._allowed: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._conditions: dict[str, Condition | None] = {}
        self._listed: dict[Field | None, tuple[str, ...]] = {}
        self._gates: dict[tuple[tuple[str, ...], frozenset[tuple[str, ...]]], Gate] = {}
        self._mattr = cache(
            lambda features: frozenset(feature_name(self._records[name]) for name in features)
        )
        found = (self._processor(record) for record in self._records.of_class("Processor"))
        self.processors = {p.name: p for p in sorted(found, key=_by_family) if p.name}

    def closure(self, features: Iterable[str]) -> frozenset[str]:
        """The features, and all that they imply."""
        found: set[str] = set()
        pending = list(features)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self._records[name].refs("Implies")
        return frozenset(found)

    def condition(self, predicate: str) -> Condition | None:
        """What the assembler tests; None where the predicate is only C++."""
        if predicate not in self._conditions:
            record = self._records.get(predicate)
            dag = (
                record.dag("AssemblerCondDag")
                if record and record.flag("AssemblerMatcherPredicate")
                else None
            )
            self._conditions[predicate] = self._condition(dag) if dag else None
        return self._conditions[predicate]

    def holds(self, predicate: str, features: frozenset[str]) -> bool | None:
        """None where it is not known."""
        condition = self.condition(predicate)
        return None if condition is None else condition.holds(self._mattr(features))

    def allowed_by(self, predicates: Sequence[str]) -> tuple[str, ...]:
        """The processors that meet all the predicates, in at least one of their modes."""
        key = tuple(predicates)
        if key not in self._allowed:
            self._allowed[key] = tuple(name for name in self.processors if self.modes_meeting(key, name))
        return self._allowed[key]

    def modes_meeting(self, predicates: Sequence[str], processor: str) -> list[str]:
        return [
            mode
            for mode, features in self.processors[processor].modes.items()
            if all(self.holds(predicate, features) is not False for predicate in predicates)
        ]

    def predicates(self, record: Record) -> tuple[str, ...]:
        """Those that the record lists, and those that its target's C++ applies besides."""
        field = record.field("Predicates")
        if field not in self._listed:
            self._listed[field] = tuple(
                filter(self._tests_something, dict.fromkeys(record.refs("Predicates")))
            )
        listed = self._listed[field]
        implicit = self._hooks.implicit_predicates(record)
        return listed + tuple(name for name in implicit if name not in listed and self._records.get(name))

    def of(self, record: Record) -> tuple[str, ...]:
        """The processors that have an instruction. A pseudo is on those that have a real form of it."""
        return self.gate(record).processors

    def gate(self, record: Record) -> Gate:
        instruction = self._instructions.get(record.name)
        reals = instruction.reals if instruction else ()
        own, of_reals = self.predicates(record), frozenset(self.predicates(self._records[r]) for r in reals)
        if reals and self._hooks.is_stand_in(record):
            # The assembler never sees it, and some of its assembler conditions are stale.
            own = tuple(p for p in own if not self.condition(p) or all(p in listed for listed in of_reals))
        key = own, of_reals
        if key not in self._gates:
            self._gates[key] = self._gate(*key)
        return self._gates[key]

    def in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        wanted = set(names)
        return tuple(name for name in self.processors if name in wanted)

    def _gate(self, predicates: tuple[str, ...], of_reals: frozenset[tuple[str, ...]]) -> Gate:
        allowed = self.allowed_by(predicates)
        if of_reals:
            allowed = self.in_order(set().union(*map(self.allowed_by, of_reals)).intersection(allowed))
        with_choice = (name for name in allowed if len(self.processors[name].modes) > 1)
        modes = {mode for name in with_choice for mode in self.modes_meeting(predicates, name)}
        return Gate(predicates, allowed, modes.pop() if len(modes) == 1 else "")

    def _tests_something(self, predicate: str) -> bool:
        always_true = self._records[predicate].string("CondString").strip() in ("", "true")
        return not always_true or self.condition(predicate) is not None

    def _condition(self, value: Value) -> Condition:
        if isinstance(value, Ref):
            return Condition("feature", feature=feature_name(self._records[value.name]))
        if isinstance(value, Dag):
            for operator in ("all_of", "any_of", "not"):
                if value.operator == Ref(operator):
                    return Condition(operator, tuple(map(self._condition, value.args)))
        raise RecordShapeError(
            f"an AssemblerCondDag holds {value}, which is no feature, all_of, any_of or not"
        )

    def _processor(self, record: Record) -> Processor:
        features = self.closure(record.refs("Features"))
        modes = self._hooks.modes(features)
        family = self._hooks.generation(features)
        return Processor(record.string("Name"), record, features, modes or {"": features}, family)


def feature_name(feature: Record) -> str:
    """As in -mattr."""
    return feature.string("Name") or feature.name


def _by_family(processor: Processor) -> tuple[object, ...]:
    """Within a generation, numbered names come before code names."""
    is_code_name = bool(processor.family) and not _NUMBERED_NAME.fullmatch(processor.name)
    return not processor.family, natural_key(processor.family), is_code_name, natural_key(processor.name)
