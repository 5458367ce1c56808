"""Compiles one legal call of each of a target's Clang builtins, for each chosen processor."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from webref.catalog.builtins.signatures import split_prototype
from webref.compiler.clang.c_types import c_type, prototype_of, standard_includes
from webref.compiler.clang.calls import C, Call
from webref.compiler.clang.compiling import CallCompiler, Outcome, intrinsic_links
from webref.compiler.clang.general_form import in_general_form
from webref.compiler.clang.processors import ClangProcessors
from webref.compiler.clang.targets.known import language_of
from webref.compiler.clang.targets.language import CLanguage
from webref.compiler.findings import compiled_findings
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding
from webref.model.intrinsics.calls import BuiltinCall, Declaration, Parameter
from webref.model.intrinsics.compiled import Compiled, subject
from webref.model.intrinsics.intrinsic import Builtin
from webref.model.intrinsics.requirements import parse_requirement, unmet_in_words
from webref.store.facts import Facts

KIND = "builtin"


def compile_builtins(workshop: Workshop) -> Iterator[Finding]:
    if workshop.clang is None:
        return
    compiler = CallCompiler(language_of(workshop))
    calls = _legal_calls(compiler, _share(workshop))
    if compiler.language.general_constants:
        calls = in_general_form(compiler, calls, compiler.compile(calls, workshop.setups[:1]))
    outcomes = compiler.on_each_processor(calls)
    processors = ClangProcessors(compiler)
    for call, own in zip(calls, outcomes, strict=True):
        compilations = [outcome.compilation for outcome in own]
        lacking, having = _ruled_out(processors, call), _meeting(workshop, processors, own)
        for finding in compiled_findings(workshop, KIND, call.name, compilations, lacking, having):
            yield _for_clang(finding, processors) if isinstance(finding, Compiled) else finding
        if accepted := [outcome for outcome in own if outcome.ir]:
            best = min(accepted, key=lambda outcome: outcome.shortfall)
            yield BuiltinCall(
                unit=workshop.unit.name, name=call.name, declaration=call.declaration, ir=best.ir
            )
            intrinsics = (name for outcome in accepted for name in outcome.intrinsics)
            yield from intrinsic_links(workshop.unit.name, subject(KIND, call.name), intrinsics)


def _for_clang(fact: Compiled, processors: ClangProcessors) -> Compiled:
    """Some names of processors are llc's alone."""
    return replace(fact, processors=tuple(filter(processors.features.__contains__, fact.processors)))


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


def _ruled_out(processors: ClangProcessors, call: Call) -> dict[str, str]:
    """What each processor lacks, of those for which clang refuses the builtin for want of a feature."""
    condition, offering = parse_requirement(call.requires), processors.offering(call.name)
    found = {}
    for cpu, features in processors.features.items():
        if cpu not in offering and (needs := unmet_in_words(condition, features)):
            found[cpu] = needs
    return found


def _meeting(workshop: Workshop, processors: ClangProcessors, outcomes: Sequence[Outcome]) -> set[str]:
    """Where a call compiled with the features that it requires, each processor that has those has it."""
    calls = {
        (each.call.name, each.call.requires)
        for each in outcomes
        if workshop.backend.adds_features and each.call.requires and each.compilation.error is None
    }
    return {
        cpu
        for name, requires in calls
        for cpu in processors.offering(name)
        if parse_requirement(requires).holds(processors.features[cpu])
    }
