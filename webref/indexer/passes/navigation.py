"""Turns identifiers into links."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import zstandard
from msgspec import msgpack

from webref.cpp.analysis import CPP_SUFFIXES, analyse_program, searchable_entries
from webref.indexer.build import Build
from webref.indexer.jobs import Job, storing
from webref.indexer.passes.catalog import context_files, unit_context
from webref.indexer.symbols.linking import Linker
from webref.indexer.symbols.record_uses import RecordUses, record_uses
from webref.model.source.corpus import INTRINSICS, Unit
from webref.model.source.extent import COMMON_CODE
from webref.model.source.homes import units_of_file
from webref.model.source.symbols import FileAnalysis
from webref.store.database import Writer
from webref.store.facts import write_findings
from webref.tablegen.analysis import analyse_file, analyse_unit
from webref.text.lines import decode_text


def tablegen_job(build: Build, unit: Unit) -> Job:
    run, writes = partial(_analyse_unit, build, unit), [_analyses_file(build, unit), _uses_file(build, unit)]
    return Job(f"Read the names in {unit.name}", run, context_files(build, unit), writes)


def cpp_job(build: Build) -> Job:
    """Also for the TableGen files that no unit includes."""
    fill = partial(_analyse_other_files, build)
    return storing("Parse C++", build.work / "cpp", fill, writes=[_analyses_file(build, None)])


def linking_job(build: Build) -> Job:
    units = build.corpus.units
    analyses = [_analyses_file(build, unit) for unit in (*units, None)]
    reads = [*analyses, *(_uses_file(build, unit) for unit in units), *build.generated_files(*units)]
    return storing("Link symbols", build.work / "symbols", partial(_link, build, analyses), reads)


def _analyse_unit(build: Build, unit: Unit) -> None:
    context = unit_context(build, unit)
    own = [path for path in unit.files if units_of_file(context.units, path)[0] == unit]
    _save(_analyses_file(build, unit), analyse_unit(unit, context.tree, context.records, own))
    _uses_file(build, unit).write_bytes(msgpack.encode(record_uses(context)))


def _analyse_other_files(build: Build, writer: Writer) -> None:
    units = build.corpus.units
    known = frozenset(build.paths())
    included = {path for unit in units for path in unit.files}
    paths = [path for path in _navigable(build) if path not in included]
    texts = {path: _text(build, path) for path in paths if path.endswith(CPP_SUFFIXES)}
    folders = {posixpath.dirname(unit.root) for unit in units if unit.target}

    def analyses() -> Iterator[FileAnalysis]:
        yield from (analyse_file(path, _text(build, path), known) for path in paths if path.endswith(".td"))
        for analysis in analyse_program(texts, folders, known, is_complete=_has_common_code(build)):
            write_findings(writer, searchable_entries(analysis))
            yield analysis

    _save(_analyses_file(build, None), analyses())


def _link(build: Build, analyses: Sequence[Path], writer: Writer) -> None:
    units = build.corpus.units
    linker = Linker(writer, build.paths(), {path for unit in units for path in unit.files})
    for unit in sorted(units, key=lambda unit: unit.name != INTRINSICS):
        linker.add_records(unit.name, msgpack.decode(_uses_file(build, unit).read_bytes(), type=RecordUses))
        for output in unit.generated:
            linker.add_generated(unit.name, output.path, _text(build, output.path))
    for analysis in _saved(build, analyses):
        names = [unit.name for unit in units_of_file(units, analysis.path)]
        linker.add_file(analysis, _text(build, analysis.path), names)
    linker.finish()


def _navigable(build: Build) -> list[str]:
    """A quick snapshot's files come last, so that theirs is the entry of a name that several define."""
    wider = build.corpus.wider.digests if _has_common_code(build) else ()
    return [*(path for path in wider if path.startswith(COMMON_CODE)), *build.corpus.files]


def _has_common_code(build: Build) -> bool:
    return not build.corpus.quick and any(unit.target for unit in build.corpus.units)


def _text(build: Build, path: str) -> str:
    return decode_text(build.read(path) or b"")


def _uses_file(build: Build, unit: Unit) -> Path:
    return build.work / f"{unit.name}.uses"


def _analyses_file(build: Build, unit: Unit | None) -> Path:
    return build.work / (f"{unit.name}.analyses" if unit else "other-analyses")


def _save(file: Path, analyses: Iterable[FileAnalysis]) -> None:
    """Each is compressed by itself, as all of them at once would take gigabytes."""
    packed = {analysis.path: zstandard.compress(msgpack.encode(analysis), 1) for analysis in analyses}
    file.write_bytes(msgpack.encode(packed))


def _saved(build: Build, files: Sequence[Path]) -> Iterator[FileAnalysis]:
    packed: dict[str, bytes] = {}
    for file in files:
        packed |= msgpack.decode(file.read_bytes())
    for path in sorted(_navigable(build), key=lambda path: not path.endswith(CPP_SUFFIXES)):
        if path in packed:
            yield msgpack.decode(zstandard.decompress(packed[path]), type=FileAnalysis)
