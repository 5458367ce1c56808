"""Processors, their features, and the predicates that test those."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import ClassVar, Literal

from msgspec import Struct, field

from webref.model.facts import Fact
from webref.model.places import Place

# AArch64's assembler takes this feature to mean every other. No processor has it.
EVERY_FEATURE = "all"


class Condition(Struct, frozen=True, cache_hash=True):
    """An `AssemblerCondDag`, or what a predicate's C++ comes to. An `unknown` part is never negated."""

    operator: Literal["feature", "all_of", "any_of", "not", "unknown"]
    parts: tuple["Condition", ...] = ()
    feature: str = ""  # as in -mattr

    def holds(self, features: Collection[str]) -> bool:
        """Whether it may hold: an unknown part rules nothing out."""
        if self.operator == "feature":
            return self.feature in features
        results = (part.holds(features) for part in self.parts)
        if self.operator == "not":
            return not all(results)
        return any(results) if self.operator == "any_of" else all(results)

    def surely_holds(self, features: Collection[str]) -> bool:
        if self.operator in ("all_of", "any_of"):
            results = (part.surely_holds(features) for part in self.parts)
            return any(results) if self.operator == "any_of" else all(results)
        return self.operator != "unknown" and self.holds(features)

    @property
    def is_known(self) -> bool:
        return self.operator != "unknown" and all(part.is_known for part in self.parts)

    def simplified(self) -> "Condition":
        """Without needless nesting, and without the choice of EVERY_FEATURE."""
        parts = tuple(part.simplified() for part in self.parts)
        if self.operator == "any_of":
            return any_of([part for part in parts if part.feature != EVERY_FEATURE] or parts)
        return all_of(parts) if self.operator == "all_of" else Condition(self.operator, parts, self.feature)

    def unmet(self, features: Collection[str]) -> Iterator["Condition"]:
        """The smallest parts that must all change for it to hold."""
        if self.operator == "all_of":
            for part in self.parts:
                yield from part.unmet(features)
        elif not self.holds(features):
            yield self

    def mentions(self, is_wanted: bool = True) -> Iterator[tuple[str, bool]]:
        """Each feature, and whether having it counts in favour."""
        if self.operator == "feature":
            yield self.feature, is_wanted
        for part in self.parts:
            yield from part.mentions(is_wanted != (self.operator == "not"))

    def words(self) -> Iterator["str | Condition"]:
        """The condition as a phrase, with each feature set apart."""
        if self.operator == "feature":
            yield self
        elif self.operator == "unknown":
            yield "something unknown"
        elif self.operator == "not":
            yield "no " if self.parts[0].operator == "feature" else "not "
        for position, part in enumerate(self.parts):
            if position:
                yield " or " if self.operator == "any_of" else " and "
            is_nested = len(part.parts) > 1
            yield from ("(", *part.words(), ")") if is_nested else part.words()

    def __str__(self) -> str:
        return "".join(word if isinstance(word, str) else word.feature for word in self.words())


ALWAYS = Condition("all_of")
UNKNOWN = Condition("unknown")


def has(feature: str) -> Condition:
    return Condition("feature", feature=feature)


def all_of(parts: Iterable[Condition]) -> Condition:
    return _joined("all_of", parts)


def any_of(parts: Iterable[Condition]) -> Condition:
    joined = _joined("any_of", parts)
    return ALWAYS if ALWAYS in joined.parts else joined


def _joined(operator: Literal["all_of", "any_of"], parts: Iterable[Condition]) -> Condition:
    nested = (part.parts if part.operator == operator else (part,) for part in parts)
    flat = tuple(dict.fromkeys(part for group in nested for part in group))
    return flat[0] if len(flat) == 1 else Condition(operator, flat)


class Predicate(Struct, frozen=True):
    name: str
    label: str  # of an anonymous one
    condition: Condition | None  # what the assembler tests; None where it is only C++
    cpp: str
    place: Place
    resolved: Condition | None = None  # what its C++ asks of a processor, where that could be read
    note: str = ""  # of one that no record states: why webref applies it

    @property
    def requirement(self) -> Condition:
        """What a processor must have."""
        return (self.condition or self.resolved or UNKNOWN).simplified()


class Subtarget(Struct, frozen=True):
    """A processor, as far as predicates see it."""

    family: str  # its generation, where the target has such
    modes: dict[str, frozenset[str]]  # its features in each way that it can run; the default comes first


def passing(processors: Mapping[str, Subtarget], test: Callable[[frozenset[str]], bool]) -> frozenset[str]:
    """The processors whose features pass the test in any of their modes."""
    return frozenset(name for name, each in processors.items() if any(map(test, each.modes.values())))


class SubtargetTable(Fact, kw_only=True):
    """A unit's processors in the order in which they are shown, and its instructions' predicates."""

    kind: ClassVar[str] = "subtargets"
    processors: dict[str, Subtarget]
    predicates: dict[str, Predicate]
    implies: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by feature, directly or not
    resolves_cpp: bool = False  # False in a snapshot from before predicates had `resolved`


class HeldFeature(Struct, frozen=True, gc=False):
    name: str
    description: str
    implied_by: str | None  # None where the processor lists it itself
    place: Place  # of the list that names it


class ProcessorDefinition(Fact, kw_only=True):
    """What a processor's page shows just as it is stored."""

    record: str
    place: Place
    family: str
    scheduling_model: str | None
    tuning: tuple[str, ...]
    modes: tuple[str, ...]
    same_features: tuple[str, ...]  # the processors that differ from it in none
    opcodes: tuple[str, ...]  # the spellings that are not ruled out on it
    undecided: int  # of how many of those it is not known whether the processor has them


class ProcessorFact(ProcessorDefinition, kw_only=True):
    kind: ClassVar[str] = "processor"
    features: tuple[HeldFeature, ...]  # closed under Implies


class FeatureFact(Fact, kw_only=True):
    kind: ClassVar[str] = "feature"
    record: str
    place: Place
    description: str | None
    sets: str  # the member of the C++ subtarget, and its value
    implies: tuple[str, ...]
    implies_indirectly: tuple[str, ...]
    implied_by: tuple[str, ...]
    processors: tuple[str, ...]
    tuned: tuple[str, ...]  # the processors that have it for tuning alone
    in_some_mode: tuple[str, ...]  # those that have it in a mode, without listing it
    predicates: tuple[Predicate, ...]
    opcodes: tuple[str, ...]  # those whose every real form asks for it
    opcodes_in_part: tuple[str, ...]
    opcodes_ruled_out: tuple[str, ...]  # those whose every real form asks for its absence
