"""A reader's code on several processors."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

from webref.decode.llvm.tools import Tools
from webref.driver.assembly import data_used
from webref.driver.building import Build, build
from webref.driver.commands import without_folders
from webref.driver.diagnostics import Diagnostic
from webref.driver.job import LANGUAGES, Job
from webref.driver.programs import Programs, libclc_for, programs_for
from webref.model.errors import BadInputError, ToolError
from webref.model.intrinsics.compiled import Compilation, Line
from webref.model.urls import Urls
from webref.queries.compiling.advice import Knowledge, knowledge_of, notes_on, what_is_missing
from webref.queries.compiling.differences import differing
from webref.queries.compiling.request import Choices, CompileRequest, choices_of
from webref.queries.encodings.requests import tools_for
from webref.queries.explain import answers
from webref.queries.explain.page import explain_page
from webref.store import pacing
from webref.store.snapshot import Snapshot

_AT_ONCE = 2
_LONG_LINE = 200  # characters, which count as a further line
_MOST_SEARCHED = 3  # errors


@dataclass(frozen=True)
class Terms:
    """How far the one who asks is trusted. By default it is a stranger."""

    must_confine: bool = True
    seconds: float = 15
    lines: int = 60_000  # of assembly and IR, for all processors together
    include_folders: tuple[Path, ...] = ()
    shows_folders: bool = False  # of this machine, in a command


VISITOR = Terms()


class Message(Diagnostic, kw_only=True):
    cpus: list[str]  # for which the compiler said it
    missing: str = ""  # what webref lacks, where that may be the cause
    knowledge: Knowledge | None = None


class IrLine(Struct, gc=False):
    text: str
    source_line: int | None


class Column(Struct, kw_only=True):
    """What one processor adds to its item of `compiled`."""

    cpu: str
    mode: str  # its wave size
    notes: list[str]
    assembly: str = ""  # whose lines `listing` and `differing` count
    listing: answers.ExplainPage | None = None
    data: list[str] = []  # the lines of `assembly` with the constants that the listing's instructions name
    ir: list[IrLine] = []  # only where it was asked for
    compared_with: list[str] = []
    differing: list[int] = []  # the instructions that one of those lacks

    def lines(self) -> list[answers.Line]:
        return (
            [line for function in self.listing.functions for line in function.lines] if self.listing else []
        )


class CompilePage(Struct, kw_only=True):
    unit: str
    request: CompileRequest
    compiled: list[Compilation] = []
    columns: list[Column] = []
    messages: list[Message] = []
    compilers: list[str] = []  # with their versions
    notices: list[str] = []

    @property
    def has_code(self) -> bool:
        return any(each.error is None for each in self.compiled)


def compile_page(
    snapshot: Snapshot,
    unit: str,
    request: CompileRequest,
    terms: Terms = VISITOR,
    urls: Urls | None = None,
    *,
    traces_ir: bool = False,
) -> CompilePage:
    """Raises ToolError where a compiler is missing, is turned off, or must be confined and cannot be.

    With `traces_ir`, the instructions of IR get their source lines too, which takes a second run.
    """
    choices, tools = choices_of(snapshot, unit), tools_for(snapshot)
    is_guessed, request = not request.language.strip(), choices.checked(request)
    page = CompilePage(unit=choices.unit, request=request)
    if not request.source.strip():
        try:
            _programs(tools, ["llc"], terms)
        except ToolError as error:
            page.notices.append(str(error))
        return page
    names = ["llc"] if request.language == "ir" else ["clang", "llc"]
    pacing.declare_costly()
    programs = _programs(tools, names, terms)
    platform, library = choices.platform, None
    if request.language == "opencl":
        library = libclc_for(platform.known.triple, platform.major, programs.clang)
    page.compilers = [tools.command(name, ()) for name in names]
    page.compilers += [f"libclc {library.version}"] if library else []
    jobs = [
        replace(job, library=library, include_folders=terms.include_folders, traces_lines=traces_ir)
        for job in (choices.job(request, cpu) for cpu in request.cpus)
    ]
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        builds = list(threads.map(partial(_bounded, programs, terms.lines // len(jobs)), jobs))
    for job, built in zip(jobs, builds, strict=True):
        if not terms.shows_folders:
            built.arguments = without_folders(built.arguments, job)
        page.columns.append(_column(snapshot, choices.unit, request, job, built, terms))
        page.compiled.append(_compilation(choices, request, job, built, page.columns[-1]))
    _compare([column for column in page.columns if column.listing])
    page.messages = _messages(snapshot, choices.unit, urls or Urls(snapshot.name), jobs, builds)
    if is_guessed and not page.has_code:
        page.notices.append(
            f"No language was named, and the text was taken for {LANGUAGES[request.language]}. "
            f"If that is wrong, name one of {', '.join(choices.languages)}."
        )
    if request.fast_math and request.language == "ir":
        page.notices.append("Fast math was not applied: in IR, each instruction has its own flags.")
    return page


def _programs(tools: Tools, names: Sequence[str], terms: Terms) -> Programs:
    paths = {}
    for name in names:
        if not (tool := tools.find(name)):
            raise ToolError(f"nothing can be compiled: {tools.why_missing(name)}")
        paths[name] = tool.path
    return programs_for(paths["llc"], paths.get("clang"), terms.seconds, must_confine=terms.must_confine)


def _bounded(programs: Programs, most_lines: int, job: Job) -> Build:
    built = build(job, programs)
    if sum(1 + len(text) // _LONG_LINE for text, _ in (*built.assembly, *built.ir)) <= most_lines:
        return built
    message = (
        f"the code is more than the limit of {most_lines:,} lines; compile less, or for fewer processors"
    )
    return Build(built.arguments, [Diagnostic("error", message)])


def _column(
    snapshot: Snapshot, unit: str, request: CompileRequest, job: Job, built: Build, terms: Terms
) -> Column:
    column = Column(cpu=job.cpu, mode=job.mode, notes=notes_on(job, request.source, built.undefined))
    column.ir = [IrLine(text, line or None) for text, line in built.ir]
    column.assembly = "".join(f"{text}\n" for text, _ in built.assembly)
    if built.assembly and not built.code:
        column.notes.append("No function came out. One that is static, inline or a template must be used.")
    elif built.assembly:
        try:
            asked = answers.ExplainRequest(column.assembly, job.cpu)
            column.listing = explain_page(snapshot, unit, asked, must_confine=terms.must_confine)
        except BadInputError as error:
            column.notes.append(f"The assembly is not annotated: {error}.")
    column.data = data_used(column.assembly, (line.text for line in column.lines()))
    for line in column.lines():
        line.source_line = built.assembly[line.line - 1][1] or None
    return column


def _compilation(
    choices: Choices, request: CompileRequest, job: Job, built: Build, column: Column
) -> Compilation:
    lines = column.lines()
    return Compilation(
        unit=choices.unit,
        cpu=job.cpu,
        tool="llc" if job.language == "ir" else "clang",
        arguments=tuple(built.arguments),
        source=job.source,
        instructions=tuple(
            Line(line.text, line.mnemonic or line.text.partition(" ")[0], label="".join(line.labels[-1:]))
            for line in lines
        )
        or tuple(Line(" ".join(text.split()), text.split()[0]) for text in built.code),
        error=built.error.message if built.error else None,
        mode="" if job.mode == next(iter(choices.processors[job.cpu].modes)) else job.mode,
        features=tuple(name[1:] for name in request.features.split(",") if name.startswith("+")),
        loops=any(line.loop is not None for line in lines),
        calls=any(line.kind == "call" for line in lines),
    )


def _compare(columns: Sequence[Column]) -> None:
    """Each with the first."""
    for other in columns[1:]:
        pair = columns[0], other
        sides = [column.lines() for column in pair]
        found = differing(*([line.text for line in lines] for lines in sides))
        for column, partner, lines, positions in zip(pair, pair[::-1], sides, found, strict=True):
            column.compared_with.append(partner.cpu)
            column.differing = sorted({*column.differing, *(lines[at].line for at in positions)})


def _messages(
    snapshot: Snapshot, unit: str, urls: Urls, jobs: Sequence[Job], builds: Sequence[Build]
) -> list[Message]:
    """What several processors share is said once."""
    found: dict[object, Message] = {}
    for job, built in zip(jobs, builds, strict=True):
        for each in built.diagnostics:
            message = Message(**structs.asdict(each), cpus=[], missing=what_is_missing(job, each.message))
            cpus = found.setdefault((each.line, each.column, each.message), message).cpus
            cpus += [job.cpu] * (job.cpu not in cpus)
    messages = sorted(found.values(), key=lambda each: (each.severity != "error", each.line))
    by_cpu = {job.cpu: job for job in jobs}
    for message in messages[:_MOST_SEARCHED]:
        if message.severity == "error":
            message.knowledge = knowledge_of(snapshot, unit, urls, by_cpu[message.cpus[0]], message)
    return messages
