"""Asks llc and clang what is not one subject's code on its own target."""

from webref.compiler.gpus.facts import gpu_facts
from webref.compiler.statements.facts import inline_assembly
from webref.indexer.build import Build
from webref.indexer.jobs import Job
from webref.indexer.passes.compiling import compile_job, compiled_units
from webref.model.instructions.inline_assembly import STATEMENT_TARGETS


def jobs(build: Build) -> list[Job]:
    found = []
    for unit in compiled_units(build.corpus) if build.compilers.llc else ():
        if build.compilers.clang and unit.known_target.name in STATEMENT_TARGETS:
            found.append(compile_job(build, unit, "inline assembly", inline_assembly))
        if unit.known_target.is_gpu:
            found.append(compile_job(build, unit, "occupancy and wait states", gpu_facts))
    return found
