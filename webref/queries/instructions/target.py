"""A unit's instructions and processors, kept in memory, and what can be said of a set of processors."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import groupby

from msgspec import Struct

from webref.model.instructions.instruction import Form, Gate, InstructionTable, Syntax
from webref.model.processors import Condition, Predicate, SubtargetTable, all_of, any_of, passing
from webref.queries.instructions.absences import Holders
from webref.store.snapshot import Snapshot

_MAX_NAMED = 6
_NAMED_OF_MANY = 2
_MOSTLY = 0.8


class Family(Struct, frozen=True):
    name: str
    processors: tuple[str, ...]


class ProcessorSet(Struct, frozen=True):
    summary: str  # short enough for a table's cell
    count: int
    is_all: bool
    families: tuple[Family, ...]


class Need(Struct, frozen=True):
    """What a processor does not meet, and a predicate that asks for it, if one does."""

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
        self.known = snapshot.unit(unit).known_target
        self.ranks = {name: position for position, name in enumerate(self.processors)}
        self._families = self._by_family(self.processors)
        self._set_of = cache(self._processor_set)
        self._in_words = cache(self._worded)
        self.holders = Holders(self.processors, subtargets.implies if subtargets else {})
        self._requirements = {name: predicate.requirement for name, predicate in self.predicates.items()}
        self.requirement = cache(self._requirement)
        self._surely_meeting = cache(self._sure_of)
        # Where nearly all predicates are only C++, even a record that lists none says little.
        unread = len(self.only_cpp(list(self.predicates)))
        is_old = subtargets is not None and not subtargets.resolves_cpp
        self.is_unresolved = is_old and unread > _MOSTLY * len(self.predicates)

    def gate(self, form: Form) -> Gate:
        return self.table.gates[form.gate]

    def flags(self, form: Form) -> tuple[str, ...]:
        return self.table.flag_sets[form.flags]

    def syntax(self, form: Form) -> Syntax | None:
        return None if form.syntax is None else self.table.syntaxes[form.syntax]

    def predicates_named(self, names: Sequence[str]) -> list[Predicate]:
        return [self.predicates[name] for name in names if name in self.predicates]

    def only_cpp(self, names: Sequence[str]) -> list[Predicate]:
        return [each for each in self.predicates_named(names) if not self._requirements[each.name].is_known]

    def well_known(self, processors: Collection[str]) -> list[str]:
        """Those of them that a reader looks for first."""
        return [name for name in self.known.well_known_processors if name in processors]

    def set_of(self, processors: Collection[str]) -> ProcessorSet:
        return self._set_of(frozenset(processors))

    def in_words(self, processors: Collection[str]) -> str:
        """Unlike a set's summary, this leaves none out."""
        return self._in_words(frozenset(processors))

    def undecided(self, processors: Collection[str], gates: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
        """Those of the processors that are only not ruled out, as none of the gates surely lets them pass."""
        sure = set() if self.is_unresolved else set().union(*map(self._surely_meeting, gates))
        return tuple(name for name in self.processors if name in processors and name not in sure)

    def needs(self, gates: Iterable[tuple[str, ...]]) -> Condition | None:
        """What it takes to pass any of the gates. None where that is nothing or not known, and on a target
        with generations, whose names say it better."""
        if any(self._families):
            return None
        choices = {frozenset(_terms(self.requirement(gate))) for gate in gates}
        least = (terms for terms in choices if not any(other < terms for other in choices))
        found = any_of(sorted((all_of(sorted(terms, key=str)) for terms in least), key=str))
        return found if found.is_known and any(found.mentions()) else None

    def _requirement(self, gate: tuple[str, ...]) -> Condition:
        return all_of(self._requirements[name] for name in gate if name in self._requirements)

    def _sure_of(self, gate: tuple[str, ...]) -> frozenset[str]:
        return passing(self.processors, self.requirement(gate).surely_holds)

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

    def _worded(self, processors: frozenset[str]) -> str:
        held = self._by_family(processors)
        if len(processors) <= _MAX_NAMED:
            return ", ".join(name for names in held.values() for name in names)
        if len(processors) == len(self.processors):
            return "all processors"
        return "; ".join(self._phrases(held, most=len(self.processors)))

    def _phrases(self, held: dict[str, tuple[str, ...]], most: int = _MAX_NAMED) -> list[str]:
        """Whole generations by name, and a run of them by its ends."""
        # A target with generations also has placeholders that belong to none, which would only add noise.
        families = [name for name in self._families if name] if any(held) else [""]
        phrases = []
        for is_whole, run in groupby(
            families, lambda name: bool(name) and held.get(name) == self._families[name]
        ):
            names = list(run)
            if is_whole and names[1:] and names[-1] == families[-1]:
                phrases.append(f"{names[0]} and later")
            elif is_whole:
                phrases.append("–".join(dict.fromkeys((names[0], names[-1]))))
            else:
                phrases += [self._part_of(name, held[name], most) for name in names if name in held]
        return phrases

    def _part_of(self, family: str, held: tuple[str, ...], most: int) -> str:
        missing = [name for name in self._families[family] if name not in held]
        if 0 < len(missing) < min(len(held), most + 1):
            return f"{family or 'all'} except {', '.join(missing)}"
        if len(held) <= most:
            return ", ".join(held)
        if family:
            return f"{len(held)} of {family}"
        named = (self.well_known(held) or held)[:_NAMED_OF_MANY]
        return f"{', '.join(named)} and {len(held) - len(named)} more"


def _terms(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if condition.operator == "all_of" else (condition,)


def target_of(snapshot: Snapshot, unit: str) -> Target:
    return snapshot.cached(Target, snapshot.unit(unit).name)
