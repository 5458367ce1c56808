"""Compiles OpenCL's builtins for each GPU's unit, with libclc's bitcode."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from webref.compiler.opencl.facts import compile_opencl
from webref.compiler.workshop import Share, Workshop
from webref.indexer.build import Build
from webref.indexer.jobs import WORKERS, Job
from webref.indexer.passes import catalog
from webref.indexer.passes.compiling import compile_job, compiled_units
from webref.model.errors import WebrefError
from webref.model.facts import Finding
from webref.model.source.corpus import OPENCL, Report
from webref.sources.corpus import Corpus
from webref.sources.layout import major_of
from webref.sources.libclc import install_libclc
from webref.sources.tools import Compilers
from webref.store.database import Database
from webref.store.facts import Facts
from webref.tools.libclc import Libclc, installed_libclc, is_built_for


def with_libclc(corpus: Corpus, compilers: Compilers, report: Report) -> Compilers:
    """Like clang, it is downloaded only for an llvm-tblgen that webref installed."""
    clang = compilers.clang
    if not clang or not compilers.llc or all(unit.name != OPENCL for unit in corpus.units):
        return compilers
    major, found, notices = major_of(clang.version), {}, []
    for unit in compiled_units(corpus):
        if is_built_for(triple := unit.known_target.triple):
            why = f"there is no libclc {major} for {triple} beside clang or in /usr"
            library = installed_libclc(triple, major, clang.path)
            if library is None and corpus.tblgen.installed:
                try:
                    install_libclc(major, report)
                    why = f"libclc-{major} has no bitcode for {triple}"
                    library = installed_libclc(triple, major)
                except WebrefError as error:
                    why = str(error)
            if library:
                found[unit.name] = library
            else:
                notices.append(f"OpenCL's builtins are not compiled for {unit.name}: {why}.")
    return replace(compilers, libclc=found, notices=(*compilers.notices, *notices))


def digests(compilers: Compilers) -> list[str]:
    return [hashlib.sha256(library.path.read_bytes()).hexdigest() for library in compilers.libclc.values()]


def jobs(build: Build) -> list[Job]:
    made = (
        compile_job(build, unit, "OpenCL builtins", partial(_compile, build, library), Share(number, WORKERS))
        for unit in build.corpus.units
        if (library := build.compilers.libclc.get(unit.name))
        for number in range(WORKERS)
    )
    return [replace(job, reads=[*job.reads, catalog.part(build, OPENCL)]) for job in made]


def _compile(build: Build, library: Libclc, workshop: Workshop) -> Iterator[Finding]:
    return compile_opencl(workshop, library, Facts(Database(catalog.part(build, OPENCL))))
