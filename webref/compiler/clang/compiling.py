"""Compiles calls for a processor, with the features that each of them needs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from msgspec import structs

from webref.compiler.batches import Output
from webref.compiler.clang.calls import C, Call
from webref.compiler.clang.constants import Prober
from webref.compiler.clang.driver import Clang
from webref.compiler.clang.targets.language import CLanguage
from webref.compiler.findings import principal_mnemonics
from webref.compiler.targets.backend import Setup
from webref.model.facts import Link
from webref.model.intrinsics.calls import CALLS
from webref.model.intrinsics.compiled import Compilation
from webref.model.intrinsics.intrinsic import feature_names, without_suffix
from webref.model.intrinsics.requirements import parse_requirement, to_add, together
from webref.model.source.corpus import INTRINSICS
from webref.store.facts import Entries

_TO_ASSEMBLY = ("-O2", "-fomit-frame-pointer", "-S", "-o", "-", "-")
_LACKING = re.compile(r"(?:needs|requires) target feature '?([\w.,|()-]+)")
_TUPLE_TYPE = re.compile(r"\.triscv\.vector\.tuple_\w+")  # the one type whose name has dots
_REFUSED_OPTION = "cannot be specified on this target"
_MOST_ROUNDS = 6  # clang names an inline function's missing features one at a time


@dataclass(frozen=True)
class Outcome:
    call: Call  # with the features that clang asked for
    setup: Setup
    compilation: Compilation
    ir: str  # empty where clang refused the call
    intrinsics: tuple[str, ...]

    @property
    def answer(self) -> tuple[str, ...] | None:
        return None if self.compilation.error else self.compilation.operations

    @property
    def shortfall(self) -> tuple[bool, bool]:
        """The less, the further it got."""
        return self.compilation.error is not None, not self.ir


class CallCompiler:
    def __init__(self, language: CLanguage) -> None:
        self.language = language
        self.workshop = workshop = language.workshop
        assert workshop.clang
        self.clang = Clang(workshop.clang, workshop.llc, workshop.cache)
        self.target_options = cache(self._target_options)
        self.with_features = cache(self._add_features)

    def arguments(self, setup: Setup, options: Sequence[str]) -> tuple[str, ...]:
        """All but what to do. Options that name a GPU's processor take the triple's place."""
        if any("{cpu}" in option for option in options):
            return (*(option.format(cpu=setup.cpu) for option in options), *raw_features(setup.switches))
        return f"--target={setup.triple}", *self.target_options(setup), *options

    def fewest(self, features: Sequence[str]) -> tuple[str, ...]:
        """Without those that another implies. Clang has a few that the records lack."""
        machine = self.workshop.machine
        return *machine.fewest(features), *(name for name in features if name not in machine.features)

    def prober(self, arguments: Sequence[str]) -> Prober:
        return Prober(self.clang, arguments, self.language.remedy, self.language.first_constant)

    def compile(self, calls: Sequence[Call], setups: Sequence[Setup]) -> list[Outcome | None]:
        """Each call with the first setup in which it compiles, else with the one that got furthest."""
        outcomes: list[Outcome | None] = [None] * len(calls)
        pending = dict(enumerate(calls))
        for setup in setups:
            for at, outcome in self._settled(pending, setup).items():
                outcomes[at] = min(filter(None, (outcomes[at], outcome)), key=lambda each: each.shortfall)
                if outcome.compilation.error is None:
                    del pending[at]
        return outcomes

    def on_each_processor(self, calls: Sequence[Call]) -> list[list[Outcome]]:
        """Each call's outcomes. Another mode of a processor counts where it changes the answer."""
        found: list[list[Outcome]] = [[] for _ in calls]
        for setup in self.workshop.setups:
            usual = self.compile(calls, self._attempts(setup))
            for own, outcome in zip(found, usual, strict=True):
                own += filter(None, [outcome])
            for mode in self.workshop.backend.other_modes(setup):
                for own, first, other in zip(found, usual, self.compile(calls, [mode]), strict=True):
                    is_mode_refused = other and _REFUSED_OPTION in (other.compilation.error or "")
                    if first and other and first.answer != other.answer and not is_mode_refused:
                        own.append(other)
        return found

    def _attempts(self, setup: Setup) -> list[Setup]:
        own, windows = [setup, *self.language.other_setups(setup)], self.language.microsoft_triple
        return [*own, *(replace(each, triple=windows.format(each.triple)) for each in own if windows)]

    def _settled(self, calls: dict[int, Call], setup: Setup) -> dict[int, Outcome]:
        """Tries again while clang names features that can be added."""
        found: dict[int, Outcome] = {}
        for _ in range(_MOST_ROUNDS):
            tried = dict(self._attempt(calls, setup))
            found |= tried
            calls = {at: wider for at, outcome in tried.items() if (wider := self._asking_more(outcome))}
        return found

    def _attempt(self, calls: dict[int, Call], base: Setup) -> Iterator[tuple[int, Outcome]]:
        groups: dict[tuple[Setup, tuple[str, ...]], dict[int, Call]] = defaultdict(dict)
        for at, call in calls.items():
            setup = self.with_features(base, call.requires)
            if setup and self.language.is_worth_trying(call, setup):
                groups[setup, call.options][at] = call
        for (setup, options), group in groups.items():
            arguments = (*self.arguments(setup, options), *_TO_ASSEMBLY)
            sources = [call.source for call in group.values()]
            outputs = self.clang.compile(arguments, sources)
            for (at, call), source, output in zip(group.items(), sources, outputs, strict=True):
                # A name that clang does not know as a builtin here compiles to a call of that name.
                if call.name not in output.callees:
                    compilation = self.workshop.compilation(setup, "clang", arguments, source, output)
                    operations = tuple(principal_mnemonics(self.workshop, compilation))
                    compilation = structs.replace(compilation, operations=operations)
                    yield at, Outcome(call, setup, compilation, output.ir, self._intrinsics(output))

    def _asking_more(self, outcome: Outcome) -> Call | None:
        call, error = outcome.call, outcome.compilation.error or ""
        lacking = _LACKING.search(error)
        if not lacking or not self.workshop.backend.adds_features:
            return self.language.remedy(call, error)
        wider = together((call.requires, self.language.requirement(lacking[1])))
        return replace(call, requires=wider) if wider != together([call.requires]) else None

    def _add_features(self, setup: Setup, requires: str) -> Setup | None:
        """Where features are never added, clang is left to say what the processor lacks."""
        if not self.workshop.backend.adds_features:
            forgotten = self.language.forgotten_features & self.workshop.features(setup)
            return replace(setup, features=tuple(sorted(forgotten.intersection(feature_names(requires)))))
        added = to_add(
            parse_requirement(requires), self.workshop.features(setup), self.language.fixed_features
        )
        if added is None or not self.language.can_add(setup, added):
            return None
        return replace(setup, features=self.fewest((*setup.features, *added)))

    def _target_options(self, setup: Setup) -> list[str]:
        """The driver refuses some features' names, and takes others to mean something else."""
        wanted = (*setup.switches, *setup.features)
        lacking = set(wanted) - self.workshop.machine.features_of(setup.cpu)
        for options in self.language.spellings(setup) if wanted else ():
            run = self.clang.ask([f"--target={setup.triple}", *options, "-nostdlib", "-###", "-S", *C, "-"])
            if "error:" not in run.stderr and all(f'"+{name}"' in run.stderr for name in lacking):
                return options
        return [*self.language.processor_options(setup), *raw_features(wanted)]

    @cached_property
    def _intrinsic_names(self) -> frozenset[str]:
        return frozenset(Entries(self.workshop.intrinsics).names("intrinsic", INTRINSICS))

    def _intrinsics(self, output: Output) -> tuple[str, ...]:
        callees = (_TUPLE_TYPE.sub("", callee) for callee in output.callees)
        names = (without_suffix(callee, self._intrinsic_names) for callee in callees)
        return tuple(dict.fromkeys(filter(None, names)))


def intrinsic_links(unit: str, source: str, intrinsics: Iterable[str]) -> Iterator[Link]:
    for name in dict.fromkeys(intrinsics):
        yield Link(relation=CALLS, source_unit=unit, source=source, target_unit=INTRINSICS, target=name)


def raw_features(features: Sequence[str]) -> list[str]:
    """Turns features on without the driver, which has no flag for many."""
    return [word for name in features for word in ("-Xclang", "-target-feature", "-Xclang", f"+{name}")]
