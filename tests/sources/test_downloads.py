"""Releases and tarballs. Downloads come from a server on loopback."""

import io
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from webref.model.errors import WebrefError
from webref.sources.cache import cached

pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture
def tarball(project, tmp_path):
    """tarball(*members) packs the project, and then empty files or links."""

    def pack(*members, folder=project):
        path = tmp_path / "release.tar.xz"
        with tarfile.open(path, "w:xz", preset=0) as tar:
            tar.add(folder, "top.src")
            for name, link in members:
                member = tarfile.TarInfo(name)
                member.type, member.linkname = (tarfile.SYMTYPE, link) if link else (tarfile.REGTYPE, "")
                tar.addfile(member, io.BytesIO())
        return path

    return pack


class Releases(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(self.server.body)


@pytest.fixture
def server(tarball, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Releases) as server:
        server.asked, server.status, server.body, server.withheld = [], 200, tarball().read_bytes(), 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("WEBREF_RELEASES_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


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
        plan("19")
    assert "\n" not in str(caught.value)
    assert [path for path in (cache / "trees").iterdir() if path.suffix != ".lock"] == []
    vars(server).update(healthy)
    assert plan("19").name == "19.1.7"


@pytest.mark.parametrize(
    ("release", "message"), [("19.1.6", r"holds 19\.1\.7"), ("99", "give all three numbers")]
)
def test_a_wrong_release(plan, server, release, message):
    with pytest.raises(WebrefError, match=message):
        plan(release)


def test_a_tarball_is_named_by_its_release(plan, tarball, project):
    assert plan(tarball()).name == "19.1.7"
    assert "llvm/lib/Target/Toy/TY.td" in plan(tarball(folder=project / "llvm")).files
    with (project / "llvm/CMakeLists.txt").open("a") as file:
        file.write("set(LLVM_VERSION_SUFFIX git)\n")
    corpus = plan(tarball())
    assert (len(corpus.name), corpus.provenance.llvm_version, corpus.provenance.upstream) == (
        12,
        "19.1.7git",
        None,
    )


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
