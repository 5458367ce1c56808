"""Asks llc and clang what is not one subject's code on its own target."""

from webref.compiler.gpus.facts import gpu_facts
from webref.compiler.statements.facts import has_statements, inline_assembly
from webref.indexer.build import Build
from webref.indexer.jobs import Job
from webref.indexer.passes.compiling import compile_job, compiled_units


def jobs(build: Build) -> list[Job]:
    found = []
    for unit in compiled_units(build.corpus) if build.compilers.llc else ():
        if build.compilers.clang and has_statements(unit):
            found.append(compile_job(build, unit, "inline assembly", inline_assembly))
        if unit.known_target.is_gpu:
            found.append(compile_job(build, unit, "occupancy and wait states", gpu_facts))
    return found
