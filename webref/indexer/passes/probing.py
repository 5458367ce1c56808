"""Asks llc and clang what is not one subject's code on its own target."""

from webref.compiler.gpus.facts import gpu_facts
from webref.indexer.build import Build
from webref.indexer.jobs import Job
from webref.indexer.passes.compiling import compile_job, compiled_units


def jobs(build: Build) -> list[Job]:
    units = compiled_units(build.corpus) if build.compilers.llc else []
    gpus = [unit for unit in units if unit.known_target.is_gpu]
    return [compile_job(build, unit, "occupancy and wait states", gpu_facts) for unit in gpus]
