"""Has llvm-tblgen generate each target's disassembler, for the decoding conflicts that it reports."""

from functools import partial

from webref.catalog.encodings.conflicts import conflict_findings
from webref.indexer.back_ends import BackEnd
from webref.indexer.build import Build
from webref.indexer.jobs import Job, storing
from webref.model.source.corpus import Unit
from webref.store.database import Writer
from webref.store.facts import write_findings

_DISASSEMBLER = BackEnd("--gen-disassembler", keeps_output=False)


def jobs(build: Build) -> list[Job]:
    found = []
    for unit in build.corpus.units:
        if reads := _DISASSEMBLER.files(build, unit):
            title, part = f"Read {unit.name}'s decoding conflicts", build.work / f"{unit.name}.conflicts"
            found += [
                *_DISASSEMBLER.jobs(build, unit),
                storing(title, part, partial(_store, build, unit), reads),
            ]
    return found


def _store(build: Build, unit: Unit, writer: Writer) -> None:
    run = _DISASSEMBLER.result(build, unit)
    assert run is not None
    write_findings(writer, conflict_findings(unit.name, run))
