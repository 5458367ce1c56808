"""How often search puts the wanted entry first: for labelled queries, and for lines of LLVM's tests."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from bench.measuring import Row
from bench.sampled_lines import LANGUAGES, sample
from bench.workshop import Workshop
from webref.model.facts import Entry
from webref.search.find import find_entries
from webref.search.understand import understand
from webref.store.snapshot import Snapshot

QUERIES = Path(__file__).with_name("queries")
SAMPLED_LINES = 500


class Labelled(NamedTuple):
    group: str
    snapshot: str  # `llvm` is the default snapshot, and `cpus` that of X86, AArch64 and RISCV
    query: str
    wanted: str

    def accepts(self, entry: Entry) -> bool:
        spellings = (f"{entry.kind}:{entry.name}", f"{entry.kind}:{entry.unit}/{entry.name}")
        return any(fnmatchcase(own, wanted) for wanted in self.wanted.split() for own in spellings)


def labelled(name: str) -> list[Labelled]:
    lines = (QUERIES / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [Labelled(*line.split("\t")) for line in lines if not line.startswith("#")]


def first_hits(snapshot: Snapshot, text: str, count: int = 5) -> list[Entry]:
    return [hit.entry for hit in find_entries(snapshot, understand(snapshot, text), slice(0, count)).hits]


def ranks(name: str, snapshots: Mapping[str, Snapshot]) -> Iterator[tuple[Labelled, int | None]]:
    """Each query with its wanted entry's place among the first five, from 0."""
    for row in labelled(name):
        hits = first_hits(snapshots[row.snapshot], row.query)
        yield row, next((at for at, entry in enumerate(hits) if row.accepts(entry)), None)


def sampled_share(snapshot: Snapshot, tests: Path, language: str, count: int = SAMPLED_LINES) -> float:
    """In percent. A call of an intrinsic that LLVM has removed, and upgrades as it reads, is left out."""
    lines = [line for line in sample(tests, language, 2 * count) if line.exists_in(snapshot)][:count]
    right = sum(any(map(line.is_about, first_hits(snapshot, line.text, 1))) for line in lines)
    return 100 * right / len(lines)


def search_quality(shop: Workshop) -> Iterator[Row]:
    snapshots = {"llvm": shop.snapshot("default"), "cpus": shop.snapshot("cpus")}
    places = [place for _, place in ranks("held_out", snapshots)]
    work = f"{len(places)} held-out queries"
    yield Row(work, "wanted entry first", 100 * places.count(0) / len(places), "%", 70, is_floor=True)
    yield Row(work, "in the first five", 100 - 100 * places.count(None) / len(places), "%", 90, is_floor=True)
    for name in ("plain_questions", "tuned_questions"):
        places = [place for _, place in ranks(name, snapshots)]
        found = 100 - 100 * places.count(None) / len(places)
        yield Row(
            f"{len(places)} {name.replace('_', ' ')}", "in the first five", found, "%", 85, is_floor=True
        )
    for target, name in (("AMDGPU", "llvm"), ("X86", "cpus"), ("AArch64", "cpus"), ("RISCV", "cpus")):
        for language in LANGUAGES:
            share = sampled_share(
                snapshots[name], shop.corpus.tree.root / "llvm/test/CodeGen" / target, language
            )
            yield Row(f"pasted {language} lines of {target}", "subject first", share, "%", 98, is_floor=True)
