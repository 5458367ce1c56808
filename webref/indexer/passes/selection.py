"""Takes a unit's selection patterns from llvm-tblgen's back ends for SelectionDAG and GlobalISel."""

from collections.abc import Iterator
from functools import partial

from webref.catalog.context import Context
from webref.catalog.selection import code, patterns
from webref.indexer.back_ends import BackEnd
from webref.indexer.build import Build
from webref.indexer.jobs import Job, storing
from webref.indexer.passes import catalog
from webref.model.errors import RecordShapeError
from webref.model.facts import Finding, Notice
from webref.model.selection.patterns import MATCHER_BACK_END
from webref.model.source.corpus import Unit
from webref.store.database import Writer
from webref.store.facts import write_findings

DAG_ISEL = BackEnd(MATCHER_BACK_END, ("--instrument-coverage",))
# Only the rules matter here, so the time for merging them into a tree is saved.
GLOBAL_ISEL = BackEnd("--gen-global-isel", ("--warn-on-skipped-patterns", "--optimize-match-table=false"))


def jobs(build: Build, unit: Unit) -> list[Job]:
    if build.corpus.quick or not DAG_ISEL.files(build, unit):
        return []
    runs = [*DAG_ISEL.jobs(build, unit), *GLOBAL_ISEL.jobs(build, unit)]
    reads = [*catalog.context_files(build, unit), *(file for run in runs for file in run.writes)]
    part, fill = build.work / f"{unit.name}.patterns", partial(_store, build, unit)
    return [*runs, storing(f"Read the patterns of {unit.name}", part, fill, reads)]


def _store(build: Build, unit: Unit, writer: Writer) -> None:
    context = catalog.unit_context(build, unit)
    write_findings(writer, code.derive(context))
    try:
        write_findings(writer, list(_patterns(build, context)))
    except RecordShapeError as error:
        write_findings(
            writer, [Notice(unit.name, f"The selection patterns could not be worked out: {error}")]
        )


def _patterns(build: Build, context: Context) -> Iterator[Finding]:
    unit = context.unit
    matcher, rules = DAG_ISEL.result(build, unit), GLOBAL_ISEL.result(build, unit)
    assert matcher is not None
    if matcher.failure:
        raise RecordShapeError(matcher.failure)
    if rules and rules.failure:
        yield Notice(unit.name, f"What GlobalISel imports could not be worked out: {rules.failure}")
    imports = (rules.stdout.decode(errors="replace"), rules.stderr) if rules and not rules.failure else None
    yield from patterns.derive(context, matcher.stdout.decode(errors="replace"), imports)
