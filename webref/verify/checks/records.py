"""Every stored record against a plain llvm-tblgen run on the unmarked files."""

import posixpath
from collections.abc import Iterator

from webref.model.places import Step
from webref.model.records.record import Record, RecordSet
from webref.model.source.corpus import Unit
from webref.sources.tools import TBLGEN
from webref.tablegen.dump import read_dump
from webref.verify.bench import Bench
from webref.verify.result import Result


def run(bench: Bench) -> Iterator[Result]:
    manifest = bench.snapshot.manifest
    for unit in manifest.units:
        bench.report(f"Checking the records of {unit.name}")
        plain = _plain_run(bench, unit)
        stored = bench.snapshot.records.all(unit.name)
        yield _values(bench, unit, stored, plain)
        if unit.name not in manifest.incomplete_chains:
            yield _chains(unit, stored, plain)


def _plain_run(bench: Bench, unit: Unit) -> RecordSet:
    """Its places hold base names, which is all that tblgen prints."""
    with bench.stream(unit, "--print-detailed-records") as lines:
        return read_dump(lines, {name: name for name in map(posixpath.basename, unit.files)})


def _values(bench: Bench, unit: Unit, stored: dict[str, Record], plain: RecordSet) -> Result:
    result = Result("record values", unit.name, TBLGEN)
    # What a unit repeats from Intrinsics is stored, and checked, there.
    elsewhere = bench.snapshot.records.locate(unit.name, plain.records.keys() - stored.keys())
    for name in sorted((plain.records.keys() - elsewhere.keys()) | stored.keys()):
        difference = _difference(stored.get(name), plain.get(name))
        result.expect(not difference, f"{name}: {difference}")
    return result


def _difference(ours: Record | None, theirs: Record | None) -> str:
    if ours is None or theirs is None:
        return f"{'webref' if ours is None else TBLGEN} has no such record"
    if ours.classes != theirs.classes:
        return f"webref has the classes {ours.classes}, {TBLGEN} {theirs.classes}"
    if list(ours.layout) != list(theirs.layout):
        return f"the fields differ: {sorted(ours.layout.keys() ^ theirs.layout.keys())}"
    for our, their in zip(ours.fields(), theirs.fields(), strict=True):
        if our.value != their.value or our.type != their.type:
            return f"webref has {our.name} = {our.value:.200}, {TBLGEN} {their.value:.200}"
    return ""


def _chains(unit: Unit, stored: dict[str, Record], plain: RecordSet) -> Result:
    """tblgen's own chain has gaps, but each step that it does give must be in ours, in order."""
    result = Result("record chains", unit.name, TBLGEN)
    for name, ours in stored.items():
        theirs = plain.get(name)
        if theirs is not None and not ours.is_inline:
            remaining = iter(ours.origin)
            lacking = [step for step in theirs.origin if not any(_covers(own, step) for own in remaining)]
            result.expect(not lacking, f"{name}: the chain lacks {lacking[:1]}")
    return result


def _covers(ours: Step, theirs: Step) -> bool:
    same_file = posixpath.basename(ours.path) == theirs.path
    return ours.kind == theirs.kind and same_file and ours.line <= theirs.line <= ours.last_line
