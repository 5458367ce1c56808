"""The jobs that turn identifiers into links."""

import posixpath
from collections.abc import Iterable, Iterator
from pathlib import Path

import zstandard
from msgspec import msgpack

from webref.catalog.context import Context
from webref.cpp.analysis import CPP_SUFFIXES, analyse_program, searchable_entries
from webref.indexer import reuse
from webref.indexer.build import Build
from webref.indexer.linking import Linker
from webref.indexer.record_uses import RecordUses, record_uses
from webref.model.source.corpus import INTRINSICS, Unit
from webref.model.source.extent import COMMON_CODE
from webref.model.source.homes import units_of_file
from webref.model.source.symbols import FileAnalysis
from webref.store.database import writing
from webref.store.facts import write_findings
from webref.tablegen.analysis import analyse_file, analyse_unit
from webref.text.lines import decode_text


def analyse_unit_files(build: Build, context: Context) -> None:
    """Analyses a unit's TableGen files, which takes its records."""
    unit = context.unit
    own = [path for path in unit.files if units_of_file(context.units, path)[0] == unit]
    _save(build, analyse_unit(unit, context.tree, context.records, own))
    _uses_file(build, unit).write_bytes(msgpack.encode(record_uses(context)))


def analyse_other_files(build: Build) -> None:
    """Analyses the C++ files, and the TableGen files that no unit includes."""
    units = build.corpus.units
    known = frozenset(build.paths())
    included = {path for unit in units for path in unit.files}
    paths = [path for path in _navigable(build) if path not in included]
    _save(build, (analyse_file(path, _text(build, path), known) for path in paths if path.endswith(".td")))
    texts = {path: _text(build, path) for path in paths if path.endswith(CPP_SUFFIXES)}
    folders = {posixpath.dirname(unit.root) for unit in units if unit.target}
    with writing(build.part("cpp")) as writer:
        for analysis in analyse_program(texts, folders, known, is_complete=_has_common_code(build)):
            _save(build, [analysis])
            write_findings(writer, searchable_entries(analysis))


def link_symbols(build: Build) -> None:
    """Joins the analyses into `build.part("symbols")`. Runs after both, with gen/ complete."""
    units = build.corpus.units
    with writing(build.part("symbols")) as writer:
        linker = Linker(writer, build.paths(), {path for unit in units for path in unit.files})
        for unit in sorted(units, key=lambda unit: unit.name != INTRINSICS):
            linker.add_records(
                unit.name, msgpack.decode(_uses_file(build, unit).read_bytes(), type=RecordUses)
            )
            for output in unit.generated:
                linker.add_generated(output.path, _text(build, output.path))
        for analysis in _saved(build):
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


def _analysis_file(build: Build, path: str) -> Path:
    return build.work / f"{reuse.digest([path])}.analysis"


def _save(build: Build, analyses: Iterable[FileAnalysis]) -> None:
    for analysis in analyses:
        _analysis_file(build, analysis.path).write_bytes(zstandard.compress(msgpack.encode(analysis), 1))


def _saved(build: Build) -> Iterator[FileAnalysis]:
    paths = sorted(_navigable(build), key=lambda path: not path.endswith(CPP_SUFFIXES))
    files = (_analysis_file(build, path) for path in paths)
    return (msgpack.decode(reuse.load(file), type=FileAnalysis) for file in files if file.exists())
