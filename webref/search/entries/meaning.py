"""Which reference entries some words describe, and how closely.

Each word, or each phrase that has synonyms, must be found in the entry. What that costs depends on where:
rules.COSTS. Whatever else the name says costs too, so the plainest entry that says it all comes first.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import reduce
from typing import TypeAlias

from webref.search.index.name_table import NameTable
from webref.search.rowsets import RowSet, union
from webref.search.rules import COSTS, FILLERS, LARGEST_SIZE, MOST_UNSAID, SET_COSTS
from webref.search.vocabulary import FORMS, LONGEST_PHRASE, SYNONYMS
from webref.search.words import stem, typed_words

Costs: TypeAlias = dict[int, RowSet]  # the rows that can be had at each cost


class Meaning:
    def __init__(self, table: NameTable) -> None:
        self._table = table
        self._found: dict[tuple[str, str], RowSet] = {}

    def costs(self, words: Sequence[str], among: RowSet, *, is_loose: bool = False) -> Costs:
        """With `is_loose`, a word may be any piece of a name's part. The last may always be unfinished."""
        table, costs, start = self._table, {0: among & self._table.reference}, 0
        for phrase in phrases(words, SYNONYMS):
            end = start + len(phrase)
            unfinished = phrase[-1] if end == len(words) and len(phrase[-1]) > 1 else ""
            each = (self._word(word, is_loose or word == unfinished, is_loose) for word in phrase)
            synonyms = SYNONYMS.get(" ".join(map(stem, phrase)), ())
            costs = both(costs, either([reduce(both, each), *map(self._synonym, synonyms)]))
            if not costs:
                return costs
            if start and words[start - 1] in ("to", "into"):
                terms = (f">{term}" for name in (*phrase, *synonyms) for term in (name, stem(name)))
                costs = both(costs, {0: self.having("reading", terms), COSTS["direction"]: table.all})
            start = end
        for name, cost in SET_COSTS.items():
            costs = both(costs, {0: ~table.members(name), cost: table.members(name)})
        return both(costs, self._unsaid(len(words)))

    def knows(self, word: str) -> bool:
        return self.least_cost(word) is not None

    def least_cost(self, word: str) -> int | None:
        """Where any entry has the whole word."""
        if word in FILLERS or stem(word) in SYNONYMS:
            return 0
        return min((cost for cost, rows in self._word(word, False, False).items() if rows), default=None)

    def _word(self, word: str, may_start: bool, may_be_inside: bool) -> Costs:
        table, forms = self._table, forms_of(word)
        if word in FILLERS:
            return {0: self.having("part", [word]), COSTS["filler"]: table.all}
        started = table.parts_starting(word) if may_start else []
        completed = [stem(whole) for whole in table.words_starting(word)] if may_start else []
        inside = table.parts_containing(word) if may_be_inside and len(word) > 2 else []
        return either(
            [
                {0: self.having("part", [word])},
                {COSTS["reading"]: self.having("part", forms) | self.having("reading", forms)},
                {COSTS["unfinished"]: self.having("part", started) | self.having("reading", completed)},
                {COSTS["lead"]: self.having("lead", forms)},
                {COSTS["prose"]: self.having("prose", forms) | self.having("lead", completed)},
                {COSTS["inside"]: self.having("part", inside)},
            ]
        )

    def _synonym(self, phrase: str) -> Costs:
        words = [word for word in typed_words(phrase) if word not in FILLERS]
        parts = [self.having("part", [word]) for word in words]
        read = [own | self.having("reading", [stem(word)]) for word, own in zip(words, parts, strict=True)]
        return {
            COSTS["synonym"]: reduce(int.__and__, parts),
            COSTS["read_synonym"]: reduce(int.__and__, read),
        }

    def _unsaid(self, word_count: int) -> Costs:
        sizes = [self._table.members(f"size:{size}") for size in range(LARGEST_SIZE + 1)]
        costs = ({min(max(size - word_count, 0), MOST_UNSAID): rows} for size, rows in enumerate(sizes))
        return either([*costs, {MOST_UNSAID: ~union(sizes)}])

    def having(self, field: str, terms: Iterable[str]) -> RowSet:
        """Any of the terms. Each is read once for a search, however many readings it tries."""
        return union(self._with_term(field, term) for term in terms)

    def _with_term(self, field: str, term: str) -> RowSet:
        if (field, term) not in self._found:
            self._found[field, term] = self._table.with_term(field, term)
        return self._found[field, term]


def phrases(words: Sequence[str], known: Container[str]) -> Iterator[Sequence[str]]:
    """The longest runs that have synonyms, and single words."""
    while words:
        lengths = range(min(len(words), LONGEST_PHRASE), 1, -1)
        length = next((n for n in lengths if " ".join(map(stem, words[:n])) in known), 1)
        yield words[:length]
        words = words[length:]


def forms_of(word: str) -> set[str]:
    root = stem(word)
    return {root, *(pattern.sub(ending, root, 1) for pattern, ending in FORMS)}


def either(alternatives: Iterable[Costs]) -> Costs:
    merged: Costs = defaultdict(int)
    for costs in alternatives:
        for cost, rows in costs.items():
            merged[cost] |= rows
    return merged


def both(first: Costs, second: Costs) -> Costs:
    """Each row only at its lowest cost."""
    merged = either({a + b: rows & others for b, others in second.items()} for a, rows in first.items())
    costs, seen = {}, 0
    for cost in sorted(merged):
        if rows := merged[cost] & ~seen:
            costs[cost] = rows
            seen |= rows
    return costs
