"""Merges the jobs' databases into the snapshot's, and indexes its entries for search."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import groupby
from pathlib import Path

from webref.indexer.build import Build
from webref.indexer.jobs import Job
from webref.indexer.passes.catalog import chains_file
from webref.model.manifest import Manifest
from webref.search.index.build import index_entries
from webref.store.database import Database, writing
from webref.store.facts import Entries, Facts
from webref.store.files import Files
from webref.store.snapshot import Snapshot, write_manifest


def jobs(build: Build, parts: Sequence[Path], name: str, fingerprint: str) -> list[Job]:
    merge = partial(_merge, build, parts, name, fingerprint)
    reads = [*parts, *(chains_file(build, unit) for unit in build.corpus.units)]
    return [
        Job("Write the snapshot", merge, reads, [build.database]),
        Job("Index the names", partial(_index_names, build), [build.database], [build.search_folder]),
    ]


def _index_names(build: Build) -> None:
    snapshot = Snapshot(build.folder)
    index_entries(build.search_folder, snapshot.entries.all(), snapshot)


def _merge(build: Build, parts: Sequence[Path], name: str, fingerprint: str) -> None:
    with writing(build.database) as writer:
        for part in parts:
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
        incomplete_chains=tuple(unit.name for unit in corpus.units if chains_file(build, unit).read_text()),
        quick=corpus.quick,
        cpus=corpus.cpus,
        all_files=corpus.all_files,
        wider_files=_id_runs(sorted(file.id for file in files if file.path in corpus.wider.digests)),
    )
    with writing(build.database) as writer:
        write_manifest(writer, manifest)


def _id_runs(ids: Sequence[int]) -> tuple[tuple[int, int], ...]:
    runs = ([file for _, file in run] for _, run in groupby(enumerate(ids), lambda at: at[1] - at[0]))
    return tuple((run[0], run[-1] + 1) for run in runs)
