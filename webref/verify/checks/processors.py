"""Processors, features and the features' descriptions, against llvm-mc's own lists."""

import re
from collections.abc import Iterator

from webref.model.processors import FeatureFact, ProcessorFact
from webref.model.source.corpus import Unit
from webref.verify.assembler import why_not_comparable
from webref.verify.bench import Bench
from webref.verify.result import Result

_ROW = re.compile(r"^  (\S+) +- (.*)\.$", re.MULTILINE)


def run(bench: Bench) -> Iterator[Result]:
    for unit in bench.snapshot.manifest.units:
        if unit.target:
            yield from check_unit(bench, unit)


def check_unit(bench: Bench, unit: Unit) -> list[Result]:
    processors, features = (Result(check, unit.name, "llvm-mc") for check in ("processors", "features"))
    reason = why_not_comparable(bench, unit)
    options = [f"-triple={unit.known_target.triple}", "-mcpu=help"]
    text = "" if reason else bench.run("llvm-mc", options).stderr
    listed_processors, heading, listed_features = text.partition("Available features")
    if not heading:  # as for a target with no features
        processors.not_run = features.not_run = reason or f"llvm-mc prints no lists for {unit.name}"
        return [processors, features]
    ours = {fact.name for fact in bench.snapshot.facts.all(ProcessorFact, unit.name)}
    theirs = {name for name, _ in _ROW.findall(listed_processors)}
    theirs.update(name for name in ours - theirs if _is_accepted(bench, unit, name))
    for name in sorted(ours | theirs):
        processors.compare(f"whether there is a {name}", name in ours, name in theirs)
    _compare_features(features, bench.snapshot.facts.all(FeatureFact, unit.name), listed_features)
    return [processors, features]


def _is_accepted(bench: Bench, unit: Unit, processor: str) -> bool:
    """From LLVM 20 the list leaves out apple-latest, which is meant for disassemblers."""
    done = bench.run("llvm-mc", [f"-triple={unit.known_target.triple}", f"-mcpu={processor}"])
    return done.returncode == 0 and not done.stderr


def _compare_features(result: Result, facts: list[FeatureFact], listed: str) -> None:
    ours = {fact.name: fact.description or "" for fact in facts}
    rows = _ROW.findall(listed.partition("\nUse +feature")[0])
    theirs = {name: " ".join(description.split()) for name, description in rows}
    for name in sorted(ours.keys() | theirs.keys()):
        result.compare(name, ours.get(name), theirs.get(name))
