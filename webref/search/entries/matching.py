"""The entries that a whole query finds: its words, patterns, alternatives, exclusions and filters."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice, product, zip_longest

from webref.model.facts import Entry
from webref.search.entries import scopes
from webref.search.entries.ranking import Ranker, Ranking, as_set, in_order
from webref.search.file_filter import fitting
from webref.search.filters import Filters
from webref.search.index.folder import name_table
from webref.search.pasted import subject as pasted
from webref.search.patterns import pattern_of
from webref.search.rowsets import RowSet, row_set, union
from webref.search.rules import (
    COMPILED_KINDS,
    DECIDED_KINDS,
    EXACT,
    FILTER_FIELDS,
    MAX_ALTERNATIVES,
    MAX_PATTERN_ROWS,
    MAX_WORDS,
    NOTHING,
)
from webref.search.syntax import Query, Term, without_fields
from webref.search.words import typed_words
from webref.store.snapshot import Snapshot


class EntrySearch:
    def __init__(self, snapshot: Snapshot, query: Query, filters: Filters) -> None:
        self.is_cut = False
        self.unknown_count = 0  # of the entries that a processor may or may not have, which are left out
        self.scopes: list[scopes.Piece] = []  # the words that were taken for filters
        self._snapshot, self._query, self._filters = snapshot, query, filters
        self._table = table = name_table(snapshot)
        self._matched: dict[Term, RowSet] = {}
        self._ranker = Ranker(snapshot, table.all)
        # What may pass `cpu:` is ranked too, to be counted.
        passing, unknown = self._by_processor(*filters.cpus)
        self.ranking = self._rank(self._filtered() & (passing | unknown))
        ranked = union(map(as_set, filter(None, self.ranking.tiers)))
        self._found = ranked & passing
        self.unknown_count += (ranked & unknown).bit_count()
        has_cpu = any(filters.cpus) or any(scope.field == "cpu" for scope in self.scopes)
        self.undecided_count = (self._found & table.members("undecided")).bit_count() if has_cpu else 0
        self.counts = {
            kind: count for kind, rows in table.kinds.items() if (count := (rows & self._found).bit_count())
        }

    def window(self, start: int, count: int) -> list[int]:
        return [row for *_, row in islice(in_order(self.ranking.tiers, self._found), start, start + count)]

    def best_of_each_kind(self, of_first: int, of_others: int) -> list[int]:
        first = self.window(0, 1)
        ranked: list[tuple[int, int, int]] = []
        for kind in self.counts:
            count = of_first if kind == self._table.kind(first[0]) else of_others
            ranked += islice(in_order(self.ranking.tiers, self._found & self._table.kinds[kind]), count)
        return [row for *_, row in sorted(ranked)]

    def entry(self, row: int) -> tuple[Entry, list[str]]:
        """The copy in the unit that the query points to, else the first; and the other units with one."""
        units = self._table.units(row)
        if len(units) > 1:
            wanted, unwanted = ([unit.name for unit in units] for units in self._filters.targets)
            wanted += (unit for scope in self.scopes if scope.field == "target" for unit in scope.values)
            named, subject = typed_words(self._query.text), self.ranking.subject
            kept = [unit for unit in units if unit not in unwanted and (unit in wanted or not wanted)]
            kept.sort(key=lambda unit: (unit.lower() not in named, -subject.votes[unit] if subject else 0))
            units = tuple(kept) or units
        return self._ranker.entry(row, units[0]), list(units[1:])

    def owner(self, row: int) -> Entry | None:
        """The opcode or the intrinsic that stands for a record."""
        return next(map(self._ranker.entry, self._table.owners(row)), None)

    def _rank(self, allowed: RowSet) -> Ranking:
        query = self._query
        if pasting := self._as_pasted(allowed):
            return pasting
        kept = allowed & ~union(map(self._having, query.excluded))
        choices = list(islice(product(*query.groups), MAX_ALTERNATIVES + 1))
        self.is_cut |= len(choices) > MAX_ALTERNATIVES
        if len(choices) == 1:
            return self._rank_terms(choices[0], kept, is_alone=True)
        rankings = [self._rank_terms(terms, kept, is_alone=False) for terms in choices[:MAX_ALTERNATIVES]]
        levels = zip_longest(*(ranking.tiers for ranking in rankings), fillvalue=0)
        corrected = " OR ".join(dict.fromkeys(filter(None, (ranking.corrected for ranking in rankings))))
        grade = min(ranking.grade for ranking in rankings)
        return Ranking([tier for level in levels for tier in level], grade, corrected=corrected)

    def _as_pasted(self, allowed: RowSet) -> Ranking | None:
        """A pasted line can hold what reads as syntax, such as `-v1`, `float*` or `"a string"`."""
        query = self._query
        terms, text = (*query.terms, *query.excluded), without_fields(query.text, *FILTER_FIELDS)
        has_syntax = len(query.groups) < len(terms) or any(term.form != "plain" for term in terms)
        if (
            len(terms) < 2
            or not has_syntax
            or any(t.field for t in terms)
            or not pasted.looks_like_code(text)
        ):
            return None
        ranking = self._ranker.among(allowed, self._filters.cpus[0]).strict(text)
        return ranking if ranking.subject and (ranking.subject.is_sure or len(terms) > 2) else None

    def _rank_terms(self, terms: Iterable[Term], allowed: RowSet, *, is_alone: bool) -> Ranking:
        words = []
        for term in terms:
            if term.form == "plain" and not term.field:
                words.append(term.text)
            elif allowed:
                allowed &= self._having(term)
                words += [term.text] if term.form in ("plain", "quoted") else []
                is_alone = False
        if not words or not allowed:
            return Ranking([allowed], EXACT if allowed else NOTHING)
        text, ranker = " ".join(words), self._ranker.among(allowed, self._filters.cpus[0])
        if is_alone and 1 < len(words) <= MAX_WORDS and not ranker.is_pasted(text):
            return self._best_reading(text, allowed)
        ranking = ranker.strict(text)
        return ranker.forgiving(text) if ranking.grade == NOTHING else ranking

    def _best_reading(self, text: str, allowed: RowSet) -> Ranking:
        pieces = scopes.pieces_of(text, self._table, self._snapshot.manifest.units)
        attempts = [(Ranker.strict, reading) for reading in scopes.readings(pieces)]
        attempts += ((Ranker.forgiving, reading) for reading in scopes.last_resorts(pieces))
        best, taken = Ranking(), attempts[0][1]
        for rank, reading in attempts:
            if best.grade > reading.enough:
                ranking = rank(self._ranker_for(reading, allowed), reading.text)
                if ranking.grade < best.grade:
                    best = replace(ranking, set_aside=reading.set_aside + ranking.set_aside)
                    self.scopes, taken = reading.scopes, reading
        if cpus := [cpu for scope in self.scopes if scope.field == "cpu" for cpu in scope.values]:
            others = replace(taken, scopes=[scope for scope in self.scopes if scope.field != "cpu"])
            unknown = self._ranker_for(others, allowed & self._by_processor(cpus, [])[1]).strict(taken.text)
            self.unknown_count = union(map(as_set, unknown.tiers)).bit_count()
        return best

    def _ranker_for(self, reading: scopes.Reading, allowed: RowSet) -> Ranker:
        wanted = {
            field: [value for scope in reading.scopes if scope.field == field for value in scope.values]
            for field in ("kind", "target", "cpu")
        }
        for field, values in wanted.items():
            allowed &= self._passing(field, values, [])
        return self._ranker.among(allowed, [*self._filters.cpus[0], *wanted["cpu"]])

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
        rows = self._passing("kind", *filters.kinds)
        wanted, unwanted = filters.paths
        rows &= (self._defined_in(wanted) if wanted else table.all) & ~self._defined_in(unwanted)
        return rows & self._passing("target", *units)

    def _defined_in(self, terms: Sequence[Term]) -> RowSet:
        table = self._table
        places = {
            at for term in terms for at in filter(fitting(term, table.lower_paths), range(len(table.paths)))
        }
        return row_set([row for at in places for row in table.listed(f"path:{table.paths[at]}")])

    def _by_processor(self, wanted: Sequence[str], unwanted: Sequence[str]) -> tuple[RowSet, RowSet]:
        """The rows that are known to pass `cpu:`, and those that are not known to fail it either."""
        passing = possible = self._table.all
        if wanted:
            having, unknown = map(union, zip(*map(self._on_processor, wanted), strict=True))
            passing, possible = having, having | unknown
        for having, unknown in map(self._on_processor, unwanted):
            lacking = self._members("kind", (*DECIDED_KINDS, *COMPILED_KINDS)) & ~having
            passing, possible = passing & lacking & ~unknown, possible & lacking
        return passing, possible & ~passing

    def _on_processor(self, cpu: str) -> tuple[RowSet, RowSet]:
        """The rows that it has, and those that it may have: its own target's, and the generic."""
        table, having = self._table, self._table.members(f"cpu:{cpu}")
        targets = [unit.name for unit in self._snapshot.manifest.units if unit.target]
        own = self._members(
            "target",
            (
                unit
                for row in self._ranker.spelled(cpu)
                for unit in table.units(row)
                if table.kind(row) == "processor"
            ),
        )
        foreign = (self._members("target", targets) & ~own) | table.members("foreign")
        compiled = self._members("kind", COMPILED_KINDS) | table.members("unassembled")
        return having, compiled & ~(having | foreign | table.members(f"lacks:{cpu}"))

    def _passing(self, field: str, wanted: Sequence[str], unwanted: Sequence[str]) -> RowSet:
        return (self._members(field, wanted) if wanted else self._table.all) & ~self._members(field, unwanted)

    def _members(self, field: str, values: Iterable[str]) -> RowSet:
        return union(self._table.members(f"{field}:{value}") for value in values)
