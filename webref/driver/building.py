"""Compiles one job. clang stops at optimised IR, and llc goes on.

Only llc runs an assembler's directives, then, and it can be sealed where clang must open headers.
"""

from dataclasses import dataclass, field
from functools import partial

from webref.driver import modules
from webref.driver.assembly import without_debugging
from webref.driver.commands import arguments_for_ir, clang_arguments, llc_arguments
from webref.driver.diagnostics import Diagnostic, diagnostics_of
from webref.driver.job import Job
from webref.driver.programs import Programs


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


def build(job: Job, programs: Programs) -> Build:
    return _from_ir(job, programs) if job.language == "ir" else _from_c(job, programs)


def _from_c(job: Job, programs: Programs) -> Build:
    readable = [*job.include_folders, *filter(None, [job.library])]
    front = programs.run_clang(arguments_for_ir(job), job.source, readable)
    built = Build(clang_arguments(job), diagnostics_of("clang", front))
    if built.error:
        return built
    lines = modules.lines_of_locations(front.stdout)
    module = modules.with_lines(front.stdout, lines)
    back = programs.run_llc(llc_arguments(job, module), module)
    built.diagnostics += diagnostics_of("llc", back, partial(modules.line_of_assembly, module, lines))
    built.ir, built.undefined = modules.for_reading(module, lines), modules.undefined_functions(module)
    built.assembly = [] if built.error else without_debugging(back.stdout)
    return built


def _from_ir(job: Job, programs: Programs) -> Build:
    arguments = llc_arguments(job, job.source)
    run = programs.run_llc(arguments, job.source)
    built = Build(arguments, diagnostics_of("llc", run))
    if not built.error:
        built.assembly = [(text, 0) for text, _ in without_debugging(run.stdout)]
    return built
