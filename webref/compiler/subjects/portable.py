"""Compiles what every target has, generic intrinsics and IR instructions, for each processor as it is."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from webref.compiler.findings import compiled_findings
from webref.compiler.targets.backend import Setup
from webref.compiler.trials import Attempt, best_outcomes
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding
from webref.model.intrinsics.compiled import Compilation


@dataclass(frozen=True)
class Case:
    """One instance of a subject."""

    label: str
    module: str
    variant_of: str | None = None  # the label of a case; this one is kept only where its code differs


def compile_cases(workshop: Workshop, kind: str, cases: Mapping[str, Sequence[Case]]) -> Iterator[Finding]:
    """A case is first tried on the two newest kinds of processor. If both fail, the others are spared."""

    def attempt(case: Case, setup: Setup) -> Attempt:
        return Attempt(workshop.backend.suited_to(case.module, setup), case.label, case.module)

    probes = workshop.backend.probes(workshop.setups[::-1])[:2]
    probed = best_outcomes(
        workshop,
        {
            (name, case): [attempt(case, setup) for setup in probes]
            for name, own in cases.items()
            for case in own
        },
    )
    trials = {
        (name, case, setup): [attempt(case, setup)]
        for (name, case), probe in probed.items()
        for setup in workshop.setups
        if probe.fits or setup in probes or setup.cpu in workshop.extra_processors
    }
    found: dict[str, dict[Case, list[Compilation]]] = defaultdict(lambda: defaultdict(list))
    for (name, case, _), outcome in best_outcomes(workshop, trials).items():
        found[name][case].append(outcome.compilation)
    for name, by_case in found.items():
        codes: dict[str | None, object] = {
            case.label: [each.instructions for each in own] for case, own in by_case.items()
        }
        telling = (own for case, own in by_case.items() if codes[case.label] != codes.get(case.variant_of))
        yield from compiled_findings(workshop, kind, name, [each for own in telling for each in own])
