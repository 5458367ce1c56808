"""The passes that make a snapshot, the order in which their jobs start, and the order of the merge."""

from functools import partial

from webref.indexer.build import Build
from webref.indexer.jobs import Job
from webref.indexer.passes import (
    c_intrinsics,
    catalog,
    citing,
    codegen,
    compiling,
    conflicts,
    files,
    merging,
    navigation,
    opencl,
    porting,
    probing,
    registers,
    selection,
    tblgen,
)
from webref.model.source.corpus import Unit


def plan_jobs(build: Build, name: str, fingerprint: str) -> list[Job]:
    is_full = not build.corpus.quick
    units = sorted(build.corpus.units, key=lambda unit: unit.name)
    catalogs = {unit: catalog.job(build, unit) for unit in units}
    cpp, symbols = navigation.cpp_job(build), navigation.linking_job(build)
    stored_files, text_indexes = files.jobs(build)
    headers = c_intrinsics.jobs(build)
    probes = [*opencl.jobs(build), *probing.jobs(build), *registers.probe_jobs(build)]
    probes += porting.jobs(build, headers)
    classes = registers.class_jobs(build)
    code = compiling.shares(build)
    codegen_questions = codegen.questions(build)
    options_and_passes = codegen.jobs(build, codegen_questions)
    code_summary = compiling.summary(build, code, [*headers, *probes, *codegen_questions])
    decoders = conflicts.jobs(build)
    tests = citing.jobs(build) if is_full else []
    patterns = {unit: selection.jobs(build, unit) for unit in units}

    # Of two rows with one key the later stays, so the summary's entries replace the catalog's.
    # Links and notices are shown in this order.
    merged = [
        *headers,
        *code,
        *probes,
        cpp,
        *stored_files,
        symbols,
        *tests,
        *catalogs.values(),
        *decoders,
        *options_and_passes,
        *classes,
        *code_summary,
    ]
    merged += [job for jobs in patterns.values() for job in jobs]
    merge_and_names = merging.jobs(build, [job.part for job in merged if job.part], name, fingerprint)

    # The longest chains start first. With the common code, parsing C++ is the longest job.
    first = [cpp] if is_full else []
    for unit in sorted(build.corpus.units, key=partial(_source_size, build), reverse=True):
        first += tblgen.jobs(build, unit)
        first += [catalogs[unit]] if unit.target else []  # the others wait until the symbols are linked
        first.append(navigation.tablegen_job(build, unit))
        first += patterns[unit]
    compiled = [*compiling.checks(build), *headers, *code, *probes, *code_summary]
    compiled += [*codegen_questions, *options_and_passes]
    # Nothing waits for the text index, so it fills the other core while the names are indexed.
    last = [cpp, symbols, *catalogs.values(), *compiled, *tests, *text_indexes, *stored_files]
    return list(dict.fromkeys([*first, *decoders, *classes, *last, *merge_and_names]))


def _source_size(build: Build, unit: Unit) -> int:
    return sum(len(build.corpus.tree.read(path) or b"") for path in unit.files)
