"""Compiles one legal call of each of a target's Clang builtins, for each chosen processor."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from webref.catalog.builtins.signatures import split_prototype
from webref.compiler.clang.c_types import c_type, standard_includes
from webref.compiler.clang.calls import Call
from webref.compiler.clang.compiling import C, CallCompiler, Outcome
from webref.compiler.clang.targets.dialect import Dialect
from webref.compiler.clang.targets.known import dialect_of
from webref.compiler.findings import compiled_findings, principal_mnemonics
from webref.compiler.targets.backend import Setup
from webref.compiler.workshop import Workshop
from webref.model.calls import CALLS, BuiltinCall, Declaration, Parameter
from webref.model.compiled import subject
from webref.model.corpus import INTRINSICS
from webref.model.facts import Finding, Link
from webref.model.intrinsics import Builtin, feature_names
from webref.model.requirements import parse_requirement
from webref.store.facts import Facts

KIND = "builtin"


def compile_builtins(workshop: Workshop) -> Iterator[Finding]:
    if workshop.clang is None:
        return
    compiler = CallCompiler(dialect_of(workshop))
    calls = _legal_calls(compiler, _share(workshop))
    outcomes = on_each_processor(compiler, calls)
    ruled_out = cache(partial(_ruled_out, workshop))
    for call, own in zip(calls, outcomes, strict=True):
        compilations = [outcome.compilation for outcome in own]
        yield from compiled_findings(workshop, KIND, call.name, compilations, ruled_out(call.requires))
        if accepted := [outcome for outcome in own if outcome.ir]:
            best = min(accepted, key=lambda outcome: outcome.shortfall)
            yield BuiltinCall(
                unit=workshop.unit.name, name=call.name, declaration=call.declaration, ir=best.ir
            )
            intrinsics = (name for outcome in accepted for name in outcome.intrinsics)
            yield from intrinsic_links(workshop.unit.name, subject(KIND, call.name), list(intrinsics))


def on_each_processor(compiler: CallCompiler, calls: Sequence[Call]) -> list[list[Outcome]]:
    """Each call's outcomes. Another mode of a processor counts where it changes the answer."""
    workshop = compiler.workshop
    found: list[list[Outcome]] = [[] for _ in calls]
    for setup in workshop.setups:
        usual = compiler.compile(calls, _attempts(compiler.dialect, setup))
        for own, outcome in zip(found, usual, strict=True):
            own += filter(None, [outcome])
        for mode in workshop.backend.other_modes(setup):
            for own, first, other in zip(found, usual, compiler.compile(calls, [mode]), strict=True):
                if first and other and _answer(workshop, first) != _answer(workshop, other):
                    own.append(other)
    return found


def intrinsic_links(unit: str, source: str, intrinsics: Sequence[str]) -> Iterator[Link]:
    for name in dict.fromkeys(intrinsics):
        yield Link(relation=CALLS, source_unit=unit, source=source, target_unit=INTRINSICS, target=name)


def _answer(workshop: Workshop, outcome: Outcome) -> list[str] | None:
    compilation = outcome.compilation
    return None if compilation.error else principal_mnemonics(workshop, compilation)


def _share(workshop: Workshop) -> list[Builtin]:
    """Those that need the same features stay together, as they share a process."""
    builtins = Facts(workshop.catalog).all(Builtin, workshop.unit.name)
    return workshop.share.of(sorted(builtins, key=lambda builtin: builtin.features))


def _attempts(dialect: Dialect, setup: Setup) -> list[Setup]:
    own = [setup, *dialect.other_setups(setup)]
    if not dialect.microsoft_triple:
        return own
    windows = (replace(each, triple=dialect.microsoft_triple.format(each.triple)) for each in own)
    return [*own, *windows]


def _legal_calls(compiler: CallCompiler, builtins: Sequence[Builtin]) -> list[Call]:
    calls = list(filter(None, (_call(compiler.dialect, builtin) for builtin in builtins)))
    return compiler.prober(compiler.arguments(compiler.workshop.setups[-1], C)).legal(calls)


def _call(dialect: Dialect, builtin: Builtin) -> Call | None:
    """None where the list does not give its arguments' types."""
    written = dialect.prototypes.get(builtin.name) or builtin.signature.replace(builtin.name, "", 1)
    prototype = split_prototype(written.replace("(void)", "()"))
    if prototype is None or prototype.parameters == ["..."]:
        return None
    typedefs: dict[str, None] = {}
    parameters = tuple(
        Parameter(c_type(text, typedefs), is_constant=at in builtin.constant_arguments)
        for at, text in enumerate(prototype.parameters)
        if text != "..."
    )
    declaration = Declaration(c_type(prototype.result, typedefs), parameters)
    # Clang wants to see a declaration of those that a library's header would declare.
    declared = [f"{declaration.text(builtin.name)};"] if builtin.header else []
    head = (*standard_includes(written), *typedefs, *declared)
    requires = dialect.requirement(builtin.features)
    return dialect.prepared(Call(builtin.name, declaration, head, requires=requires, options=C))


def _ruled_out(workshop: Workshop, requires: str) -> dict[str, str]:
    """What each processor lacks, where Clang's names for the features are also the records'."""
    machine, condition = workshop.machine, parse_requirement(requires)
    if not machine.features.keys() >= set(feature_names(requires)):
        return {}
    found = {}
    for cpu, processor in machine.processors.items():
        switches = workshop.backend.setup(cpu).switches
        ways = [machine.features_of(cpu, mode, switches) for mode in processor.modes]
        if not any(map(condition.holds, ways)):
            unmet = [f"({part})" if part.parts else str(part) for part in condition.unmet(ways[0])]
            found[cpu] = " and ".join(unmet) if len(unmet) > 1 else re.sub(r"^\((.*)\)$", r"\1", unmet[0])
    return found
