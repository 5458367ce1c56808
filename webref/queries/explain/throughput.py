"""Asks llvm-mca how fast a loop runs, and what holds it back."""

import re
from collections.abc import Mapping, Sequence

from webref.decode.llvm.tools import ASSEMBLER
from webref.decode.machine import Machine
from webref.queries.explain.answers import Line, Throughput
from webref.queries.explain.assembling import Assembled
from webref.queries.explain.confined import ConfinedTools

ANALYSER = "llvm-mca"
MOST_ANALYSED = 5000

_ITERATIONS, _MOST_SIMULATED = 100, 50_000
_BUSIEST = 4
_SATURATED = 0.9  # of an iteration's cycles
_FIGURE = re.compile(
    r"^(Total Cycles|Total uOps|Dispatch Width|IPC|Block RThroughput): +([\d.]+)", re.MULTILINE
)
_RESOURCE = re.compile(r"^\[[\d.]+\] +- (\S+)", re.MULTILINE)
_PRESSURES = re.compile(r"Resource pressure per iteration:\n.*\n(.*)")
_CAUSE = re.compile(r"(Resource Pressure|Register Dependencies|Memory Dependencies) +\[ ([\d.]+)% \]")
_ERROR = re.compile(r"error: (.*)")


def throughput(
    machine: Machine,
    tools: ConfinedTools,
    loop: int | None,
    lines: Sequence[Line],
    assembled: Mapping[str, Assembled],
) -> Throughput:
    taken = [assembled[line.text] for line in lines if line.text in assembled]
    left_out = [line.line for line in lines if line.text not in assembled]
    found = Throughput(loop=loop, instructions=len(taken), left_out=left_out)
    if missing := next((name for name in (ASSEMBLER, ANALYSER) if not tools.plain.find(name)), ""):
        found.error = tools.plain.why_missing(missing)
    elif not taken:
        found.error = f"{ASSEMBLER} takes none of these instructions on this processor"
    else:
        setup, toolchain = taken[0].outcome.setup, machine.dialect.toolchain
        invocation, iterations = setup.invocation(machine), min(_ITERATIONS, _MOST_SIMULATED // len(taken))
        options = [f"--mtriple={invocation.triple}", *invocation.options()[1:], f"--iterations={iterations}"]
        options = [option for option in options if not option.endswith("=")] + ["--bottleneck-analysis"]
        script = [*toolchain.syntax_directives(setup.syntax), *(each.guarded for each in taken), ""]
        done = tools.run(ANALYSER, [*options, "--instruction-info=false"], "\n".join(script))
        found.command = tools.plain.command(ANALYSER, options)
        if done.status or "Total Cycles" not in done.stdout:
            said = _ERROR.search(done.stderr)
            found.error = done.stopped or (
                f"{ANALYSER} says: {said[1]}" if said else f"{ANALYSER} crashed on this loop"
            )
        else:
            _read_report(found, done.stdout, iterations, is_in_order="in-order" in done.stderr)
    return found


def _read_report(found: Throughput, report: str, iterations: int, *, is_in_order: bool) -> None:
    """For an in-order processor, llvm-mca warns that its own analysis of the causes does not hold."""
    figures = {name: float(value) for name, value in _FIGURE.findall(report)}
    cycles = found.cycles = round(figures["Total Cycles"] / iterations, 2)
    found.ipc, found.block_throughput = figures["IPC"], figures["Block RThroughput"]
    busy: dict[str, float] = {}
    for name, cell in zip(
        _RESOURCE.findall(report), "".join(_PRESSURES.findall(report)).split(), strict=False
    ):
        if cell != "-":
            busy[name] = max(busy.get(name, 0), float(cell))  # a resource can have several units
    found.pressure = sorted(busy.items(), key=lambda item: -item[1])[:_BUSIEST]
    width, dispatched = figures["Dispatch Width"], figures["Total uOps"] / iterations
    causes = {name: float(share) for name, share in _CAUSE.findall(report) if float(share)}
    if found.pressure and found.pressure[0][1] >= _SATURATED * cycles:
        found.bottleneck = (
            f"{found.pressure[0][0]}, which is busy for {found.pressure[0][1]:g} of those cycles"
        )
    elif dispatched / width >= _SATURATED * cycles:
        found.bottleneck = f"dispatch, as {dispatched:g} micro-operations go at {width:g} a cycle"
    elif causes and not is_in_order:
        cause = max(causes, key=causes.__getitem__)
        found.bottleneck = f"{cause.lower()}, which llvm-mca blames in {causes[cause]:.0f}% of the cycles"
    else:
        found.bottleneck = (
            "no one resource, but waiting for results; without that, an iteration would take "
            f"{found.block_throughput:g} cycles"
        )
