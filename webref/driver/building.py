"""Compiles one job. clang stops at optimised IR, and llc goes on.

Only llc runs an assembler's directives, then, and it can be sealed where clang must open headers.
"""

import re
from dataclasses import dataclass, field, replace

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
    def has_functions(self) -> bool:
        return bool(_code(self.assembly))


def build(job: Job, programs: Programs) -> Build:
    return _from_ir(job, programs) if job.language == "ir" else _from_c(job, programs)


def _from_c(job: Job, programs: Programs) -> Build:
    readable = [*job.include_folders, *([job.library.path] if job.library else [])]
    front = programs.run_clang(arguments_for_ir(job), job.source, readable)
    built = Build(clang_arguments(job), diagnostics_of("clang", front))
    if not built.error:
        module = modules.Located(front.stdout)
        _lower(built, programs, llc_arguments(job, module.text), module)
        built.ir = module.for_reading() if job.shows_ir else []
        built.undefined = modules.undefined_functions(module.text)
    return built


def _from_ir(job: Job, programs: Programs) -> Build:
    built = Build(llc_arguments(job, job.source), [])
    _lower(built, programs, built.arguments, modules.Module(job.source))
    built.assembly = [(text, 0) for text, _ in built.assembly]  # its own debug information is of another file
    if job.traces_lines and not built.error and "!dbg" not in job.source:
        traced = without_debugging(programs.run_llc(built.arguments, with_own_lines(job.source)).stdout)
        if _code(traced) == _code(built.assembly):
            built.assembly = traced
    if job.shows_ir:
        printed = programs.run_llc([*built.arguments, "-print-isel-input", "-filetype=null"], job.source)
        built.ir = modules.Module("\n".join(_PRINTED_FUNCTION.findall(printed.stderr))).for_reading()
    return built


def _lower(built: Build, programs: Programs, arguments: list[str], module: modules.Module) -> None:
    run = programs.run_llc(arguments, module.text)
    built.diagnostics += diagnostics_of("llc", run, module)
    if built.error:
        return
    built.assembly = without_debugging(run.stdout)
    if _UNCHECKED_ASSEMBLY.search(run.stdout):  # AMDGPU's back end prints it without reading it
        assembled = programs.run_llc([*arguments, "-filetype=obj"], module.text)
        for each in diagnostics_of("llc", replace(assembled, stdout=""), module):
            if each.severity == "error":
                each.severity, each.message = "warning", f"this does not assemble: {each.message}"
                built.diagnostics.append(each)


def _code(assembly: list[tuple[str, int]]) -> list[str]:
    return [text for text, _ in assembly if re.match(r"\t[^.\s]", text)]
