"""Folders and files."""

from urllib.parse import quote

from msgspec import Struct

from webref.model.errors import NotFoundError
from webref.model.places import GENERATED_FOLDER
from webref.model.symbols import Diagnostic
from webref.queries.arguments import Arguments, Window
from webref.queries.page import nearest
from webref.queries.source.lines import SourceLine, read_lines
from webref.store.files import SourceFile
from webref.store.snapshot import Snapshot
from webref.store.symbols import Heading

# A file of up to this many lines is shown whole, so that the browser's own find works on it.
WHOLE_FILE_LINES = 20_000
WINDOW_LINES = 512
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


def find_file(snapshot: Snapshot, path: str) -> SourceFile:
    file = snapshot.files.get(path)
    if file is None:
        paths = snapshot.files.walk("")
        name = path.rpartition("/")[2].lower()
        similar = [other for other in paths if other.lower().endswith(f"/{name}")][:5] or nearest(path, paths)
        message = f"snapshot {snapshot.name} has no file {path[:200]!r}"
        raise NotFoundError(message, name, [("file", "", other) for other in similar])
    return file


def upstream_url(snapshot: Snapshot, path: str) -> str | None:
    """Where the same file can be read upstream; also for a test that is quoted and not stored."""
    base = snapshot.manifest.provenance.upstream
    if not base or path.startswith(GENERATED_FOLDER):
        return None
    return base + quote(path) + ("?plain=1" if path.lower().endswith(_RENDERED_UPSTREAM) else "")


def source_page(snapshot: Snapshot, path: str, arguments: Arguments) -> FolderPage | FilePage:
    path = path.strip("/")
    if snapshot.files.get(path) is None and (paths := snapshot.files.walk(path)):
        return FolderPage(path, _children(snapshot, path, paths))
    return file_page(snapshot, path, arguments)


def file_page(snapshot: Snapshot, path: str, arguments: Arguments) -> FilePage:
    file = find_file(snapshot, path)
    window = arguments.window(file.line_count if file.line_count <= WHOLE_FILE_LINES else WINDOW_LINES)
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
    )


def _children(snapshot: Snapshot, folder: str, paths: list[str]) -> list[Child]:
    prefix = f"{folder}/" if folder else ""
    children: dict[str, Child] = {}
    for path in paths:
        name, slash, _ = path.removeprefix(prefix).partition("/")
        child = children.setdefault(name, Child(name, prefix + name, bool(slash), 0, 0))
        child.file_count += 1
        child.line_count += find_file(snapshot, path).line_count
    return sorted(children.values(), key=lambda child: (not child.is_folder, child.name.lower()))
