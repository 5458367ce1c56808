"""Stores the source files, and indexes their text for search."""

from functools import partial
from pathlib import PurePosixPath

from webref.indexer.build import Build
from webref.indexer.jobs import Job, storing
from webref.model.facts import Entry, Notice
from webref.model.places import GENERATED_FOLDER
from webref.model.source.extent import is_in_default
from webref.search.index.build import index_text
from webref.store.database import Writer
from webref.store.facts import write_findings
from webref.store.files import write_files

_BYTES_IN_A_JOB = 200 << 20


def jobs(build: Build) -> tuple[list[Job], list[Job]]:
    """Those that store the files, and those that index their text. Each takes one run of the ids."""
    runs = _runs(build)
    stores, texts = [], []
    for number, run in enumerate(runs, 1):
        reads = build.generated_files(*build.corpus.units) if run.stop is None else []
        which = f" ({number} of {len(runs)})" if len(runs) > 1 else ""
        part = build.work / f"{number}.files"
        stores.append(storing(f"Store the files{which}", part, partial(_store, build, run), reads))
        texts.append(Job(f"Index the text{which}", partial(_index, build, run), reads, [build.search_folder]))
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


def _store(build: Build, files: slice, writer: Writer) -> None:
    corpus = build.corpus
    targets = {unit.target for unit in corpus.units if unit.target}
    # The names of a whole tree's files would slow down the search for every other name.
    paths = build.paths()[files]
    named = (path for path in paths if path not in corpus.wider.digests or is_in_default(targets, path))
    write_files(writer, ((path, build.read(path) or b"") for path in paths), files.start)
    write_findings(writer, map(_file_entry, named))
    write_findings(writer, (Notice("", text) for text in corpus.notices if not files.start))


def _file_entry(path: str) -> Entry:
    return Entry(kind="file", unit="", name=path, aliases=(PurePosixPath(path).name,))


def _index(build: Build, files: slice) -> None:
    index_text(build.search_folder, build.contents(files), files.start)
