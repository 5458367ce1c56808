"""A unit's instructions and processors, kept in memory, and what can be said of a set of processors."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from itertools import groupby

from msgspec import Struct

from webref.model.instructions import Form, Gate, InstructionTable, Syntax
from webref.model.processors import Condition, Predicate, SubtargetTable
from webref.store.snapshot import Snapshot

_MAX_NAMED = 6


class Family(Struct, frozen=True):
    name: str
    processors: tuple[str, ...]


class ProcessorSet(Struct, frozen=True):
    summary: str  # short enough for a table's cell
    count: int
    is_all: bool
    families: tuple[Family, ...]


class Need(Struct, frozen=True):
    """A part of a predicate's condition that a processor does not meet."""

    condition: Condition
    predicate: str

    def phrase(self) -> tuple[str, Condition]:
        """A verb and its object."""
        is_negated = self.condition.operator == "not"
        return ("is ruled out by", self.condition.parts[0]) if is_negated else ("needs", self.condition)


class Target:
    def __init__(self, snapshot: Snapshot, unit: str) -> None:
        self.unit = unit
        self.table = snapshot.facts.get(InstructionTable, unit, "") or InstructionTable(
            unit=unit,
            name="",
            forms={},
            flag_sets=[],
            gates=[],
            syntaxes=[],
            mapping_titles={},
            info_path=None,
        )
        self.forms = self.table.forms
        subtargets = snapshot.facts.get(SubtargetTable, unit, "")
        self.processors = subtargets.processors if subtargets else {}
        self.predicates = subtargets.predicates if subtargets else {}
        self.ranks = {name: position for position, name in enumerate(self.processors)}
        self._families = self._by_family(self.processors)
        self._set_of = cache(self._processor_set)
        self.needs = cache(self._needs)
        self._unmet = cache(self._unmet_by)

    def gate(self, form: Form) -> Gate:
        return self.table.gates[form.gate]

    def flags(self, form: Form) -> tuple[str, ...]:
        return self.table.flag_sets[form.flags]

    def syntax(self, form: Form) -> Syntax | None:
        return None if form.syntax is None else self.table.syntaxes[form.syntax]

    def predicates_named(self, names: Sequence[str]) -> list[Predicate]:
        return [self.predicates[name] for name in names if name in self.predicates]

    def only_cpp(self, names: Sequence[str]) -> list[Predicate]:
        return [predicate for predicate in self.predicates_named(names) if predicate.condition is None]

    def set_of(self, processors: Collection[str]) -> ProcessorSet:
        return self._set_of(frozenset(processors))

    def _needs(self, gates: tuple[tuple[str, ...], ...], processor: str) -> tuple[Need, ...]:
        """Why a processor passes none of the gates: what the nearest lacks, and most others do too."""
        lacks = [self._unmet(gate, processor) for gate in gates]
        counts = Counter(need.condition for lack in lacks for need in lack)
        nearest = min(lacks, key=len, default=())
        most = max((counts[need.condition] for need in nearest), default=0)
        return tuple(need for need in nearest if counts[need.condition] == most)

    def _unmet_by(self, gate: tuple[str, ...], processor: str) -> tuple[Need, ...]:
        by_mode = (
            {
                part: Need(part, predicate.name)
                for predicate in self.predicates_named(gate)
                if predicate.condition
                for part in predicate.condition.unmet(features)
            }
            for features in self.processors[processor].modes.values()
        )
        return tuple(min(by_mode, key=len).values())

    def _by_family(self, processors: Collection[str]) -> dict[str, tuple[str, ...]]:
        ordered = (name for name in self.processors if name in processors)
        runs = groupby(ordered, lambda name: self.processors[name].family)
        return {family: tuple(names) for family, names in runs}

    def _processor_set(self, processors: frozenset[str]) -> ProcessorSet:
        held = self._by_family(processors)
        is_all = len(processors) == len(self.processors)
        summary = "none" if not processors else "all" if is_all else "; ".join(self._phrases(held))
        families = tuple(Family(*family) for family in held.items())
        return ProcessorSet(summary, len(processors), is_all, families)

    def _phrases(self, held: dict[str, tuple[str, ...]]) -> list[str]:
        """Whole generations by name, and a run of them by its ends."""
        # A target with generations also has placeholders that belong to none, which would only add noise.
        families = [name for name in self._families if name] if any(held) else [""]
        phrases = []
        for is_whole, run in groupby(
            families, lambda name: bool(name) and held.get(name) == self._families[name]
        ):
            names = list(run)
            if is_whole:
                phrases.append("–".join(dict.fromkeys((names[0], names[-1]))))
            else:
                phrases += [self._part_of(name, held[name]) for name in names if name in held]
        return phrases

    def _part_of(self, family: str, held: tuple[str, ...]) -> str:
        missing = [name for name in self._families[family] if name not in held]
        if 0 < len(missing) < min(len(held), _MAX_NAMED + 1):
            return f"{family or 'all'} except {', '.join(missing)}"
        if len(held) <= _MAX_NAMED:
            return ", ".join(held)
        return f"{len(held)} of {family or f'{len(self._families[family])} processors'}"


def target_of(snapshot: Snapshot, unit: str) -> Target:
    return snapshot.cached(Target, snapshot.unit(unit).name)
