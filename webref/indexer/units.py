"""The jobs that each unit goes through."""

from functools import partial

from webref.catalog.context import Context
from webref.catalog.findings import findings
from webref.indexer import manuals, navigation, reuse
from webref.indexer.build import Build
from webref.model.records.record import RecordSet
from webref.model.source.corpus import INTRINSICS, Generated, Unit
from webref.sources.tblgen import dump_records, run_generator
from webref.sources.tools import tool_beside
from webref.store.database import writing
from webref.store.facts import write_findings
from webref.store.records import write_records
from webref.tablegen.digests import add_digests
from webref.tablegen.evaluate import evaluate
from webref.tablegen.labels import add_labels
from webref.tablegen.packing import pack_records


def lender(units: tuple[Unit, ...], unit: Unit) -> Unit | None:
    """Intrinsics, for a unit that includes it and so repeats its records."""
    includes = (other for other in units if other.name == INTRINSICS and other.root in unit.files)
    return next((other for other in includes if other != unit), None)


def evaluate_unit(build: Build, unit: Unit) -> None:
    def produce() -> bytes:
        records = evaluate_root(build, unit)
        add_digests(records)
        add_labels(records)
        return pack_records(records)

    reuse.ensure(build.evaluation_file(unit), produce)


def generate_file(build: Build, unit: Unit, generated: Generated) -> None:
    reuse.ensure(build.generated_file(unit, generated), partial(run_generator, build.corpus, unit, generated))


def unit_context(build: Build, unit: Unit) -> Context:
    corpus, records = build.corpus, build.records(unit)
    context = Context(
        unit, records, build, corpus.files, corpus.units, corpus.provenance, partial(evaluate_root, build)
    )
    context.manuals = manuals.handed(build.work, unit)
    context.find_tool = partial(tool_beside, corpus.tblgen, corpus.build_dir)
    if shared := lender(corpus.units, unit):
        context.borrowed = _repeated(records, build.records(shared))
        context.borrowed_files = frozenset(shared.files)
    return context


def store_unit(build: Build, unit: Unit) -> None:
    context = unit_context(build, unit)
    with writing(build.part(f"unit-{unit.name}")) as writer:
        write_records(writer, unit.name, [record for record in context.records if context.owns(record)])
        write_findings(writer, findings(context))
    if not context.records.chains_complete:
        build.incomplete_mark(unit).touch()


def analyse_unit(build: Build, unit: Unit) -> None:
    navigation.analyse_unit_files(build, unit_context(build, unit))


def evaluate_root(build: Build, unit: Unit) -> RecordSet:
    return evaluate(unit, build.corpus.tree, partial(dump_records, build.corpus.tblgen))


def _repeated(records: RecordSet, shared: RecordSet) -> frozenset[str]:
    return frozenset(
        record.name
        for record in shared
        if (own := records.get(record.name))
        and (own.digest, own.class_digest) == (record.digest, record.class_digest)
    )
