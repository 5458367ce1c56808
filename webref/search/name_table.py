"""The entries as search sees them: rows, numbered from the most prominent, and the ways to look them up.

A row is a Whoosh document, with the parts of its name and the stems of its description as terms. A record
that an opcode or an intrinsic stands for has no terms, as 40,000 of them would drown the rest; it is found
by its whole name or the start of it. The table `names` holds the rows, their sorted keys and the filters.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from msgspec import Struct, msgpack
from rapidfuzz import process
from rapidfuzz.distance import OSA

from webref.model.corpus import INTRINSICS
from webref.model.facts import Entry
from webref.model.kinds import ENTRY_KINDS, KINDS, REFERENCE_KINDS, EntryKind
from webref.search.patterns import Text
from webref.search.postings import Postings, write_postings, write_table
from webref.search.rowsets import RowSet, from_bytes, row_set, rows_of, to_bytes
from webref.search.rules import MAX_CONTAINING, MAX_EXPANSION, PROSE_CHARACTERS, SLIP_LENGTHS
from webref.search.words import lines_containing, name_key, name_parts, prose_stems
from webref.store.snapshot import Snapshot

_FOLDER = "entries"
_TABLE = "names"
# What the numbers mean in a table that does not name its kinds, as those of format 1.
_FIRST_KINDS: tuple[EntryKind, ...] = (
    *("intrinsic", "opcode", "opencl", "builtin", "encoding", "processor", "feature", "table"),
    *("class", "multiclass", "record", "symbol", "file"),
)
_STANDINGS = {"operation": 0, "reference": 1, "material": 3}
_FOREIGN_STANDING = 2  # of an intrinsic whose target is not indexed
_LAST_CHARACTER = "\U0010ffff"


class _Table(Struct):
    names: list[str]
    kinds: bytes  # positions in `kind_names`
    homes: list[int]  # positions in `unit_lists`
    unit_lists: list[tuple[str, ...]]
    keys: list[str]  # of names and aliases, sorted
    key_rows: bytes  # 32 bits each
    key_lines: str  # the keys of all but the variants, the most prominent first
    parts: list[str]  # the commonest first
    sets: dict[str, bytes]  # RowSets: kind:K, target:UNIT, cpu:NAME, variant
    kind_names: tuple[EntryKind, ...] = _FIRST_KINDS


def write_name_index(folder: Path, entries: Sequence[Entry]) -> None:
    rows, document_count = arrange(entries)
    parts, prose = terms_of(rows[:document_count])
    write_postings(folder / _FOLDER, document_count, {"part": parts, "prose": prose})
    keys = [(key, row) for row, (entry, *_) in enumerate(rows) for key in _keys(entry)]
    key_lines = "\n".join(["", *(key for key, row in keys if row < document_count), ""])
    keys.sort()
    homes: dict[tuple[str, ...], int] = {}
    table = _Table(
        names=[copies[0].name for copies in rows],
        kinds=bytes(ENTRY_KINDS.index(copies[0].kind) for copies in rows),
        kind_names=ENTRY_KINDS,
        homes=[homes.setdefault(tuple(copy.unit for copy in copies), len(homes)) for copies in rows],
        unit_lists=list(homes),
        keys=[key for key, _ in keys],
        key_rows=array("I", (row for _, row in keys)).tobytes(),
        key_lines=key_lines,
        parts=sorted(parts, key=lambda part: (-len(parts[part]), part)),
        sets={name: to_bytes(row_set(held)) for name, held in filter_members(rows, document_count).items()},
    )
    write_table(folder / _FOLDER / _TABLE, msgpack.encode(table))


def arrange(entries: Sequence[Entry]) -> tuple[list[list[Entry]], int]:
    """Each row's entries, and how many rows come before the variants."""
    variants = {(entry.unit, name) for entry in entries for name in entry.variants}
    copies: dict[tuple[str, str, str], list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: (entry.unit != INTRINSICS, entry.unit)):
        unit = "" if KINDS[entry.kind].is_shared else entry.unit
        copies.setdefault((entry.kind, unit, entry.name), []).append(entry)
    documents: list[list[Entry]] = []
    rest: list[list[Entry]] = []
    for row in copies.values():
        is_variant = row[0].kind == "record" and all((copy.unit, copy.name) in variants for copy in row)
        (rest if is_variant else documents).append(row)
    documents.sort(key=lambda row: _prominence(row[0]))
    rest.sort(key=lambda row: (len(row[0].name), row[0].name))
    return documents + rest, len(documents)


def terms_of(documents: Sequence[Sequence[Entry]]) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    """The rows that have each part in their name, and each stem in their description."""
    parts: defaultdict[str, list[int]] = defaultdict(list)
    prose: defaultdict[str, list[int]] = defaultdict(list)
    for row, (entry, *_) in enumerate(documents):
        own = set(name_parts(entry.name))
        for part in own:
            parts[part].append(row)
        for word in _prose_terms(entry, own):
            prose[word].append(row)
    return parts, prose


