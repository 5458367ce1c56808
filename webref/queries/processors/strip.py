"""A unit's processors at a glance: which have something, and which do not."""

import re
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from webref.queries.instructions.target import Target

State = Literal["present", "absent", "unknown"]

# The names that a reader looks for first, the oldest first. A unit shows those that it has.
_WELL_KNOWN = (
    "i386 pentium4 x86-64 x86-64-v2 x86-64-v3 x86-64-v4 core2 nehalem sandybridge haswell skylake",
    "skylake-avx512 icelake-server alderlake sapphirerapids graniterapids arrowlake diamondrapids",
    "znver1 znver2 znver3 znver4 znver5",
    "arm7tdmi cortex-m0 cortex-m4 cortex-m33 cortex-m55 cortex-a7 cortex-a9 cortex-a15",
    "cortex-a53 cortex-a55 cortex-a72 cortex-a76 cortex-a510 cortex-a710 cortex-x4 cortex-x925",
    "neoverse-n1 neoverse-n2 neoverse-v1 neoverse-v2 neoverse-v3 a64fx ampere1",
    "apple-a14 apple-a15 apple-a16 apple-m4 oryon-1",
    "generic-rv32 generic-rv64 sifive-e31 sifive-u74 sifive-x280 sifive-p670 spacemit-x60 veyron-v1",
    "g4 g5 pwr7 pwr8 pwr9 pwr10 pwr11 z13 z14 z15 z16 z17 sm_52 sm_70 sm_75 sm_80 sm_86 sm_89 sm_90 sm_100",
)
_RANKS = {name: rank for rank, name in enumerate(" ".join(_WELL_KNOWN).split())}
_MOST_UNFOLDED = 20
_NUMBERED_NAME = re.compile(r"gfx\w+")  # neither a code name nor a generic target


class Cell(NamedTuple):
    name: str
    state: State
    note: str  # why it is absent


class Run(NamedTuple):
    """A generation, or the well-known processors of a unit that has no generations."""

    title: str
    state: State | None  # None where its processors differ, and so are shown one by one
    cells: list[Cell]


class Strip(NamedTuple):
    runs: list[Run]
    families: dict[str, list[Cell]]  # every processor
    present_count: int


def processor_strip(
    target: Target, present: Collection[str], unknown: Collection[str], notes: Mapping[str, str]
) -> Strip:
    """A processor that is in neither collection is absent; one that is in both is unknown."""
    families: dict[str, list[Cell]] = {}
    for name, processor in target.processors.items():
        state: State = "unknown" if name in unknown else "present" if name in present else "absent"
        families.setdefault(processor.family, []).append(Cell(name, state, notes.get(name, "")))
    runs = [_generation(name, cells) for name, cells in families.items() if name]
    count = sum(cell.state == "present" for cells in families.values() for cell in cells)
    return Strip(runs or [Run("", None, _well_known(families.get("", [])))], families, count)


def _generation(name: str, cells: list[Cell]) -> Run:
    states = {cell.state for cell in cells}
    if len(states) == 1:
        return Run(name, states.pop(), cells)
    return Run(name, None, [cell for cell in cells if _NUMBERED_NAME.fullmatch(cell.name)] or cells)


def _well_known(cells: list[Cell]) -> list[Cell]:
    """With a few of the others, where the well-known ones alone would hide that any has it."""
    if len(cells) <= _MOST_UNFOLDED:
        return cells
    known = sorted((cell for cell in cells if cell.name in _RANKS), key=lambda cell: _RANKS[cell.name])
    if any(cell.state == "present" for cell in known):
        return known
    return known + [cell for cell in cells if cell.state == "present"][: _MOST_UNFOLDED // 2]
