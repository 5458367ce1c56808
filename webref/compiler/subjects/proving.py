"""Finds the forms of a target's intrinsics that compile at all.

A failure costs a process, so each form is first tried where it is likeliest to work.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from webref.compiler import needs
from webref.compiler.subjects.forms import Form
from webref.compiler.targets.backend import Backend, Setup
from webref.compiler.trials import Attempt, Outcome, best_outcomes
from webref.compiler.workshop import Workshop

_MOST_FURTHER_FORMS = 6
_MOST_ATTEMPTS = 20


@dataclass(eq=False)
class OwnIntrinsic:
    name: str
    forms: list[Form]  # those that patterns or tests show
    guesses: list[Form]
    instructions: list[str]  # one of which it needs, by its patterns or a table
    requirement: str  # of its builtin
    proofs: dict[Form, Outcome] = field(default_factory=dict)

    def form_called(self, label: str) -> Form:
        return next(form for form in (*self.forms, *self.guesses) if form.label == label)


def attempt_of(backend: Backend, setup: Setup, form: Form, module: str) -> Attempt:
    return Attempt(backend.suited_to(module, setup), form.label, module)


class Prover:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._backend = workshop, workshop.backend
        if workshop.backend.adds_features:
            self._setups = [needs.widest(workshop, workshop.setups[0])]
        else:
            others = (mode for setup in workshop.setups for mode in workshop.backend.other_modes(setup))
            self._setups = [*others, *workshop.setups][::-1]

    def prove(self, intrinsics: Sequence[OwnIntrinsic]) -> None:
        """Fills in their proofs. Types are guessed only where none of the known ones compiles."""
        known = {
            (each, form): self._attempts(each, form, is_last_resort=False)
            for each in intrinsics
            if not self._backend.is_one_of_many(each.name)
            for form in self._first_forms(each)
        }
        for (each, form), outcome in best_outcomes(self._workshop, known).items():
            if outcome.fits:
                each.proofs[form] = outcome
        unproved = {
            each: islice(self._remaining(each), _MOST_ATTEMPTS) for each in intrinsics if not each.proofs
        }
        for each, outcome in best_outcomes(self._workshop, unproved).items():
            if outcome.fits:
                each.proofs[each.form_called(outcome.attempt.instance)] = outcome

    def _first_forms(self, intrinsic: OwnIntrinsic) -> list[Form]:
        """Types that only tests show can all be ones that few GPUs have, so the usual ones are added."""
        forms = intrinsic.forms[: self._backend.most_forms]
        if self._backend.adds_features or not forms or any(form.instructions for form in forms):
            return forms
        return [
            *forms,
            *(each for each in intrinsic.guesses[:2] if each.label not in {f.label for f in forms}),
        ]

    def _remaining(self, intrinsic: OwnIntrinsic) -> Iterator[Attempt]:
        """Each form's first attempt comes before any one's second."""
        forms = [*intrinsic.guesses[:1], *intrinsic.forms[:_MOST_FURTHER_FORMS], *intrinsic.guesses[1:]]
        of_forms = [self._attempts(intrinsic, form, is_last_resort=True) for form in forms]
        for _ in range(_MOST_ATTEMPTS):
            yield from filter(None, (next(attempts, None) for attempts in of_forms))

    def _attempts(self, intrinsic: OwnIntrinsic, form: Form, is_last_resort: bool) -> Iterator[Attempt]:
        records = form.instructions or intrinsic.instructions
        likely = [setup for setup in self._setups if self._workshop.has_any(setup, records)]
        probes = self._backend.probes(likely or self._setups)
        fallbacks = self._backend.fallbacks(intrinsic.name, probes[0])
        # Given an intrinsic that is not for it, a back end can print nonsense in place of an error.
        suited = [] if likely else [each for each in fallbacks if self._workshop.has_any(each, records)]
        probes = suited or [*probes, *(fallbacks if is_last_resort else ())]
        attempts = (
            attempt_of(self._backend, setup, form, module)
            for module in form.modules(self._backend)
            for setup in probes
        )
        yield from islice(attempts, _MOST_ATTEMPTS)
