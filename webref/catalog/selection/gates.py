"""Where each pattern applies: its predicates, its hardware modes, and the processors that meet them."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from webref.catalog.context import Context
from webref.catalog.processors.availability import Availability
from webref.catalog.selection.predicates import SelectorPredicates, negated
from webref.model.places import Place
from webref.model.processors import UNKNOWN, Predicate, all_of, any_of
from webref.model.records.record import Record
from webref.model.selection.patterns import PatternGate


class Mode(NamedTuple):
    """One hardware mode or, for the default mode, the others that must not hold."""

    names: tuple[str, ...]
    is_default: bool = False


class Gates:
    def __init__(self, context: Context) -> None:
        self._records, self._availability = context.records, context.shared(Availability)
        self._reader = SelectorPredicates(context)
        self.predicates: dict[str, Predicate] = {}
        self.numbers: dict[PatternGate, int] = {}
        self._modes = {
            checks: mode.name for mode in self._records.of_class("HwMode") if (checks := self._checks(mode))
        }
        self._by_check = {
            _squeezed(f"({record.string('CondString')})"): record.name
            for record in self._records.of_class("Predicate")
        }
        self.readings = cache(self._readings)
        self._numbered = cache(self._number)
        self._passing = cache(self._find_passing)
        self._having = cache(lambda name: self._availability.of(self._records[name]))

    def number(self, predicates: Sequence[str], modes: Collection[Mode], instructions: Sequence[str]) -> int:
        """`modes` are those in which the pattern exists, and none where it does not depend on them."""
        return self._numbered(tuple(predicates), frozenset(modes), frozenset(map(self._having, instructions)))

    def named(self, checks: Collection[str], place: Place) -> list[str]:
        """Predicates with that C++, for a pattern whose record is not known."""
        for check in set(checks).difference(self._by_check):
            self.predicates[check] = Predicate(check, "", None, check, place, UNKNOWN)
        return sorted(self._by_check.get(check, check) for check in checks)

    def _readings(self, cpp: str) -> list[tuple[frozenset[str], Mode | None]]:
        """The ways to take a check as a record's own predicates, followed by those of a hardware mode."""
        checks = tuple(_conjuncts(_squeezed(cpp)))
        own = tuple(check for check in checks if not check.startswith("!"))
        if others := [self._modes.get(tuple(_conjuncts(check[2:-1]))) for check in checks[len(own) :]]:
            if all(others):
                return [(frozenset(own), Mode(tuple(filter(None, others)), is_default=True))]
            return [(frozenset(checks), None)]
        in_modes = [
            (frozenset(checks[: -len(ending)]), Mode((name,)))
            for ending, name in self._modes.items()
            if checks[-len(ending) :] == ending
        ]
        return [*in_modes, (frozenset(checks), None)]

    def _checks(self, mode: Record) -> tuple[str, ...]:
        conditions = (self._records[name].string("CondString") for name in mode.refs("Predicates"))
        return tuple(_squeezed(f"({each})") for each in conditions if each)

    def _number(
        self, stated: tuple[str, ...], modes: frozenset[Mode], having: frozenset[tuple[str, ...]]
    ) -> int:
        names = dict.fromkeys((*stated, *self._mode_predicates(modes)))
        predicates = tuple(name for name in names if self._predicate(name).cpp not in ("", "true"))
        passing = self._passing(predicates)
        processors = tuple(name for name in passing if all(name in each for each in having))
        with_choice = (name for name in processors if len(self._availability.processors[name].modes) > 1)
        ways = {way for name in with_choice for way in passing[name]}
        undecided = tuple(name for name in predicates if self._is_undecided(name, processors, passing))
        gate = PatternGate(predicates, processors, ways.pop() if len(ways) == 1 else "", undecided)
        return self.numbers.setdefault(gate, len(self.numbers))

    def _find_passing(self, predicates: tuple[str, ...]) -> dict[str, list[str]]:
        """Each processor that they do not rule out, with its modes in which they do not."""
        requirement = all_of(self.predicates[name].requirement for name in predicates)
        found = {
            name: [mode for mode, features in modes.items() if requirement.holds(features)]
            for name, modes in self._availability.features_by_mode.items()
        }
        return {name: modes for name, modes in found.items() if modes}

    def _is_undecided(self, predicate: str, processors: Sequence[str], passing: dict[str, list[str]]) -> bool:
        requirement, features = self.predicates[predicate].requirement, self._availability.features_by_mode
        return not requirement.is_known and not (
            processors
            and all(
                requirement.surely_holds(features[cpu][mode]) for cpu in processors for mode in passing[cpu]
            )
        )

    def _predicate(self, name: str) -> Predicate:
        if name not in self.predicates:
            self.predicates[name] = self._reader.read(name)
        return self.predicates[name]

    def _mode_predicates(self, modes: frozenset[Mode]) -> list[str]:
        chosen = {mode.names[0] for mode in modes if not mode.is_default}
        default = next((mode for mode in modes if mode.is_default), None)
        if default is None and len(chosen) == 1:
            return self._records[chosen.pop()].refs("Predicates")
        names = sorted(set(default.names) - chosen if default else chosen)
        if not names:
            return []
        parts = [list(map(self._predicate, self._records[name].refs("Predicates"))) for name in names]
        condition = any_of(all_of(each.requirement for each in part) for part in parts)
        cpp = " || ".join(" && ".join(f"({each.cpp})" for each in part) for part in parts)
        name = " or ".join(names)
        if default:
            name, cpp, condition = f"not {' nor '.join(names)}", f"!({cpp})", negated(condition)
        self.predicates[name] = Predicate(name, "", None, cpp, self._records[names[0]].place, condition)
        return [name]


def _squeezed(cpp: str) -> str:
    return " ".join(cpp.split())


def _conjuncts(cpp: str) -> Iterator[str]:
    """tblgen puts each in brackets."""
    depth = start = 0
    for bracket in re.finditer(r"[()]", cpp):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            yield cpp[start : bracket.end()].removeprefix(" && ")
            start = bracket.end()
