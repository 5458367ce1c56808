"""Runs the checks."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from webref.model.errors import BadInputError, DamagedSnapshotError, WebrefError
from webref.model.source.corpus import Report
from webref.store.snapshot import Snapshot
from webref.tools.disk import scratch_folder
from webref.verify.bench import Bench
from webref.verify.checks import (
    availability,
    builtins,
    c_intrinsics,
    compiled,
    decoding,
    gpus,
    inline_assembly,
    intrinsics,
    latencies,
    legality,
    machine_code,
    opcodes,
    opencl,
    options,
    passes,
    patterns,
    processors,
    records,
    registers,
    samples,
    search_index,
    tables,
)
from webref.verify.result import Result

Check = Callable[[Bench], Iterable[Result]]

CHECKS: dict[str, Check] = {
    "availability": availability.run,
    "builtins": builtins.run,
    "c-intrinsics": c_intrinsics.run,
    "compiled": compiled.run,
    "decoding": decoding.run,
    "gpus": gpus.run,
    "inline-assembly": inline_assembly.run,
    "intrinsics": intrinsics.run,
    "latencies": latencies.run,
    "legality": legality.run,
    "machine-code": machine_code.run,
    "opcodes": opcodes.run,
    "opencl": opencl.run,
    "opencl-code": samples.opencl_code,
    "options": options.run,
    "passes": passes.run,
    "patterns": patterns.run,
    "ports": samples.ports,
    "processors": processors.run,
    "records": records.run,
    "registers": registers.run,
    "search": search_index.run,
    "tables": tables.run,
}


def verify(snapshot: Snapshot, report: Report, only: Sequence[str] = ()) -> list[Result]:
    """`only` names families of `CHECKS`; by default all run.

    A family that yields nothing does not apply. One that lacks its input must say so in a result.
    """
    if unknown := [name for name in only if name not in CHECKS]:
        raise BadInputError(f"there is no check {unknown[0]!r}; choose from {', '.join(CHECKS)}")
    results: list[Result] = []
    with scratch_folder() as scratch:
        bench = Bench(snapshot, scratch, report)
        for name in only or CHECKS:
            report(f"Checking {name}")
            results += list(_results(name, CHECKS[name], bench)) or [
                Result(name, "", "", not_run="the snapshot has no unit of this kind", applies=False)
            ]
    return results


def _results(name: str, check: Check, bench: Bench) -> Iterator[Result]:
    try:
        for result in check(bench):
            if not result.checked and not result.not_run:
                result.not_run = "it found nothing to compare"
            yield result
    except DamagedSnapshotError:
        raise
    except WebrefError as error:
        yield Result(name, "", "", not_run=str(error))
