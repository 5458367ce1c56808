"""Compiles a target's own intrinsics.

A failure costs a process, so forms are first proved where they are likeliest to work. Only those that do are
then compiled for every processor.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from webref.compiler import needs
from webref.compiler.findings import compiled_findings, principal_mnemonics
from webref.compiler.signatures import Signature, signatures
from webref.compiler.subjects.forms import Form, guessed_forms, known_forms
from webref.compiler.subjects.tested_calls import tested_calls
from webref.compiler.targets.backend import Backend, Setup
from webref.compiler.trials import Attempt, Outcome, best_outcomes
from webref.compiler.workshop import Workshop
from webref.model.compiled import Compilation, PatternTypes
from webref.model.corpus import INTRINSICS
from webref.model.facts import Finding
from webref.model.intrinsics import BY_PATTERN, BY_TABLE, Builtin, IntrinsicSelection
from webref.store.facts import Entries, Facts

_MOST_FORMS = 6
_MOST_ATTEMPTS = 20


@dataclass(eq=False)
class _Intrinsic:
    name: str
    forms: list[Form]  # those that patterns or tests show
    guesses: list[Form]
    instructions: list[str]  # one of which it needs, by its patterns or a table
    requirement: str  # of its builtin
    proofs: dict[Form, Outcome] = field(default_factory=dict)


def compile_own(workshop: Workshop) -> Iterator[Finding]:
    intrinsics = _intrinsics(workshop)
    _Prover(workshop).prove(intrinsics)
    spread = _with_needed_features if workshop.backend.adds_features else _on_each_processor
    compilations = spread(workshop, intrinsics)
    for each in intrinsics:
        if own := _telling(workshop, compilations[each]):
            yield from compiled_findings(
                workshop, "intrinsic", each.name, own, _ruled_out(workshop, each, own)
            )


def _intrinsics(workshop: Workshop) -> list[_Intrinsic]:
    unit, facts = workshop.unit.name, Facts(workshop.catalog)
    entries = Entries(workshop.intrinsics).all("intrinsic", INTRINSICS)
    names = workshop.share.of(entry.name for entry in entries if unit in entry.targets)
    own = list(signatures(workshop, names))
    calls, patterns = tested_calls(workshop, own), facts.many(PatternTypes, unit, names)
    selections = facts.many(IntrinsicSelection, unit, names)
    requirements = {builtin.name: builtin.features for builtin in facts.all(Builtin, unit)}

    def intrinsic(signature: Signature) -> _Intrinsic:
        name, builtin = signature.name, signature.fact.named_builtin
        choices = selections[name].choices if name in selections else ()
        return _Intrinsic(
            name,
            known_forms(
                signature,
                workshop.backend,
                patterns[name].patterns if name in patterns else (),
                calls.get(name, []),
            ),
            guessed_forms(signature, workshop.backend, calls.get(name, [])),
            [record for each in choices if each.how in (BY_PATTERN, BY_TABLE) for record in each.records],
            requirements.get(builtin.text, "") if builtin else "",
        )

    return [intrinsic(signature) for signature in own]


def _has_any(workshop: Workshop, setup: Setup, records: Sequence[str]) -> bool:
    """True also where there are none to go by."""
    features = workshop.features(setup)
    return not records or any(workshop.machine.has(record, features) for record in records)


def _attempt(backend: Backend, setup: Setup, form: Form, module: str) -> Attempt:
    return Attempt(backend.suited_to(module, setup), form.label, module)


def _moved(attempt: Attempt, setup: Setup) -> Attempt:
    """To another processor, with the triple that it was proved on."""
    return replace(attempt, setup=replace(setup, triple=attempt.setup.triple))


class _Prover:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._backend = workshop, workshop.backend
        if workshop.backend.adds_features:
            self._setups = [needs.widest(workshop, workshop.setups[0])]
        else:
            others = (mode for setup in workshop.setups for mode in workshop.backend.other_modes(setup))
            self._setups = [*others, *workshop.setups][::-1]

    def prove(self, intrinsics: Sequence[_Intrinsic]) -> None:
        """Fills in their proofs. Types are guessed only where none of the known ones compiles."""
        known = {
            (each, form): self._attempts(each, form)
            for each in intrinsics
            for form in each.forms[: 0 if self._backend.is_one_of_many(each.name) else _MOST_FORMS]
        }
        for (each, form), outcome in best_outcomes(self._workshop, known).items():
            if outcome.fits:
                each.proofs[form] = outcome
        unproved = {each: self._remaining(each) for each in intrinsics if not each.proofs}
        for each, outcome in best_outcomes(self._workshop, unproved).items():
            if outcome.fits:
                each.proofs[unproved[each][outcome.attempt]] = outcome

    def _remaining(self, intrinsic: _Intrinsic) -> dict[Attempt, Form]:
        """Each form's first attempt comes before any one's second."""
        forms = [*intrinsic.guesses[:1], *intrinsic.forms[:_MOST_FORMS], *intrinsic.guesses[1:]]
        ranked = [
            (at, each, form) for form in forms for at, each in enumerate(self._attempts(intrinsic, form))
        ]
        ranked.sort(key=lambda item: item[0])
        return {attempt: form for _, attempt, form in ranked[:_MOST_ATTEMPTS]}

    def _attempts(self, intrinsic: _Intrinsic, form: Form) -> list[Attempt]:
        records = form.instructions or intrinsic.instructions
        likely = [setup for setup in self._setups if _has_any(self._workshop, setup, records)]
        probes = self._backend.probes(likely or self._setups)
        probes += [other for setup in probes[:1] for other in self._backend.fallbacks(intrinsic.name, setup)]
        attempts = [
            _attempt(self._backend, setup, form, each)
            for each in form.modules(self._backend)
            for setup in probes
        ]
        return attempts[:_MOST_ATTEMPTS]


def _distinct_proofs(workshop: Workshop, intrinsic: _Intrinsic) -> dict[Form, Outcome]:
    """One form for each kind of code, and for each set of processors whose patterns select it."""
    kinds: dict[object, Form] = {}
    for form, proof in intrinsic.proofs.items():
        having = frozenset().union(*map(workshop.machine.having, form.instructions))
        kind = tuple(principal_mnemonics(workshop, proof.compilation)), proof.attempt.setup, having
        kinds.setdefault(kind, form)
    return {form: intrinsic.proofs[form] for form in kinds.values()}


def _first_attempts(workshop: Workshop, intrinsic: _Intrinsic, setup: Setup) -> list[Attempt]:
    """For one that could not be proved: it may yet compile here, and otherwise shows how it fails."""
    forms = (intrinsic.forms or intrinsic.guesses)[:1]
    return [_attempt(workshop.backend, setup, form, form.modules(workshop.backend)[0]) for form in forms]


def _on_each_processor(
    workshop: Workshop, intrinsics: Sequence[_Intrinsic]
) -> dict[_Intrinsic, list[Outcome]]:
    """A processor that the records rule out is asked once, for LLVM's own words."""
    backend, trials = workshop.backend, dict[tuple[_Intrinsic, Attempt], list[Attempt]]()
    for each in intrinsics:
        proofs = _distinct_proofs(workshop, each)
        for default in workshop.setups:
            modes = [] if backend.is_one_of_many(each.name) else backend.other_modes(default)
            for setup in (default, *modes):
                attempts = [
                    _moved(proof.attempt, setup)
                    for form, proof in proofs.items()
                    if _has_any(workshop, setup, form.instructions or each.instructions)
                ]
                if not attempts and setup == default and not backend.is_one_of_many(each.name):
                    moved = (_moved(proof.attempt, setup) for proof in proofs.values())
                    attempts = [one for one in moved if backend.is_worth_failing(one.module, setup)][:1]
                if not proofs and setup == default:
                    attempts = _first_attempts(workshop, each, setup)
                trials |= {(each, attempt): [attempt] for attempt in attempts}
    return _by_intrinsic(best_outcomes(workshop, trials))


