"""Reads and compiles the C intrinsics, and adds their headers to the snapshot's files."""

import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from webref.compiler.clang.driver import header_folder
from webref.compiler.clang.headers.facts import c_intrinsics, headers_of
from webref.indexer.build import Build
from webref.indexer.jobs import Job
from webref.indexer.passes.compiling import compile_job, compiled_units
from webref.indexer.passes.tblgen import evaluate_root
from webref.sources.corpus import Corpus
from webref.sources.tools import Compilers


def header_files(corpus: Corpus, compilers: Compilers) -> dict[str, Path]:
    """The headers and their .td files, by their paths in the snapshot."""
    if not compilers.clang or not compilers.llc:
        return {}
    folder = header_folder(compilers.clang)
    headers = (
        files for unit in compiled_units(corpus) for files in headers_of(unit, folder, corpus.tree).values()
    )
    return {path: real for files in headers for path, real in files.shown().items()}


def digests(files: Mapping[str, Path]) -> list[tuple[str, str]]:
    return [(path, hashlib.sha256(real.read_bytes()).hexdigest()) for path, real in files.items()]


def jobs(build: Build) -> list[Job]:
    """One for each unit. Dealing its names into shares would have each share parse every header again."""
    if not build.compilers.clang or not build.compilers.llc:
        return []
    folder = header_folder(build.compilers.clang)
    findings = partial(c_intrinsics, tree=build.corpus.tree, evaluate=partial(evaluate_root, build))
    return [
        compile_job(build, unit, "C intrinsics", findings)
        for unit in compiled_units(build.corpus)
        if headers_of(unit, folder, build.corpus.tree)
    ]
