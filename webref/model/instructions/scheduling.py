"""What a unit's scheduling models say of its instructions.

Instructions share few timings, so a unit has one fact, in which each distinct timing stands once.
"""

from typing import ClassVar

from msgspec import Struct, field

from webref.model.facts import Fact
from webref.model.places import Place

SCHEDULE = "schedule"  # the name of a unit's one fact
_PLACEHOLDER_CYCLES = 100


class Condition(Struct, frozen=True, gc=False):
    name: str  # the predicate's record or, if that is anonymous, its class and values
    code: str  # its C++, where it is written so
    place: Place


class Cost(Struct, frozen=True, gc=False):
    """A write's latency, or how much earlier than usual a read needs its operand."""

    name: str
    cycles: int
    place: Place


class Case(Struct, frozen=True, gc=False):
    """The first case whose conditions all hold applies. `cycles` is what llvm-mca prints: the latency of the
    slowest result, and `early_read` on top."""

    conditions: tuple[Condition, ...]
    cycles: int
    micro_ops: int
    resources: tuple[tuple[str, int], ...]  # each with the cycles for which it is held
    writes: tuple[Cost, ...]
    early_read: Cost | None
    throughput: float | None = None  # cycles for each instruction, where many independent ones follow

    @property
    def is_placeholder(self) -> bool:
        """Models give this figure to what is microcoded or was never measured."""
        return self.cycles == _PLACEHOLDER_CYCLES


class Timing(Struct, frozen=True, gc=False):
    cases: tuple[Case, ...]
    place: Place  # the instruction's SchedRW, or the InstRW or ItinRW that stands for it

    @property
    def cycles(self) -> int | None:
        """None where it depends on the operands."""
        first = self.cases[0].cycles
        return first if all(case.cycles == first for case in self.cases) else None


class Model(Struct, frozen=True):
    name: str
    processors: tuple[str, ...]


class Profile(Struct, frozen=True, array_like=True, gc=False):
    """What instructions share."""

    processors: int  # a position in `Schedule.processor_sets`
    timings: tuple[int | None, ...]  # for each model, a position in `Schedule.timings`


class Schedule(Fact, kw_only=True):
    kind: ClassVar[str] = "schedule"
    withheld: str = ""  # why no latency is stated
    models: list[Model] = field(default_factory=list)
    timings: list[Timing] = field(default_factory=list)
    processor_sets: list[frozenset[str]] = field(default_factory=list)
    profiles: list[Profile] = field(default_factory=list)
    profile_of: dict[str, int] = field(default_factory=dict)  # by instruction

    def of(self, instruction: str) -> list[tuple[Model, list[str], Timing | None]]:
        """Each model that has processors with the instruction: those processors, and its timing if any."""
        if instruction not in self.profile_of:
            return []
        profile = self.profiles[self.profile_of[instruction]]
        having = self.processor_sets[profile.processors]
        return [
            (model, processors, None if timing is None else self.timings[timing])
            for model, timing in zip(self.models, profile.timings, strict=True)
            if (processors := [name for name in model.processors if name in having])
        ]