def _with_needed_features(
    workshop: Workshop, intrinsics: Sequence[_Intrinsic]
) -> dict[_Intrinsic, list[Outcome]]:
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


def _hinted(workshop: Workshop, intrinsic: _Intrinsic) -> set[str]:
    return needs.required(intrinsic.requirement) | needs.named_in(workshop.machine, intrinsic.name)


def _narrower(workshop: Workshop, intrinsic: _Intrinsic, form: Form, proof: Outcome) -> list[Attempt]:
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


def _by_intrinsic(outcomes: dict[tuple[_Intrinsic, Attempt], Outcome]) -> dict[_Intrinsic, list[Outcome]]:
    found = defaultdict(list)
    for (intrinsic, _), outcome in outcomes.items():
        found[intrinsic].append(outcome)
    return found


def _telling(workshop: Workshop, outcomes: Sequence[Outcome]) -> list[Compilation]:
    """Leaves out another type that gives a processor the same opcodes, or that fails where one with the same
    opcodes compiles, and another mode that changes nothing but the registers."""
    kinds: dict[str, object] = {}
    for outcome in filter(lambda outcome: outcome.fits, outcomes):
        kinds.setdefault(outcome.attempt.instance, tuple(principal_mnemonics(workshop, outcome.compilation)))
    kept, seen = [], set[object]()
    for outcome in sorted(outcomes, key=lambda outcome: not outcome.fits):
        each = outcome.compilation
        is_other_mode = bool(outcome.attempt.setup.switches and each.mode)
        code = tuple(workshop.backend.registers.sub("", line.text) for line in each.instructions)
        kind = tuple(principal_mnemonics(workshop, each)) if outcome.fits else kinds.get(each.instance)
        is_repeat = (each.cpu, each.mode, kind) in seen or (each.cpu, each.instance, code) in seen
        if not is_repeat and (outcome.fits or not is_other_mode):
            kept.append(each)
        seen |= {(each.cpu, each.mode, kind), (each.cpu, each.mode, kinds.get(each.instance))}
        seen.add((each.cpu, each.instance, code))
    return [outcome.compilation for outcome in outcomes if outcome.compilation in kept]


def _ruled_out(
    workshop: Workshop, intrinsic: _Intrinsic, compilations: Sequence[Compilation]
) -> dict[str, str]:
    """The processors that have none of its instructions. If one of those compiles it all the same, the C++
    has another way, and the instructions prove nothing."""
    machine = workshop.machine
    having = set().union(*map(machine.having, intrinsic.instructions))
    working = (each for each in compilations if not each.error and not workshop.absent_record(each))
    if not having or any(each.cpu not in having and not each.features for each in working):
        return {}
    return {
        cpu: machine.lacked(intrinsic.instructions, cpu) for cpu in machine.processors if cpu not in having
    }
