"""Prints an annotated listing."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from webref.cli.terminal import print_heading, print_text

if TYPE_CHECKING:
    from webref.queries.explain.answers import ExplainPage, Function, Line, Throughput

_WIDEST_CODE = 64


def print_listing(page: "ExplainPage") -> None:
    print_text(f"Read as {page.read_as} for {page.cpu or page.unit}.")
    for notice in page.notices:
        print_text(notice)
    if page.throughput:
        _print_throughput(page.throughput)
    for function in page.functions:
        print_heading(f"\n{function.name or 'Code'}")
        for title, text in _summary(function):
            print_text(f"  {title:<13} {text}")
        print_text()
        _print_lines(function.lines)


def _summary(function: "Function") -> Iterator[tuple[str, str]]:
    resources, gpu = function.resources, function.gpu
    if gpu and (verdict := gpu.occupancy):
        limited = f", limited by {' and '.join(verdict.limited_by)}" * bool(verdict.limited_by)
        yield (
            "Occupancy",
            f"{verdict.waves} of {verdict.most_waves} waves per SIMD{limited}. {verdict.advice}",
        )
    elif resources.occupancy:
        yield "Occupancy", f"{resources.occupancy} waves per SIMD, by llc's comment"
    counts = {"VGPRs": resources.vgprs, "AGPRs": resources.agprs, "SGPRs": resources.sgprs}
    if gpu and not gpu.can_have_agprs:
        del counts["AGPRs"]
    if gpu and resources.vgprs is None:
        counts |= {
            "vector registers in all": gpu.total_vgprs,
            "vector registers reserved": gpu.reserved_vgprs,
        }
    counts |= {"bytes of LDS": resources.lds, "bytes of scratch": resources.scratch}
    if known := [f"{count:,} {name}" for name, count in counts.items() if count is not None]:
        yield "Resources", ", ".join(known) + ", and a dynamic stack" * bool(gpu and gpu.has_dynamic_stack)
    classes = ", ".join(f"{count} {kind}" for kind, count in function.classes.items())
    yield "Instructions", f"{len(function.lines)}: {classes}"
    if spills := function.spilling:
        yield "Spills", spills
    for at, loop in enumerate(function.loops):
        name = "  " * min(loop.depth - 1, 8) + (loop.label or str(loop.line))
        yield (
            "Loops" * (not at),
            f"{name}: lines {loop.first} to {loop.last}, {loop.instructions} instructions",
        )
    for at, each in enumerate(gpu.entry if gpu else ()):
        yield "At entry" * (not at), f"{each.register:<9} {each.holds}"


def _print_lines(lines: Sequence["Line"]) -> None:
    width = min(max(len(line.text) for line in lines), _WIDEST_CODE)
    cycles = max(len(line.latency) for line in lines)
    previous = ""
    for line, arrows in zip(lines, _arrows(lines), strict=True):
        passing = "".join("│" if sign in "│┌├" else " " for sign in previous)
        for label in line.labels:
            print_text(f"{'':>6} {passing:<{len(arrows)}}{label}:")
        note = f"{line.note} ({line.spill})" if line.spill else line.note
        print_text(
            f"{line.line:>6} {arrows}  {line.text:<{width}}  {line.latency:>{cycles}}  {note}".rstrip()
        )
        previous = arrows


def _arrows(lines: Sequence["Line"]) -> list[str]:
    """For each line, its piece of the branches' arrows."""
    rows = {line.line: at for at, line in enumerate(lines)}
    ends: dict[tuple[int, int], set[int]] = {}
    for at, line in enumerate(lines):
        if line.target is not None and line.lane is not None:
            ends.setdefault((rows[line.target], line.lane), {rows[line.target]}).add(at)
    width = max((lane + 2 for _, lane in ends), default=0)
    cells = [[" "] * width for _ in lines]
    for (target, lane), own in sorted(ends.items(), key=lambda item: item[0][1]):
        column, first, last = width - 2 - lane, min(own), max(own)
        for row in range(first, last + 1):
            cells[row][column] = "│"
        for row in own:
            cells[row][column] = "┌" if row == first != last else "└" if row == last else "├"
            cells[row][column + 1 :] = [sign.replace(" ", "─") for sign in cells[row][column + 1 :]]
        cells[target][-1] = ">"
    return ["".join(row) for row in cells]


def _print_throughput(found: "Throughput") -> None:
    print_heading(f"\nThroughput of {f'the loop at line {found.loop}' if found.loop else 'all instructions'}")
    if found.error:
        print_text(f"  Not known: {found.error}.")
        return
    print_text(
        f"  {found.cycles:g} cycles an iteration, for {found.instructions} instructions (IPC {found.ipc:g})."
    )
    print_text(f"  Bottleneck: {found.bottleneck}.")
    print_text(f"  Busiest: {', '.join(f'{name} {cycles:g}' for name, cycles in found.pressure)}.")
    if found.left_out:
        print_text(f"  Left out, as llvm-mc refuses them: lines {', '.join(map(str, found.left_out))}.")
    print_text(f"  From {found.command}")
