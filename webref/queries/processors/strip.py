"""A unit's processors at a glance: which have something, and which do not."""

import re
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from webref.queries.instructions.target import Target

State = Literal["present", "absent", "unknown"]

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
    return Strip(runs or [Run("", None, _well_known(target, families.get("", [])))], families, count)


def _generation(name: str, cells: list[Cell]) -> Run:
    states = {cell.state for cell in cells}
    if len(states) == 1:
        return Run(name, states.pop(), cells)
    return Run(name, None, [cell for cell in cells if _NUMBERED_NAME.fullmatch(cell.name)] or cells)


def _well_known(target: Target, cells: list[Cell]) -> list[Cell]:
    """With a few of the others, where the well-known ones alone would hide that any has it."""
    if len(cells) <= _MOST_UNFOLDED:
        return cells
    by_name = {cell.name: cell for cell in cells}
    known = [by_name[name] for name in target.well_known(by_name)]
    if any(cell.state == "present" for cell in known):
        return known
    return known + [cell for cell in cells if cell.state == "present"][: _MOST_UNFOLDED // 2]
