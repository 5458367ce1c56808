"""Which entries a text finds, best first.

Entries come in tiers, and within a tier in the order of their rows (name_table._prominence):

1. The name or an alias: as typed; in another case; with other separators. Several words take only
   reference kinds here, and lower case takes no C++ symbol.
2. Reference kinds whose name starts with several words.
3. What a pasted line of code is about.
4. Reference kinds whose name has all the words; starts with the text; has them with the last unfinished.
5. What tier 1 left out.
6. Reference kinds whose name contains the text; then, for several words, whose description has them.
7. Tiers 2 and 4 for classes, records, symbols and files.
8. The remaining names that contain the text, and the remaining descriptions.
9. Only where nothing else was found: names with a slip; then a name among other words, as in a question.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice
from operator import or_
from typing import TypeAlias

from rapidfuzz.distance import OSA

from webref.model.facts import Entry
from webref.model.kinds import REFERENCE_KINDS
from webref.search import pasted
from webref.search.name_table import NameTable
from webref.search.rowsets import RowSet, row_set, rows_of
from webref.search.rules import (
    HEX_BYTES,
    MAX_WORDS,
    MOST_COMPARED,
    MOST_READ,
    NO_NAME,
    PROSE_CHARACTERS,
    SHORTEST_PIECE,
    WRAPPING,
)
from webref.search.words import name_key, prose_stems, typed_words
from webref.store.snapshot import Snapshot

Tier: TypeAlias = RowSet | list[int]


class Ranker:
    """`allowed` holds the rows that pass the query's filters."""

    def __init__(self, snapshot: Snapshot, allowed: RowSet) -> None:
        self._snapshot = snapshot
        self._table = snapshot.cached(NameTable)
        self._allowed = allowed

    def tiers(self, text: str) -> list[Tier]:
        """A row can be in several; the first counts."""
        words = typed_words(text)
        if not 0 < len(words) <= MAX_WORDS or NO_NAME.search(text):
            return [self.spelled(text), self.subject(text)]
        tiers = self._strict_tiers(text, words)
        if any(tiers) or HEX_BYTES.match(text):
            return tiers
        _, qualifier, rest = text.rpartition("::")
        if qualifier:
            return self.tiers(rest)
        named = self.subject(" ".join(word for word in text.split() if "_" in word))
        return [*tiers, *self._mistyped(words), named]

    def called(self, name: str) -> list[int]:
        """The rows that have this name or alias, in any case and with any separators."""
        rows = [row for row in self._table.with_key(name_key(name)) if self._allowed >> row & 1]
        if len(rows) < 2:
            return rows if name_key(name) else [row for row in rows if self._table.names[row] == name]
        return sorted(rows, key=lambda row: self._likeness(row, name))

    def spelled(self, name: str) -> list[int]:
        """The rows that have this name or alias, in any case."""
        return [row for row in self.called(name) if self._likeness(row, name)[0] < 2]

    def subject(self, line: str) -> list[int]:
        """The first name in the line that is known. C++ has a symbol for most words, so those come last."""
        symbols: list[int] = []
        for name in dict.fromkeys(pasted.subjects(line, self._table.intrinsics)):
            rows = self.spelled(name)
            if rows and (self._table.kind(rows[0]) != "symbol" or "::" in name):
                return rows
            symbols = symbols or rows
        return symbols

    def described_as(self, phrase: str) -> list[int]:
        """The rows whose description has exactly this text."""
        rows = islice(rows_of(self._described(phrase)), MOST_READ) if " " in phrase else ()
        return [row for row in rows if phrase in self.entry(row).description]

    def entry(self, row: int, unit: str | None = None) -> Entry:
        kind, name = self._table.kind(row), self._table.names[row]
        unit = self._table.units(row)[0] if unit is None else unit
        return self._snapshot.entries.get(kind, unit, name) or Entry(kind=kind, unit=unit, name=name)

    def _strict_tiers(self, text: str, words: Sequence[str]) -> list[Tier]:
        table, is_phrase, is_code = self._table, " " in text, pasted.looks_like_code(text)
        exact = self.called(text.strip(WRAPPING))
        subject = self.subject(text) if is_code or (is_phrase and "_" in text.partition(" ")[0]) else []
        by_name = self._by_name(words)
        reference = [rows & table.reference for rows in by_name]
        containing = self._containing(words) if is_phrase or len(words) == 1 else 0
        described = self._described(text)

        def is_meant(row: int) -> bool:
            kind = table.kind(row)
            return kind in REFERENCE_KINDS or not (is_phrase or (kind == "symbol" and text.islower()))

        return [
            list(filter(is_meant, exact)),
            reference[0],
            subject if is_code else [],
            *reference[1:],
            exact,
            subject,
            containing & table.reference,
            *self._by_description(text, described & table.reference if is_phrase else 0),
            *by_name,
            containing,
            *self._by_description(text, 0 if is_phrase else described),
            described,
        ]

    def _likeness(self, row: int, typed: str) -> tuple[int, bool, bool, int]:
        name, is_raw = self._table.names[row], self._table.kind(row) not in REFERENCE_KINDS
        spellings = (name,) if name == typed else (name, *self.entry(row).aliases)
        likenesses: tuple[Callable[[str], object], ...] = (str, str.lower, typed_words, name_key)
        distance = next((at for at, like in enumerate(likenesses) if like(typed) in map(like, spellings)), 4)
        return distance, is_raw, name.lower() != typed.lower(), row

    def _by_name(self, words: Sequence[str]) -> list[RowSet]:
        table, key = self._table, "".join(words)
        starting = table.with_key_prefix(key) & self._allowed
        if len(key) < SHORTEST_PIECE:
            starting &= ~table.variants
        earlier = self._all(self._with_parts([word]) for word in words[:-1])
        whole = earlier and earlier & self._with_parts(words[-1:])
        unfinished = earlier and len(key) > 1 and earlier & self._with_parts(table.parts_starting(words[-1]))
        return [starting & whole if len(words) > 1 else 0, whole, starting, int(unfinished)]

    def _containing(self, words: Sequence[str]) -> RowSet:
        key = "".join(words)
        return self._table.with_key_containing(key) & self._allowed if len(key) >= SHORTEST_PIECE else 0

    def _described(self, text: str) -> RowSet:
        """Each word is in the description or the name."""
        stems = {stem: word for word in typed_words(text) for stem in prose_stems(word)}
        found = (
            self._table.with_term("prose", stem) | self._with_parts({stem, word})
            for stem, word in stems.items()
        )
        return self._all(found) if stems else 0

    def _by_description(self, text: str, rows: RowSet) -> tuple[list[int], RowSet]:
        """First those that have the words in a row, then those that have them early."""
        stems = prose_stems(text)

        def lateness(row: int) -> tuple[bool, int]:
            entry = self.entry(row)
            prose = prose_stems(entry.description[:PROSE_CHARACTERS])
            at = f" {' '.join(prose)} ".find(f" {' '.join(stems)} ")
            if at >= 0:
                return False, at // 120
            return True, max((prose.index(stem) for stem in stems if stem in prose), default=0) // 20

        first = islice(rows_of(rows), MOST_COMPARED) if len(stems) > 1 else ()
        return sorted(first, key=lateness), rows

    def _mistyped(self, words: Sequence[str]) -> tuple[list[int], RowSet]:
        """Words that are no part of any name are doubted first; failing that, all."""
        table, key = self._table, "".join(words)
        near = table.with_key_near(key) & self._allowed
        rows = self._all(self._with_parts([word]) or self._resembling(word) for word in words)
        rows = rows or self._containing(words)
        rows = rows or (0 if near else self._all(map(self._resembling, words)))

        def distance(row: int) -> tuple[bool, bool, int, int, bool]:
            name = table.names[row]
            slips = min(*(OSA.distance(key, name_key(n)) for n in (name, name.removeprefix("llvm."))), 3)
            # Swapped and missing letters leave no strays.
            strays = (Counter(key) - Counter(name_key(name))).total()
            is_far, is_raw = slips > 1, table.kind(row) not in REFERENCE_KINDS
            is_cut_otherwise = not is_far and len(typed_words(name)) != len(words)
            return is_far and not rows >> row & 1, is_far and is_raw, slips, strays, is_cut_otherwise

        compared = {*rows_of(near), *islice(rows_of(rows), MOST_COMPARED)}
        return sorted(sorted(compared), key=distance), rows

    def _resembling(self, word: str) -> RowSet:
        table = self._table
        inside = table.parts_containing(word) if len(word) > 2 else []
        return self._with_parts({*table.parts_starting(word), *inside, *table.parts_near(word)})

    def _with_parts(self, parts: Iterable[str]) -> RowSet:
        return reduce(or_, (self._table.with_term("part", part) for part in parts), 0)

    def _all(self, sets: Iterable[RowSet]) -> RowSet:
        rows = self._allowed
        for other in sets:
            if not (rows := rows & other):
                break
        return rows


def as_set(tier: Tier) -> RowSet:
    return row_set(tier) if isinstance(tier, list) else tier


def in_order(tiers: Iterable[Tier], among: RowSet) -> Iterator[tuple[int, int, int]]:
    """Each of the rows once, as (tier, position, row), which also sorts them."""
    for at, tier in enumerate(tiers):
        if not tier or not (rows := as_set(tier) & among):
            continue
        among ^= rows
        if isinstance(tier, list):
            yield from ((at, position, row) for position, row in enumerate(tier) if rows >> row & 1)
        else:
            yield from ((at, row, row) for row in rows_of(rows))
