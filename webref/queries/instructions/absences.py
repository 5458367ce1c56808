"""Why a processor lacks an instruction, in features that tell it from every processor that has it.

An opcode's forms have different predicates, and one form's reason is often false of another. So a reason
counts only if it is true of all the processors that have the opcode.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from webref.model.processors import Condition, Subtarget, passing

Features = frozenset[str]


class Reason(NamedTuple):
    """At most one of the two is not empty."""

    needs: tuple[str, ...] = ()  # it has none of these, and all that have the instruction have one
    ruled_out_by: tuple[str, ...] = ()  # it has one of these, and none that has the instruction has any


class Holders:
    """Which processors have each feature: in all their modes, and in any."""

    def __init__(self, processors: Mapping[str, Subtarget], implies: Mapping[str, Sequence[str]]) -> None:
        self.implies = implies
        self.always = {name: frozenset.intersection(*p.modes.values()) for name, p in processors.items()}
        self.ever = {name: frozenset.union(*p.modes.values()) for name, p in processors.items()}
        self.always_having = cache(lambda f: frozenset(p for p in processors if f in self.always[p]))
        self.ever_having = cache(lambda f: frozenset(p for p in processors if f in self.ever[p]))
        self.meeting = cache(lambda requirement: passing(processors, requirement.holds))
        self.stand_in = cache(self._stand_in)

    def _stand_in(self, feature: str) -> str:
        """For a feature that a mode turns on, the one that lets a processor enter that mode, if any does."""
        ever = self.ever_having(feature)
        by_mode = ever - self.always_having(feature)
        common = frozenset.intersection(*(self.always[name] for name in by_mode)) if by_mode else ()
        fitting = sorted(other for other in common if self.ever_having(other) <= ever)
        return max(fitting, key=lambda other: len(self.always_having(other)), default=feature)


class Explainer:
    """For one instruction: the requirements of its forms, and the processors that have any of these."""

    def __init__(self, holders: Holders, forms: Iterable[Condition], having: Collection[str]) -> None:
        self._holders, self._having = holders, frozenset(having)
        self._forms = {form: holders.meeting(form) & self._having for form in forms}
        self._own = frozenset(feature for form in self._forms for feature, _ in form.mentions())
        self._barring = frozenset(f for form in self._forms for f, wanted in form.mentions() if not wanted)
        if self._having:  # a form that no processor has would only lengthen the reasons
            self._forms = {form: users for form, users in self._forms.items() if users}
        self._by_own_features = cache(self._reason)

    def reason(self, processor: str) -> Reason:
        """In the features of the instruction's own predicates, where these can tell."""
        always, ever = self._holders.always[processor], self._holders.ever[processor]
        found = self._by_own_features(always & self._own, ever & self._own)
        return found if any(found) else self._by_other_features(processor)

    def _reason(self, always: Features, ever: Features) -> Reason:
        lacks = {form: set(_lacks(form, ever)) for form in self._forms}
        if lacks and all(lacks.values()):
            return Reason(needs=self._named(self._fewest(lacks)))
        barring = self._unshared(always & self._barring)
        needs = () if barring else self._covering(self._own - ever)
        return Reason(needs, () if needs else barring or self._unshared(always & self._own))

    def _by_other_features(self, processor: str) -> Reason:
        """ARMv6-M lacks what has an ARM form and a Thumb-2 form, yet shares each of the features that they
        test with some processor that has it. So the reason is a feature that implies one of those."""
        held, implies = self._holders.always[processor], self._holders.implies
        related = frozenset(feature for feature in held if not self._own.isdisjoint(implies.get(feature, ())))
        if barring := self._unshared(related) or self._unshared(held):
            return Reason(ruled_out_by=barring)
        return Reason(needs=self._covering(self._of_havers - self._holders.ever[processor]))

    @cached_property
    def _of_havers(self) -> Features:
        return frozenset().union(*(self._holders.always[name] for name in self._having))

    def _fewest(self, lacks: dict[Condition, set[Features]]) -> Features:
        """Lacks that account for all the forms: first those that account for most, then the rarest,
        then those that most forms ask for."""
        chosen: Features = frozenset()
        while lacks:
            served = {lack: self._served(lack, lacks) for choices in lacks.values() for lack in choices}
            asking = Counter(lack for choices in lacks.values() for lack in choices)
            best = min(
                served, key=lambda lack: (-len(served[lack]), self._rank(lack), -asking[lack], sorted(lack))
            )
            chosen |= best
            lacks = {form: choices for form, choices in lacks.items() if form not in served[best]}
        return chosen

    def _served(self, lack: Features, lacks: dict[Condition, set[Features]]) -> set[Condition]:
        """The forms that ask for it, or that only processors with it have: AVX-512 comes with AVX."""
        users = self._with_any(lack)
        return {f for f in lacks if lack in lacks[f] or (self._forms[f] and self._forms[f] <= users)}

    def _rank(self, lack: Features) -> tuple[bool, int]:
        is_mode = any(self._holders.always_having(f) != self._holders.ever_having(f) for f in lack)
        return is_mode, len(self._with_any(lack))

    def _named(self, features: Features) -> tuple[str, ...]:
        """A mode is no feature of a processor's, so what allows the mode is named for it."""
        listed = {f for f in features if self._holders.always_having(f) or not self._holders.ever_having(f)}
        uncovered = self._having.difference(*map(self._holders.always_having, listed))
        by_mode = (f for f in features if f not in listed or uncovered & self._holders.ever_having(f))
        stand_ins = {feature: self._holders.stand_in(feature) for feature in by_mode}
        replaced = {f for f, other in stand_ins.items() if self._with_any([f]) == self._with_any([other])}
        return tuple(dict.fromkeys([*sorted(listed - replaced), *sorted(stand_ins.values())]))

    def _unshared(self, features: Features) -> tuple[str, ...]:
        """The commonest of them that no processor with the instruction has."""
        found = sorted(f for f in features if self._having.isdisjoint(self._holders.always_having(f)))
        return (max(found, key=lambda f: len(self._holders.always_having(f))),) if found else ()

    def _covering(self, features: Features) -> tuple[str, ...]:
        """A few of them, of which every processor with the instruction has one."""
        left, chosen = self._having, []
        while left:
            gains = {
                feature: len(left & self._holders.always_having(feature)) for feature in sorted(features)
            }
            if not any(gains.values()):
                return ()
            chosen.append(max(gains, key=gains.__getitem__))
            left -= self._holders.always_having(chosen[-1])
        return tuple(sorted(chosen))

    def _with_any(self, features: Iterable[str]) -> frozenset[str]:
        return frozenset().union(*map(self._holders.ever_having, features))


def _lacks(condition: Condition, features: Collection[str]) -> Iterator[Features]:
    """Each set of missing features without one of which the condition cannot hold."""
    if condition.operator == "feature" and condition.feature not in features:
        yield frozenset([condition.feature])
    elif condition.operator == "all_of":
        for part in condition.parts:
            yield from _lacks(part, features)
    elif condition.operator == "any_of":
        choices: Iterable[Sequence[Features]] = product(*(_lacks(part, features) for part in condition.parts))
        yield from (frozenset().union(*choice) for choice in choices)
