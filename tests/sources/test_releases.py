"""Snapshots of releases from a mirror on loopback: their order, and their links to upstream."""

import shutil
from types import SimpleNamespace

import pytest

from webref.model.source.corpus import Provenance
from webref.queries.source.files import upstream_url
from webref.store.index import Index
from webref.store.order import latest_first, newest_first

UPSTREAM = "https://github.com/llvm/llvm-project/blob/llvmorg-19.1.7/"


@pytest.mark.usefixtures("cache")
def test_order_and_upstream_links(
    build, server, tarball, project, fixtures, tblgen, tmp_path, client_of, listed
):
    def as_version(major):
        (project / "llvm/CMakeLists.txt").write_text(
            f"set(LLVM_VERSION_MAJOR {major})\nset(LLVM_VERSION_MINOR 1)\nset(LLVM_VERSION_PATCH 7)\n"
        )
        server.body = tarball().read_bytes()
        listed(f"{major}.1.7", "release", server.body)

    shutil.copytree(fixtures / "mini", project / "mini")
    index, options = tmp_path / "index", ("--td", "mini/Mini.td", "--tblgen", tblgen, "--quick")
    as_version(20)
    build(project, *options, name="folder-20", index=index)
    as_version(19)
    release = build("19.1.7", *options, name="19", index=index)
    as_version(16)
    build("16.1.7", *options, name="16", index=index)

    assert Index(index).open("latest").name == "19"
    client = client_of(release)
    versions = client.get("/api/v1/-/versions/19/xref/mini/Mini.td").json["versions"]
    assert [(v["snapshot"], v["since"]) for v in versions] == [
        ("folder-20", "19"),
        ("19", "16"),
        ("16", None),
    ]
    front = client.get("/").text
    assert ("/diff/19/folder-20" in front, "/diff/16/19" in front, front.count("/diff/")) == (True, True, 2)
    assert f'href="{UPSTREAM}mini/Mini.td"' in client.get("/19/xref/mini/Mini.td").text
    assert upstream_url(release, "llvm/docs/A b.rst") == f"{UPSTREAM}llvm/docs/A%20b.rst?plain=1"
    assert upstream_url(release, "llvm/docs/LangRef.md").endswith(".md?plain=1")
    assert upstream_url(release, "gen/llvm/X.inc") is None


def test_folders_are_ordered_by_version_and_then_by_time():
    versions = ["21.0.0git", "20.1.0", "20.1.0-rc10", "20.1.0-rc2", "20.0.0git", "16.0.6", "9.0.1", None]
    made = [
        SimpleNamespace(provenance=Provenance(llvm_version=version), created=f"2026-01-0{day}")
        for day, version in enumerate(versions, 1)
    ]
    again = SimpleNamespace(provenance=made[0].provenance, created="2026-02-01")
    assert newest_first([*made[::-1], again]) == latest_first([*made, again]) == [again, *made]
