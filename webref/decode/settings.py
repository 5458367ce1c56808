"""Which instructions count, given a processor, a mode and features, or given less."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from webref.decode.modes import Mode
from webref.model.errors import BadInputError
from webref.model.processors import Condition, all_of

_SWITCH = re.compile(r"([+-]?)([^\s,]+)")

Gate = Sequence[Condition]
Switches = tuple[tuple[bool, str], ...]


@dataclass(eq=False)
class Setting:
    """A processor rules out other processors' instructions, and a mode rules out other modes'."""

    mode: Mode
    features: frozenset[str]
    knows_features: bool = False
    is_processor: bool = False
    chosen: frozenset[str] = frozenset()  # as in `Dialect.chosen_features`
    _tiers: dict[int, int | None] = field(default_factory=dict)
    absent: frozenset[str] = frozenset()  # features that were turned off by name

    def tier(self, position: int, gate: Gate) -> int | None:
        """How well a gate's conditions are met, 0 being best; None where it is ruled out."""
        if position not in self._tiers:
            self._tiers[position] = self._tier(gate)
        return self._tiers[position]

    def _tier(self, gate: Gate) -> int | None:
        if self.knows_features and _holds(gate, self.features):
            return 0
        wanted = {feature for condition in gate for feature, is_wanted in condition.mentions() if is_wanted}
        if self.is_processor:
            return 1 if _holds(gate, self.features - self.chosen | wanted & self.chosen) else None
        on, off = self.mode.on - self.chosen, (self.mode.off - self.chosen) | self.absent
        if any(_decided(condition, on, off) is False for condition in gate):
            return None
        return 1 if _holds(gate, self.mode.on | wanted - self.mode.off) else 2


def read_switches(text: str) -> list[tuple[bool, str]]:
    """`+zba,-c` as in -mattr. A URL that was typed by hand has spaces for its plus signs."""
    return [(sign != "-", name.lower()) for sign, name in _SWITCH.findall(text)]


def switched(
    features: frozenset[str], switches: Sequence[tuple[bool, str]], implies: Mapping[str, frozenset[str]]
) -> frozenset[str]:
    """As LLVM does, turns on what a feature implies, and turns off what implies it."""
    by_lower_case = {name.lower(): name for name in implies}
    for is_on, given in switches:
        name = by_lower_case.get(given)
        if name is None:
            raise BadInputError(f"there is no feature {given[:60]!r}; name features as in -mattr")
        if is_on:
            features |= implies[name] | {name}
        else:
            features = frozenset(f for f in features if f != name and name not in implies.get(f, ()))
    return features


def needed(gate: Gate, features: frozenset[str], barred: frozenset[str]) -> frozenset[str] | None:
    """The fewest features to add so that the gate holds; None where adding will not do."""
    if _holds(gate, features):
        return frozenset()
    added = _needed(all_of(gate).simplified(), features, barred)
    return added if added is not None and _holds(gate, features | added) else None


def _needed(condition: Condition, features: frozenset[str], barred: frozenset[str]) -> frozenset[str] | None:
    if condition.holds(features):
        return frozenset()
    if condition.operator == "feature":
        return None if condition.feature in barred else frozenset({condition.feature})
    parts = [_needed(part, features, barred) for part in condition.parts]
    possible = [part for part in parts if part is not None]
    if condition.operator == "any_of":
        return min(possible, key=len, default=None)
    is_possible = condition.operator == "all_of" and len(possible) == len(parts)
    return frozenset().union(*possible) if is_possible else None


def _decided(condition: Condition, on: frozenset[str], off: frozenset[str]) -> bool | None:
    """None where it depends on features that are neither `on` nor `off`."""
    if condition.operator == "feature":
        return True if condition.feature in on else False if condition.feature in off else None
    parts = {_decided(part, on, off) for part in condition.parts}
    deciding = condition.operator == "any_of"
    result = deciding if deciding in parts else None if None in parts else not deciding
    return result if result is None or condition.operator != "not" else not result


def _holds(gate: Gate, features: frozenset[str]) -> bool:
    return all(condition.holds(features) for condition in gate)
