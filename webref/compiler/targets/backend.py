"""What a target can say about compiling for it. By default, it gets a baseline and a recent processor."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

from webref.catalog.intrinsics.ir_types import IrType
from webref.catalog.intrinsics.verifier_rules import Rule
from webref.compiler.assembly import Statement
from webref.compiler.machine import Machine

USUAL_TYPES = {
    "Any": ("i32", "f32", "v4i32", "v4f32"),
    "iAny": ("i32", "v4i32", "i64", "v8i16"),
    "fAny": ("f32", "v4f32", "f64", "f16"),
    "vAny": ("v4i32", "v4f32", "v8i16", "v16i8", "v2i64"),
    "iPTRAny": ("p0", "p1", "p3"),
}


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

    @property
    def system(self) -> str:
        """The triple without its architecture, such as `-amd-amdhsa`."""
        return "".join(self.triple.partition("-")[1:])

    def on_system(self, system: str) -> "Setup":
        return replace(self, triple=self.triple.partition("-")[0] + system)


def _is_variant(name: str, names: list[str]) -> bool:
    stems = (other for other in names if other != name and name.startswith(other))
    return name == "future" or any(not name[len(stem)].isdigit() for stem in stems)


class Backend:
    baselines: tuple[str, ...] = ("generic",)  # the first that the records have is taken
    recent_needs: frozenset[str] = frozenset()  # features that the recent processor must have
    adds_features = True  # whether an entry may have features that the processor lacks
    terminator = ""  # of a statement, where one can span lines
    most_forms = 6  # of one of the target's intrinsics
    can_batch = True  # whether a function's code is the same whatever comes before it
    # Lines that only receive arguments or return, beyond those of an empty function.
    frame = re.compile(r"(?!)")
    # Instructions that move, wait or pad. They are shown, but are not what something "compiles to".
    filler = re.compile(r"(?:nop|mov|mv|move|li)$")
    registers = re.compile(r"(?!)")  # those whose names another mode changes
    withheld = re.compile(r"(?!)")  # features that are never added, as they are no extensions

    unstated: frozenset[str] = frozenset()  # extensions that only the C++ asks for

    unreadable = ""  # why nothing is compiled for the target
    compiles_portable_code = True  # generic intrinsics and IR instructions
    widest_port = 512  # the bits of a vector, in another target's C intrinsic that is compiled here
    short_vectors = ("v4f32", "v4i32")
    # The legalizer is asked about these, and about floats of their shapes.
    legalized_vectors: tuple[str, ...] = ("<16 x i8>", "<8 x i16>", "<2 x i32>", "<4 x i32>", "<2 x i64>")
    address_spaces: Mapping[str, int] = MappingProxyType({"": 0})  # the usual one first
    unshared_spaces: tuple[str, ...] = ()  # those that have no use for atomics
    read_only_spaces: tuple[str, ...] = ()
    scopes: tuple[str, ...] = ("",)  # the usual one first
    scopes_of: Mapping[str, tuple[str, ...]] = MappingProxyType({})  # the spaces that have fewer

    def __init__(self, machine: Machine, is_usable: Callable[[Setup], bool]) -> None:
        self.machine = machine
        self.is_usable = is_usable  # asks llc

    @property
    def triple(self) -> str:
        return self.machine.target.triple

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

    def for_global_isel(self, setup: Setup) -> Setup:
        """With another triple, where GlobalISel does less on the usual one."""
        return setup

    def other_modes(self, setup: Setup) -> list[Setup]:
        """The processor's other ways to run, which are shown where they change the code."""
        return []

    def fallbacks(self, name: str, setup: Setup) -> list[Setup]:
        """What else to try for an intrinsic that does not compile with `setup`."""
        return []

    def suited_to(self, module: str, setup: Setup) -> Setup:
        """With another triple, where the module's calling convention needs one."""
        return setup

    def porting_setups(self, setups: Sequence[Setup]) -> Sequence[Setup]:
        """Those of `setups` that other targets' C intrinsics are compiled for."""
        return setups[1:2] or setups

    def probes(self, setups: Sequence[Setup]) -> list[Setup]:
        """Takes them newest first. A few, on one of which anything that is legal is likely to compile."""
        return list(setups)

    def rules(
        self, name: str, results: Sequence[IrType], parameters: Sequence[IrType], rule: Rule
    ) -> list[Rule]:
        """The ways to call one of the target's intrinsics, the best first."""
        return [rule]

    def usual_types(self, name: str, choice: str) -> Sequence[str]:
        """Guesses at an overloaded type of the intrinsic, where neither patterns nor tests give one."""
        return USUAL_TYPES.get(choice, ())

    def completed_types(
        self, name: str, choices: Sequence[str], chosen: Sequence[str]
    ) -> list[Sequence[str]]:
        """The instances that a pattern's, a test's or guessed types stand for, where they leave a choice."""
        return [chosen]

    def knows_types_better(self, name: str) -> bool:
        """Whether those guesses come before the types of the catalog's example."""
        return False

    def companions(self, name: str) -> set[str]:
        """Features that make an intrinsic's types legal, though its instructions do not ask for them."""
        return set()

    def is_one_of_many(self, name: str) -> bool:
        """Whether an intrinsic is one of hundreds of its like. These get one form and one mode, and are not
        tried on processors that the records rule out."""
        return False

    def is_worth_failing(self, module: str, setup: Setup) -> bool:
        """Whether to ask for LLVM's words about a processor that the records rule out."""
        return True

    def relaxed(self, module: str, major: int) -> tuple[str, str] | None:
        """A floating-point atomic's module with leave to be less exact, after a few words that say so."""
        return None

    def in_context(self, module: str, has_typed_pointers: bool) -> str:
        """An access to memory or a fence, with what it takes around it to get its usual code."""
        return module

    def without_surroundings(self, statements: list[Statement]) -> list[Statement]:
        """Leaves out the code of what `in_context` added."""
        return statements

    def generic_rule(self, name: str, rule: Rule) -> Rule:
        """How to call a generic intrinsic."""
        return rule

    def follows(self, cpu: str, model: str) -> bool:
        """Whether what compiles for `model` does so for `cpu`, given that it has the instructions."""
        machine = self.machine
        return machine.features_of(model) & machine.gating <= machine.features_of(cpu)
