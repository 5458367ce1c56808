"""Pipelines and their passes, against what llc names and runs."""

import re
from collections.abc import Iterator

from webref.compiler.codegen.pipelines import function_for
from webref.model.codegen.passes import PassFact, Pipeline, Pipelines
from webref.model.intrinsics.compiled import CompilerUse
from webref.verify.bench import Bench
from webref.verify.result import Result

_ARGUMENTS = re.compile(r"^Pass Arguments: (.*)", re.MULTILINE)
_EXECUTION = re.compile(r"Executing Pass '(.*)' on ")


def run(bench: Bench) -> Iterator[Result]:
    snapshot = bench.snapshot
    passes = {fact.name: fact for fact in snapshot.facts.all(PassFact)}
    for own in snapshot.facts.all(Pipelines):
        result = Result("passes", own.unit, "llc")
        use = snapshot.facts.get(CompilerUse, own.unit, "llc")
        if use and use.is_from_build:
            result.not_run, result.applies = "the pipelines are those of your own build's llc", False
        for pipeline in own.pipelines if result.applies else ():
            _compare(bench, result, pipeline, passes)
        yield result
    if not passes and snapshot.facts.has_any(CompilerUse):
        yield Result("passes", "", "llc", not_run="index it again to add its passes")


def _compare(bench: Bench, result: Result, pipeline: Pipeline, passes: dict[str, PassFact]) -> None:
    """The pipeline was read from the structure that llc plans; this is what it then executes."""
    options = [*pipeline.arguments, "-debug-pass=Executions"]
    printed = bench.run("llc", options, function_for(pipeline.level)).stderr
    arguments = _ARGUMENTS.search(printed)
    names, titles = iter(arguments[1].split() if arguments else ()), iter(_EXECUTION.findall(printed))
    for step in pipeline.steps:
        fact, subject = passes.get(step.name), f"{step.name} at {pipeline.level}"
        result.expect(bool(fact and step.title in fact.titles), f"{subject} has no pass called {step.title}")
        # Looking for an item uses up the iterator, so these also check the order.
        if step.work:
            result.expect(f"-{step.name}" in names, f"{subject} is not where llc names it")
        if step.work in ("IR", "MIR"):
            result.expect(step.title in titles, f"{subject} is not where llc runs it")
    left = [name for name in names if name.removeprefix("-") not in {step.name for step in pipeline.steps}]
    result.compare(f"the end of {pipeline.level}", [], left)
