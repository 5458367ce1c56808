"""A snapshot may come from anyone: it puts no script into a page, and no name in it leads out of a folder."""

import json
import re
import runpy
import shutil
import sqlite3
from contextlib import closing

import pytest
import zstandard
from msgspec import msgpack

from webref.model.errors import DamagedSnapshotError
from webref.model.instructions.operand_syntax import OperandNote
from webref.store.index import Index
from webref.web.app import create_app

HOSTILE = (
    '<p onclick="evil()">kept</p><script>evil()</script><a href=" JavaScript:evil()">link</a>'
    '<img src=x onerror=evil()><meta http-equiv="refresh" content="0;url=javascript:evil()"><a href="'
)
MARKUP = '"><evil>'


@pytest.fixture(scope="module")
def toy(build, fixtures):
    return build(fixtures / "intrinsics", "--td", "llvm/include/llvm/IR/Intrinsics.td", "-I", "llvm/include")


@pytest.fixture
def crafted(tmp_path):
    """crafted(snapshot, sql) is an index with a copy named `s`. In the SQL, with_html(data) edits a fact."""

    def with_html(value):
        if isinstance(value, dict):
            return {key: HOSTILE if str(key).endswith("html") else with_html(value[key]) for key in value}
        return list(map(with_html, value)) if isinstance(value, list) else value

    def edited(data):
        return zstandard.compress(msgpack.encode(with_html(msgpack.decode(zstandard.decompress(data)))))

    def craft(snapshot, sql):
        folder = shutil.copytree(snapshot.folder, tmp_path / "index" / "s")
        with closing(sqlite3.connect(folder / "snapshot.sqlite")) as database:
            database.create_function("with_html", 1, edited)
            database.executescript(sql)
        return folder.parent

    return craft


@pytest.fixture
def exported(webref, tmp_path, pytestconfig):
    """exported(index) is all the HTML of its export, packed or not."""

    def export(index):
        site = tmp_path / "a" / "b" / "site"
        done = webref("export", site, "--index", index)
        assert done.returncode == 0, done.stderr
        pages = runpy.run_path(str(pytestconfig.rootpath / "tests/export/link_check.py"))["pages"]
        return "\n".join(line for _, lines, _ in pages(site) for line in lines)

    return export


def in_manifest(path, value):
    return f"UPDATE manifest SET json = json_set(json, '$.{path}', json('{json.dumps(value)}'))"


def test_stored_html_loses_its_scripts_in_pages_twins_and_exports(toy, crafted, exported):
    index = crafted(toy, "UPDATE facts SET data = with_html(data)")
    client, names = create_app(index).test_client(), toy.entries.names("intrinsic", "Intrinsics")
    texts = [exported(index)]
    for prefix in ("", "/api/v1"):
        texts.append("".join(client.get(f"{prefix}/s/intrinsic/{name}").text for name in names))
    assert [("<p>kept</p>" in text, "evil" in text) for text in texts] == [(True, False)] * 3


def test_an_operands_note_is_cleaned_too_and_sound_html_stays_as_it_is():
    def read(html):
        stored = {"unit": "U", "name": "n", "title": "", "html": html, "place": {"path": "a", "line": 1}}
        return msgpack.decode(msgpack.encode(stored), type=OperandNote).html

    sound = '<p>It&#x27;s &quot;&lt;&quot;, <a href="https://llvm.org/?a&amp;b" rel="external">see</a></p>'
    assert read(sound) == sound
    assert read(HOSTILE) == '<p>kept</p><a rel="external">link</a>'


def test_text_in_a_column_of_numbers_stays_text(mini, crafted):
    index = crafted(mini, f"UPDATE symbols SET line = '{MARKUP}'; UPDATE links SET line = '{MARKUP}'")
    client = create_app(index).test_client()
    assert "#L&quot;&gt;&lt;evil&gt;" in client.get("/s/xref/Mini.td").text
    for route in ("xref/Mini.td", "record/Mini/LOAD", "opcode/Mini/add", "symbol/BothWidths"):
        assert "<evil>" not in client.get(f"/s/{route}").text


def test_an_export_stays_in_its_folder_whatever_a_file_or_an_entry_is_called(
    mini, crafted, exported, tmp_path
):
    index = crafted(
        mini,
        f"""INSERT INTO files SELECT count(*), '../../out.td', '', 0, 0 FROM files;
        INSERT INTO files SELECT count(*), '..', '', 0, 0 FROM files;
        INSERT INTO records SELECT unit, '../../../out{MARKUP}', shape, origin, is_inline, label, digest,
            class_digest, field_ids FROM records WHERE name = 'R0'""",
    )
    html = exported(index)
    assert "out.td" in html
    assert "<evil>" not in html
    outside = {path for path in (tmp_path / "a").rglob("*") if "site" not in path.parts}
    assert (outside, sorted(path.name for path in tmp_path.iterdir())) == ({tmp_path / "a/b"}, ["a", "index"])


@pytest.mark.parametrize(
    "sql",
    [
        in_manifest("provenance.upstream", "javascript:evil()//https://"),
        in_manifest("units[0].files", ["Mini.td", "a/../../out.td"]),
        in_manifest("units[0].files", ["/out.td"]),
        in_manifest("units[0].root", "../Mini.td"),
        in_manifest("units[0].include_folders", [".."]),
        "DROP TABLE notices; CREATE VIEW notices AS SELECT '' AS unit, 'computed' AS text",
        "CREATE TRIGGER own AFTER UPDATE ON manifest BEGIN DELETE FROM facts; END",
        "CREATE VIRTUAL TABLE own USING fts5(text)",
        "ALTER TABLE notices ADD COLUMN own AS (zeroblob(1000))",
    ],
    ids=lambda sql: re.sub(r"\W+", " ", sql)[-40:],
)
def test_an_unsafe_manifest_or_schema_is_refused(mini, crafted, sql):
    with pytest.raises(DamagedSnapshotError, match="snapshot s is damaged"):
        Index(crafted(mini, sql)).open("s")


def test_a_database_that_is_a_link_is_refused(mini, tmp_path):
    (tmp_path / "s").mkdir()
    (tmp_path / "s" / "snapshot.sqlite").symlink_to(mini.folder / "snapshot.sqlite")
    with pytest.raises(DamagedSnapshotError, match="is a link"):
        Index(tmp_path).open("s")
