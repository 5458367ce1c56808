"""Finds source lines: the index names the chunks that can match, and reading those confirms each line."""

import sys
import time
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from operator import itemgetter

from webref.search.file_table import FileTable
from webref.search.index.folder import text_shards
from webref.search.patterns import Pattern, Span
from webref.search.syntax import Query, Term
from webref.search.text.definitions import definitions_of
from webref.search.text.finders import Candidates, DefinitionFinder, Finder
from webref.search.words import Text
from webref.store import pacing
from webref.store.files import SourceFile
from webref.store.snapshot import Snapshot
from webref.text.lines import CHUNK_LINES, decode_text

MAX_SECONDS = 5.0  # of CPU time
_CHUNKS_OF_A_SHORT_FILE = 100
_SHORTEST_WORD = 3


@dataclass(frozen=True)
class Effort:
    most_words: int  # that an unfinished word or a wildcard is expanded to, in each shard
    most_chunks: int  # that are read
    patience: int = 1  # times MAX_SECONDS


# While someone types a name, its entries are the answer and a few lines are enough.
GLANCE = Effort(most_words=12, most_chunks=48)
FILES_AT_A_GLANCE = 5
THOROUGH = Effort(most_words=1_000, most_chunks=200_000)
# Enough to count a word that stands in every file of llvm-project.
EXHAUSTIVE = Effort(most_words=1_000, most_chunks=1_000_000, patience=6)


@dataclass
class FileHits:
    file: SourceFile
    lines: list[int] = field(default_factory=list)
    with_every_term: list[int] = field(default_factory=list)  # where the query has several
    is_cut: bool = False
    unlisted: int = 0  # matching lines after the last of `lines`

    @property
    def count(self) -> int:
        return len(self.lines) + self.unlisted

    def shorten(self, most_lines: int) -> None:
        self.unlisted += len(self.lines[most_lines:])
        del self.lines[most_lines:], self.with_every_term[most_lines:]


