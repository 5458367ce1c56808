"""The one cache of what is derived from snapshots, and the weights that bound it."""

import random
import tracemalloc
from dataclasses import dataclass
from functools import lru_cache

import pytest

from webref.model.records.record import Field
from webref.store.cache import Cache
from webref.store.weighing import weigh


@dataclass(eq=False)
class Source:
    is_there: bool = True

    def is_current(self):
        return self.is_there


def holds(cache, source, key):
    return cache.get(source, key, lambda: None, lambda _: 0) is not None


def test_it_stays_within_its_bounds_and_never_mixes_values_up():
    cache, sources, chance = Cache(100_000, 3), [Source() for _ in range(4)], random.Random(13)
    for _ in range(150):
        at, key, size = chance.randrange(4), chance.randrange(6), chance.randrange(40_000)
        value = cache.get(sources[at], key, lambda v=(at, key, size): v, lambda value: value[2])
        assert value[:2] == (at, key)
        assert 0 < cache.weight <= 100_000
    for source in sources:
        source.is_there = False
    cache.tidy()
    assert cache.weight == 0


def test_what_was_used_longest_ago_goes_first_and_an_oversized_value_stays():
    cache, source = Cache(100_000), Source()
    for key in "abac":
        cache.get(source, key, lambda: 40_000, int)
    assert [holds(cache, source, key) for key in "acb"] == [True, True, False]
    cache.get(source, "huge", lambda: 500_000, int)
    assert [holds(cache, source, key) for key in ("huge", "a")] == [True, False]


def test_a_value_that_grew_is_weighed_again():
    cache, source = Cache(), Source()
    cache.get(source, "key", Source, weigh).grown = bytes(1_000_000)
    assert cache.weight < 10_000
    cache.tidy()
    assert 1_000_000 < cache.weight < 1_010_000


def test_only_the_latest_snapshots_are_held_open():
    cache, sources = Cache(most_sources=2), [Source() for _ in range(3)]
    for at in (0, 1, 0, 2):
        cache.get(sources[at], "key", lambda: 1, int)
    assert [holds(cache, sources[at], "key") for at in (0, 2, 1)] == [True, True, False]


def a_filled_memo():
    memo = lru_cache(8192)(lambda number: f"{number:1000}")
    assert all(map(memo, range(1000, 8000)))
    return memo


def rows_that_share_a_table():
    table = [f"entry {number}" for number in range(20_000)]
    return [(f"row {number}", table) for number in range(20_000)]


@pytest.mark.parametrize(
    "make",
    [
        lambda: {f"name {number}": [number * 1000] * 5 for number in range(20_000)},
        lambda: [Field(f"n{n}", "int", f"{n}" * 9, f"path/{n}", n + 1000) for n in range(20_000)],
        rows_that_share_a_table,
        a_filled_memo,
    ],
)
def test_a_weight_is_close_to_what_python_allocated(make):
    tracemalloc.start()
    value = make()
    allocated, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert weigh(value) == pytest.approx(allocated, rel=0.2)
