"""What a target can say about compiling for it. By default, it gets a baseline and a recent processor."""

import re
from dataclasses import dataclass

from webref.compiler.machine import Machine
from webref.tools.triples import TRIPLES


@dataclass(frozen=True)
class Setup:
    """What a compiler is told to compile for."""

    triple: str
    cpu: str
    mode: str = ""  # where it is not the processor's default
    features: tuple[str, ...] = ()  # added to the processor's own
    switches: tuple[str, ...] = ()  # features that choose the mode or the version of the assembly language
    options: tuple[str, ...] = ()  # of llc's

    @property
    def llc_arguments(self) -> tuple[str, ...]:
        features = ",".join(f"+{name}" for name in (*self.switches, *self.features))
        chosen = {"-mtriple": self.triple, "-mcpu": self.cpu, "-mattr": features}
        return (*(f"{option}={value}" for option, value in chosen.items() if value), *self.options)


def _is_variant(name: str, names: list[str]) -> bool:
    stems = (other for other in names if other != name and name.startswith(other))
    return name == "future" or any(not name[len(stem)].isdigit() for stem in stems)


class Backend:
    baselines: tuple[str, ...] = ("generic",)  # the first that the records have is taken
    recent_needs: frozenset[str] = frozenset()  # features that the recent processor must have
    adds_features = True  # whether an entry may have features that the processor lacks
    terminator = ""  # of a statement, where one can span lines
    # Lines that only receive arguments or return, beyond those of an empty function.
    frame = re.compile(r"(?!)")
    # Instructions that move, wait or pad. They are shown, but are not what something "compiles to".
    filler = re.compile(r"(?:nop|mov|mv|move|li)$")

    def __init__(self, machine: Machine) -> None:
        self.machine = machine

    @property
    def triple(self) -> str:
        return TRIPLES[self.machine.unit]

    def choices(self) -> list[list[str]]:
        """For each processor to compile for, the candidates. The first that the compiler knows is taken."""
        processors, counts = self.machine.processors, self.machine.instruction_counts()
        fit = [name for name in processors if self.recent_needs <= self.machine.features_of(name)]
        by_size = sorted(fit, key=lambda name: (counts[name], len(self.machine.features_of(name))))
        # A name that extends another's, as graniterapids-d does, is a variant, and the less known.
        recent = [name for name in reversed(by_size) if not _is_variant(name, fit)]
        return [[name for name in self.baselines if name in processors] or by_size, recent]

    def setup(self, cpu: str) -> Setup:
        return Setup(self.triple, cpu)

    def other_modes(self, setup: Setup) -> list[Setup]:
        """The processor's other ways to run, which are shown where they change the code."""
        return []

    def fallbacks(self, name: str, setup: Setup) -> list[Setup]:
        """What else to try for an intrinsic that does not compile with `setup`."""
        return []

    def follows(self, cpu: str, model: str) -> bool:
        """Whether what compiles for `model` does so for `cpu`, given that it has the instructions."""
        machine = self.machine
        return machine.features_of(model) & machine.gating <= machine.features_of(cpu)
