"""Compiles one legal call of each of a target's Clang builtins, for each chosen processor."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from webref.catalog.builtins.signatures import split_prototype
from webref.compiler.clang.c_types import c_type, prototype_of, standard_includes
from webref.compiler.clang.calls import C, Call
from webref.compiler.clang.compiling import CallCompiler, intrinsic_links
from webref.compiler.clang.targets.known import language_of
from webref.compiler.clang.targets.language import CLanguage
from webref.compiler.findings import compiled_findings
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding
from webref.model.intrinsics.calls import BuiltinCall, Declaration, Parameter
from webref.model.intrinsics.compiled import subject
from webref.model.intrinsics.intrinsic import Builtin, feature_names
from webref.model.intrinsics.requirements import parse_requirement
from webref.store.facts import Facts

KIND = "builtin"


def compile_builtins(workshop: Workshop) -> Iterator[Finding]:
    if workshop.clang is None:
        return
    compiler = CallCompiler(language_of(workshop))
    calls = _legal_calls(compiler, _share(workshop))
    outcomes = compiler.on_each_processor(calls)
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
            yield from intrinsic_links(workshop.unit.name, subject(KIND, call.name), intrinsics)


def _share(workshop: Workshop) -> list[Builtin]:
    """Those that need the same features stay together, as they share a process."""
    builtins = Facts(workshop.catalog).all(Builtin, workshop.unit.name)
    return workshop.share.of(sorted(builtins, key=lambda builtin: builtin.features))


def _legal_calls(compiler: CallCompiler, builtins: Sequence[Builtin]) -> list[Call]:
    calls = list(filter(None, (_call(compiler.language, builtin) for builtin in builtins)))
    return compiler.prober(compiler.arguments(compiler.workshop.setups[-1], C)).legal(calls)


def _call(language: CLanguage, builtin: Builtin) -> Call | None:
    """None where the list does not give its arguments' types."""
    chosen = language.prototypes.get(builtin.name)
    prototype = split_prototype(chosen) if chosen else prototype_of(builtin)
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
    head = (*standard_includes(prototype.text("")), *typedefs, *declared)
    requires = language.requirement(builtin.features)
    return language.prepared(Call(builtin.name, declaration, head, requires=requires))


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
