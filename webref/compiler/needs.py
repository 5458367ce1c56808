"""The features to add to a processor, for a target whose extensions are chosen one by one."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from webref.compiler.machine import Machine
from webref.compiler.targets.backend import Setup
from webref.compiler.workshop import Workshop
from webref.model.processors import Condition


def widest(workshop: Workshop, baseline: Setup) -> Setup:
    """With every extension that goes with the others, so that only a wrong instance fails."""
    machine = workshop.machine
    named = machine.gating | workshop.backend.unstated
    wanted = named.intersection(machine.features) - workshop.features(baseline)
    extensions = sorted(name for name in wanted if not workshop.backend.withheld.fullmatch(name))
    wide = _with_compatible(workshop, baseline, extensions)
    return replace(wide, features=machine.fewest(wide.features))


def _with_compatible(workshop: Workshop, setup: Setup, features: Sequence[str]) -> Setup:
    wider = replace(setup, features=(*setup.features, *features))
    if workshop.is_usable(wider):
        return wider
    if len(features) <= 1:
        return setup
    middle = len(features) // 2
    return _with_compatible(workshop, _with_compatible(workshop, setup, features[:middle]), features[middle:])


def needed_by(machine: Machine, records: Iterable[str], held: frozenset[str], pick: int = 0) -> set[str]:
    """What a processor with the features `held` lacks for all of these instructions. Of alternatives, it
    takes the first, or with a `pick` of -1 the last."""
    added: set[str] = set()
    for record in records:
        for condition in machine.conditions(record):
            added |= _satisfying(condition, held | machine.closure(added), pick)
    return added


def _satisfying(condition: Condition, held: Collection[str], pick: int) -> set[str]:
    if condition.holds(held) or condition.operator == "not":
        return set()
    if condition.operator == "feature":
        return {condition.feature}
    parts = [found for part in condition.parts if (found := _satisfying(part, held, pick))]
    return set().union(*parts) if condition.operator == "all_of" or not parts else parts[pick]


def named_in(machine: Machine, name: str) -> set[str]:
    """The features that an intrinsic is named after: `sve2` in llvm.aarch64.sve2.histcnt."""
    return set(name.split(".")[2:4]) & machine.gating


def required(requirement: str) -> set[str]:
    """Enough for one of Clang's requirements, such as `zbb|zbkb,64bit`."""
    return {re.split(r"[|]", part)[0].strip("() ") for part in requirement.split(",")} - {""}
