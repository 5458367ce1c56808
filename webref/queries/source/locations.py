"""A pasted `file:line`, a compiler's message or a GitHub URL, as lines of the snapshot."""

import posixpath
from collections.abc import Sequence
from urllib.parse import unquote

from msgspec import Struct

from webref.queries.source.files import upstream_url
from webref.queries.source.left_out import why_left_out
from webref.search.file_table import FileTable, fitting
from webref.search.rules import FILE_AND_LINE, FILE_URL, MOST_PLACES, PROJECT_ROOT
from webref.store.snapshot import Snapshot


class FoundPlace(Struct):
    path: str
    line: int  # 0 for the whole file
    last_line: int
    text: str


class Location(Struct):
    places: list[FoundPlace]  # the likeliest first
    note: str | None = None
    upstream: str | None = None  # of a file that is left out


def location_in(snapshot: Snapshot, text: str, *, is_about_a_call: bool = False) -> Location | None:
    """None where the text names no place. A message about a call names a file of the user's."""
    pasted = FILE_URL.search(text) or FILE_AND_LINE.search(text)
    if pasted is None:
        return None
    is_url = pasted.re is FILE_URL
    path, line = unquote(pasted["path"]) if is_url else pasted["path"], int(pasted["line"] or 0)
    if is_about_a_call and not PROJECT_ROOT.match(_normal(path)):
        return None
    found = location_of(snapshot, path, line, int(pasted["last"] or 0))
    if is_url and line and not found.note and not _is_own_revision(snapshot, pasted["revision"]):
        found.note = (
            f"The address is of {pasted['revision'][:40]}, so its line may stand elsewhere in this snapshot."
        )
    return found


def location_of(snapshot: Snapshot, path: str, line: int, last_line: int = 0) -> Location:
    typed = _normal(path)
    rooted = PROJECT_ROOT.match(typed)
    paths = _nearest_files(snapshot, typed, rooted[1] if rooted else "")
    if not paths:
        return _left_out(snapshot, rooted[1] if rooted else typed, line, is_rooted=rooted is not None)
    found = Location([place_in(snapshot, path, line, last_line) for path in paths[:MOST_PLACES]])
    if found.places[0].line < line:
        found.note = f"This snapshot's file ends at line {found.places[0].line:,}."
    return found


def _normal(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def left_out_by_path(snapshot: Snapshot, wanted: Sequence[str]) -> Location | None:
    """For a search that found nothing: what its `path:` leads to may be left out."""
    table = snapshot.cached(FileTable)
    if len(wanted) != 1 or any(map(fitting(wanted[0], table.lower_paths), range(len(table.paths)))):
        return None
    typed = wanted[0].removeprefix("./")
    rooted = PROJECT_ROOT.match(typed if "." in typed else f"{typed.rstrip('/')}/")
    return _left_out(snapshot, rooted[1] if rooted else typed, 0, is_rooted=rooted is not None)


def _nearest_files(snapshot: Snapshot, typed: str, from_root: str) -> list[str]:
    """Those that share the longest end with the path. Of one that starts at the root, all must agree."""
    parts = typed.lower().split("/")
    namesakes = snapshot.cached(FileTable).ending_with(parts[-1])
    fewest = len(from_root.split("/"))
    for count in range(len(parts), fewest - 1, -1):
        end = "/" + "/".join(parts[-count:])
        if alike := [path for path in namesakes if f"/{path.lower()}".endswith(end)]:
            return sorted(alike, key=lambda path: posixpath.basename(path) != posixpath.basename(typed))
    return []


def place_in(snapshot: Snapshot, path: str, line: int, last_line: int = 0) -> FoundPlace:
    file = snapshot.files.get(path)
    assert file is not None
    line = min(line, file.line_count)
    text = "".join(snapshot.files.lines(file, line, line)).strip()
    return FoundPlace(path, line, min(last_line, file.line_count), text[:400])


def _left_out(snapshot: Snapshot, path: str, line: int, *, is_rooted: bool) -> Location:
    if not is_rooted:
        return Location([], f"Snapshot {snapshot.name} has no file {path[:200]}.{_options(snapshot)}")
    reason = why_left_out(snapshot, path)
    upstream = upstream_url(snapshot, path) if reason else None
    note = f"Snapshot {snapshot.name} has no file {path[:200]}{f': {reason}' if reason else ''}."
    return Location([], note, upstream and upstream + (f"#L{line}" if line else ""))


def _options(snapshot: Snapshot) -> str:
    """Those that may add a file of which only the name is known."""
    if snapshot.manifest.all_files:
        return ""
    wider = (
        " indexing without --quick adds the common code and the tests, and" if snapshot.manifest.quick else ""
    )
    return f" If it is one of LLVM's,{wider} --all-files adds every file."


def _is_own_revision(snapshot: Snapshot, revision: str) -> bool:
    provenance = snapshot.manifest.provenance
    is_tag = provenance.is_release and revision == f"llvmorg-{provenance.llvm_version}"
    return is_tag or (provenance.commit or "-").startswith(revision)
