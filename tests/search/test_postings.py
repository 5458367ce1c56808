import asyncio
import random
from pathlib import Path

import pytest

from webref.model.errors import DamagedSnapshotError
from webref.search.index.postings import MAX_OPEN, Postings, write_postings

COUNT = 10_000


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    draw = random.Random(1)
    terms = {f"t{size}": sorted(draw.sample(range(COUNT), size)) for size in (1, 2, 4095, 4096, 4097, COUNT)}
    folder = tmp_path_factory.mktemp("postings") / "index"
    write_postings(folder, COUNT, {"word": terms})
    return folder, terms


def open_files(folder):
    return sum(link.resolve().is_relative_to(folder) for link in Path("/proc/self/fd").iterdir())


def test_what_is_written_is_read_back(written):
    folder, terms = written
    postings = Postings(folder, "s")
    assert {term: postings.documents("word", term) for term in terms} == terms
    assert [postings.count("word", term) for term in ("t4097", "absent")] == [4097, 0]
    assert postings.documents("word", "absent") == []
    assert postings.terms_starting("word", "t4", 2) == ["t4095", "t4096"]


def test_closing_frees_the_files_and_reading_opens_them_again(written):
    folder, terms = written
    postings = Postings(folder, "s")
    assert open_files(folder) == 2
    postings.close()
    assert open_files(folder) == 0
    assert postings.documents("word", "t2") == terms["t2"]
    del postings
    assert open_files(folder) == 0


def test_only_so_many_indexes_are_open_at_once(written):
    folder, terms = written
    many = [Postings(folder, "s") for _ in range(2 * MAX_OPEN)]
    assert all(postings.documents("word", "t2") == terms["t2"] for postings in many)
    assert open_files(folder) == 2 * MAX_OPEN


def test_it_needs_nothing_that_python_3_16_removes(tmp_path, monkeypatch):
    monkeypatch.delattr(asyncio, "iscoroutinefunction", raising=False)
    write_postings(tmp_path / "index", 3, {"word": {"a": [0, 2]}})
    assert Postings(tmp_path / "index", "s").documents("word", "a") == [0, 2]


def test_a_missing_index_says_how_to_repair_it(tmp_path):
    with pytest.raises(DamagedSnapshotError, match="webref repair --snapshot s"):
        Postings(tmp_path, "s")
