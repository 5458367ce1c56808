"""Compiles one job. clang stops at optimised IR, and llc goes on.

Only llc runs an assembler's directives, then, and it can be sealed where clang must open headers.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from webref.driver import modules
from webref.driver.assembly import without_debugging
from webref.driver.commands import arguments_for_ir, clang_arguments, llc_arguments
from webref.driver.diagnostics import Diagnostic, diagnostics_of
from webref.driver.job import Job
from webref.driver.locating import with_own_lines
from webref.driver.programs import Programs

_PRINTED_FUNCTION = re.compile(r"^define .*?^}\n", re.MULTILINE | re.DOTALL)
_UNCHECKED_ASSEMBLY = re.compile(r";;#ASMSTART|; Start of file scope inline assembly")


@dataclass
class Build:
    """The lines of `assembly` and `ir` come with the line of the source that each is from, or 0."""

    arguments: list[str]  # of llc for IR, else of clang
    diagnostics: list[Diagnostic]
    assembly: list[tuple[str, int]] = field(default_factory=list)
    ir: list[tuple[str, int]] = field(default_factory=list)
    undefined: list[str] = field(default_factory=list)  # functions that it calls

    @property
    def error(self) -> Diagnostic | None:
        return next((each for each in self.diagnostics if each.severity == "error"), None)

    @property
    def code(self) -> list[str]:
        """The lines that are indented and are no directive or comment."""
        return _code(self.assembly)


def build(job: Job, programs: Programs) -> Build:
    return _from_ir(job, programs) if job.language == "ir" else _from_c(job, programs)


def _from_c(job: Job, programs: Programs) -> Build:
    built = Build(clang_arguments(job), [])

    @cache
    def module() -> modules.Module:
        readable = [*job.include_folders, *([job.library.path] if job.library else [])]
        front = programs.run_clang(arguments_for_ir(job), job.source, readable)
        built.diagnostics += diagnostics_of("clang", front)
        return modules.Located("" if built.error else front.stdout)

    _lower(built, programs, llc_arguments(job), module)
    built.ir = module().for_reading() if job.shows_ir else []
    built.undefined = modules.undefined_functions(module().text)
    return built


def _from_ir(job: Job, programs: Programs) -> Build:
    built = Build(llc_arguments(job), [])
    _lower(built, programs, built.arguments, cache(lambda: modules.Module(job.source)))
    built.assembly = [(text, 0) for text, _ in built.assembly]  # its own debug information is of another file
    if (not built.error.line if built.error else job.traces_lines) and "!dbg" not in job.source:
        _trace(built, programs, job.source)
    if job.shows_ir:
        printed = programs.run_llc(
            [*built.arguments, "-print-isel-input", "-filetype=null"], lambda: job.source
        )
        built.ir = modules.Module("\n".join(_PRINTED_FUNCTION.findall(printed.stderr))).for_reading()
    return built


def _trace(built: Build, programs: Programs, source: str) -> None:
    """Takes the lines from a second run with debug locations, where that gives the same code or error."""
    located = with_own_lines(source)
    run = programs.run_llc(built.arguments, lambda: located)
    if error := built.error:
        again = Build([], diagnostics_of("llc", run, modules.Module(located))).error
        if again and again.message.partition(":")[0] == error.message.partition(":")[0]:
            error.line = again.line
    elif _code(traced := without_debugging(run.stdout)) == built.code:
        built.assembly = traced


def _lower(
    built: Build, programs: Programs, arguments: list[str], module: Callable[[], modules.Module]
) -> None:
    run = programs.run_llc(arguments, lambda: module().text)
    built.diagnostics += [] if built.error else diagnostics_of("llc", run, module())
    if built.error:
        return
    built.assembly = without_debugging(run.stdout)
    if _UNCHECKED_ASSEMBLY.search(run.stdout):  # AMDGPU's back end prints it without reading it
        assembled = programs.run_llc([*arguments, "-filetype=obj"], lambda: module().text)
        for each in diagnostics_of("llc", assembled, module()):
            if each.severity == "error":
                each.severity, each.message = "warning", f"this does not assemble: {each.message}"
                built.diagnostics.append(each)


def _code(assembly: list[tuple[str, int]]) -> list[str]:
    return [text for text, _ in assembly if re.match(r"\t[^.;#/\s]", text)]
