"""Snapshots of fixtures/mini by earlier releases, which every webref must read. Never make them again."""

import shutil

import pytest

from webref.search.index.folder import VERSION
from webref.store.index import Index


@pytest.fixture(scope="module", params=["format-1", "format-1-search-2"])
def old(request, fixtures, tmp_path_factory):
    index = shutil.copytree(fixtures / request.param, tmp_path_factory.mktemp("format") / "index")
    return Index(index).open("mini")


def assert_searches(api, snapshot):
    assert api(snapshot, "search", q="tworegistres")["entries"][0]["name"] == "TwoRegisters"
    (file,) = api(snapshot, "search", q="refs:BothWidths")["files"]
    assert (file["path"], [line["line"] for line in file["lines"]]) == ("Mini.td", [30, 35, 37])
    assert api(snapshot, "search", q="refs:bothwidths")["total_files"] == 0
    assert api(snapshot, "search", q="full:bothwidths")["total_lines"] == 3
    defined = api(snapshot, "search", q="kind:multiclass path:Mini.td")["entries"]
    assert "BothWidths" in [entry["name"] for entry in defined]


def test_it_is_of_format_1_and_holds_no_path_of_its_maker(old):
    assert old.database.column("PRAGMA user_version") == [1]
    assert '"/' not in old.database.column("SELECT json FROM manifest")[0]


def test_its_facts_are_read(old, api):
    record = api(old, "record/Mini/MUL_wide")
    assert [(step["kind"], step["line"]) for step in record["origin"]] == [("defm", 37), ("def", 32)]
    assert (record["fields"]["Predicates"]["value"], record["processors"]) == ("[HasMul]", ["large"])
    assert api(old, "opcode/Mini/add")["records"] == ["ADD_narrow", "ADD_wide"]
    assert api(old, "table/Mini/WidthTable")["total"] == 5
    assert api(old, "decode/Mini", bytes="21 40")["instructions"][0]["text"] == "load r2, r1"
    assert api(old, "definition/Mini.td", line=35, column=12)["definitions"] == [
        {"path": "Mini.td", "line": 30}
    ]


@pytest.mark.parametrize(
    ("route", "text"),
    [
        ("", "Mini"),
        ("xref/Mini.td", "A sixteen-bit machine"),
        ("raw/Base.td", "def all_of;\n"),
        ("record/Mini/LOAD", "mayLoad"),
        ("class/Mini/TwoRegisters", "An operation on two registers."),
        ("multiclass/Mini/BothWidths", "MUL_narrow"),
        ("opcode/Mini/", "load"),
        ("opcode/Mini/mul", "MUL_wide"),
        ("encoding/Mini/TwoRegisters", "dst"),
        ("processor/Mini/large", "mul"),
        ("feature/Mini/mul", "Has a multiplier"),
        ("table/Mini/WidthTable", "lookupWidth"),
        ("symbol/Lowering", "MiniLowering"),
    ],
)
def test_its_pages_open(old, client_of, route, text):
    response = client_of(old).get(f"/mini/{route}")
    assert (response.status_code, text in response.text) == (200, True)


def test_it_is_searched_and_verified_with_nothing_written(old, api, webref):
    def state():
        return {path: path.stat().st_mtime_ns for path in (old.folder.parent, *old.folder.parent.rglob("*"))}

    before = state()
    assert_searches(api, old)
    assert webref("verify", "--strict", "--check", "search", "--index", old.folder.parent).returncode == 0
    assert state() == before


def test_a_repair_rewrites_its_search_folder(old, api, webref):
    assert webref("repair", "--index", old.folder.parent).returncode == 0
    assert (Index(old.folder.parent).open("mini").search_folder / "version").read_text() == f"{VERSION}\n"
    assert_searches(api, old)