def _prominence(entry: Entry) -> tuple[int, int, int, int, int, str]:
    """By standing; then names of fewer parts; by kind; what has more variants; and the shorter name."""
    name = entry.name.rpartition("/")[2] if entry.kind == "file" else entry.name
    size = len(name_parts(name.removeprefix("llvm.")))
    return _standing(entry), size, ENTRY_KINDS.index(entry.kind), -len(entry.variants), len(name), entry.name


def _standing(entry: Entry) -> int:
    return _FOREIGN_STANDING if entry.is_foreign else _STANDINGS[KINDS[entry.kind].standing]


def _keys(entry: Entry) -> Iterable[str]:
    return dict.fromkeys(map(name_key, (entry.name, *entry.aliases)))


def _prose_terms(entry: Entry, own_parts: set[str]) -> set[str]:
    words = set(prose_stems(entry.description[:PROSE_CHARACTERS])) if entry.description else set()
    if entry.kind == "opcode":
        words.update(prose_stems(" ".join({*entry.aliases, *entry.variants})))
    return words - own_parts


def filter_members(rows: Sequence[Sequence[Entry]], document_count: int) -> dict[str, list[int]]:
    members: defaultdict[str, list[int]] = defaultdict(list)
    members["variant"] += range(document_count, len(rows))
    for row, copies in enumerate(rows):
        members[f"kind:{copies[0].kind}"].append(row)
        for entry in copies:
            for unit in (entry.unit, *entry.targets):
                members[f"target:{unit}"].append(row)
            for cpu in entry.facets.get("cpu", ()):
                members[f"cpu:{cpu}"].append(row)
    return members


class NameTable:
    def __init__(self, snapshot: Snapshot) -> None:
        self._postings = Postings(snapshot.search_folder / _FOLDER, snapshot.name)
        self._table = msgpack.decode(self._postings.table(_TABLE), type=_Table)
        self._key_rows = array("I", self._table.key_rows)
        self._part_lines = "\n".join(["", *self._table.parts, ""])
        self.names = self._table.names
        self.all: RowSet = (1 << len(self.names)) - 1
        self.kinds = {kind: self.members(f"kind:{kind}") for kind in ENTRY_KINDS}
        self.reference: RowSet = sum(self.kinds[kind] for kind in REFERENCE_KINDS)
        self.variants = self.members("variant")
        self.with_term = lru_cache(maxsize=512)(self._read_term)
        self.with_key_prefix = lru_cache(maxsize=128)(self._read_key_prefix)

    def kind(self, row: int) -> EntryKind:
        return self._table.kind_names[self._table.kinds[row]]

    def units(self, row: int) -> tuple[str, ...]:
        return self._table.unit_lists[self._table.homes[row]]

    def members(self, name: str) -> RowSet:
        return from_bytes(self._table.sets.get(name, b""))

    def with_key(self, key: str) -> Sequence[int]:
        keys = self._table.keys
        return self._key_rows[bisect_left(keys, key) : bisect_right(keys, key)]

    def with_key_containing(self, text: str) -> RowSet:
        keys = set(lines_containing(self._table.key_lines, text, MAX_CONTAINING))
        return row_set([row for key in keys for row in self.with_key(key)])

    def with_key_near(self, key: str) -> RowSet:
        """People seldom mistype a name's first letter, and trusting it makes this ten times as quick."""
        keys = self._table.keys[self._key_range(key[:1])]
        return row_set([row for near in _near(key, keys) for row in self.with_key(near)])

    def parts_starting(self, word: str) -> list[str]:
        found: list[str] = []
        at = 0
        while len(found) < MAX_EXPANSION and (at := self._part_lines.find(f"\n{word}", at) + 1):
            found.append(self._part_lines[at : self._part_lines.find("\n", at)])
        return found

    def parts_containing(self, word: str) -> list[str]:
        return lines_containing(self._part_lines, word, MAX_EXPANSION)

    def parts_near(self, word: str) -> list[str]:
        return _near(word, self._table.parts)

    @cached_property
    def text(self) -> Text:
        """A line for each row."""
        return Text("".join(name.replace("\n", " ") + "\n" for name in self.names))

    @cached_property
    def file_rows(self) -> dict[str, int]:
        return {self.names[row]: row for row in rows_of(self.kinds["file"])}

    @cached_property
    def intrinsics(self) -> frozenset[str]:
        return frozenset(self.names[row] for row in rows_of(self.kinds["intrinsic"]))

    def _read_term(self, field: str, term: str) -> RowSet:
        return row_set(self._postings.documents(field, term))

    def _read_key_prefix(self, prefix: str) -> RowSet:
        return row_set(self._key_rows[self._key_range(prefix)])

    def _key_range(self, prefix: str) -> slice:
        keys = self._table.keys
        return slice(bisect_left(keys, prefix), bisect_left(keys, prefix + _LAST_CHARACTER))


def _near(word: str, words: Sequence[str]) -> list[str]:
    """Within one slip, or two in a long word. Swapping neighbours is one slip."""
    slips = sum(len(word) >= length for length in SLIP_LENGTHS)
    found = process.extract(word, words, scorer=OSA.distance, score_cutoff=slips, limit=MAX_EXPANSION)
    return [match[0] for match in found]
