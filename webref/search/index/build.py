"""Writes the Whoosh index: a folder for the source text, and one for the entries."""

from collections.abc import Iterable
from pathlib import Path

from webref.model.facts import Entry
from webref.search.index.folder import write_version
from webref.search.index.name_rows import name_rows
from webref.search.index.name_table import write_name_index
from webref.search.index.text_index import write_text_index
from webref.store.snapshot import Snapshot


def index_text(folder: Path, contents: Iterable[tuple[str, bytes]], first_file: int = 0) -> None:
    """Indexes the text of files whose ids count up from `first_file`."""
    write_text_index(folder, (data for _, data in contents), first_file)


def index_entries(folder: Path, entries: Iterable[Entry], snapshot: Snapshot) -> None:
    """Indexes the entries, with what their snapshot knows of them. It can run beside `index_text`."""
    write_name_index(folder, name_rows(snapshot, list(entries)))
    write_version(folder)


def index_snapshot(folder: Path, snapshot: Snapshot) -> None:
    """Both halves again, from the snapshot's SQLite file alone."""
    files = sorted(snapshot.files, key=lambda file: file.id)
    index_text(folder, ((file.path, snapshot.files.read(file.path) or b"") for file in files))
    index_entries(folder, snapshot.entries.all(), snapshot)
