"""Reads the options and the passes of the code generator, and asks llc for each target's pipelines."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from webref.compiler.codegen.facts import options_and_passes
from webref.compiler.codegen.options import OptionListing, list_options
from webref.compiler.codegen.pipelines import pipelines
from webref.indexer.build import Build
from webref.indexer.jobs import Job, storing
from webref.indexer.passes.compiling import compile_job, compiled_units
from webref.model.codegen.passes import Pipelines
from webref.model.source.corpus import INTRINSICS
from webref.store.database import Database, Writer
from webref.store.facts import Facts, write_findings


def questions(build: Build) -> list[Job]:
    """Only `jobs` reads their parts."""
    units = compiled_units(build.corpus) if build.compilers.llc else []
    listing = [compile_job(build, unit, "options", list_options) for unit in units]
    return [*listing, *(compile_job(build, unit, "pipelines", pipelines) for unit in units)]


def jobs(build: Build, asked: Sequence[Job]) -> list[Job]:
    parts = [job.part for job in asked if job.part]
    job = storing("Read the options and passes", build.work / "codegen", partial(_store, build, parts), parts)
    return [job] if any(unit.name == INTRINSICS for unit in build.corpus.units) else []


def _store(build: Build, parts: Sequence[Path], writer: Writer) -> None:
    answers, corpus = [Facts(Database(part)) for part in parts], build.corpus
    listing = next((found for facts in answers for found in facts.all(OptionListing)), None)
    run = [found for facts in answers for found in facts.all(Pipelines)]
    paths = sorted({*corpus.files, *corpus.wider.digests})
    write_findings(writer, options_and_passes(build, paths, corpus.units, listing, run))
