"""Compiled code against the records, and a sample of it against a run of the tool on that source alone."""

import random
import re
from collections.abc import Iterator, Sequence

from webref.model.intrinsics.compiled import Compilation, Compiled, CompilerUse, subject
from webref.model.intrinsics.intrinsic import BY_PATTERN, BY_TABLE, Choice, IntrinsicSelection
from webref.model.processors import FeatureFact, ProcessorFact
from webref.queries.instructions.target import Target, target_of
from webref.targets.triples import architecture_naming
from webref.verify.bench import Bench
from webref.verify.result import Result

_SAMPLE = 60
_EMPTY = "define void @example() {\n  ret void\n}\n"
_LABEL = re.compile(r"[.$]L?\w*\d")


def run(bench: Bench) -> Iterator[Result]:
    snapshot = bench.snapshot
    if snapshot.manifest.quick:
        yield Result("compiled code", "", "", not_run="a quick snapshot has none", applies=False)
    for use in snapshot.facts.all(CompilerUse):
        if use.name == "llc":
            facts = snapshot.facts.all(Compiled, use.unit)
            yield check_opcodes(bench, target_of(snapshot, use.unit), facts)
            yield check_patterns(bench, use.unit, facts)
            yield check_alone(bench, use.unit, facts)
            yield check_inferred_processors(bench, use, facts)


def check_opcodes(bench: Bench, target: Target, facts: Sequence[Compiled]) -> Result:
    """Without added features, the processor's own page must list the opcode too."""
    result, stored = Result("compiled opcodes", target.unit, "the records"), bench.snapshot.facts
    listed = {each.name: set(each.opcodes) for each in stored.all(ProcessorFact, target.unit)}
    spelled = set().union(*listed.values())
    implied = {
        f.name: (f.name, *f.implies, *f.implies_indirectly) for f in stored.all(FeatureFact, target.unit)
    }
    emitted = {
        (each.cpu, each.features, line.record, line.mnemonic): fact.name
        for fact in facts
        for each in fact.compilations
        for line in each.instructions
        if line.record in target.forms
    }
    for (cpu, features, record, mnemonic), name in emitted.items():
        form, added = target.forms[record], {each for name in features for each in implied.get(name, ())}
        requirement = target.requirement(target.gate(form).predicates)
        has_it = any(requirement.holds(own | added) for own in target.processors[cpu].modes.values())
        is_listed = (
            bool(features) or form.kind != "real" or mnemonic in listed[cpu] or mnemonic not in spelled
        )
        result.expect(has_it and is_listed, f"{name}: {cpu} lacks {mnemonic} ({record})")
    return result


def check_patterns(bench: Bench, unit: str, facts: Sequence[Compiled]) -> Result:
    """Later passes can rewrite an instruction, as X86's do between its integer and floating-point twins."""
    result = Result("compiled patterns", unit, "the records", required=0.98)
    code = {fact.name: fact for fact in facts if fact.compiles}
    for selection in bench.snapshot.facts.all(IntrinsicSelection, unit):
        choices = [each for each in selection.choices if each.how in (BY_PATTERN, BY_TABLE)]
        fact = code.get(subject("intrinsic", selection.name))
        if fact and choices:
            if any(_is_emitted(choice, fact) for choice in choices):
                result.expect(True, "")
            elif any(choice.mnemonic is None for choice in choices):
                result.excuse("the pattern gives a pseudo that C++ expands")
            else:
                result.expect(False, f"{selection.name}: no code has {choices[0].mnemonic}")
    result.applies = bool(result.checked)
    result.not_run = "" if result.checked else "no pattern selects one of its intrinsics"
    return result


def _is_emitted(choice: Choice, fact: Compiled) -> bool:
    names = {choice.mnemonic, *choice.spellings, *choice.records}
    lines = (line for each in fact.compilations for line in each.instructions)
    return any(line.mnemonic in names or line.record in names for line in lines)


def check_alone(bench: Bench, unit: str, facts: Sequence[Compiled]) -> Result:
    """The indexer compiles in batches, and stores a source and a command that must give the same."""
    result = Result("compiled alone", unit, "llc and clang")
    ending = [(fact.name, each) for fact in facts for each in fact.compilations if _ends(each)]
    for name, each in random.Random(unit).sample(ending, min(_SAMPLE, len(ending))):
        agrees = agrees_alone(bench, each, each.arguments)
        result.expect(agrees, f"{name}: {each.tool} gives another result for {each.cpu}")
    return result


def agrees_alone(bench: Bench, each: Compilation, arguments: Sequence[str]) -> bool:
    done = bench.run(each.tool, arguments, each.source)
    printed = _plain(done.stdout)
    has_lines = done.returncode == 0 and all(_plain(line.text) in printed for line in each.instructions)
    return has_lines if each.error is None else done.returncode != 0


def check_inferred_processors(bench: Bench, use: CompilerUse, facts: Sequence[Compiled]) -> Result:
    """Most processors are said to have an intrinsic because they are like one that it was compiled for."""
    result = Result("processors of intrinsics", use.unit, "llc", required=0.95)
    own = [fact for fact in facts if fact.name.startswith(subject("intrinsic", ""))]
    claims = [(fact, cpu) for fact in own for cpu in fact.processors if cpu not in use.processors]
    for fact, cpu in random.Random(use.unit).sample(claims, min(_SAMPLE, len(claims))):
        working = (each for each in fact.compilations if each.error is None)
        tries = dict.fromkeys((_for_processor(each, cpu), each.source) for each in working)
        compiles = any(bench.run("llc", arguments, source).returncode == 0 for arguments, source in tries)
        if compiles or any(bench.run("llc", arguments, _EMPTY).returncode == 0 for arguments, _ in tries):
            result.expect(compiles, f"{fact.name} does not compile for {cpu}")
        else:
            result.excuse("the processor needs another triple or further options")
    result.applies, result.not_run = bool(claims), "" if claims else "none is inferred"
    return result


def _for_processor(compilation: Compilation, cpu: str) -> tuple[str, ...]:
    dropped = ("-mcpu=", "-mattr=") if compilation.features else ("-mcpu=",)
    kept = (each for each in compilation.arguments if not each.startswith(dropped))
    named, wanted = architecture_naming(compilation.cpu), architecture_naming(cpu) or "amdgcn"
    return (*(each.replace(f"={named}-", f"={wanted}-") if named else each for each in kept), f"-mcpu={cpu}")


def _ends(compilation: Compilation) -> bool:
    return "did not finish" not in (compilation.error or "")


def _plain(assembly: str) -> str:
    return "".join(_LABEL.sub("L", assembly).split())
