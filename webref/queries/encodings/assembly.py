"""One request's lines through llvm-mc: as they are asked for, and on every processor if none is named."""

from collections.abc import Callable, Sequence
from functools import partial

from webref.decode.llvm.assembler import Assembler, Outcome
from webref.decode.llvm.encoder import MAX_COMPARED, Encoder, Trial, refusals
from webref.decode.llvm.statements import Source
from webref.decode.llvm.tools import Tools, in_background, side_by_side
from webref.decode.machine import Machine
from webref.decode.vocabulary import Vocabulary
from webref.queries.encodings.answers import Compared
from webref.queries.encodings.comparison import Comparison
from webref.queries.encodings.explanation import lacking
from webref.queries.encodings.requests import Choices
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot


class Assembly:
    def __init__(
        self,
        snapshot: Snapshot,
        machine: Machine,
        tools: Tools,
        choices: Choices,
        source: Source,
        compares: bool,
    ) -> None:
        """With `compares`, the runs on the other processors start at once."""
        self._snapshot, self._machine, self._cpu = snapshot, machine, choices.cpu
        self._statements, self._first = source.statements, source.statements[:MAX_COMPARED]
        is_open = not choices.cpu and (machine.dialect.needs_processor or not choices.switches)
        self.is_open = is_open and bool(self._statements)  # whether there are processors to compare
        self._checks_features = machine.dialect.toolchain.assembler_checks_features
        vocabulary = snapshot.cached(Vocabulary, machine.unit)
        assembler = Assembler(machine, tools, vocabulary, source.labels)
        encoder = Encoder(machine, assembler, vocabulary, choices.setup(machine), choices.mode is None)
        self._trials: Callable[[], Sequence[Trial]] = tuple
        if self.is_open and self._checks_features:
            compare = partial(encoder.compare, self._first)
            self._trials = in_background(compare) if compares else compare
        self._in_each_syntax = self._encode(encoder) if self._statements else [[]]

    def outcomes(self) -> list[Outcome]:
        """For each statement, in the syntax that takes the most."""
        best = self._in_each_syntax[0]
        return list(map(self._checked, best)) if self._cpu and not self._checks_features else best

    def compared(self) -> list[Compared]:
        """Waits for the runs on the other processors, so it is best asked last."""
        comparison, trials = Comparison(self._snapshot, self._machine, self.is_open), self._trials()
        found = (
            comparison.of(
                statement,
                [outcomes[at] for outcomes in self._in_each_syntax],
                [(trial.processors, trial.outcomes[at]) for trial in trials],
            )
            for at, statement in enumerate(self._first)
        )
        return list(filter(None, found))

    def _encode(self, encoder: Encoder) -> list[list[Outcome]]:
        """Where no line tells its syntax, each syntax gives a result. The best comes first."""
        dialect, statements = self._machine.dialect, self._statements
        told = encoder.syntaxes(statements)
        ways = [[each] * len(statements) for each in dialect.toolchain.syntaxes if not any(told)] or [told]
        return sorted(
            side_by_side(lambda way: encoder.encode(statements, way, self._trials), ways), key=refusals
        )

    def _checked(self, outcome: Outcome) -> Outcome:
        """For an assembler that takes any instruction on any processor."""
        target, setup = target_of(self._snapshot, self._machine.unit), outcome.setup
        lacks = (lacking(target, each.record, setup.features(self._machine)) for each in outcome.emitted)
        lack = next(filter(None, lacks), "")
        return Outcome(setup, error=f"{setup.cpu} lacks this instruction, which {lack}") if lack else outcome
