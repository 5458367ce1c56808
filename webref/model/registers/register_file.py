"""A unit's registers and register classes.

AMDGPU has 21,000 registers, most of them tuples with long names. So they are stored as one fact, in which
a register is known by its position.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import ClassVar, TypeAlias

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.intrinsics.intrinsic import Quote
from webref.model.places import Place

Runs: TypeAlias = tuple[tuple[int, int, int], ...]  # each has the arguments of a `range`

_NUMBER = re.compile(r"\d+")


class Register(Struct, frozen=True, array_like=True, gc=False):
    name: str
    spellings: tuple[str, ...]  # in assembly
    encoding: int | None  # None where no line sets it
    dwarf: tuple[int, ...] = ()  # by flavour; negative where it has none
    parts: tuple[int, ...] = ()  # the sub-registers that its record lists
    indices: int = 0  # theirs, as a position in `RegisterFile.index_lists`
    is_covered: bool = False  # by those
    is_artificial: bool = False
    tuples: str = ""  # the RegisterTuples that makes it, where it is no record
    overlaps: tuple[str, ...] = ()  # its `Aliases`


class Size(Struct, frozen=True, array_like=True, gc=False):
    """In bits."""

    register: int
    spill: int
    alignment: int  # of its spill slot


class Mode(Struct, frozen=True):
    """The class that a RegClassByHwMode stands for in one hardware mode."""

    register_class: str
    predicates: tuple[str, ...]  # none for the default mode
    processors: tuple[str, ...]  # those whose features put them in the mode, where that can be told


class RegisterClass(Struct, kw_only=True, omit_defaults=True):
    name: str
    members: Runs  # in the order of its definition
    sizes: tuple[Size, ...]  # the distinct ones of the hardware modes, the default's first
    value_types: tuple[str, ...]
    is_allocatable: bool
    place: Place  # for an inferred class, that of `inferred_from`
    comment: Quote | None = None
    modes: tuple[Mode, ...] = ()
    inferred_from: str = ""  # the class that its name starts with, where no record holds it

    @property
    def widths(self) -> tuple[int, ...]:
        return tuple(sorted({size.register for size in self.sizes if size.register}))


class RegisterFile(Fact, kw_only=True):
    """What the records say, under the empty name."""

    kind: ClassVar[str] = "register file"
    registers: list[Register]
    index_lists: list[tuple[str, ...]]
    index_ranges: dict[str, tuple[int, int]]  # the offset and the size of the indices that have fixed ones
    classes: list[RegisterClass]

    def widths(self) -> list[int]:
        """For each register, that of its widest class; 0 for one that is in none."""
        widths = [0] * len(self.registers)
        for each in sorted(self.classes, key=lambda each: each.widths[-1:]):
            for width in () if each.modes else each.widths[-1:]:
                for number in in_runs(each.members):
                    widths[number] = width
        return widths


class InferredClasses(Fact, kw_only=True):
    """What llvm-tblgen adds to that, under the empty name."""

    kind: ClassVar[str] = "inferred classes"
    classes: list[RegisterClass]
    names: list[str]  # of all classes, each before its subclasses
    subclasses: list[Runs]  # of each, as positions in `names`


class ClassUses(Fact, kw_only=True):
    """Named by the class."""

    kind: ClassVar[str] = "register class uses"
    opcodes: dict[str, tuple[str, ...]]  # by the record of the operand that takes it


class ImplicitUses(Fact, kw_only=True):
    """The opcodes that use a register without an operand for it. Named by the register."""

    kind: ClassVar[str] = "implicit uses"
    readers: tuple[str, ...]
    writers: tuple[str, ...]


@lru_cache(maxsize=1 << 12)
def name_shape(name: str) -> tuple[str, tuple[int, ...]]:
    """What the registers of a family share, and its numbers: `VGPR#_VGPR#` and 4, 5."""
    return _NUMBER.sub("#", name), tuple(map(int, _NUMBER.findall(name)))


def as_runs(numbers: Iterable[int]) -> Runs:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][1] == number:
            runs[-1][1] += runs[-1][2]
        elif runs and runs[-1][1] - runs[-1][0] == runs[-1][2] == 1 and number > runs[-1][0]:
            step = number - runs[-1][0]
            runs[-1][1:] = number + step, step
        else:
            runs.append([number, number + 1, 1])
    return tuple((start, stop, step) for start, stop, step in runs)


def in_runs(runs: Runs) -> Iterator[int]:
    return chain.from_iterable(range(*run) for run in runs)
