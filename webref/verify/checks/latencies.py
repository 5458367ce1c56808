"""Latency and throughput against llvm-mca's, on lines of LLVM's own tests and a processor of each model."""

from collections.abc import Iterator

from webref.model.encodings.formats import Invocation
from webref.model.instructions.scheduling import Model, Schedule, Timing
from webref.queries.instructions.examples import opcode_examples
from webref.queries.scheduling.latency import unit_schedule
from webref.targets.schema import KnownTarget
from webref.verify.assembler import why_not_comparable
from webref.verify.bench import Bench
from webref.verify.mca import Figures, Mca
from webref.verify.result import Result

_TOOL = "llvm-mca"
_SAMPLED_MNEMONICS = 800
_AGREEING = 0.99
_ROUNDING = 0.011
# On these processors, this share of the sample must have a latency at all.
_COVERED_PROCESSORS = ("gfx90a", "gfx942", "gfx1030", "gfx1100")
_COVERED = 0.9


def run(bench: Bench) -> Iterator[Result]:
    mca = Mca(bench)
    for unit in bench.snapshot.manifest.units:
        schedule = unit_schedule(bench.snapshot, unit.name)
        if not schedule.models:
            continue
        if reason := why_not_comparable(bench, unit):
            yield Result("latencies", unit.name, _TOOL, not_run=reason)
        elif not (lines := _sample(bench, unit.name)):
            yield Result("latencies", unit.name, _TOOL, not_run="the snapshot quotes no line of llvm/test/MC")
        else:
            for model in schedule.models:
                yield from _check(mca, unit.known_target, schedule, _representative(schedule, model), lines)


def _sample(bench: Bench, unit: str) -> list[str]:
    mnemonics = sorted(bench.snapshot.entries.names("opcode", unit))
    sampled = mnemonics[:: len(mnemonics) // _SAMPLED_MNEMONICS + 1]
    return [example.text for name in sampled for example in opcode_examples(bench.snapshot, unit, name)]


def _representative(schedule: Schedule, model: Model) -> str:
    """The processor that has the widest range of instructions."""
    return max(
        model.processors,
        key=lambda name: (name in _COVERED_PROCESSORS, sum(name in each for each in schedule.processor_sets)),
    )


def _check(
    mca: Mca, target: KnownTarget, schedule: Schedule, processor: str, lines: list[str]
) -> Iterator[Result]:
    for invocation in _invocations(target, processor):
        if records := mca.assemble(invocation, lines):
            break
    stated = {
        line: timing for line, name in records.items() if (timing := _timing(schedule, name, processor))
    }
    if processor in _COVERED_PROCESSORS:
        coverage = Result(f"latency stated, {processor}", schedule.unit, "llvm-mc", _COVERED)
        for line, name in records.items():
            coverage.expect(line in stated, f"{name} has no latency on {processor}")
        yield coverage
    result = Result(f"latencies, {processor}", schedule.unit, _TOOL, _AGREEING)
    figures = mca.figures(invocation, stated) if stated else {}
    theirs = {line: found.latency if found else None for line, found in figures.items()}
    for line, timing in stated.items():
        ours, other = [case.cycles for case in timing.cases], theirs.get(line)
        # llvm-mca cannot choose between cases whose conditions are C++; it refuses those lines.
        if other is not None or (line not in theirs and len(ours) == 1):
            said = "refuses it" if other is None else other
            result.expect(other in ours, f"{line} ({records[line]}): webref has {ours}, {_TOOL} {said}")
    if not result.checked:
        result.not_run = f"{_TOOL} answers none of the sampled lines for {processor}"
    yield result
    if (throughput := _check_throughput(schedule.unit, processor, stated, figures)).checked:
        yield throughput


def _invocations(target: KnownTarget, processor: str) -> Iterator[Invocation]:
    """To try in turn."""
    yield Invocation(target.triple, processor, "")
    if target.narrower_triple:
        yield Invocation(target.narrower_triple, processor, "")
    if target.triple_features:
        yield Invocation(target.triple, processor, target.triple_features)


def _check_throughput(
    unit: str, processor: str, stated: dict[str, Timing], figures: dict[str, Figures | None]
) -> Result:
    result = Result(f"throughput, {processor}", unit, _TOOL, _AGREEING)
    for line, timing in stated.items():
        ours = [case.throughput for case in timing.cases if case.throughput is not None]
        if ours and (found := figures.get(line)) and found.throughput is not None:
            agrees = any(abs(each - found.throughput) <= _ROUNDING for each in ours)
            result.expect(agrees, f"{line}: webref has {ours}, {_TOOL} {found.throughput}")
    return result


def _timing(schedule: Schedule, record: str, processor: str) -> Timing | None:
    return next((timing for _, processors, timing in schedule.of(record) if processor in processors), None)
