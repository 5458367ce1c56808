"""Releases and tarballs. Downloads come from a server on loopback."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from webref.model.errors import WebrefError
from webref.sources import release_downloads
from webref.sources.cache import cached
from webref.sources.official_archives import release_in

pytestmark = pytest.mark.usefixtures("cache")


def test_a_release_is_downloaded_once(plan, server, project):
    with ThreadPoolExecutor() as pool:
        corpora = list(pool.map(plan, ["19", "19.1.7", " 19.1 ", "llvmorg-19.1.7"]))
    assert server.asked == ["/llvmorg-19.1.7/llvm-project-19.1.7.src.tar.xz"]
    for corpus in corpora:
        assert (corpus.name, corpus.digests) == ("19.1.7", plan(project).digests)
    assert corpora[0].provenance.upstream.endswith("/blob/llvmorg-19.1.7/")
    assert corpora[0].tree.read("llvm/test/MC/Toy/add.s") == b"add\n"
    assert corpora[0].tree.read("llvm/lib/Object/Unread.cpp") is None


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda body: {"status": 404}, "HTTP 404"),
        (lambda body: {"body": body[:-100], "withheld": 100}, "cut short"),
        (lambda body: {"body": body[:-20]}, "damaged"),
        (lambda body: {"body": body[:300] + b"\0\0\0" + body[303:]}, "damaged"),
        (lambda body: {"body": b"<html>Sign in</html>"}, "damaged"),
    ],
)
def test_a_bad_download_leaves_nothing_and_the_next_works(plan, server, cache, fault, message):
    healthy = dict(vars(server))
    vars(server).update(fault(server.body))
    with pytest.raises(WebrefError, match=message) as caught:
        plan("19.1.7-rc1")  # with no checksum to go by
    assert "\n" not in str(caught.value)
    assert [path for path in cache.rglob("*") if path.suffix != ".lock" and path.name != "trees"] == []
    vars(server).update(healthy)
    assert plan("19").name == "19.1.7"


@pytest.mark.parametrize(
    ("release", "message"), [("19.1.6", r"holds 19\.1\.7"), ("9", "give all three numbers")]
)
def test_a_wrong_release(plan, server, release, message):
    with pytest.raises(WebrefError, match=message):
        plan(release)


@pytest.mark.parametrize("typed", ["19.1.7-rc3", "19.1.7rc3", "llvmorg-19.1.7-RC3"])
def test_a_release_candidate(plan, server, tarball, listed, typed):
    server.body = tarball(("top.src/candidate", "")).read_bytes()
    listed("19.1.7-rc3", "release", server.body)
    corpus = plan(typed)
    assert server.asked == ["/llvmorg-19.1.7-rc3/llvm-project-19.1.7-rc3.src.tar.xz"]
    assert corpus.name == "19.1.7-rc3"
    assert corpus.provenance.upstream.endswith("/blob/llvmorg-19.1.7-rc3/")


def test_a_candidate_s_archive_is_also_sought_without_the_dash(plan, server):
    server.status = 404
    with pytest.raises(WebrefError, match="HTTP 404"):
        plan("18.1.0-rc4")
    assert "/llvmorg-18.1.0-rc4/llvm-project-18.1.0rc4.src.tar.xz" in server.asked


def test_only_a_release_s_own_tarball_takes_its_name(plan, server, tarball, project, tmp_path):
    official = tmp_path / "official.tar.xz"
    official.write_bytes(server.body)
    plan("19")
    assert (plan(official).name, plan(official).provenance.is_release) == ("19.1.7", True)
    (project / "llvm/lib/Target/Toy/TY.td").write_text("def PRIVATE;\n")
    fork = plan(tarball())
    assert (len(fork.name), fork.provenance.llvm_version) == (12, "19.1.7")
    assert (fork.provenance.is_release, fork.provenance.upstream) == (False, None)
    assert "llvm/lib/Target/Toy/TY.td" in plan(tarball(folder=project / "llvm")).files


@pytest.fixture
def fork(project, tarball, server):
    """The server now gives other source under the same version."""
    (project / "llvm/lib/Target/Toy/TY.td").write_text("def PRIVATE;\n")
    server.body = tarball().read_bytes()
    return tarball()


@pytest.fixture
def github(server, monkeypatch):
    """The server stands in for GitHub, on a machine without apt."""
    monkeypatch.setattr(release_downloads, "_GITHUB", os.environ["WEBREF_RELEASES_URL"].rstrip("/"))
    monkeypatch.delenv("WEBREF_RELEASES_URL")
    monkeypatch.setattr(shutil, "which", lambda name: None)


@pytest.mark.parametrize("place", ["server", "github"])
def test_a_download_that_contradicts_the_list_is_refused(plan, fork, cache, request, place):
    request.getfixturevalue(place)
    with pytest.raises(WebrefError, match="is not the official archive"):
        plan("19.1.7")
    assert not (cache / "trees").exists()
    assert not plan(fork).provenance.is_release


def test_an_unlisted_download_from_github_is_official(plan, fork, github, listed, tmp_path):
    (tmp_path / "official.txt").write_text("")
    listed("19.1.7", "tag", b"an archive that is never downloaded")
    assert (plan("19.1.7").name, plan(fork).name) == ("19.1.7", "19.1.7")


def test_a_mirror_s_unlisted_archive_is_named_by_its_content(plan, fork, server, tmp_path, request):
    (tmp_path / "official.txt").write_text("")
    for corpus in (plan("19.1.7"), plan("19.1.7"), plan(fork)):
        assert (len(corpus.name), corpus.provenance.is_release, corpus.provenance.upstream) == (
            12,
            False,
            None,
        )
    assert len(server.asked) == 1
    request.getfixturevalue("github")
    server.status = 404
    with pytest.raises(WebrefError, match="HTTP 404"):
        plan("19.1.7")


def test_a_mirror_may_serve_another_official_archive_of_the_release(plan, fork, server, listed):
    listed("19.1.7", "debian", server.body)
    assert plan("19.1.7").name == "19.1.7"


def test_published_archives_are_known_without_a_download():
    assert release_in("82401fea7b79d0078043f7598b835284") == "19.1.7"
    assert release_in("0" * 32) is None


def test_td_unpacks_its_own_folder(plan, tarball, project):
    (project / "llvm/lib/Object/Own.td").write_text("def X;\n")
    corpus = plan(tarball(), td=("llvm/lib/Object/Own.td",))
    assert corpus.files == ("llvm/lib/Object/Own.td", "llvm/lib/Object/Unread.cpp")


def test_an_archive_cannot_write_outside(plan, tarball, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    for name in ("top.src/../../../../outside/Out.td", str(outside / "Out.td")):
        with pytest.raises(WebrefError, match="lies outside its folder"):
            plan(tarball((name, "")))
    link = "top.src/llvm/lib/Target/Toy/link"
    plan(
        tarball(
            (link, str(outside)),
            (f"{link}/Out.td", ""),
            (f"{link}.td", f"{outside}/New.td"),
            (f"{link}.td", ""),
        )
    )
    assert list(outside.iterdir()) == []


def test_what_a_killed_run_left_is_cleared(cache):
    (cache / "trees/.x.partial").mkdir(parents=True)
    (cache / "trees/.x.partial/half").touch()
    entry = cached("trees/x", lambda folder: (folder / "whole").touch())
    assert [path.name for path in entry.iterdir()] == ["whole"]
    assert not (cache / "trees/.x.partial").exists()


def test_a_cache_that_cannot_be_written_is_named(plan, tarball, cache):
    cache.touch()
    with pytest.raises(WebrefError, match=r"cannot write to the cache.*WEBREF_CACHE"):
        plan(tarball())
