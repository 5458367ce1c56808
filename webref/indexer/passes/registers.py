"""What only LLVM's tools know of registers: the inferred classes, and what inline assembly's codes give."""

from contextlib import closing
from functools import partial
from itertools import takewhile
from pathlib import Path

from msgspec import msgpack

from webref.catalog.registers.inferred import inferred_classes
from webref.compiler.asm_codes import probe_codes
from webref.indexer import reuse
from webref.indexer.build import Build
from webref.indexer.jobs import Job, storing
from webref.indexer.passes import catalog, compiling
from webref.model.errors import RecordShapeError
from webref.model.facts import Finding, Notice
from webref.model.registers.register_file import RegisterFile
from webref.model.source.corpus import Generated, Unit
from webref.sources.cmake import back_end_of
from webref.sources.register_info import BACK_END, Block, register_info
from webref.sources.tblgen import TblgenError
from webref.store.database import Database, Writer
from webref.store.facts import Facts, write_findings


def class_jobs(build: Build) -> list[Job]:
    units = [unit for unit in build.corpus.units if back_end_of(build.corpus.tree, unit, BACK_END)]
    return [
        storing(
            f"Infer {unit.name}'s register classes",
            build.work / f"{unit.name}.classes",
            partial(_store_classes, build, unit),
            [catalog.part(build, unit.name)],
        )
        for unit in (() if build.corpus.quick else units)
    ]


def probe_jobs(build: Build) -> list[Job]:
    units = compiling.compiled_units(build.corpus) if build.compilers.llc else ()
    return [compiling.compile_job(build, unit, "codes of inline assembly", probe_codes) for unit in units]


def _store_classes(build: Build, unit: Unit, writer: Writer) -> None:
    file = Facts(Database(catalog.part(build, unit.name))).get(RegisterFile, unit.name, "")
    findings: list[Finding]
    try:
        findings = list(inferred_classes(file, _listed_classes(build, unit))) if file else []
    except (TblgenError, RecordShapeError) as error:
        findings = [Notice(unit.name, f"The inferred register classes could not be worked out: {error}")]
    write_findings(writer, findings)


def _listed_classes(build: Build, unit: Unit) -> list[Block]:
    def produce() -> bytes:
        with closing(register_info(build.corpus.tblgen, build.corpus.tree, unit)) as blocks:
            return msgpack.encode(list(takewhile(lambda block: block.kind == "RegisterClass", blocks)))

    file = _cached_file(build, unit)
    reuse.ensure(file, produce)
    return msgpack.decode(reuse.load(file), type=list[Block])


def _cached_file(build: Build, unit: Unit) -> Path:
    stated = back_end_of(build.corpus.tree, unit, BACK_END)
    assert stated
    # The path only tells this product from others in the cache.
    return build.generated_file(unit, Generated("classes", stated.root, stated.flags))
