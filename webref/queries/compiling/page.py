"""A reader's code on several processors."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from msgspec import Struct

from webref.decode.llvm.tools import Tool, Tools
from webref.driver.building import Build, build
from webref.driver.diagnostics import Diagnostic
from webref.driver.job import Job
from webref.driver.programs import programs_for
from webref.model.errors import ToolError
from webref.model.intrinsics.compiled import Compilation, Line
from webref.queries.compiling.request import Choices, CompileRequest, choices_of
from webref.queries.encodings.requests import tools_for
from webref.store import pacing
from webref.store.snapshot import Snapshot

_AT_ONCE = 2


@dataclass(frozen=True)
class Terms:
    """How far the one who asks is trusted. By default it is a stranger."""

    must_confine: bool = True
    seconds: float = 15
    include_folders: tuple[Path, ...] = ()


VISITOR = Terms()


class Column(Struct, kw_only=True):
    """What one processor adds to its item of `compiled`."""

    cpu: str
    mode: str  # its wave size
    diagnostics: list[Diagnostic]
    assembly: str


class CompilePage(Struct, kw_only=True):
    unit: str
    request: CompileRequest
    compiled: list[Compilation] = []
    columns: list[Column] = []
    compilers: list[str] = []  # with their versions

    @property
    def has_code(self) -> bool:
        return any(each.error is None for each in self.compiled)


def compile_page(
    snapshot: Snapshot, unit: str, request: CompileRequest, terms: Terms = VISITOR
) -> CompilePage:
    """Raises ToolError where a compiler is missing, is turned off, or must be confined and cannot be."""
    choices = choices_of(snapshot, unit)
    request = choices.checked(request)
    page = CompilePage(unit=choices.unit, request=request)
    if not request.source.strip():
        return page
    tools = tools_for(snapshot)
    found = {name: _needed(tools, name) for name in ("clang", "llc")[request.language == "ir" :]}
    page.compilers = [f"{name} {tool.version}" for name, tool in found.items()]
    pacing.declare_costly()
    clang = found["clang"].path if "clang" in found else None
    programs = programs_for(found["llc"].path, clang, terms.seconds, must_confine=terms.must_confine)
    jobs = [replace(choices.job(request, cpu), include_folders=terms.include_folders) for cpu in request.cpus]
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        builds = list(threads.map(partial(build, programs=programs), jobs))
    for job, built in zip(jobs, builds, strict=True):
        assembly = "".join(f"{text}\n" for text, _ in built.assembly)
        page.compiled.append(_compilation(choices, request, job, built))
        page.columns.append(
            Column(cpu=job.cpu, mode=job.mode, diagnostics=built.diagnostics, assembly=assembly)
        )
    return page


def _needed(tools: Tools, name: str) -> Tool:
    if tool := tools.find(name):
        return tool
    raise ToolError(f"nothing can be compiled: {tools.why_missing(name)}")


def _compilation(choices: Choices, request: CompileRequest, job: Job, built: Build) -> Compilation:
    code = (" ".join(text.partition(";")[0].split()) for text, _ in built.assembly if text[:1] == "\t")
    return Compilation(
        unit=choices.unit,
        cpu=job.cpu,
        tool="llc" if job.language == "ir" else "clang",
        arguments=tuple(built.arguments),
        source=job.source,
        instructions=tuple(Line(text, text.split()[0]) for text in code if text[:1].isalpha()),
        error=built.error.message if built.error else None,
        mode="" if job.mode == next(iter(choices.processors[job.cpu].modes)) else job.mode,
        features=tuple(name[1:] for name in request.features.split(",") if name.startswith("+")),
    )
