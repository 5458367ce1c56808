"""How often search puts the wanted entry first: for labelled queries, and for lines of LLVM's tests."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from webref.model.facts import Entry
from webref.search.entries import EntrySearch
from webref.search.filters import Filters
from webref.search.syntax import parse
from webref.store.snapshot import Snapshot

QUERIES = Path(__file__).with_name("queries")


class Labelled(NamedTuple):
    group: str
    snapshot: str  # `llvm` is LLVM 19's default, and `cpus` its X86, AArch64 and RISCV
    query: str
    wanted: str

    def accepts(self, entry: Entry) -> bool:
        spellings = (f"{entry.kind}:{entry.name}", f"{entry.kind}:{entry.unit}/{entry.name}")
        return any(fnmatchcase(own, wanted) for wanted in self.wanted.split() for own in spellings)


def labelled(name: str) -> list[Labelled]:
    lines = (QUERIES / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [Labelled(*line.split("\t")) for line in lines if not line.startswith("#")]


def first_hits(snapshot: Snapshot, text: str, count: int = 5) -> list[Entry]:
    query = parse(text)
    search = EntrySearch(snapshot, query, Filters(snapshot, query))
    return [search.entry(row)[0] for row in search.window(0, count)]


def ranks(name: str, snapshots: Mapping[str, Snapshot]) -> Iterator[tuple[Labelled, int | None]]:
    """Each query with its wanted entry's place among the first five, from 0."""
    for row in labelled(name):
        hits = first_hits(snapshots[row.snapshot], row.query)
        yield row, next((at for at, entry in enumerate(hits) if row.accepts(entry)), None)
