"""The entries that a whole query finds: its words, patterns, alternatives, exclusions and filters."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice, product, zip_longest

from webref.model.facts import Entry
from webref.model.kinds import EntryKind
from webref.search.entries import scopes
from webref.search.entries.ranking import Ranker, Ranking, as_set, in_order
from webref.search.entries.wording import Wording, with_implied
from webref.search.filters import Filters, rows_passing
from webref.search.index.folder import name_table
from webref.search.index.name_rows import reading_of
from webref.search.pasted.subject import looks_like_code
from webref.search.patterns import pattern_of
from webref.search.rowsets import RowSet, row_set, union
from webref.search.rules import (
    EXACT,
    MAX_ALTERNATIVES,
    MAX_PATTERN_ROWS,
    NOTHING,
    OF_OTHER_KINDS,
    OF_THE_BEST_KIND,
)
from webref.search.syntax import Term
from webref.search.understand import Question
from webref.search.words import typed_words
from webref.store.snapshot import Snapshot


@dataclass
class Hit:
    entry: Entry  # the copy in the unit that the query points to, else the first
    other_units: list[str]  # that have a copy
    reading: str | None  # its name, spelled out; for a record, that of its opcode


@dataclass
class FoundEntries:
    hits: list[Hit] = field(default_factory=list)  # those that were asked for
    best: Hit | None = None  # of all
    counts: dict[EntryKind, int] = field(default_factory=dict)
    ranking: Ranking = field(default_factory=Ranking)
    implied: list[scopes.Piece] = field(default_factory=list)  # the words that were taken for filters
    filters: Filters = field(default_factory=dict)  # the typed and the implied together
    unknown: int = 0  # entries that were left out, as a filter could not tell whether they pass
    lacking: int = 0  # entries that match, where a filter lets none of them pass
    doubted: int = 0  # entries that a filter kept without being sure
    is_cut: bool = False

    def replace_best(self, hit: Hit) -> None:
        """With another of its kind."""
        self.hits, self.best = [hit if own == self.best else own for own in self.hits], hit


class EntrySearch:
    def __init__(self, snapshot: Snapshot, question: Question) -> None:
        self._snapshot, self._question, self._query = snapshot, question, question.query
        self._table = name_table(snapshot)
        self._ranker = Ranker(snapshot, self._table.all)
        self._cpus = question.filters["cpu"].wanted
        self._matched: dict[Term, RowSet] = {}
        self._found = FoundEntries()

    def found(self, window: slice | None) -> FoundEntries:
        table, found, typed = self._table, self._found, self._question.filters.values()
        # What may pass is ranked too, to be counted.
        found.ranking = self._rank(table.select(rows_passing(typed, or_unknown=True)))
        ranked = union(map(as_set, filter(None, found.ranking.tiers)))
        rows = ranked & table.select(rows_passing(typed))
        found.filters = with_implied(self._question.filters, found.implied)
        found.unknown += (ranked & ~rows).bit_count()
        doubted = union(table.select(own.doubted) for own in found.filters.values() if own)
        found.doubted = (rows & doubted).bit_count()
        found.counts = {kind: n for kind, own in table.kinds.items() if (n := (own & rows).bit_count())}
        if rows:
            (*_, best), tiers = next(in_order(found.ranking.tiers, rows)), found.ranking.tiers
            if window:
                chosen = list(islice(in_order(tiers, rows), window.start, window.stop))
            else:
                shares = dict.fromkeys(found.counts, OF_OTHER_KINDS) | {table.kind(best): OF_THE_BEST_KIND}
                runs = (islice(in_order(tiers, rows & table.kinds[kind]), n) for kind, n in shares.items())
                chosen = sorted(place for run in runs for place in run)
            found.best, found.hits = self._hit(best), [self._hit(row) for *_, row in chosen]
        return found

    def _hit(self, row: int) -> Hit:
        units = self._table.units(row)
        if len(units) > 1:
            targets, subject = self._found.filters["target"], self._found.ranking.subject
            named, wanted = typed_words(self._query.text), targets.wanted or units
            kept = [unit for unit in units if unit in wanted and unit not in targets.unwanted]
            kept.sort(key=lambda unit: (unit.lower() not in named, -subject.votes[unit] if subject else 0))
            units = tuple(kept) or units
        entry = self._ranker.entry(row, units[0])
        reading = reading_of(next(map(self._ranker.entry, self._table.owners(row)), entry))
        return Hit(entry, list(units[1:]), reading.text if reading else None)

    def _rank(self, allowed: RowSet) -> Ranking:
        query = self._query
        if pasting := self._as_pasted(allowed):
            return pasting
        kept = allowed & ~union(map(self._having, query.excluded))
        choices = list(islice(product(*query.groups), MAX_ALTERNATIVES + 1))
        self._found.is_cut |= len(choices) > MAX_ALTERNATIVES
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
        terms, text = (*query.terms, *query.excluded), self._question.unfiltered_text
        has_operators = query.excluded or any(len(group) > 1 for group in query.groups)
        has_syntax = has_operators or any(term.form != "plain" for term in terms)
        if len(terms) < 2 or not has_syntax or any(t.field for t in terms) or not looks_like_code(text):
            return None
        ranking = self._ranker.among(allowed, self._cpus).strict(text)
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
        text, ranker = " ".join(words), self._ranker.among(allowed, self._cpus)
        if not is_alone or ranker.is_pasted(text):
            return ranker.any_way(text)
        worded = Wording(self._snapshot, ranker, self._question.filters, allowed).rank(text)
        self._found.implied, self._found.unknown = worded.implied, worded.unknown
        self._found.lacking = worded.lacking
        return worded.ranking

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
        self._found.is_cut |= len(rows) > MAX_PATTERN_ROWS
        if term.form == "quoted":
            rows += (*self._ranker.spelled(term.text), *self._ranker.described_as(term.text))
        return row_set(rows)
