"""Decides how to run the assembler where the user leaves the syntax, the mode or the processor open."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from msgspec.structs import replace

from webref.decode.llvm.assembler import Assembler, Job, Outcome
from webref.decode.llvm.setup import Setup
from webref.decode.llvm.statements import Statement
from webref.decode.llvm.tools import side_by_side
from webref.decode.machine import Machine
from webref.decode.modes import Mode
from webref.decode.settings import needed
from webref.decode.vocabulary import Vocabulary

MAX_COMPARED = 20  # statements that are tried on every processor

_MAX_ATTEMPTS = 6  # for one statement
_MAX_CHOICES_OF_FEATURES = 3


@dataclass(frozen=True)
class Trial:
    """What processors that assemble alike make of the compared statements."""

    processors: list[str]
    outcomes: list[Outcome]


class Encoder:
    def __init__(
        self, machine: Machine, assembler: Assembler, vocabulary: Vocabulary, asked: Setup, is_mode_open: bool
    ) -> None:
        self._machine, self._assembler, self._vocabulary = machine, assembler, vocabulary
        self._toolchain, self._asked, self._is_mode_open = machine.dialect.toolchain, asked, is_mode_open
        self._known: dict[tuple[Setup, Statement], Outcome] = {}
        self._attempts = cache(self._attempts_for)

    def syntaxes(self, statements: Sequence[Statement]) -> list[str]:
        """For each, by its own text or else by the others'. Empty where none of them tells."""
        if self._asked.syntax or not self._toolchain.syntaxes:
            return [self._asked.syntax] * len(statements)
        own = [self._toolchain.syntax_of(each.written, self._vocabulary.registers) for each in statements]
        usual = next(iter(Counter(filter(None, own)).most_common(1)), ("", 0))[0]
        return [syntax or usual for syntax in own]

    def encode(
        self, statements: Sequence[Statement], syntaxes: Sequence[str], trials: Callable[[], Sequence[Trial]]
    ) -> list[Outcome]:
        """All in one mode: the first that refuses the fewest. `trials` choose a processor, if need be."""
        asked = self._asked
        if self._machine.dialect.needs_processor and not asked.cpu:
            asked, *rest = self._by_the_records(statements[:MAX_COMPARED]) or _best_first(trials())
            return self._in_turn(statements, [self._elsewhere(asked, rest, each) for each in statements])
        best: list[Outcome] = []
        for mode in self._modes(asked.cpu):
            setups = {syntax: replace(asked, mode=mode, syntax=syntax) for syntax in set(syntaxes)}
            pairs = zip(statements, syntaxes, strict=True)
            found = self._in_turn(
                statements, [self._attempts(setups[syntax], self._gates(each)) for each, syntax in pairs]
            )
            best = min(best or found, found, key=refusals)
            if not self._may_mend(best):
                break
        return best

    def compare(self, statements: Sequence[Statement]) -> list[Trial]:
        """On each processor, in its first mode that refuses the fewest. The oldest come first."""
        groups, found = self._processor_groups(), dict[str, list[Outcome]]()
        for mode in self._machine.dialect.modes:
            cpus = [
                cpu
                for cpu in groups
                if mode in self._modes(cpu) and (cpu not in found or self._may_mend(found[cpu]))
            ]
            setups = [replace(self._asked, cpu=cpu, mode=mode) for cpu in cpus]
            for setup, outcomes in zip(setups, self._assembler.for_each(setups, statements), strict=True):
                self._known.update(
                    ((setup, each), outcome) for each, outcome in zip(statements, outcomes, strict=True)
                )
                found[setup.cpu] = min(found.get(setup.cpu, outcomes), outcomes, key=refusals)
        return [Trial(groups[cpu], found[cpu]) for cpu in groups if cpu in found]

    def _by_the_records(self, statements: Sequence[Statement]) -> list[Setup]:
        """The newest processor that has their opcodes, then the others. None unless it takes them all."""
        cpus = [cpu for cpu in reversed(self._processor_groups()) if self._modes(cpu)]
        opcodes = [opcode for each in statements if (opcode := self._vocabulary.opcode(each.written))]
        having = [cpu for cpu in cpus if all(cpu in opcode.processors for opcode in opcodes)]
        for mode in self._modes(having[0]) if having else ():
            lead = replace(self._asked, cpu=having[0], mode=mode)
            outcomes = self._in_turn(statements, [[lead]] * len(statements))
            if not refusals(outcomes):
                return [lead, *(replace(self._asked, cpu=cpu, mode=self._modes(cpu)[0]) for cpu in cpus)]
        return []

    def _processor_groups(self) -> dict[str, list[str]]:
        """By the one that stands for them. Where a run does for all, each stands for itself."""
        machine, alike = self._machine, defaultdict(list)
        has_generations = any(processor.family for processor in machine.processors.values())
        for cpu, processor in machine.processors.items():
            if processor.family or not has_generations:  # else it is a placeholder
                alike[cpu if self._toolchain.switch_to(cpu, ()) else machine.telling_features(cpu)].append(
                    cpu
                )
        return {cpus[0]: cpus for cpus in alike.values()}

    def _modes(self, cpu: str) -> list[Mode]:
        """Another byte order refuses the same lines, so it is never tried."""
        first, fitting = self._asked.mode, self._machine.modes_of(cpu)
        if not self._is_mode_open:
            return [first] if first in fitting else []
        return [mode for mode in fitting if mode.order.is_big_endian == first.order.is_big_endian]

    def _may_mend(self, outcomes: Sequence[Outcome]) -> bool:
        final = self._toolchain.final_error
        return any(outcome.error and not (final and final.search(outcome.error)) for outcome in outcomes)

    def _gates(self, statement: Statement) -> tuple[tuple[str, ...], ...]:
        is_open = not self._asked.cpu and self._toolchain.assembler_checks_features
        opcode = self._vocabulary.opcode(statement.written) if is_open else None
        return opcode.gates if opcode else ()

    def _elsewhere(self, lead: Setup, others: Sequence[Setup], statement: Statement) -> list[Setup]:
        """The leading processor, then those that took the statement or have its opcode."""
        opcode = self._vocabulary.opcode(statement.written)

        def may_take(setup: Setup) -> bool:
            known = self._known.get((setup, statement))
            return not known.error if known else opcode is not None and setup.cpu in opcode.processors

        return [lead, *islice(filter(may_take, others), _MAX_ATTEMPTS - 1)]

    def _attempts_for(self, setup: Setup, gates: tuple[tuple[str, ...], ...]) -> list[Setup]:
        """With no processor, features that an opcode's gates ask for are turned on, the fewest first."""
        attempts = () if setup.cpu else dict.fromkeys(self._with_features(setup, gates))
        return list(islice(attempts, _MAX_ATTEMPTS)) or [setup]

    def _with_features(self, setup: Setup, gates: tuple[tuple[str, ...], ...]) -> Iterator[Setup]:
        machine = self._machine
        given = machine.switched(frozenset(), setup.switches) - setup.mode.on
        barred = setup.mode.off | machine.setting("", setup.mode, setup.switches).absent
        for assumed in self._toolchain.assumed_for_writing(given):
            base = setup.assuming(machine, assumed)
            features = base.features(machine)
            lacking = (needed(machine.conditions(gate), features, barred) for gate in gates)
            choices = sorted(dict.fromkeys(each for each in lacking if each is not None), key=len)
            # The user's own features come first, as an opcode's gates miss the spellings of other opcodes.
            plain = [frozenset[str]()] if setup.switches or not choices else []
            for attempt in map(base.enabling, plain + choices[:_MAX_CHOICES_OF_FEATURES]):
                if attempt == setup or self._is_coherent(attempt):
                    yield attempt

    def _is_coherent(self, setup: Setup) -> bool:
        features = setup.features(self._machine)
        return setup.mode.barred_by not in features and self._toolchain.can_combine(features)

    def _in_turn(self, statements: Sequence[Statement], attempts: Sequence[Sequence[Setup]]) -> list[Outcome]:
        """Each statement's first attempt that succeeds, or else its first."""
        found: list[Outcome | None] = [None] * len(statements)
        for turn in range(_MAX_ATTEMPTS):
            positions = defaultdict[Setup, list[int]](list)
            for at, (setups, before) in enumerate(zip(attempts, found, strict=True)):
                if turn < len(setups) and (before is None or before.error):
                    positions[setups[turn]].append(at)
            jobs = [(setup, [statements[at] for at in own]) for setup, own in positions.items()]
            for own, outcomes in zip(positions.values(), side_by_side(self._outcomes, jobs), strict=True):
                for at, outcome in zip(own, outcomes, strict=True):
                    found[at] = outcome if not turn or not outcome.error else found[at]
        return list(filter(None, found))

    def _outcomes(self, job: Job) -> list[Outcome]:
        """The compared statements are asked about again and again, so theirs are kept."""
        setup, statements = job
        if len(statements) > MAX_COMPARED or not all((setup, each) in self._known for each in statements):
            outcomes = self._mended(statements, self._assembler.assemble([job])[0])
            self._known.update(
                zip(((setup, each) for each in statements[:MAX_COMPARED]), outcomes, strict=False)
            )
            return outcomes
        return [self._known[setup, each] for each in statements]

    def _mended(self, statements: Sequence[Statement], outcomes: list[Outcome]) -> list[Outcome]:
        """Turns on what llvm-mc says that a feature needs beside it, as `zacas` needs `a`."""
        setup = outcomes[0].setup
        feature = self._toolchain.prerequisite(outcomes[0].error)
        absent = self._machine.setting("", setup.mode, setup.switches).absent
        if not self._machine.has_feature(feature) or feature in absent or feature in setup.enabled:
            return outcomes
        (again,) = self._assembler.assemble([(setup.enabling([*setup.enabled, feature]), statements)])
        return self._mended(statements, again)


def _best_first(trials: Sequence[Trial]) -> list[Setup]:
    """Those that refuse the fewest, and among them the newest."""
    newest_first = trials[::-1]
    return [each.outcomes[0].setup for each in sorted(newest_first, key=lambda each: refusals(each.outcomes))]


def refusals(outcomes: Sequence[Outcome]) -> int:
    return sum(bool(outcome.error) for outcome in outcomes)
