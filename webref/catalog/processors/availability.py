"""Which processors have an instruction. Get it with `context.shared(Availability)`.

A predicate counts by its `AssemblerCondDag`, as in the assembler. One that is only C++ rules nothing out,
unless the target's hooks have its getters read.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import PurePosixPath

from webref.catalog.context import Context
from webref.catalog.instructions.records import Instructions
from webref.catalog.processors.getters import Features, Getters
from webref.catalog.targets.known import target_hooks
from webref.model.errors import RecordShapeError
from webref.model.instructions.instruction import Gate
from webref.model.processors import Condition, Predicate, all_of, has
from webref.model.records.record import Field, Record
from webref.model.records.values import Dag, Ref, Value
from webref.text.lines import natural_key

_NUMBERED_NAME = re.compile(r"[a-z]+\d\w*")


@dataclass(frozen=True, eq=False)
class Processor:
    name: str  # as in -mcpu
    record: Record
    features: frozenset[str]  # records' names, closed under Implies
    modes: dict[str, frozenset[str]]  # its features in each way that it can run; the default comes first
    family: str  # its generation, where the target has such
    alias: Record | None = None  # the ProcessorAlias that gives `record` this name


class Availability:
    def __init__(self, context: Context) -> None:
        self._context, self._records = context, context.records
        self._hooks = context.shared(target_hooks)
        self._instructions = context.shared(Instructions)
        self._allowed: dict[tuple[str, ...], tuple[str, ...]] = {}
        self._named: dict[str, Predicate] = {}
        self._listed: dict[Field | None, tuple[Predicate, ...]] = {}
        self._of_record: dict[str, tuple[str, ...]] = {}
        self._verdict = cache(self._evaluate)
        self.surely_allowed_by = cache(self._surely_allowed_by)
        self._gates: dict[tuple[tuple[str, ...], frozenset[tuple[str, ...]]], Gate] = {}
        self._mattr = cache(
            lambda features: frozenset(feature_name(self._records[name]) for name in features)
        )
        found = [self._processor(record) for record in self._records.of_class("Processor")]
        found += _aliases(self._records.of_class("ProcessorAlias"), found)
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

    def predicate(self, name: str) -> Predicate:
        if name not in self._named:
            record = self._records[name]
            dag = record.dag("AssemblerCondDag") if record.flag("AssemblerMatcherPredicate") else None
            condition, cpp = (
                self._hooks.completed_condition(self._condition(dag)) if dag else None,
                " ".join(record.string("CondString").split()),
            )
            resolved = self._getters.requirement(cpp) if self._getters and not condition else None
            self._named[name] = Predicate(name, record.label, condition, cpp, record.place, resolved)
        return self._named[name]

    def condition(self, predicate: str) -> Condition | None:
        """What the assembler tests; None where the predicate is only C++."""
        is_known = predicate in self._named or self._records.get(predicate)
        return self.predicate(predicate).condition if is_known else None

    def requirement(self, predicates: Iterable[str]) -> Condition:
        """What a processor must have to meet them all."""
        return all_of(self.predicate(name).requirement for name in predicates)

    def holds(self, predicate: str, features: frozenset[str]) -> bool | None:
        """None where it is not known."""
        return self._verdict(predicate, features)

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
        """Those that the record lists, and those that its target applies besides."""
        if record.name not in self._of_record:
            instruction = self._instructions.get(record.name)
            is_decided = self._hooks.assembler_decides and instruction is not None and instruction.is_real
            names = [each.name for each in self._stated(record) if each.condition or not is_decided]
            for implicit in filter(self._records.get, self._hooks.implicit_predicates(record)):
                if self.allowed_by([*names, implicit]) != self.allowed_by(names):  # else it says nothing new
                    names.append(implicit)
            for predicate in self._hooks.unstated_predicates(record, self._stated):
                names.append(self._named.setdefault(predicate.name, predicate).name)
            self._of_record[record.name] = tuple(dict.fromkeys(names))
        return self._of_record[record.name]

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

    def _stated(self, record: Record) -> tuple[Predicate, ...]:
        field = record.field("Predicates")
        if field not in self._listed:
            listed = map(self.predicate, dict.fromkeys(record.refs("Predicates")))
            self._listed[field] = tuple(p for p in listed if p.condition or p.cpp not in ("", "true"))
        return self._listed[field]

    def _evaluate(self, predicate: str, features: frozenset[str]) -> bool | None:
        requirement, held = self.predicate(predicate).requirement, self._mattr(features)
        return requirement.holds(held) and (requirement.surely_holds(held) or None)

    def _surely_allowed_by(self, predicates: tuple[str, ...]) -> frozenset[str]:
        return frozenset(
            name
            for name in self.allowed_by(predicates)
            for features in self.processors[name].modes.values()
            if all(self.holds(predicate, features) for predicate in predicates)
        )

    @property
    def unread_header(self) -> str | None:
        """The file with the getters of its predicates, where that is needed and missing."""
        return None if self._getters else self._hooks.subtarget_header

    @cached_property
    def features_by_mode(self) -> dict[str, dict[str, frozenset[str]]]:
        """By processor, with the features named as in -mattr."""
        return {
            name: {mode: self._mattr(features) for mode, features in processor.modes.items()}
            for name, processor in self.processors.items()
        }

    @cached_property
    def _getters(self) -> Getters | None:
        header = self._hooks.subtarget_header
        text = header and self._context.text(str(PurePosixPath(self._context.unit.root).with_name(header)))
        return Getters(text, self.feature_roles(), self._hooks.renamed_getters) if text else None

    def feature_roles(self) -> Features:
        everyone = self.processors.values()
        listed = set().union(*(processor.features for processor in everyone))
        tuned = self.closure(name for processor in everyone for name in processor.record.refs("TuneFeatures"))
        switched = {name for p in everyone for on in p.modes.values() for name in on}
        return Features(self._records.of_class("SubtargetFeature"), tuned - listed, switched - listed)

    def _condition(self, value: Value) -> Condition:
        if isinstance(value, Ref):
            return has(feature_name(self._records[value.name]))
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


def _aliases(aliases: list[Record], processors: list[Processor]) -> list[Processor]:
    """From LLVM 20 a name such as apple-m1 is no Processor of its own."""
    by_name = {processor.name: processor for processor in processors}
    return [
        replace(meant, name=alias.string("Name"), alias=alias)
        for alias in aliases
        if (meant := by_name.get(alias.string("Alias")))
    ]


def _by_family(processor: Processor) -> tuple[object, ...]:
    """Within a generation, numbered names come before code names."""
    is_code_name = bool(processor.family) and not _NUMBERED_NAME.fullmatch(processor.name)
    return not processor.family, natural_key(processor.family), is_code_name, natural_key(processor.name)
