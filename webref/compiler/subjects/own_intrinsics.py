"""Compiles a target's own intrinsics."""

from collections.abc import Iterator, Sequence

from webref.compiler.findings import compiled_findings, principal_mnemonics
from webref.compiler.signatures import Signature, signatures
from webref.compiler.subjects.forms import guessed_forms, known_forms
from webref.compiler.subjects.proving import OwnIntrinsic, Prover
from webref.compiler.subjects.spreading import on_each_processor, with_needed_features
from webref.compiler.subjects.tested_calls import tested_calls
from webref.compiler.trials import Outcome
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding
from webref.model.intrinsics.compiled import Compilation, PatternTypes
from webref.model.intrinsics.intrinsic import BY_PATTERN, BY_TABLE, Builtin, IntrinsicSelection
from webref.model.source.corpus import INTRINSICS
from webref.store.facts import Entries, Facts


def compile_own(workshop: Workshop) -> Iterator[Finding]:
    intrinsics = _intrinsics(workshop)
    Prover(workshop).prove(intrinsics)
    spread = with_needed_features if workshop.backend.adds_features else on_each_processor
    compilations = spread(workshop, intrinsics)
    for each in intrinsics:
        if foreign := workshop.foreign_reals(each.instructions):
            each.instructions = [r for r in workshop.machine.reals(each.instructions) if r not in foreign]
        fitting = [
            outcome
            for outcome in compilations[each]
            if foreign.isdisjoint(line.record for line in outcome.compilation.instructions)
        ]
        if own := _telling(workshop, fitting):
            yield from compiled_findings(
                workshop, "intrinsic", each.name, own, _ruled_out(workshop, each, own)
            )


def _intrinsics(workshop: Workshop) -> list[OwnIntrinsic]:
    unit, facts = workshop.unit.name, Facts(workshop.catalog)
    entries = Entries(workshop.intrinsics).all("intrinsic", INTRINSICS)
    names = workshop.share.of(entry.name for entry in entries if unit in entry.targets)
    own = list(signatures(workshop, names))
    calls, patterns = tested_calls(workshop, own), facts.many(PatternTypes, unit, names)
    selections = facts.many(IntrinsicSelection, unit, names)
    requirements = {builtin.name: builtin.features for builtin in facts.all(Builtin, unit)}

    def intrinsic(signature: Signature) -> OwnIntrinsic:
        name, builtin = signature.name, signature.fact.named_builtin
        choices = selections[name].choices if name in selections else ()
        return OwnIntrinsic(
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


def _telling(workshop: Workshop, outcomes: Sequence[Outcome]) -> list[Compilation]:
    """Leaves out another type that gives a processor the same opcodes, and another mode that changes nothing
    but the registers. A type that is shown at all keeps its failures."""
    kinds: dict[str, object] = {}
    for outcome in filter(lambda outcome: outcome.fits, outcomes):
        kinds.setdefault(outcome.attempt.instance, tuple(principal_mnemonics(workshop, outcome.compilation)))
    kept: list[Compilation] = []
    seen: set[object] = set()
    for outcome in sorted(outcomes, key=lambda outcome: not outcome.fits):
        each = outcome.compilation
        is_other_mode = bool(outcome.attempt.setup.switches and each.mode)
        code = tuple(workshop.backend.registers.sub("", line.text) for line in each.instructions)
        kind = tuple(principal_mnemonics(workshop, each)) if outcome.fits else kinds.get(each.instance)
        is_repeat = (each.cpu, each.mode, kind) in seen or (each.cpu, each.instance, code) in seen
        is_repeat &= outcome.fits or not any(
            other.instance == each.instance and not other.error for other in kept
        )
        if not is_repeat and (outcome.fits or not is_other_mode):
            kept.append(each)
        seen |= {(each.cpu, each.mode, kind), (each.cpu, each.mode, kinds.get(each.instance))}
        seen.add((each.cpu, each.instance, code))
    return [outcome.compilation for outcome in outcomes if outcome.compilation in kept]


def _ruled_out(
    workshop: Workshop, intrinsic: OwnIntrinsic, compilations: Sequence[Compilation]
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
