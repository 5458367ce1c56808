"""Runs llvm-tblgen for a unit's records and its generated files, unless the cache has them."""

from functools import partial
from pathlib import PurePosixPath

from webref.indexer import reuse
from webref.indexer.build import Build
from webref.indexer.jobs import Job
from webref.model.records.record import RecordSet
from webref.model.source.corpus import Generated, Unit
from webref.sources.tblgen import dump_records, run_generator
from webref.tablegen.digests import add_digests
from webref.tablegen.evaluate import evaluate
from webref.tablegen.labels import add_labels
from webref.tablegen.packing import pack_records


def jobs(build: Build, unit: Unit) -> list[Job]:
    generating = (
        Job(
            f"Generate {PurePosixPath(output.path).name}",
            partial(generate_file, build, unit, output),
            writes=[build.generated_file(unit, output)],
        )
        for output in unit.generated
    )
    run = partial(evaluate_unit, build, unit)
    return [Job(f"Evaluate {unit.name}", run, writes=[build.evaluation_file(unit)]), *generating]


def evaluate_unit(build: Build, unit: Unit) -> None:
    def produce() -> bytes:
        records = evaluate_root(build, unit)
        add_digests(records)
        add_labels(records)
        return pack_records(records)

    reuse.ensure(build.evaluation_file(unit), produce)


def generate_file(build: Build, unit: Unit, generated: Generated) -> None:
    reuse.ensure(build.generated_file(unit, generated), partial(run_generator, build.corpus, unit, generated))


def evaluate_root(build: Build, unit: Unit) -> RecordSet:
    return evaluate(unit, build.corpus.tree, partial(dump_records, build.corpus.tblgen))