class SourceSearch:
    """Terms are ANDed per file, and a line shows when it matches any of them."""

    def __init__(self, snapshot: Snapshot, query: Query, effort: Effort) -> None:
        self.is_cut = self.is_exhausted = False
        self.table = snapshot.cached(FileTable)
        self._snapshot, self._files, self._effort = snapshot, snapshot.files, effort
        self._shards = text_shards(snapshot)
        self._starts = [shard.files.start for shard in self._shards]
        self._deadline = time.thread_time() + MAX_SECONDS * effort.patience
        self._earliest_deadline = time.monotonic() + MAX_SECONDS * effort.patience
        self._chunks_left = effort.most_chunks
        self._files_found = 0
        self._query = query
        self._finders: dict[Term, Finder] = {}
        self._candidates: dict[tuple[Term, int], Candidates] = {}

    def hits_in(self, file: SourceFile) -> FileHits:
        """For a search of this file alone. A short one is read sooner than a common word's postings."""
        shard = self._shard_of(file.id)
        if self.table.chunk_count(file.id) <= _CHUNKS_OF_A_SHORT_FILE:
            self._candidates |= {(term, shard): Candidates(None) for term in self._query.terms}
        return next(self.read([file] if file.id in self._files_in(shard) else []), FileHits(file))

    def candidates(self) -> Iterator[int]:
        """The ids of the files that may match, in the order of search. A shard is asked in its turn."""
        for shard in range(len(self._shards)):
            if self._has_seen_enough():
                return
            for file in self.table.in_order(self._files_in(shard)):
                if self._has_seen_enough():
                    return
                yield file

    @property
    def is_one_word(self) -> bool:
        """Then the index alone lists the files, quickly. A name's first letter or two are words as well,
        but of most files, so they do not count."""
        terms = self._query.terms
        is_alone = len(terms) == 1 and not self._query.excluded
        return is_alone and len(terms[0].text) >= _SHORTEST_WORD and self._finder(terms[0]).is_whole_word

    def cost(self, files: Iterable[int], limit: int) -> int:
        """How many chunks `read` would take; the count stops once it is past `limit`."""
        total, terms = 0, self._query.terms
        for file in files:
            total += sum(len(self._chunks(term, file)) for term in terms)
            if total > limit:
                break
        return total

    def matching(self, files: Sequence[int]) -> list[int]:
        """Those of the candidates that have a match, with as little reading as can be."""
        spanned = range(self._shard_of(min(files)), self._shard_of(max(files)) + 1) if files else ()
        is_sure = all(self._in_shard(term, shard).is_sure for shard in spanned for term in self._query.terms)
        if is_sure and not self._query.excluded:
            return list(files)
        return [file for file in files if not self.is_exhausted and self._qualifies(file, self._query.groups)]

    def read(self, files: Iterable[SourceFile], most_lines: int = sys.maxsize) -> Iterator[FileHits]:
        """Of the candidates that have a match, until a limit is reached. Later lines are only counted."""
        is_one_term = len(self._query.terms) == 1 and not self._query.excluded and self._effort is not GLANCE
        before = self._files_found
        for hits in self._hits_of_one_term(files, most_lines) if is_one_term else map(self._hits, files):
            # Half a file is better only than none.
            if hits.lines and (self._files_found == before or not self.is_exhausted):
                self._files_found += 1
                hits.shorten(most_lines)
                yield hits
            if self.is_exhausted:
                return

    def texts(self, hits: FileHits, lines: Sequence[int]) -> Iterator[str]:
        """The text of some of a file's lines."""
        chunks = self._files.chunks(hits.file, {(line - 1) // CHUNK_LINES for line in lines})
        split = {number: decode_text(data).split("\n") for number, data in chunks.items()}
        return (split[(line - 1) // CHUNK_LINES][(line - 1) % CHUNK_LINES] for line in lines)

    def spans(self, line: str) -> list[Span]:
        """What to mark in a line that matched, in order and without overlaps."""
        merged: list[Span] = []
        for start, end in sorted(span for pattern in self._patterns for span in pattern.spans(line)):
            if merged and start <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return merged

    def renew(self) -> None:
        """Gives a search that used up its time on counting a little more, for the lines that are shown."""
        self.is_exhausted, self._chunks_left = False, self._effort.most_chunks
        self._deadline = time.thread_time() + MAX_SECONDS / 5
        self._earliest_deadline = time.monotonic() + MAX_SECONDS / 5

    @cached_property
    def _patterns(self) -> list[Pattern]:
        return [self._finder(term).pattern for term in self._query.terms]

    def _has_seen_enough(self) -> bool:
        """A glance at a full snapshot would seldom reach the end, so it stops at the files that it shows."""
        is_enough = (
            self._effort is GLANCE and len(self._shards) > 1 and self._files_found >= FILES_AT_A_GLANCE
        )
        self.is_cut |= is_enough
        return is_enough

    def _shard_of(self, file: int) -> int:
        return bisect_right(self._starts, file) - 1

    def _files_in(self, shard: int) -> Collection[int]:
        files: set[int] | None = None
        # A long term is the likeliest to leave no file, and so to spare the look-ups for the others.
        for group in sorted(self._query.groups, key=lambda group: -len(group[0].text)):
            found = [self._in_shard(term, shard).chunks for term in group]
            if None not in found:
                own = set[int]().union(*filter(None, found))
                files = own if files is None else files & own
            if files == set() or self._runs_out(0):
                return ()
        return self._shards[shard].files if files is None else files

    def _qualifies(self, file: int, groups: list[list[Term]]) -> bool:
        return (
            all(any(self._occurs(term, file) for term in group) for group in groups)
            and not any(self._occurs(term, file) for term in self._query.excluded)
            and not self.is_exhausted
        )

    def _occurs(self, term: Term, file: int) -> bool:
        numbers = self._chunks(term, file)
        if not numbers or self._in_shard(term, self._shard_of(file)).is_sure:
            return bool(numbers)
        stored, finder = self._files.with_ids([file])[file], self._finder(term)
        # The first chunk usually decides, so it is read alone.
        chunks = (chunk for some in (numbers[:1], numbers[1:]) for chunk in self._read(stored, some, 1))
        return any(any(finder.lines(file, number, text)) for number, text in chunks)

    def _hits_of_one_term(self, files: Iterable[SourceFile], most_lines: int) -> Iterator[FileHits]:
        """The usual search. Most files have one chunk to read, so a read takes those of several files."""
        (term,) = self._query.terms
        finder = self._finder(term)
        wanted = ((file, number) for file in files for number in self._chunks(term, file.id))
        for file, chunks in groupby(self._files.chunks_at(wanted), itemgetter(0)):
            hits = FileHits(file)
            for _, number, data in chunks:
                if self._runs_out(1):
                    hits.is_cut = True
                    break
                text = Text(decode_text(data))
                if len(hits.lines) < most_lines:
                    hits.lines += finder.lines(file.id, number, text)
                else:
                    hits.unlisted += finder.count(file.id, number, text)
            yield hits

    def _hits(self, file: SourceFile) -> FileHits:
        if not self._qualifies(file.id, self._query.groups if len(self._query.groups) > 1 else []):
            return FileHits(file)
        groups = [
            [(self._finder(term), set(self._chunks(term, file.id))) for term in group]
            for group in self._query.groups
        ]
        numbers = sorted({number for group in groups for _, own in group for number in own})
        hits = FileHits(file)
        for number, text in self._read(file, numbers, len(groups)):
            by_group = [
                {
                    line
                    for finder, own in group
                    if number in own
                    for line in finder.lines(file.id, number, text)
                }
                for group in groups
            ]
            hits.lines += sorted(set().union(*by_group))
            if len(groups) > 1:
                hits.with_every_term += sorted(set.intersection(*by_group))
        hits.is_cut = self.is_exhausted or (self.is_cut and self._effort is GLANCE)
        return hits

    def _read(self, file: SourceFile, numbers: Sequence[int], cost: int) -> Iterator[tuple[int, Text]]:
        for _, number, data in self._files.chunks_at((file, number) for number in numbers):
            if self._runs_out(cost):
                return
            yield number, Text(decode_text(data))

    def _runs_out(self, cost: int) -> bool:
        pacing.check()
        self._chunks_left -= cost
        # The CPU clock is a system call, and costs a fifth of a search if each chunk reads it.
        is_late = time.monotonic() > self._earliest_deadline and time.thread_time() > self._deadline
        if self._chunks_left < 0 or is_late:
            self.is_cut = self.is_exhausted = True
        return self.is_exhausted

    def _chunks(self, term: Term, file: int) -> Sequence[int]:
        chunks = self._in_shard(term, self._shard_of(file)).chunks
        return range(self.table.chunk_count(file)) if chunks is None else chunks.get(file, ())

    def _in_shard(self, term: Term, shard: int) -> Candidates:
        found = self._candidates.get((term, shard))
        if found is None:
            if self._runs_out(0):
                return Candidates({}, is_sample=True)
            may_sample = self._effort is GLANCE and term not in self._query.excluded
            finder, most_words = self._finder(term), self._effort.most_words
            found = finder.candidates(self._shards[shard], most_words, may_sample=may_sample)
            self._candidates[term, shard] = found
            self.is_cut |= found.is_sample
        return found

    def _finder(self, term: Term) -> Finder:
        if term not in self._finders:
            self._finders[term] = (
                DefinitionFinder(term, definitions_of(self._snapshot, term), self._files)
                if term.field == "defs"
                else Finder(term, self._shards, is_anywhere=bool(self._query.filters_on("path")[0]))
            )
        return self._finders[term]
