"""Asks llvm-mca for the latencies of lines of assembly."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from webref.model.encodings.formats import Invocation
from webref.verify.bench import Bench
from webref.verify.disassembler import RECORD

_SKIP = "--skip-unsupported-instructions"  # since LLVM 19
_NO_INSTRUMENTS = "--disable-im"  # or a RISC-V vsetvli changes what the lines after it cost
_FLAGS = ("--instruction-tables", "--disable-symbolication")
_FEWEST_AFTER_A_CRASH = 24
_NO_MODEL = "scheduling information for target triple"

_PRINTED = re.compile(r"^\t([^.\n][^\n]*)(?:\n +[^\n]*)*", re.MULTILINE)
_COMMENT = re.compile(r"\s(?:;|#|//|@|!) .*")


class Figures(NamedTuple):
    latency: int
    throughput: float | None


class Mca:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench

    def assemble(self, invocation: Invocation, lines: Iterable[str]) -> dict[str, str]:
        """The record of each line that the processor accepts, by the line as LLVM prints it. The printed
        lines are assembled again, since they are what llvm-mca will read."""
        first = self._records(invocation, lines)
        return {line: name for line, name in self._records(invocation, first).items() if line in first}

    def figures(self, invocation: Invocation, lines: Iterable[str]) -> dict[str, Figures | None]:
        """Leaves out the lines that llvm-mca refuses, and has None for those on or near which it crashes,
        as LLVM 19's does on AMDGPU's buffer instructions. A failed run is halved to find them."""
        ordered = sorted(lines)
        flags = [f"--mtriple={invocation.triple}", *invocation.options()[1:], *_FLAGS, *self._optional_flags]
        done = self._bench.run("llvm-mca", flags, "".join(f"{line}\n" for line in ordered))
        if done.returncode == 0:
            return dict(_read_figures(done.stdout))
        if done.returncode < 0 and len(ordered) <= _FEWEST_AFTER_A_CRASH:
            return dict.fromkeys(ordered)
        if len(ordered) <= 1 or _NO_MODEL in done.stderr:
            return {}
        first, second = ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :]
        return self.figures(invocation, first) | self.figures(invocation, second)

    def _records(self, invocation: Invocation, lines: Iterable[str]) -> dict[str, str]:
        flags = [*invocation.options(), "--show-inst"]
        output = self._bench.run("llvm-mc", flags, "".join(f"{line}\n" for line in lines)).stdout
        return {
            _plain(printed[1]): record[1]
            for printed in _PRINTED.finditer(output)
            if (record := RECORD.search(printed[0]))
        }

    @cached_property
    def _optional_flags(self) -> list[str]:
        known = self._bench.run("llvm-mca", ["--help"]).stdout
        return [flag for flag in (f"{_SKIP}=any", _NO_INSTRUMENTS) if flag.partition("=")[0] in known]


def _plain(line: str) -> str:
    return " ".join(_COMMENT.sub("", line).split())


def _read_figures(report: str) -> dict[str, Figures]:
    """From the table under `Instruction Info`, whose second and third columns these are."""
    heading = re.search(r"^(\[1\] +\[2\] .*)Instructions:\n", report, re.MULTILINE)
    if heading is None:
        return {}
    rows = report[heading.end() :].partition("\n\n")[0].split("\n")
    cells = ((row[: len(heading[1])].split(), row[len(heading[1]) :]) for row in rows)
    return {
        _plain(text): Figures(int(numbers[1]), float(numbers[2]) if numbers[2][0].isdigit() else None)
        for numbers, text in cells
        if numbers[2:] and numbers[1].isdigit()
    }
