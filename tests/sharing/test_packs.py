"""`pack` and `add`. The bad packs are made with tarfile and zstandard, from a good one."""

import hashlib
import io
import json
import sqlite3
import tarfile
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from werkzeug import Response

from webref.model.errors import WebrefError
from webref.sharing.adding import add_pack
from webref.sharing.packing import pack_snapshot
from webref.store.index import Index
from webref.web.app import create_app

QUIET = SimpleNamespace(say=print, begin=print, advance=lambda _: None)
ROUTES = ("", "record/Mini/MUL_wide", "opcode/Mini/add", "xref/Mini.td", "raw/Mini.td", "search?q=BothWidths")


@pytest.fixture(scope="module")
def pack(mini, tmp_path_factory):
    path = tmp_path_factory.mktemp("packs") / "mini.webref"
    pack_snapshot(mini, path, QUIET)
    return path


@pytest.fixture
def index(tmp_path):
    return Index(tmp_path / "index")


def members_of(pack):
    with tarfile.open(fileobj=zstandard.open(pack), mode="r|") as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def packed(members, tail=b""):
    """A member is its bytes, or the attributes of one without any."""
    plain = io.BytesIO()
    for name, content in members.items():
        member, data = tarfile.TarInfo(name), content if isinstance(content, bytes) else b""
        for key, value in ({"size": len(data)} if content is data else content).items():
            setattr(member, key, value)
        plain.write(member.tobuf() + data + bytes(-len(data) % 512))
    return zstandard.ZstdCompressor(write_checksum=True).compress(plain.getvalue() + bytes(1024) + tail)


def with_sql(members, tmp_path, sql, *parameters):
    (path := tmp_path / "edited.sqlite").write_bytes(members["snapshot.sqlite"])
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(sql, parameters)
    return packed(members | {"snapshot.sqlite": path.read_bytes()})


