"""apt's route, against repositories on this machine."""

import hashlib
import platform

import pytest

from webref.model.errors import WebrefError
from webref.sources import apt, release_downloads

pytestmark = pytest.mark.usefixtures("cache")

SOURCES = """Package: llvm-toolchain-19
Binary: llvm-19
Version: 1:{release}-{revision}
Directory: pool/{suite}
Checksums-Sha256:
 {digest} {size} llvm-toolchain-19_{release}.orig.tar.xz
 {digest} {size} llvm-toolchain-19_{release}-{revision}.debian.tar.xz
"""


@pytest.fixture
def offer(server, tmp_path, monkeypatch):
    """offer("sid", "19.1.7", body) lists an archive. `server` stands in for GitHub, and has nothing."""

    def add(suite, release, body, *, is_there=True):
        listing = tmp_path / f"repository/dists/{suite}/main/source/Sources"
        listing.parent.mkdir(parents=True)
        digest, size = hashlib.sha256(body).hexdigest(), len(body)
        listing.write_text(SOURCES.format(**locals(), revision=len(suite)))
        if is_there:
            (tmp_path / "repository/pool" / suite).mkdir(parents=True)
            (tmp_path / f"repository/pool/{suite}/llvm-toolchain-19_{release}.orig.tar.xz").write_bytes(body)

    (tmp_path / "sources.list").write_text(
        "".join(f"deb [trusted=yes] file:{tmp_path}/{name} own main\n" for name in ("gone", "repository"))
    )
    monkeypatch.setattr(apt, "_SYSTEM_SOURCES", tmp_path)
    monkeypatch.setattr(
        platform, "freedesktop_os_release", lambda: {"ID": "debian", "VERSION_CODENAME": "own"}
    )
    monkeypatch.setattr(release_downloads, "_GITHUB", release_downloads.mirror_url())
    monkeypatch.delenv("WEBREF_RELEASES_URL")
    server.status = 404
    return add


def test_another_suite_gives_what_the_own_one_only_lists(plan, offer, server):
    offer("own", "19.1.7", server.body, is_there=False)
    offer("sid", "19.1.7", server.body)
    corpus = plan("19")
    assert (corpus.name, server.asked) == ("19.1.7", [])
    assert corpus.provenance.upstream.endswith("/llvmorg-19.1.7/")


def test_an_older_release_is_taken_where_the_newest_cannot_be_had(plan, offer, server, listed):
    listed("19.1.8", "release", b"the newest")
    offer("sid", "19.1.8", b"the newest", is_there=False)
    offer("stable", "19.1.7", server.body)
    assert plan("19").name == plan("19").name == "19.1.7"
    assert server.asked == ["/llvmorg-19.1.8/llvm-project-19.1.8.src.tar.xz"]


def test_what_was_tried_is_named(plan, offer, server):
    offer("own", "19.1.7", server.body, is_there=False)
    offer("testing", "19.1.7", server.body, is_there=False)
    with pytest.raises(WebrefError) as caught:
        plan("19")
    for place in ("from own (", "from testing (", f"from http://127.0.0.1:{server.server_port} (HTTP 404)"):
        assert f"19.1.7 {place}" in str(caught.value)


def test_debian_s_archive_is_held_against_debian_s_checksum(plan, offer, tarball, listed):
    listed("19.1.7", "debian", b"the real one")
    offer("own", "19.1.7", tarball(("top.src/more", "")).read_bytes())
    with pytest.raises(WebrefError, match="is not the official archive"):
        plan("19")
