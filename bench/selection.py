"""The pages of nodes, and search by shape. No request repeats."""

import random
from collections.abc import Iterator

from bench.measuring import Row, p95, serving
from bench.workshop import Workshop
from webref.model.selection.patterns import RootPatterns, Term
from webref.model.urls import Urls
from webref.store.snapshot import Snapshot

_UNIT = "AMDGPU"
_REQUESTS = 150


def selection(shop: Workshop) -> Iterator[Row]:
    return measured(shop.snapshot("default"))


def measured(snapshot: Snapshot) -> Iterator[Row]:
    urls, chance = Urls(snapshot.name), random.Random(0)
    roots = snapshot.facts.all(RootPatterns, _UNIT)
    with_patterns = {root.name for root in roots}
    nodes = [e.name for e in snapshot.entries.all("node", _UNIT) if with_patterns.intersection(e.aliases)]
    sources = (pattern.source for root in roots for pattern in root.patterns)
    shapes = sorted(
        {_shape(source, 2) for source in sources if source.role == "operation" and source.operands}
    )
    chance.shuffle(nodes)
    chance.shuffle(shapes)
    works = {
        "page of a node that has patterns": [urls.entry("node", _UNIT, name) for name in nodes],
        "search by shape": [urls.page("patterns", _UNIT, q=shape) for shape in shapes[::2]],
        "a shape in the search box": [urls.search(shape) for shape in shapes[1::2]],
    }
    with serving(snapshot.folder.parent) as server:
        client = server.client()
        for work, paths in works.items():
            yield Row(work, "p95", p95([client.milliseconds(path) for path in paths[:_REQUESTS]]), " ms", 50)


def _shape(term: Term, depth: int) -> str:
    """The top of a pattern's source, as someone would type it."""
    if not (depth and term.role == "operation" and term.operands):
        return "_"
    return f"({term.operator} {', '.join(_shape(each, depth - 1) for each in term.operands)})"
