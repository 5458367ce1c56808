"""Stores a unit's records, and the facts that the catalog derives from them."""

from functools import partial
from pathlib import Path

from webref.catalog.context import Context
from webref.catalog.findings import findings
from webref.indexer import manuals
from webref.indexer.build import Build
from webref.indexer.jobs import Job, storing
from webref.indexer.passes.tblgen import evaluate_root
from webref.model.records.record import RecordSet
from webref.model.source.corpus import INTRINSICS, Unit
from webref.sources.tools import tool_beside
from webref.store.database import Writer
from webref.store.facts import write_findings
from webref.store.records import write_records


def job(build: Build, unit: Unit) -> Job:
    fill, reads = partial(_store, build, unit), context_files(build, unit)
    return storing(f"Catalogue {unit.name}", part(build, unit.name), fill, reads, [chains_file(build, unit)])


def part(build: Build, unit: str) -> Path:
    return build.work / f"{unit}.catalog"


def parts(build: Build) -> list[Path]:
    return [part(build, unit.name) for unit in build.corpus.units]


def chains_file(build: Build, unit: Unit) -> Path:
    """Empty, unless the unit's chains may lack steps."""
    return build.work / f"{unit.name}.chains"


def context_files(build: Build, unit: Unit) -> list[Path]:
    """What `unit_context` reads."""
    evaluated = filter(None, (unit, _lender(build.corpus.units, unit)))
    return [*map(build.evaluation_file, evaluated), *build.generated_files(unit)]


def unit_context(build: Build, unit: Unit) -> Context:
    corpus, records = build.corpus, build.records(unit)
    context = Context(
        unit, records, build, corpus.files, corpus.units, corpus.provenance, partial(evaluate_root, build)
    )
    context.manuals = manuals.handed(build.work, unit)
    context.find_tool = partial(tool_beside, corpus.tblgen, corpus.build_dir)
    if shared := _lender(corpus.units, unit):
        context.borrowed = _repeated(records, build.records(shared))
        context.borrowed_files = frozenset(shared.files)
    return context


def _store(build: Build, unit: Unit, writer: Writer) -> None:
    context = unit_context(build, unit)
    write_records(writer, unit.name, [record for record in context.records if context.owns(record)])
    write_findings(writer, findings(context))
    chains_file(build, unit).write_text("" if context.records.chains_complete else "incomplete")


def _lender(units: tuple[Unit, ...], unit: Unit) -> Unit | None:
    """Intrinsics, for a unit that includes it and so repeats its records."""
    includes = (other for other in units if other.name == INTRINSICS and other.root in unit.files)
    return next((other for other in includes if other != unit), None)


def _repeated(records: RecordSet, shared: RecordSet) -> frozenset[str]:
    return frozenset(
        record.name
        for record in shared
        if (own := records.get(record.name))
        and (own.digest, own.class_digest) == (record.digest, record.class_digest)
    )