def state_of(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*") if path.name != ".lock"}


def test_the_commands_bring_a_snapshot_over_http_with_the_same_pages(mini, index, webref, serve, tmp_path):
    path = tmp_path / "mini.webref"
    printed = webref("pack", path, "--index", mini.folder.parent).stdout
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    assert digest in printed
    url = serve(Response(path.read_bytes())) + "/mini.webref"
    no_tools = {"PATH": "", "WEBREF_CACHE": str(tmp_path / "cache"), "WEBREF_INDEX": str(index.folder)}
    done = webref("add", url, "--sha256", f" sha256:{digest.upper()}\r\n", env=no_tools)
    assert (done.returncode, done.stdout, "Unpacking" in done.stderr) == (0, "mini is added\n", True)
    assert not (tmp_path / "cache").exists()
    ours, theirs = (create_app(folder).test_client() for folder in (index.folder, mini.folder.parent))
    for path in (
        f"{prefix}/mini/{route}"
        for route in ROUTES
        for prefix in ("", "/api/v1")
        if "raw" not in route or not prefix
    ):
        assert (ours.get(path).status_code, ours.get(path).data) == (200, theirs.get(path).data), path


@pytest.mark.parametrize("fixture", ["format-1", "format-1-search-2"])
def test_a_snapshot_of_an_earlier_release_travels_too(fixtures, fixture, index, api, tmp_path):
    pack_snapshot(Index(fixtures / fixture).open("mini"), tmp_path / "old", QUIET)
    add_pack(index, str(tmp_path / "old"), QUIET, name="other")
    assert api(index.open("other"), "search", q="tworegistres")["entries"][0]["name"] == "TwoRegisters"


def search_file(members):
    return max((name for name in members if name.startswith("search-")), key=lambda name: len(members[name]))


BAD = {
    "empty": (lambda data, members, sql: b"", "cut short"),
    "half": (lambda data, members, sql: data[: len(data) // 2], "cut short"),
    "no checksum": (lambda data, members, sql: data[:-1], "cut short"),
    "wrong checksum": (lambda data, members, sql: data[:-1] + bytes([data[-1] ^ 1]), "damaged"),
    "more": (lambda data, members, sql: data + b"x", "follows its end"),
    "web page": (lambda data, members, sql: b"<!doctype html>", "not a pack"),
    "other archive": (lambda data, members, sql: packed({"a.txt": b"a"}), "not a pack"),
    "newer pack": (
        lambda data, members, sql: packed({"webref-pack.json": b'{"format": 2}'}),
        "newer format 2; upgrade",
    ),
    "newer snapshot": (
        lambda data, members, sql: sql("PRAGMA user_version = 99"),
        "newer format 99; upgrade",
    ),
    "up": (lambda data, members, sql: packed(members | {"../../../x": b"x"}), "outside its folder"),
    "absolute": (lambda data, members, sql: packed(members | {"/x": b"x"}), "outside its folder"),
    "link": (
        lambda data, members, sql: packed(
            members | {"search-a/b": {"type": tarfile.SYMTYPE, "linkname": ".."}}
        ),
        "a link",
    ),
    "stray": (lambda data, members, sql: packed(members | {"run.sh": b"x"}), "no part of a snapshot"),
    "huge": (
        lambda data, members, sql: packed(members | {"search-a/b": {"size": 9 << 30}}),
        "more than 8 GB",
    ),
    "many": (
        lambda data, members, sql: packed(members | {f"search-a/{n}": b"" for n in range(2001)}),
        "2,000 files",
    ),
    "padded": (lambda data, members, sql: packed(members, bytes(64 << 20)), "more than its files"),
    "no snapshot": (
        lambda data, members, sql: packed({"webref-pack.json": members["webref-pack.json"]}),
        "no snapshot",
    ),
    "no database": (lambda data, members, sql: packed(members | {"snapshot.sqlite": b"x" * 4096}), "damaged"),
    "search": (
        lambda data, members, sql: packed(
            members | {search_file(members): members[search_file(members)][::-1]}
        ),
        "search index",
    ),
    "view": (lambda data, members, sql: sql("CREATE VIEW v AS SELECT 1"), "plain tables"),
    "other bytes": (
        lambda data, members, sql: sql("UPDATE chunks SET data = ?", zstandard.compress(b"x\n")),
        "its digest",
    ),
    "larger bytes": (
        lambda data, members, sql: sql("UPDATE chunks SET data = ?", zstandard.compress(bytes(1 << 24))),
        "larger than",
    ),
    "no date": (
        lambda data, members, sql: sql("UPDATE manifest SET json = json_set(json, '$.created', 'x')"),
        "its date",
    ),
    "name": (
        lambda data, members, sql: packed(
            members | {"webref-pack.json": json.dumps({"format": 1, "name": "../x"}).encode()}
        ),
        "cannot name a snapshot",
    ),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_pack_is_refused_with_its_cause_and_changes_nothing(pack, index, tmp_path, case):
    make, cause = BAD[case]
    members = members_of(pack)
    (bad := tmp_path / "bad").write_bytes(
        make(pack.read_bytes(), members, lambda *sql: with_sql(members, tmp_path, *sql))
    )
    add_pack(index, str(pack), QUIET)
    before = state_of(tmp_path)
    with pytest.raises(WebrefError, match=cause) as refusal:
        add_pack(index, str(bad), QUIET)
    assert "webref remove" not in str(refusal.value)
    assert state_of(tmp_path) == before


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.floats(0.01, 0.999), st.integers(1, 255), st.booleans())
def test_no_cut_or_flipped_byte_gets_in(pack, index, tmp_path, share, mask, is_cut):
    data = bytearray(pack.read_bytes())
    at = int(share * len(data))
    data[at] ^= mask
    (tmp_path / "bad").write_bytes(data[:at] if is_cut else data)
    try:
        add_pack(index, str(tmp_path / "bad"), QUIET)
    except WebrefError:
        assert index.names() == []
    else:  # a few bits of a frame say nothing
        assert members_of(tmp_path / "bad") == members_of(pack)
        index.folder.rename(tmp_path / f"taken-{at}-{mask}")


@pytest.mark.parametrize(
    ("answer", "digest", "cause"),
    [
        (lambda data: Response(status=404), None, "HTTP 404"),
        (lambda data: Response(data), "0" * 64, "its SHA-256 is"),
        (lambda data: Response(data), "abc", "64 hexadecimal digits"),
        (lambda data: Response(iter([data[:99]]), headers={"Content-Length": len(data)}), None, "cut short"),
        (
            lambda data: Response(iter([bytes(1 << 20)]), headers={"Content-Length": 9 << 30}),
            None,
            "more than 8 GB",
        ),
    ],
)
def test_a_bad_download_is_refused(pack, index, serve, answer, digest, cause):
    with pytest.raises(WebrefError, match=cause):
        add_pack(index, serve(answer(pack.read_bytes())) + "/p", QUIET, sha256=digest)
    assert index.names() == []


def test_a_name_still_fixes_its_bytes(pack, index, build, fixtures, webref, tmp_path):
    (tree := tmp_path / "tree").mkdir()
    (tree / "Mini.td").write_text("def Other;\n")
    pack_snapshot(build(tree, "--td", "Mini.td", name="mini"), other := tmp_path / "other", QUIET)
    add_pack(index, str(pack), QUIET)
    assert add_pack(index, str(pack), QUIET).was_there
    with pytest.raises(WebrefError, match=r"already stands for other contents of Mini\.td"):
        add_pack(index, str(other), QUIET)
    assert webref("remove", "mini", "--index", index.folder).returncode == 0
    with pytest.raises(WebrefError, match="already stands"):
        add_pack(index, str(other), QUIET)
    add_pack(index, str(other), QUIET, name="second")
    add_pack(index, str(other), QUIET, force=True)
    assert [index.open(name).files.read("Mini.td") for name in index.names()] == [b"def Other;\n"] * 2


def test_a_pack_does_not_take_files_from_a_name(pack, index, tmp_path):
    add_pack(index, str(pack), QUIET)
    smaller = with_sql(members_of(pack), tmp_path, "DELETE FROM files WHERE path = 'Base.td'")
    (tmp_path / "smaller").write_bytes(smaller)
    with pytest.raises(WebrefError, match=r"would lose Base\.td"):
        add_pack(index, str(tmp_path / "smaller"), QUIET)


def test_a_pack_does_not_take_a_processors_code_from_a_name(pack, index, tmp_path):
    adding = "UPDATE manifest SET json = json_set(json, '$.cpus', json_array('large'))"
    (tmp_path / "wider").write_bytes(with_sql(members_of(pack), tmp_path, adding))
    add_pack(index, str(tmp_path / "wider"), QUIET)
    with pytest.raises(WebrefError, match="would lose the code for large"):
        add_pack(index, str(pack), QUIET)


def test_adding_again_mends_a_snapshot_beside_a_server(pack, index):
    add_pack(index, str(pack), QUIET)
    client, statuses, done = create_app(index.folder).test_client(), set(), threading.Event()

    def read():
        while not done.is_set():
            statuses.add(client.get("/mini/record/Mini/MUL_wide").status_code)

    (reader := threading.Thread(target=read)).start()
    try:
        (index.open("mini").search_folder / "version").write_text("x\n")
        assert not add_pack(index, str(pack), QUIET).was_there
        add_pack(index, str(pack), QUIET, name="second")
    finally:
        done.set()
        reader.join()
    assert statuses <= {200}
    assert [client.get(f"/{name}/search?q=add").status_code for name in ("mini", "second")] == [200, 200]


def test_packing_replaces_only_a_pack(mini, pack, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(WebrefError, match="is not a pack"):
        pack_snapshot(mini, notes, QUIET)
    (again := tmp_path / "again").write_bytes(pack.read_bytes()[:-9])
    pack_snapshot(mini, again, QUIET)
    assert state_of(tmp_path) == {notes: b"mine", again: pack.read_bytes()}
