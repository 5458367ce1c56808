"""Runs of numbers and ranges of registers lose nothing."""

import random
import re
from types import SimpleNamespace

import pytest

from webref.model.registers.register_file import Register, as_runs, in_runs
from webref.queries.registers.spans import in_words, spans_in_order


def test_runs_give_back_any_list_of_numbers():
    chance = random.Random(1)
    for _ in range(500):
        numbers = []
        for _ in range(chance.randrange(5)):
            start = chance.randrange(30)
            numbers += range(start, chance.randrange(40), chance.choice((1, 1, 2, 4, -1)))
        assert list(in_runs(as_runs(numbers))) == numbers


def spans(*registers):
    table = SimpleNamespace(registers=registers, numbers={each.name: at for at, each in enumerate(registers)})
    return spans_in_order(table, [each.name for each in registers])


def test_ranges_give_back_any_list_of_registers():
    chance = random.Random(2)
    for _ in range(500):
        names = list(dict.fromkeys(f"{chance.choice('aaab')}{chance.randrange(8)}" for _ in range(9)))
        names = chance.choice((names, sorted(names), sorted(names, reverse=True)))
        given = []
        for span in spans(*(Register(name, (name,), None) for name in names)):
            stem, first = re.fullmatch(r"(\D)(\d)", span.first.text).groups()
            given += (f"{stem}{int(first) + at * span.step}" for at in range(span.count))
            assert given[-1] == span.last.text
        assert given == names


@pytest.mark.parametrize(
    ("spellings", "words"),
    [
        ("x5/t0 x6/t1 x7/t2 x8/s0 x9/s1", "x5–x7 (t0–t2), x8 (s0), x9 (s1)"),
        ("v[0:1] v[2:3] v[4:5] v[6:7]", "v[0:1]–v[6:7] (in steps of 2)"),
        ("r8 r9 r10 r8d", "r8–r10, r8d"),
    ],
)
def test_ranges_in_words(spellings, words):
    spelled = (tuple(each.split("/")) for each in spellings.split())
    assert in_words(spans(*(Register(each[0].upper(), each, None) for each in spelled))) == words
