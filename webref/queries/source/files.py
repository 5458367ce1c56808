"""Folders and files."""

import posixpath
from pathlib import PurePosixPath
from urllib.parse import quote

from msgspec import Struct

from webref.model.errors import NotFoundError
from webref.model.places import GENERATED_FOLDER
from webref.model.source.symbols import Diagnostic
from webref.queries.arguments import Arguments, Window
from webref.queries.page import nearest
from webref.queries.source.left_out import why_left_out
from webref.queries.source.lines import SourceLine, read_lines
from webref.search.file_table import FileTable
from webref.store.files import SourceFile
from webref.store.snapshot import Snapshot
from webref.store.symbols import Heading

# A file of up to this many lines is shown whole, so that the browser's own find works on it.
WHOLE_FILE_LINES = 20_000
_WHOLE_LEXED_LINES = 4_000  # for a file that is coloured as it is asked for
WINDOW_LINES = 512
_MOST_NEIGHBOURS = 5_000
# GitHub shows these as documents, without line numbers, unless it is asked for the plain text.
_RENDERED_UPSTREAM = (".rst", ".md", ".markdown", ".csv", ".tsv", ".pod", ".svg", ".ipynb")


class Child(Struct):
    name: str
    path: str
    is_folder: bool
    file_count: int
    line_count: int


class FolderPage(Struct):
    path: str
    children: list[Child]


class FilePage(Struct):
    path: str
    size: int
    sha256: str
    is_generated: bool
    upstream: str | None
    total: int
    window: Window
    lines: list[SourceLine]
    has_links: bool  # it is not plain text
    outline: list[Heading]  # left out of a window that `start` asks for
    diagnostics: list[Diagnostic]
    blame: str | None = None  # upstream, as is `history`
    history: str | None = None


def find_file(snapshot: Snapshot, path: str) -> SourceFile:
    file = snapshot.files.get(path)
    if file is None:
        name = path.rpartition("/")[2].lower()
        similar = snapshot.cached(FileTable).ending_with(name)[:5] or nearest(
            path, _neighbours(snapshot, path)
        )
        reason = why_left_out(snapshot, path)
        message = f"snapshot {snapshot.name} has no file {path[:200]!r}{f': {reason}' if reason else ''}"
        raise NotFoundError(message, name, [("file", "", other) for other in similar])
    return file


def _neighbours(snapshot: Snapshot, path: str) -> list[str]:
    """The files below the nearest folder that exists, or the first of them."""
    folders = (str(folder).removeprefix(".") for folder in PurePosixPath(path[:400]).parents)
    return next(filter(None, map(snapshot.files.walk, folders)), [])[:_MOST_NEIGHBOURS]


def is_stored(snapshot: Snapshot, path: str) -> bool:
    return snapshot.files.get(path) is not None


def upstream_url(snapshot: Snapshot, path: str) -> str | None:
    """Where the same file can be read upstream; also for a test that is quoted and not stored."""
    base = snapshot.manifest.provenance.upstream
    if not base or path.startswith(GENERATED_FOLDER):
        return None
    return base + quote(path) + ("?plain=1" if path.lower().endswith(_RENDERED_UPSTREAM) else "")


def _upstream_view(snapshot: Snapshot, path: str, view: str) -> str | None:
    """Another of GitHub's pages about the file."""
    address = upstream_url(snapshot, path)
    return address and address.partition("?")[0].replace("/blob/", f"/{view}/", 1)


def source_page(snapshot: Snapshot, path: str, arguments: Arguments) -> FolderPage | FilePage:
    path = path.strip("/")
    if snapshot.files.get(path) is None and (children := _children(snapshot, path)):
        return FolderPage(path, children)
    return file_page(snapshot, path, arguments)


def is_shown_whole(snapshot: Snapshot, file: SourceFile) -> bool:
    if file.line_count <= _WHOLE_LEXED_LINES:
        return True
    is_lexed = snapshot.manifest.is_wider(file.id) and not snapshot.symbols.has_outline(file.id)
    return not is_lexed and file.line_count <= WHOLE_FILE_LINES


def file_page(snapshot: Snapshot, path: str, arguments: Arguments) -> FilePage:
    file = find_file(snapshot, path)
    window = arguments.window(file.line_count if is_shown_whole(snapshot, file) else WINDOW_LINES)
    if line := arguments.number("line", 0):
        window = Window((min(line, file.line_count) - 1) // window.n * window.n if window.n else 0, window.n)
    outline = snapshot.symbols.outline(file.id)
    return FilePage(
        path=path,
        size=file.size,
        sha256=file.sha256,
        is_generated=path.startswith(GENERATED_FOLDER),
        upstream=upstream_url(snapshot, path),
        total=file.line_count,
        window=window,
        lines=read_lines(snapshot, file, window.start + 1, window.start + window.n),
        has_links=outline is not None,
        outline=outline.headings if outline and not arguments.text("start") else [],
        diagnostics=outline.diagnostics if outline else [],
        blame=_upstream_view(snapshot, path, "blame"),
        history=_upstream_view(snapshot, path, "commits"),
    )


def _children(snapshot: Snapshot, folder: str) -> list[Child]:
    children = [
        Child(name.rstrip("/"), posixpath.join(folder, name.rstrip("/")), name.endswith("/"), files, lines)
        for name, files, lines in snapshot.files.children(folder)
    ]
    return sorted(children, key=lambda child: (not child.is_folder, child.name.lower()))
