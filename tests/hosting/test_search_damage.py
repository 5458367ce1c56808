"""Damage to a search index is listed, found by `webref verify`, and mended by `webref repair`."""

import random
import shutil

import pytest

from webref.store.index import Index
from webref.verify.runner import verify
from webref.web.app import create_app


@pytest.fixture(params=["today's", "the first release's"])
def snapshot(request, mini, fixtures, tmp_path):
    source = mini.folder if request.param == "today's" else fixtures / "format-1" / "mini"
    shutil.copytree(source, tmp_path / "mini")
    return Index(tmp_path).open("mini")


def test_a_file_that_is_cut_short_or_missing_is_listed(snapshot):
    client = create_app(snapshot.folder.parent).test_client()
    folder, stored = snapshot.search_folder, snapshot.manifest.search_files
    # Without digests, only the files that a search reads can be judged.
    files = [folder / name for name in stored] or [*folder.glob("text/*.[tp][rs][mt]"), folder / "text/words"]
    assert len(files) >= 3
    for path in files:
        whole = path.read_bytes()
        for damage in (
            lambda path=path, whole=whole: path.write_bytes(whole[: len(whole) // 2]),
            path.unlink,
        ):
            damage()
            problems = client.get("/api/v1/").json["problems"]
            assert "webref repair --snapshot mini" in problems.get("mini", ""), path.name
        path.write_bytes(whole)
        assert client.get("/api/v1/").json["problems"] == {}


def test_any_flipped_bit_is_found(mini, tmp_path):
    shutil.copytree(mini.folder, tmp_path / "mini")
    snapshot, chance = Index(tmp_path).open("mini"), random.Random(13)
    files = [path for path in snapshot.search_folder.rglob("*") if path.is_file() and path.stat().st_size]
    assert len(files) >= 7
    for path in files:
        whole = path.read_bytes()
        flipped = bytearray(whole)
        flipped[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        path.write_bytes(flipped)
        (result,) = verify(snapshot, print, ["search"])
        assert result.has_failed
        assert [path.name in text for text in result.mismatches] == [True]
        path.write_bytes(whole)
    assert not verify(snapshot, print, ["search"])[0].has_failed


def test_repair_mends_the_index_and_stores_its_digests(snapshot, webref):
    index = snapshot.folder.parent
    next(snapshot.search_folder.glob("text*/*.pst")).write_bytes(b"")
    assert "webref repair --snapshot mini" in webref("list", "--index", index).stderr
    checked = webref("verify", "--check", "search", "--index", index)
    assert (checked.returncode, "repair" in checked.stdout) == (1, True)
    assert webref("repair", "--index", index).returncode == 0
    (result,) = verify(Index(index).open("mini"), print, ["search"])
    assert result.agreed == result.checked >= 7
