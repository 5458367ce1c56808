"""Compiles the proved forms of a target's intrinsics for each of the chosen processors."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from webref.compiler import needs
from webref.compiler.findings import principal_mnemonics
from webref.compiler.subjects.forms import Form
from webref.compiler.subjects.proving import OwnIntrinsic, attempt_of
from webref.compiler.targets.backend import Backend, Setup
from webref.compiler.trials import Attempt, Outcome, best_outcomes
from webref.compiler.workshop import Workshop

_Trials = dict[tuple[OwnIntrinsic, Attempt], list[Attempt]]


def on_each_processor(
    workshop: Workshop, intrinsics: Sequence[OwnIntrinsic]
) -> dict[OwnIntrinsic, list[Outcome]]:
    """A processor that the records rule out is asked once, for LLVM's own words."""
    backend, likely, unlikely = workshop.backend, _Trials(), _Trials()
    for each in intrinsics:
        proofs = _distinct_proofs(workshop, each)
        for default in workshop.setups:
            modes = [] if backend.is_one_of_many(each.name) else backend.other_modes(default)
            for setup in (default, *modes):
                attempts = [
                    _moved(proof.attempt, setup)
                    for form, proof in proofs.items()
                    if workshop.has_any(setup, form.instructions or each.instructions)
                ]
                likely |= {(each, attempt): [attempt] for attempt in attempts}
                if not attempts and setup == default and not (proofs and backend.is_one_of_many(each.name)):
                    moved = [_moved(proof.attempt, setup) for proof in proofs.values()]
                    asked = (moved or _first_attempts(workshop, each, setup))[:1]
                    unlikely |= {
                        (each, one): [one] for one in asked if backend.is_worth_failing(one.module, setup)
                    }
            others = (
                _moved(proof.attempt, default) for proof in _ruled_out_forms(workshop, each, proofs, default)
            )
            unlikely |= {
                (each, one): [one] for one in others if backend.is_worth_failing(one.module, default)
            }
    # Apart, since a failure makes the rest of its batch start again.
    outcomes = best_outcomes(workshop, likely) | best_outcomes(workshop, unlikely)
    refused = {key: _other_calls(backend, *key) for key in likely if _may_be_the_call(outcomes[key])}
    mended = {key: outcome for key, outcome in best_outcomes(workshop, refused).items() if outcome.fits}
    return _by_intrinsic(outcomes | mended)


def _ruled_out_forms(
    workshop: Workshop, intrinsic: OwnIntrinsic, proofs: Mapping[Form, Outcome], setup: Setup
) -> list[Outcome]:
    """Where a processor has only some of the types, a page must not suggest that it has the others."""
    setups = (setup, *workshop.backend.other_modes(setup))
    lacked = [
        proof
        for form, proof in proofs.items()
        if not any(workshop.has_any(each, form.instructions or intrinsic.instructions) for each in setups)
    ]
    return lacked if len(lacked) < len(proofs) else []


def _may_be_the_call(outcome: Outcome) -> bool:
    """Which immediates are legal can differ between generations. And the code around a call can have an
    instruction that the processor lacks, as a pixel shader's export is on a GPU without graphics."""
    error = outcome.compilation.error
    return bool(re.search(r"\b(?:bad|invalid|illegal|range)\b", error)) if error else not outcome.fits


def _other_calls(backend: Backend, intrinsic: OwnIntrinsic, attempt: Attempt) -> list[Attempt]:
    forms = [form for form in intrinsic.proofs if form.label == attempt.instance]
    setup = attempt.setup.on_system(backend.setup(attempt.setup.cpu).system)
    return [attempt_of(backend, setup, form, module) for form in forms for module in form.modules(backend)]


