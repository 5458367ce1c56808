"""The files that a search finds, in their groups, with their first matching lines."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec import Struct

from webref.model.source.extent import GROUPS, Group
from webref.search.file_table import FileTable
from webref.search.filters import files_passing
from webref.search.text.lines import MatchedLine, matched_lines
from webref.search.text.source import EXHAUSTIVE, FILES_AT_A_GLANCE, GLANCE, THOROUGH, FileHits, SourceSearch
from webref.search.understand import Question
from webref.store import pacing
from webref.store.files import SourceFile
from webref.store.snapshot import Snapshot

COUNTED_CHUNKS = 1_000  # unless `n` asks for it, lines are counted only where so few chunks hold them

_COSTLY_CHUNKS = 10_000
_PREVIEW_LINES = 30  # shared among the files, though each shows at least _FEWEST_LINES
_FEWEST_LINES = 3
_FILES_IN_A_READ = 64


class FoundFile(Struct):
    path: str
    count: int
    lines: list[MatchedLine]
    truncated: bool = False  # the count is a lower bound
    group: Group = "source"


class FoundGroup(Struct):
    name: Group
    files: int
    lines: int | None  # None where only its files were counted
    truncated: bool = False  # the counts are lower bounds


class FoundFiles(Struct, kw_only=True):
    """The part of a search's page that is about files. With a chosen group, the totals are that group's."""

    files: list[FoundFile] = []
    total_files: int = 0
    total_lines: int = 0
    truncated: bool = False  # `total_lines` is a lower bound
    counts_files: bool = False  # that is so only because counting was spared, and `total_files` is exact
    groups: list[FoundGroup] = []


def files_by_path(snapshot: Snapshot, question: Question, window: slice, group: str | None) -> FoundFiles:
    table = snapshot.cached(FileTable)
    passing = files_passing(question.filters.values(), range(len(table.paths)))
    by_group = _by_group(table, table.in_order(passing))
    listed = [file for name, files in by_group.items() if group in (None, name) for file in files]
    return FoundFiles(
        files=[FoundFile(table.paths[file], 0, [], group=table.group(file)) for file in listed[window]],
        total_files=len(listed),
        groups=[FoundGroup(name, len(files), None) for name, files in by_group.items() if files],
    )


class FileSearch:
    def __init__(
        self, snapshot: Snapshot, question: Question, *, is_glance: bool, counts_lines: bool
    ) -> None:
        query, is_large = question.query, not snapshot.manifest.quick
        effort = GLANCE if is_glance else EXHAUSTIVE if counts_lines and is_large else THOROUGH
        self._search = SourceSearch(snapshot, query, effort)
        self._snapshot, self._filters, self._is_glance = snapshot, question.filters, is_glance
        self._counts_lines = not is_glance and (counts_lines or not is_large)
        self._chunks_to_count = GLANCE.most_chunks if is_glance else COUNTED_CHUNKS
        # For a pasted line or a few words, the lines that have them all are the ones that were meant.
        self._seeks_all_terms = len(query.groups) > 1 and not any(term.field for term in query.terms)
        self._counted: dict[int, FileHits] = {}

    def find(self, window: slice, group: str | None) -> FoundFiles:
        search = self._search
        candidates = files_passing(self._filters.values(), search.candidates())
        if self._is_glance and not search.is_one_word:
            tallies = self._glimpse(candidates)
        else:
            by_group = _by_group(search.table, candidates)
            chosen_first = sorted(GROUPS, key=lambda name: name != group)
            tallies = {name: self._tally(name, by_group[name], group) for name in chosen_first}
        chosen = [tallies[name] for name in GROUPS if group in (None, name)]
        listed = [file for _, files in chosen for file in files]
        is_cut = any(tally.truncated for tally, _ in chosen)
        counts_files = any(tally.lines is None for tally, _ in chosen)
        shown = self._shown(listed[:FILES_AT_A_GLANCE] if self._is_glance else listed[window])
        return FoundFiles(
            files=shown,
            total_files=len(listed),
            total_lines=sum(self._counted[file].count for file in self._counted.keys() & listed),
            truncated=is_cut or counts_files,
            counts_files=counts_files and not is_cut,
            groups=[tally for tally, files in map(tallies.__getitem__, GROUPS) if files or tally.truncated],
        )

    def _glimpse(self, candidates: Iterable[int]) -> dict[Group, tuple[FoundGroup, list[int]]]:
        """Reads files in order until the effort is spent, and asks no further shard."""
        found = self._count(map(self._snapshot.files.with_id, candidates))
        return {
            name: (FoundGroup(name, len(files), self._lines_in(files), self._search.is_cut), files)
            for name, files in _by_group(self._search.table, found).items()
        }

    def _tally(self, name: Group, candidates: list[int], group: str | None) -> tuple[FoundGroup, list[int]]:
        search = self._search
        must_count = self._counts_lines and group in (None, name)
        if must_count and search.cost(candidates, _COSTLY_CHUNKS) > _COSTLY_CHUNKS:
            pacing.declare_costly()
        cost = 0 if must_count else search.cost(candidates, self._chunks_to_count)
        if cost <= self._chunks_to_count:
            self._chunks_to_count -= cost
            files = self._count(self._stored(candidates))
            return FoundGroup(name, len(files), self._lines_in(files), search.is_cut), files
        files = search.matching(candidates)
        if self._seeks_all_terms and group in (None, name):
            first = self._count(self._stored(self._affordable(files)))
            files = list(dict.fromkeys(first + files))
        return FoundGroup(name, len(files), None, search.is_cut), files

    def _affordable(self, files: Iterable[int]) -> Iterator[int]:
        for file in files:
            self._chunks_to_count -= self._search.cost([file], 0)
            if self._chunks_to_count < 0:
                self._chunks_to_count = 0
                return
            yield file

    def _count(self, files: Iterable[SourceFile]) -> list[int]:
        """The ids of those that match, the best first."""
        found = list(self._search.read(files, _PREVIEW_LINES))
        self._counted.update((hits.file.id, hits) for hits in found)
        found.sort(key=lambda hits: self._seeks_all_terms and not hits.with_every_term)
        return [hits.file.id for hits in found]

    def _stored(self, ids: Iterable[int]) -> Iterator[SourceFile]:
        remaining = iter(ids)
        while batch := list(islice(remaining, _FILES_IN_A_READ)):
            yield from map(self._snapshot.files.with_ids(batch).__getitem__, batch)

    def _lines_in(self, files: Iterable[int]) -> int:
        return sum(self._counted[file].count for file in files)

    def _shown(self, ids: Sequence[int]) -> list[FoundFile]:
        search = self._search
        if unread := [file for file in ids if file not in self._counted]:
            search.renew()
            self._count(self._stored(unread))
        room = max(_FEWEST_LINES, 0 if self._is_glance else _PREVIEW_LINES // max(len(ids), 1))
        shown = []
        for hits in filter(None, map(self._counted.get, ids)):
            numbers = (hits.with_every_term if self._seeks_all_terms else []) or hits.lines
            lines, group = matched_lines(search, hits, numbers[:room]), search.table.group(hits.file.id)
            shown.append(FoundFile(hits.file.path, hits.count, lines, hits.is_cut, group))
        return shown


def _by_group(table: FileTable, files: Iterable[int]) -> dict[Group, list[int]]:
    found: dict[Group, list[int]] = {name: [] for name in GROUPS}
    for file in files:
        found[table.group(file)].append(file)
    return found
