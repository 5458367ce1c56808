"""Asks llc and clang. Each unit's work is dealt into shares, so that both workers compile."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from webref.compiler.answers import NoAnswerError, Tally
from webref.compiler.clang.builtins import compile_builtins
from webref.compiler.clang.driver import clang_identity, header_folder
from webref.compiler.legality.facts import ask_legalizer
from webref.compiler.llc import Llc
from webref.compiler.subjects.generic_intrinsics import compile_generic
from webref.compiler.subjects.ir_instructions import compile_instructions
from webref.compiler.subjects.own_intrinsics import compile_own
from webref.compiler.workshop import Share, Workshop
from webref.indexer.build import Build
from webref.indexer.jobs import WORKERS, Job, storing
from webref.indexer.passes import catalog
from webref.model.errors import WebrefError
from webref.model.facts import Entry, Finding, Notice
from webref.model.intrinsics.compiled import CompilerUse, Support, Unfinished, subject
from webref.model.kinds import ENTRY_KINDS
from webref.model.source.corpus import INTRINSICS, Report, Unit
from webref.sources.corpus import Corpus
from webref.sources.tool_digest import tool_digest
from webref.sources.tools import Compilers, find_compilers
from webref.store.database import Database, Writer
from webref.store.facts import Entries, Facts, write_findings
from webref.store.results import ResultCache
from webref.store.snapshot import Snapshot
from webref.tools.finding import cache_folder

Compile = Callable[[Workshop], Iterable[Finding]]

# By what the progress display calls their subjects. Each compiles `workshop.share` of them.
COMPILED: dict[str, Compile] = {
    "intrinsics": compile_own,
    "generic intrinsics": compile_generic,
    "IR instructions": compile_instructions,
    "builtins": compile_builtins,
}

_TOO_MANY_CRASHES = 0.05  # of a unit's compilations


def compilers_for(corpus: Corpus, report: Report) -> Compilers:
    """None where there is nothing to compile, as finding them can mean a download."""
    if corpus.quick or not compiled_units(corpus):
        return Compilers()
    found = find_compilers(corpus.tblgen, corpus.build_dir, report)
    try:
        if found.clang:
            header_folder(found.clang)
    except NoAnswerError as error:
        notice = f"Builtins and C intrinsics are not compiled with clang: {error}."
        return Compilers(found.llc, None, (*found.notices, notice))
    return found


def identities(compilers: Compilers) -> list[object]:
    """A snapshot is out of date once these change."""
    llc, clang = compilers.llc, compilers.clang
    return [llc and tool_digest(llc.path), clang and clang_identity(clang)]


def is_finished(snapshot: Snapshot) -> bool:
    return not snapshot.facts.has_any(Unfinished)


def checks(build: Build) -> list[Job]:
    cpus = () if build.corpus.quick else build.corpus.cpus
    return [Job("Check --cpu", partial(_check_cpus, build), catalog.parts(build))] if cpus else []


def shares(build: Build) -> list[Job]:
    units = compiled_units(build.corpus) if build.compilers.llc else []
    # One job asks for all processors, as it remembers the opcodes on which the legalizer never ends.
    legalizing = [compile_job(build, unit, "generic opcodes", ask_legalizer) for unit in units]
    return legalizing + [
        compile_job(build, unit, subjects, COMPILED[subjects], Share(number, WORKERS))
        for unit in units
        for subjects in sorted(COMPILED)
        for number in range(WORKERS)
    ]


def summary(build: Build, code: Sequence[Job], others: Sequence[Job]) -> list[Job]:
    """Gives the entries the processors that `code` found, and says what failed there and in `others`."""
    parts = [job.part for job in code if job.part]
    tallies = [file for job in (*code, *others) for file in job.writes if file != job.part]
    fill, reads = partial(_sum_up, build, parts, tallies), [*catalog.parts(build), *parts, *tallies]
    job = storing("Sum up the code", build.work / "code-summary", fill, reads)
    return [job] if code or build.compilers.notices else []


def compile_job(
    build: Build, unit: Unit, subjects: str, compile_all: Compile, share: Share | None = None
) -> Job:
    title = f"{unit.name}'s {subjects}" + (f" ({share.number + 1} of {WORKERS})" if share else "")
    tally_file = build.work / f"{title}.tally"
    fill = partial(_compile, build, unit, compile_all, share, tally_file)
    catalogs = [catalog.part(build, name) for name in (unit.name, INTRINSICS)]
    return storing(f"Compile {title}", build.work / f"{title}.code", fill, catalogs, [tally_file])


def _compile(
    build: Build, unit: Unit, compile_all: Compile, share: Share | None, tally_file: Path, writer: Writer
) -> None:
    """Where a compiler stops answering, the part stays empty."""
    workshop = _open_workshop(build, unit, share)
    tally = workshop.llc.tally
    try:
        findings = list(compile_all(workshop)) if workshop.setups else []
    except NoAnswerError as error:
        findings, tally.cause = [], str(error)
    write_findings(writer, findings)
    tally_file.write_bytes(json.encode((unit.name, tally)))


def _open_workshop(build: Build, unit: Unit, share: Share | None = None) -> Workshop:
    assert build.compilers.llc
    cache = _result_cache()
    return Workshop(
        unit=unit,
        tree=build,
        catalog=_catalog(build, unit.name),
        intrinsics=_catalog(build, INTRINSICS),
        intrinsic_records=partial(build.records, next(u for u in build.corpus.units if u.name == INTRINSICS)),
        llc=Llc(build.compilers.llc, cache),
        clang=build.compilers.clang,
        cache=cache,
        extra_cpus=build.corpus.cpus,
        share=share or Share(),
    )


def compiled_units(corpus: Corpus) -> list[Unit]:
    has_intrinsics = any(unit.name == INTRINSICS for unit in corpus.units)
    is_llvm = has_intrinsics and corpus.provenance.llvm_version
    units = sorted(corpus.units, key=lambda unit: unit.name)
    return [unit for unit in units if is_llvm and unit.target and unit.known_target.triple]


def _catalog(build: Build, unit: str) -> Database:
    return Database(catalog.part(build, unit))


def _result_cache() -> ResultCache:
    return ResultCache(cache_folder() / "compiled.sqlite")


def _check_cpus(build: Build) -> None:
    units = [unit.name for unit in build.corpus.units if unit.target]
    known = {
        name.lower() for unit in units for name in Entries(_catalog(build, unit)).names("processor", unit)
    }
    if unknown := [name for name in build.corpus.cpus if name.lower() not in known]:
        raise WebrefError(
            f"--cpu {unknown[0]} is not a processor of {' or '.join(units) or 'any indexed target'}; "
            "give a name that -mcpu takes, and its target with --target"
        )


def _sum_up(build: Build, code: Sequence[Path], tally_files: Sequence[Path], writer: Writer) -> None:
    findings: list[Finding] = [Notice("", text) for text in build.compilers.notices]
    findings += _entries_with_processors(build, list(map(Database, code)))
    counted = [json.decode(file.read_bytes(), type=tuple[str, Tally]) for file in tally_files]
    for unit in compiled_units(build.corpus) if build.compilers.llc else ():
        tallies = [tally for name, tally in counted if name == unit.name]
        try:
            findings += _uses(build, _open_workshop(build, unit))
        except NoAnswerError as error:
            tallies.append(Tally(cause=str(error)))
        findings += _mishaps(unit.name, tallies)
    write_findings(writer, findings)
    _result_cache().prune()


def _mishaps(unit: str, tallies: Sequence[Tally]) -> Iterator[Finding]:
    if causes := sorted({tally.cause for tally in tallies if tally.cause}):
        yield Unfinished(unit=unit, name="code")
        cure = "Run the same command again to compile what was missed."
        yield Notice(unit, f"Compiled code is missing, as {' and '.join(causes)}. {cure}")
    asked, crashed = sum(tally.asked for tally in tallies), sum(tally.crashed for tally in tallies)
    if crashed > _TOO_MANY_CRASHES * asked:
        yield Notice(
            unit, f"The compiler crashed in {crashed:,} of {asked:,} compilations, which have no code."
        )


def _uses(build: Build, workshop: Workshop) -> Iterator[Finding]:
    unit, cpus = workshop.unit.name, tuple(setup.cpu for setup in workshop.setups)
    llc = f"llc {workshop.llc.tool.version}"
    if not cpus:
        yield Notice(unit, f"Nothing is compiled: {workshop.backend.unreadable or _refusal(workshop)}")
        return
    for cpu in workshop.extra_processors:
        if cpu not in cpus:
            yield Notice(unit, f"Nothing is compiled for {cpu}, which {llc} cannot compile for")
    folder = build.corpus.build_dir
    for name, tool in (("llc", build.compilers.llc), ("clang", build.compilers.clang)):
        if tool:
            is_own = folder is not None and tool.path.is_relative_to(folder)
            yield CompilerUse(
                unit=unit, name=name, version=tool.version, is_from_build=is_own, processors=cpus
            )


def _refusal(workshop: Workshop) -> str:
    first = next((name for names in workshop.backend.choices() for name in names), "")
    words = workshop.refusal(workshop.backend.setup(first))
    return f"llc {workshop.llc.tool.version} compiles for none of this target's processors ({words})"


def _entries_with_processors(build: Build, code: Sequence[Database]) -> Iterator[Entry]:
    supports: dict[str, list[Support]] = defaultdict(list)
    for support in (support for part in code for support in Facts(part).all(Support)):
        supports[support.name].append(support)
    kinds = {name.partition("/")[0] for name in supports}.intersection(ENTRY_KINDS)
    parts = [*(_catalog(build, unit.name) for unit in build.corpus.units), *code]
    for entry in (entry for part in parts for kind in kinds for entry in Entries(part).all(kind)):
        own = [
            s for s in supports.get(subject(entry.kind, entry.name), ()) if entry.unit in (s.unit, INTRINSICS)
        ]
        if own:
            having = dict.fromkeys(cpu for support in own for cpu in support.processors)
            lacking = dict.fromkeys(
                cpu for support in own for lack in support.lacks for cpu in lack.processors
            )
            yield replace(entry, facets={**entry.facets, "cpu": tuple(having)}, lacking=tuple(lacking))
