"""The entries that a whole query finds: its words, patterns, alternatives, exclusions and filters."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import islice, product, zip_longest
from operator import or_

from webref.model.facts import Entry
from webref.search import pasted
from webref.search.filters import Filters
from webref.search.name_table import NameTable
from webref.search.patterns import pattern_of
from webref.search.ranking import Ranker, Tier, as_set, in_order
from webref.search.rowsets import RowSet, row_set
from webref.search.rules import MAX_ALTERNATIVES, MAX_PATTERN_ROWS
from webref.search.syntax import Query, Term
from webref.search.words import typed_words
from webref.store.snapshot import Snapshot


class EntrySearch:
    def __init__(self, snapshot: Snapshot, query: Query, filters: Filters) -> None:
        self.is_cut = False
        self._snapshot, self._query, self._filters = snapshot, query, filters
        self._table = snapshot.cached(NameTable)
        self._matched: dict[Term, RowSet] = {}
        self._ranker = Ranker(snapshot, self._table.all)
        self._tiers = self._rank(self._filtered())
        self._found = _union(map(as_set, filter(None, self._tiers)))
        self.counts = {
            kind: count
            for kind, rows in self._table.kinds.items()
            if (count := (rows & self._found).bit_count())
        }

    def window(self, start: int, count: int) -> list[int]:
        return [row for *_, row in islice(in_order(self._tiers, self._found), start, start + count)]

    def best_of_each_kind(self, of_first: int, of_others: int) -> list[int]:
        first = self.window(0, 1)
        ranked: list[tuple[int, int, int]] = []
        for kind in self.counts:
            count = of_first if kind == self._table.kind(first[0]) else of_others
            ranked += islice(in_order(self._tiers, self._found & self._table.kinds[kind]), count)
        return [row for *_, row in sorted(ranked)]

    def entry(self, row: int) -> tuple[Entry, list[str]]:
        """The copy in the unit that the query names, else the first; and the other units that have one."""
        units = self._table.units(row)
        if len(units) > 1:
            wanted, unwanted = ([unit.name for unit in units] for units in self._filters.targets)
            named = typed_words(self._query.text)
            units = tuple(unit for unit in units if unit not in unwanted and (unit in wanted or not wanted))
            units = tuple(sorted(units, key=lambda unit: unit.lower() not in named)) or self._table.units(row)
        return self._ranker.entry(row, units[0]), list(units[1:])

    def _rank(self, allowed: RowSet) -> list[Tier]:
        query = self._query
        kept = allowed & ~_union(map(self._having, query.excluded))
        choices = list(islice(product(*query.groups), MAX_ALTERNATIVES + 1))
        self.is_cut |= len(choices) > MAX_ALTERNATIVES
        rankings = [self._rank_terms(terms, kept) for terms in choices[:MAX_ALTERNATIVES]]
        tiers: list[Tier] = [tier for level in zip_longest(*rankings, fillvalue=0) for tier in level]
        is_line = len(query.groups) > 2 and not any(term.field for term in query.terms)
        if is_line and not any(tiers) and pasted.looks_like_code(query.text):
            # A pasted line can hold what reads as syntax, such as `float*` or `"a string"`.
            return [Ranker(self._snapshot, allowed).subject(query.text)]
        return tiers

    def _rank_terms(self, terms: Iterable[Term], allowed: RowSet) -> list[Tier]:
        words = []
        for term in terms:
            if term.form == "plain" and not term.field:
                words.append(term.text)
            elif allowed:
                allowed &= self._having(term)
                words += [term.text] if term.form in ("plain", "quoted") else []
        return Ranker(self._snapshot, allowed).tiers(" ".join(words)) if words and allowed else [allowed]

    def _having(self, term: Term) -> RowSet:
        if term not in self._matched:
            self._matched[term] = self._match(term)
        return self._matched[term]

    def _match(self, term: Term) -> RowSet:
        table = self._table
        if term.field:
            return row_set(self._ranker.spelled(term.text)) if term.field == "defs" else 0
        if term.form == "plain":
            parts = [table.with_term("part", word) for word in typed_words(term.text)]
            return row_set(self._ranker.called(term.text)) | (reduce(int.__and__, parts) if parts else 0)
        rows = list(islice(pattern_of(term).lines(table.text), MAX_PATTERN_ROWS + 1)) if table.names else []
        self.is_cut |= len(rows) > MAX_PATTERN_ROWS
        if term.form == "quoted":
            rows += (*self._ranker.spelled(term.text), *self._ranker.described_as(term.text))
        return row_set(rows)

    def _filtered(self) -> RowSet:
        table, filters = self._table, self._filters
        units = [[unit.name for unit in units] for units in filters.targets]
        rows = self._passing("kind", *filters.kinds) & self._passing("cpu", *filters.cpus)
        if not any(filters.paths) and not any(units):
            return rows
        files = row_set(list(self._file_rows()))
        others = 0 if filters.paths[0] else self._passing("target", *units) & ~table.kinds["file"]
        return rows & (files | others)

    def _passing(self, field: str, wanted: list[str], unwanted: list[str]) -> RowSet:
        def members(values: list[str]) -> RowSet:
            return _union(self._table.members(f"{field}:{value}") for value in values)

        return (members(wanted) if wanted else self._table.all) & ~members(unwanted)

    def _file_rows(self) -> Iterator[int]:
        rows = self._table.file_rows
        return (rows[file.path] for file in self._filters.files() if file.path in rows)


def _union(sets: Iterable[RowSet]) -> RowSet:
    return reduce(or_, sets, 0)