def with_needed_features(
    workshop: Workshop, intrinsics: Sequence[OwnIntrinsic]
) -> dict[OwnIntrinsic, list[Outcome]]:
    """The first processor gets the fewest features that will do, and the others what they lack of those."""
    first, *others = workshop.setups
    narrowed = best_outcomes(
        workshop,
        {
            (each, proof.attempt): _narrower(workshop, each, form, proof)
            for each in intrinsics
            for form, proof in _distinct_proofs(workshop, each).items()
        },
    )
    trials = {(each, outcome.attempt): [outcome.attempt] for (each, _), outcome in narrowed.items()}
    for (each, _), outcome in narrowed.items():
        proved = outcome.attempt.setup
        for setup in others if (proved.triple, proved.cpu) == (first.triple, first.cpu) else ():
            lacking = tuple(name for name in proved.features if name not in workshop.features(setup))
            attempt = replace(outcome.attempt, setup=replace(setup, features=lacking))
            trials[each, attempt] = [attempt]
    for each in intrinsics:
        named = workshop.machine.fewest(_hinted(workshop, each))
        failing = [] if each.proofs else _first_attempts(workshop, each, replace(first, features=named))
        trials |= {(each, attempt): [attempt] for attempt in failing}
    return _by_intrinsic(best_outcomes(workshop, trials))


def _distinct_proofs(workshop: Workshop, intrinsic: OwnIntrinsic) -> dict[Form, Outcome]:
    """One form for each kind of code, and for each set of processors whose patterns select it."""
    kinds: dict[object, Form] = {}
    for form, proof in sorted(intrinsic.proofs.items(), key=lambda item: bool(item[1].compilation.mode)):
        having = frozenset().union(*map(workshop.machine.having, form.instructions))
        kind = tuple(principal_mnemonics(workshop, proof.compilation)), proof.attempt.setup, having
        kinds.setdefault(kind, form)
    return {form: intrinsic.proofs[form] for form in kinds.values()}


def _moved(attempt: Attempt, setup: Setup) -> Attempt:
    """To another processor, with the system that it was proved on."""
    return replace(attempt, setup=setup.on_system(attempt.setup.system))


def _first_attempts(workshop: Workshop, intrinsic: OwnIntrinsic, setup: Setup) -> list[Attempt]:
    """For one that could not be proved: it may yet compile here, and otherwise shows how it fails."""
    forms = (intrinsic.forms or intrinsic.guesses)[:1]
    return [attempt_of(workshop.backend, setup, form, form.modules(workshop.backend)[0]) for form in forms]


def _hinted(workshop: Workshop, intrinsic: OwnIntrinsic) -> set[str]:
    return needs.required(intrinsic.requirement) | needs.named_in(workshop.machine, intrinsic.name)


def _narrower(workshop: Workshop, intrinsic: OwnIntrinsic, form: Form, proof: Outcome) -> list[Attempt]:
    machine, bare = workshop.machine, replace(proof.attempt.setup, features=())
    held = workshop.features(bare)
    by_patterns = [
        needs.needed_by(machine, [each], held) for each in form.instructions or intrinsic.instructions
    ]
    by_builtin = [needs.required(intrinsic.requirement)] if intrinsic.requirement else []
    emitted = [line.record for line in proof.compilation.instructions]
    by_code, otherwise = (needs.needed_by(machine, emitted, held, pick) for pick in (0, -1))
    smallest = sorted([*by_builtin, *by_patterns, by_code], key=lambda added: len(machine.closure(added)))
    hinted = by_code | _hinted(workshop, intrinsic)
    sets = [
        *list(dict.fromkeys(map(frozenset, smallest)))[:2],
        *(by_code, otherwise, hinted, hinted | otherwise | workshop.backend.companions(intrinsic.name)),
    ]
    tried = [*(machine.fewest(added - held) for added in sets), proof.attempt.setup.features]
    return [replace(proof.attempt, setup=replace(bare, features=features)) for features in tried]


def _by_intrinsic(outcomes: dict[tuple[OwnIntrinsic, Attempt], Outcome]) -> dict[OwnIntrinsic, list[Outcome]]:
    found = defaultdict(list)
    for (intrinsic, _), outcome in outcomes.items():
        found[intrinsic].append(outcome)
    return found
