"""The jobs that work on the snapshot as a whole."""

from datetime import UTC, datetime
from pathlib import PurePosixPath

from webref.indexer.build import Build
from webref.model.facts import Entry, Notice
from webref.model.manifest import Manifest
from webref.search.build import index_entries, index_text
from webref.store.database import Database, writing
from webref.store.facts import Entries, Facts, write_findings
from webref.store.files import Files, write_files
from webref.store.snapshot import write_manifest


def store_files(build: Build) -> None:
    with writing(build.part("files")) as writer:
        write_files(writer, build.contents())
        write_findings(writer, map(_file_entry, build.paths()))
        write_findings(writer, (Notice("", text) for text in build.corpus.notices))


def _file_entry(path: str) -> Entry:
    return Entry(kind="file", unit="", name=path, aliases=(PurePosixPath(path).name,))


def index_source_text(build: Build) -> None:
    index_text(build.search_folder, build.contents())


def index_names(build: Build) -> None:
    """As in the merged snapshot, a later part's entry replaces an earlier one's."""
    found = (entry for part in build.parts() for entry in Entries(Database(part)).all())
    index_entries(build.search_folder, list({(e.kind, e.unit, e.name): e for e in found}.values()))


def merge_parts(build: Build, name: str, fingerprint: str) -> None:
    with writing(build.database) as writer:
        for part in build.parts():
            writer.merge(part)
    merged, corpus = Database(build.database), build.corpus
    files = list(Files(merged))
    manifest = Manifest(
        name=name,
        build_id=build.build_id,
        created=datetime.now(UTC).isoformat(timespec="microseconds"),
        fingerprint=fingerprint,
        provenance=corpus.provenance,
        units=corpus.units,
        counts=Entries(merged).counts(),
        file_count=len(files),
        line_count=sum(file.line_count for file in files),
        notices=tuple(Facts(merged).notices()),
        incomplete_chains=tuple(unit.name for unit in corpus.units if build.incomplete_mark(unit).exists()),
        quick=corpus.quick,
        cpus=corpus.cpus,
    )
    with writing(build.database) as writer:
        write_manifest(writer, manifest)
