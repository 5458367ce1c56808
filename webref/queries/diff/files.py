"""The text of what changed between two snapshots' files."""

from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import groupby

from msgspec import Struct

from webref.model.errors import NotFoundError
from webref.model.places import Place
from webref.queries.arguments import Window
from webref.queries.diff.blame import MAX_TRACED, Traces, are_by_one_tblgen
from webref.queries.source.left_out import why_left_out
from webref.queries.source.lines import SourceLine
from webref.store.snapshot import Snapshot
from webref.text.alignment import matching_blocks
from webref.text.lines import decode_text, split_lines
from webref.tracing.idleness import Idleness

MAX_HUNK_LINES = 500  # a longer one is cut into several

_CONTEXT = 3


class FileChange(Struct):
    path: str
    status: str  # added, removed or changed


class Run(Struct):
    """Lines with one sign. A removed line has its old number, and the others their new."""

    sign: str
    lines: list[SourceLine]
    counts: dict[int, int] = {}  # by line, the records that it changes
    is_idle: bool = False  # undoing this edit alone is known to change no record
    is_unblamed: bool = False  # every change has its cause, and none was traced through this edit

    def noted_apart(self) -> list[list[SourceLine]]:
        """Each line with a count by itself, and the others in stretches."""
        return [
            list(lines)
            for _, lines in groupby(self.lines, lambda each: each.line * (each.line in self.counts))
        ]


class Hunk(Struct):
    old_start: int
    new_start: int
    lines: list[str]
    runs: list[Run]


class FileDiffPage(Struct, kw_only=True):
    old: str
    new: str
    path: str
    status: str  # also `same`
    hunks: list[Hunk]
    total: int
    window: Window
    notices: list[str] = []


def changed_files(old: Snapshot, new: Snapshot) -> list[FileChange]:
    before, after = _digests(old, beside=new), _digests(new, beside=old)
    return [
        FileChange(path, "added" if path not in before else "removed" if path not in after else "changed")
        for path in sorted(before.keys() | after.keys())
        if before.get(path) != after.get(path)
    ]


def _digests(snapshot: Snapshot, beside: Snapshot) -> dict[str, str]:
    """A file is not gone where the other side was only indexed with fewer files, as with --quick."""
    held = {file.path for file in beside.files}
    return {
        file.path: file.sha256
        for file in snapshot.files
        if file.path in held or not (snapshot.manifest.is_wider(file.id) and why_left_out(beside, file.path))
    }


def is_evaluated(path: str, *snapshots: Snapshot) -> bool:
    return any(path in unit.files for snapshot in snapshots for unit in snapshot.manifest.units)


def file_diff_page(
    old: Snapshot, new: Snapshot, path: str, window: Window, traces: Traces | None
) -> FileDiffPage:
    had, has = (snapshot.files.read(path) for snapshot in (old, new))
    if had is None and has is None:
        raise NotFoundError(f"neither {old.name} nor {new.name} has the file {path[:200]!r}")
    hunks = hunks_of(*(split_lines(decode_text(data or b"")) for data in (had, has)))
    shown = window.of(hunks)
    notices = []
    if traces:
        _add_effects(shown, path, traces, _idleness(old, new, traces))
    elif hunks and is_evaluated(path, old, new):
        notices.append(f"The diff has over {MAX_TRACED:,} changes, too many to count those of each line.")
    return FileDiffPage(
        old=old.name,
        new=new.name,
        path=path,
        status="added" if had is None else "removed" if has is None else "same" if had == has else "changed",
        hunks=shown,
        total=len(hunks),
        window=window,
        notices=notices,
    )


def hunks_of(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    """Unlike in a patch, a side without lines in the hunk starts at the line that follows."""
    hunks: list[Hunk] = []
    for group in _Aligned(old, new).get_grouped_opcodes(_CONTEXT):
        rows = list(_rows(group, old, new))
        for start in range(0, len(rows), MAX_HUNK_LINES):
            hunk = Hunk(rows[start][1], rows[start][2], [], [])
            for sign, old_line, new_line, text in rows[start : start + MAX_HUNK_LINES]:
                hunk.lines.append(sign + text)
                if not hunk.runs or hunk.runs[-1].sign != sign:
                    hunk.runs.append(Run(sign, []))
                hunk.runs[-1].lines.append(SourceLine(old_line if sign == "-" else new_line, text))
            hunks.append(hunk)
    return hunks


class _Aligned(SequenceMatcher[str]):
    """For difflib's grouping into hunks."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__()
        self._blocks = matching_blocks(old, new)

    def get_matching_blocks(self) -> list[Match]:
        return self._blocks


def _rows(
    group: Sequence[tuple[str, int, int, int, int]], old: Sequence[str], new: Sequence[str]
) -> Iterator[tuple[str, int, int, str]]:
    for tag, old_start, old_end, new_start, new_end in group:
        if tag == "equal":
            yield from (
                (" ", old_start + at - new_start + 1, at + 1, new[at]) for at in range(new_start, new_end)
            )
        else:
            yield from (("-", at + 1, new_start + 1, old[at]) for at in range(old_start, old_end))
            yield from (("+", old_end + 1, at + 1, new[at]) for at in range(new_start, new_end))


def _add_effects(hunks: list[Hunk], path: str, traces: Traces, idleness: Idleness) -> None:
    counts = {(each.line, each.is_removed): each.records for each in traces.lines() if each.path == path}
    involved = set().union(*(blamed.involved for blamed in traces.blamed.values()))
    explains_all, patch = traces.explains_all, idleness.patch.file(path)
    for hunk in hunks:
        for runs in (
            list(runs) for is_edit, runs in groupby(hunk.runs, lambda run: run.sign != " ") if is_edit
        ):
            for run in runs:
                own = ((line.line, counts.get((line.line, run.sign == "-"))) for line in run.lines)
                run.counts = {line: count for line, count in own if count}
            edit = patch.edit_at(runs[0].lines[0].line, runs[0].sign == "-")
            assert edit
            lines = ((Place(path, line), is_old) for is_old in (True, False) for line in edit.lines(is_old))
            if not any(run.counts for run in runs):
                runs[-1].is_idle = idleness.is_idle(path, edit)
                runs[-1].is_unblamed = explains_all and involved.isdisjoint(lines)


def _idleness(old: Snapshot, new: Snapshot, traces: Traces) -> Idleness:
    paths = {path for side in (old, new) for unit in side.manifest.units for path in unit.files}
    return Idleness(old.files, new.files, paths, traces.finds_nothing and are_by_one_tblgen(old, new))
