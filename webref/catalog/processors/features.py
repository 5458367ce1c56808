"""Subtarget features: what each implies, who has it, and which opcodes ask for it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from webref.catalog.context import Context
from webref.catalog.instructions.spellings import Spellings
from webref.catalog.processors.availability import Availability, feature_name
from webref.catalog.processors.getters import member_of
from webref.catalog.processors.predicates import instruction_predicates
from webref.model.facts import Entry, Finding
from webref.model.processors import FeatureFact, Predicate
from webref.model.records.record import Record


@dataclass(frozen=True)
class Demands:
    """What the forms of one spelling ask for. A feature that is one of several choices counts in part."""

    always: frozenset[str]
    in_part: frozenset[str]
    never: frozenset[str]


def feature_demands(context: Context) -> dict[str, Demands]:
    predicates = context.shared(instruction_predicates)

    @cache
    def of_gate(gate: tuple[str, ...]) -> Demands:
        conditions = [predicates[name].requirement for name in gate]
        wanted = frozenset(name for c in conditions for name, is_wanted in c.mentions() if is_wanted)
        needed = frozenset(part.feature for c in conditions for part in c.unmet(()) if part.feature)
        unwanted = {name for c in conditions for name, is_wanted in c.mentions() if not is_wanted}
        barred = frozenset(name for name in unwanted if not all(c.holds(wanted | {name}) for c in conditions))
        return Demands(needed, wanted, barred)

    demands = {}
    for mnemonic, gates in sorted(context.shared(Spellings).gates.items()):
        forms = list(map(of_gate, gates))
        always = frozenset.intersection(*(form.always for form in forms))
        in_part = frozenset.union(*(form.in_part for form in forms)) - always
        demands[mnemonic] = Demands(always, in_part, frozenset.intersection(*(form.never for form in forms)))
    return demands


def derive(context: Context) -> Iterator[Finding]:
    features = _Features(context)
    named = {r.string("Name"): r for r in context.records.of_class("SubtargetFeature") if r.string("Name")}
    for record in named.values():
        fact = features.fact(record)
        yield fact
        yield Entry(
            kind="feature",
            unit=fact.unit,
            name=fact.name,
            summary=record.name,
            description=fact.description or "",
            variants=(record.name,),
            facets={"cpu": fact.processors},
        )


class _Features:
    def __init__(self, context: Context) -> None:
        self._unit, self._records = context.unit.name, context.records
        self._availability = context.shared(Availability)
        self._opcodes: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._predicates: dict[str, list[Predicate]] = defaultdict(list)
        self._implied_by: dict[str, list[str]] = defaultdict(list)
        for mnemonic, demands in context.shared(feature_demands).items():
            for how, features in vars(demands).items():
                for feature in features:
                    self._opcodes[how, feature].append(mnemonic)
        for predicate in context.shared(instruction_predicates).values():
            for feature in dict(predicate.requirement.mentions()):
                self._predicates[feature].append(predicate)
        for record in self._records.of_class("SubtargetFeature"):
            for implied in record.refs("Implies"):
                self._implied_by[implied].append(record.name)
        self._tuning = {
            name: self._availability.closure(processor.record.refs("TuneFeatures"))
            for name, processor in self._availability.processors.items()
        }

    def fact(self, record: Record) -> FeatureFact:
        name, implies = feature_name(record), record.refs("Implies")
        everyone = self._availability.processors.values()
        others = [processor for processor in everyone if record.name not in processor.features]
        member = member_of(record)
        return FeatureFact(
            unit=self._unit,
            name=name,
            record=record.name,
            place=record.place,
            description=" ".join(record.string("Desc").split()) or None,
            sets=member and f"{member} = {record.string('Value')}",
            implies=self._names(implies),
            implies_indirectly=self._names(self._availability.closure(implies).difference(implies)),
            implied_by=self._names(self._implied_by[record.name]),
            processors=tuple(processor.name for processor in everyone if record.name in processor.features),
            tuned=tuple(
                processor.name for processor in others if record.name in self._tuning[processor.name]
            ),
            in_some_mode=tuple(p.name for p in others if any(record.name in on for on in p.modes.values())),
            predicates=tuple(self._predicates[name]),
            opcodes=tuple(self._opcodes["always", name]),
            opcodes_in_part=tuple(self._opcodes["in_part", name]),
            opcodes_ruled_out=tuple(self._opcodes["never", name]),
        )

    def _names(self, records: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted({feature_name(self._records[name]) for name in records}))
