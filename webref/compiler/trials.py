"""Tries alternatives until one compiles, for many subjects at once, so that they share processes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from webref.compiler.targets.backend import Setup
from webref.compiler.workshop import Workshop
from webref.model.intrinsics.compiled import Compilation

K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True)
class Attempt:
    setup: Setup
    instance: str
    module: str


@dataclass(frozen=True)
class Outcome:
    attempt: Attempt
    compilation: Compilation
    fits: bool  # it compiled, and the processor has each of the instructions

    @property
    def merit(self) -> tuple[bool, bool]:
        """Nothing at all is the right code for some intrinsics, but often means that a constant was wrong."""
        return self.fits, self.fits and bool(self.compilation.instructions)


def best_outcomes(workshop: Workshop, trials: Mapping[K, Iterable[Attempt]]) -> dict[K, Outcome]:
    """Each trial's first attempt that gives code; else its first that compiles; else its first."""
    remaining = {key: _distinct(attempts) for key, attempts in trials.items()}
    best: dict[K, Outcome] = {}
    while remaining:
        by_setup: dict[Setup, list[tuple[K, Attempt]]] = defaultdict(list)
        for key, attempts in list(remaining.items()):
            if attempt := next(attempts, None):
                by_setup[attempt.setup].append((key, attempt))
            else:
                del remaining[key]
        for setup, batch in by_setup.items():
            compilations = workshop.compile_ir(setup, [(each.instance, each.module) for _, each in batch])
            for (key, attempt), compilation in zip(batch, compilations, strict=True):
                fits = compilation.error is None and workshop.absent_record(compilation) is None
                outcome = Outcome(attempt, compilation, fits)
                if key not in best or outcome.merit > best[key].merit:
                    best[key] = outcome
                if all(outcome.merit):
                    del remaining[key]
    return {key: best[key] for key in trials if key in best}


def _distinct(attempts: Iterable[Attempt]) -> Iterator[Attempt]:
    """Lazily, as writing a module takes time and most trials end with their first."""
    seen = set()
    for attempt in attempts:
        if attempt not in seen:
            seen.add(attempt)
            yield attempt
