"""The text index gives the same answers however it is cut into shards."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.model.errors import DamagedSnapshotError
from webref.model.urls import Urls
from webref.queries.arguments import Arguments
from webref.queries.search.results import search_page
from webref.search.index import text_index
from webref.search.index.build import index_snapshot
from webref.search.words import IDENTIFIER
from webref.store.digests import digest_folder
from webref.store.reissue import amend_manifest
from webref.store.snapshot import Snapshot
from webref.text.lines import decode_text


@pytest.fixture
def sharded(mini, tmp_path, monkeypatch):
    snapshot = Snapshot(shutil.copytree(mini.folder, tmp_path / "mini"))
    shutil.rmtree(snapshot.search_folder)
    monkeypatch.setattr(text_index, "SHARD_WEIGHT", 1)
    index_snapshot(snapshot.search_folder, snapshot)
    amend_manifest(snapshot.folder, snapshot.manifest, search_files=digest_folder(snapshot.search_folder))
    return Snapshot(snapshot.folder)


def files_found(snapshot, query):
    return search_page(snapshot, Urls("mini"), Arguments({"q": [query], "n": ["50"]})).files


def test_a_shard_for_each_file_finds_the_same(mini, sharded):
    assert len(text_index.shard_folders(sharded.search_folder)) == mini.manifest.file_count > 2
    for query in (
        "refs:Name",
        "full:name",
        "Instr",
        "*struction",
        '"string Name"',
        "def -BothWidths",
        "/M.ni/",
    ):
        assert files_found(sharded, query) == files_found(mini, query) != [], query


@pytest.mark.parametrize("lost", [0, 1, 2])
def test_a_lost_shard_is_damage(sharded, lost):
    shutil.rmtree(sharded.search_folder / f"text-{lost}")
    with pytest.raises(DamagedSnapshotError, match="webref repair"):
        files_found(sharded, "refs:Name")


@given(st.binary() | st.text(st.sampled_from("aZ_9 .\t\r\n\x1c\x7fé\ufeff")).map(str.encode))
def test_the_quick_way_to_words_is_exact(data):
    assert text_index.distinct_words(data) == set(IDENTIFIER.findall(decode_text(data)))
