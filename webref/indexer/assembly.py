"""The jobs that work on the snapshot as a whole."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import groupby
from pathlib import PurePosixPath

from webref.indexer.build import EVERY_FILE, Build
from webref.indexer.jobs import Job
from webref.model.facts import Entry, Notice
from webref.model.manifest import Manifest
from webref.model.places import GENERATED_FOLDER
from webref.model.source.extent import is_in_default
from webref.search.index.build import index_entries, index_text
from webref.store.database import Database, writing
from webref.store.facts import Entries, Facts, write_findings
from webref.store.files import Files, write_files
from webref.store.snapshot import Snapshot, write_manifest

_BYTES_IN_A_JOB = 200 << 20


def file_jobs(build: Build, generations: Sequence[Job]) -> tuple[list[Job], list[Job]]:
    """Those that store the files, and those that index their text. Each takes one run of the ids."""
    runs = _runs(build)
    stores, texts = [], []
    for number, run in enumerate(runs, 1):
        needs, which = (
            generations if run.stop is None else (),
            f" ({number} of {len(runs)})" * (len(runs) > 1),
        )
        stores.append(Job(f"Store the files{which}", partial(store_files, build, run), needs))
        texts.append(Job(f"Index the text{which}", partial(index_source_text, build, run), needs))
    return stores, texts


def _runs(build: Build) -> list[slice]:
    """The last holds the generated files, so the others need not wait for those."""
    sizes, starts, size = build.corpus.wider.sizes, [0], 0
    for file, path in enumerate(build.paths() if sizes else ()):
        is_generated = path.startswith(GENERATED_FOLDER)
        if file and (size > _BYTES_IN_A_JOB or is_generated):
            starts.append(file)
            size = 0
        if is_generated:
            break
        size += sizes.get(path, 0)
    return [slice(*ends) for ends in zip(starts, [*starts[1:], None], strict=True)]


def store_files(build: Build, files: slice = EVERY_FILE) -> None:
    corpus = build.corpus
    targets = {unit.target for unit in corpus.units if unit.target}
    # The names of a whole tree's files would slow down the search for every other name.
    paths = build.paths()[files]
    named = (path for path in paths if path not in corpus.wider.digests or is_in_default(targets, path))
    with writing(build.part(f"files-{files.start}")) as writer:
        write_files(writer, ((path, build.read(path) or b"") for path in paths), files.start)
        write_findings(writer, map(_file_entry, named))
        write_findings(writer, (Notice("", text) for text in corpus.notices if not files.start))


def _file_entry(path: str) -> Entry:
    return Entry(kind="file", unit="", name=path, aliases=(PurePosixPath(path).name,))


def index_source_text(build: Build, files: slice = EVERY_FILE) -> None:
    index_text(build.search_folder, build.contents(files), files.start)


def index_names(build: Build) -> None:
    snapshot = Snapshot(build.folder)
    index_entries(build.search_folder, snapshot.entries.all(), snapshot)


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
        all_files=corpus.all_files,
        wider_files=_id_runs(sorted(file.id for file in files if file.path in corpus.wider.digests)),
    )
    with writing(build.database) as writer:
        write_manifest(writer, manifest)


def _id_runs(ids: Sequence[int]) -> tuple[tuple[int, int], ...]:
    runs = ([file for _, file in run] for _, run in groupby(enumerate(ids), lambda at: at[1] - at[0]))
    return tuple((run[0], run[-1] + 1) for run in runs)
