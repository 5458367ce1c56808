"""A search folder from a stranger runs nothing, and leads nowhere else."""

import io
import os
import pickle
import shutil
import struct

import pytest
from whoosh.filedb.structfile import StructFile

from webref.model.manifest import FileDigest
from webref.store.digests import digest_folder
from webref.store.index import Index
from webref.store.reissue import amend_manifest


@pytest.fixture(params=["today's", "format-1"])
def snapshot(request, mini, fixtures, tmp_path):
    source = mini.folder if request.param == "today's" else fixtures / request.param / "mini"
    shutil.copytree(source, tmp_path / "index" / "mini")
    return Index(tmp_path / "index").open("mini")


def resealed(snapshot):
    """Whoever changes the files can change their digests too."""
    if snapshot.manifest.search_files:
        amend_manifest(snapshot.folder, snapshot.manifest, search_files=digest_folder(snapshot.search_folder))


def contents_with(payload, version):
    """Whoosh reads version -110 with an unpickler of its own."""
    file = StructFile(io.BytesIO())
    for size in (4, 8, 4):
        file.write_varint(size)
    file.write(struct.pack("!ii3x", -12345, version))
    file.write_string(payload)
    return file.file.getvalue()


def in_extras(whole, payload):
    start = len(whole) - 4 - struct.unpack("!i", whole[-4:])[0]
    return whole[:start] + payload + struct.pack("!i", len(payload))


def in_every_block(whole, payload):
    """A list starts with a mark and its first block's length. The payload covers any later marks."""
    data, at = bytearray(whole), 0
    while (at := data.find(b"W3Bl", at)) >= 0:
        data[at + 8 : at + 8 + len(payload)] = payload
        at += 8
    return data


PLACES = {
    "contents": (".toc", lambda _, payload: contents_with(payload, -111)),
    "old contents": (".toc", lambda _, payload: contents_with(payload, -110)),
    "terms": (".trm", in_extras),
    "postings": (".pst", in_every_block),
}


@pytest.mark.parametrize("place", PLACES)
def test_no_pickle_runs(snapshot, place, client_of, tmp_path, monkeypatch):
    suffix, planted = PLACES[place]
    monkeypatch.chdir(tmp_path)
    payload = b"cos\nmkdir\n(Vran\ntR."
    for path in snapshot.search_folder.rglob(f"*{suffix}"):
        path.write_bytes(planted(path.read_bytes(), payload))
    resealed(snapshot)
    client = client_of(snapshot)
    assert client.get("/api/v1/").status_code == 200
    status = client.get("/api/v1/mini/search?q=mul OR def").status_code
    assert not (tmp_path / "ran").exists()
    assert status == (200 if suffix == ".toc" else 503)
    pickle.loads(payload)  # it would have run, and the rest of the process may still unpickle
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("what", ["a link", "a linked folder", "a pipe"])
def test_only_plain_files_are_read(snapshot, what, client_of, webref, tmp_path):
    folder = snapshot.search_folder
    path = folder if what == "a linked folder" else next(folder.glob("text*/*.trm"))
    outside = path.rename(tmp_path / "outside")
    if what == "a pipe":
        os.mkfifo(path)
    else:
        path.symlink_to(outside)
    checked = webref("verify", "--check", "search", "--index", snapshot.folder.parent, timeout=60)
    assert (checked.returncode, "repair" in checked.stdout) == (1, True)
    assert client_of(snapshot).get("/api/v1/mini/search?q=def").status_code == 503


@pytest.mark.parametrize(
    "changes",
    [
        {"build_id": "x/../../other"},
        {"search_files": {"../snapshot.sqlite": FileDigest(0, "")}},
        {"search_files": {os.devnull: FileDigest(0, "")}},
    ],
)
def test_a_manifest_names_nothing_outside_the_folder(snapshot, changes, client_of):
    amend_manifest(snapshot.folder, snapshot.manifest, **changes)
    assert "manifest cannot be read" in client_of(snapshot).get("/api/v1/").json["problems"]["mini"]


def test_a_folder_of_a_newer_webref_is_named_with_its_cure(snapshot, api):
    (snapshot.search_folder / "version").write_text("99\n")
    resealed(snapshot)
    assert "a newer webref" in api(snapshot, "search", 503, q="def")["error"]
