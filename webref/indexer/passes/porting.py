"""Compiles each unit's portable C intrinsics for the other units."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from webref.compiler.subjects.ported import compile_ported
from webref.compiler.workshop import Share, Workshop
from webref.indexer.build import Build
from webref.indexer.jobs import WORKERS, Job
from webref.indexer.passes.compiling import compile_job, compiled_units
from webref.model.facts import Finding
from webref.model.intrinsics.c_intrinsics import CIntrinsics
from webref.store.database import Database
from webref.store.facts import Facts


def jobs(build: Build, headers: Sequence[Job]) -> list[Job]:
    """`headers` are the jobs that store the C intrinsics."""
    units, parts = compiled_units(build.corpus), [job.part for job in headers if job.part]
    if not parts or len({unit.target for unit in units}) < 2:
        return []
    made = (
        compile_job(build, unit, "ports of C intrinsics", partial(_compile, parts), Share(number, WORKERS))
        for unit in units
        for number in range(WORKERS)
    )
    return [replace(job, reads=[*job.reads, *parts]) for job in made]


def _compile(parts: Sequence[Path], workshop: Workshop) -> Iterator[Finding]:
    pages = (page for part in parts for page in Facts(Database(part)).all(CIntrinsics))
    return compile_ported(workshop, (page for page in pages if page.unit != workshop.unit.name))
