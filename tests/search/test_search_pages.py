"""The page, its JSON twin, the command and the address bar."""

import html
import json
import re
import shutil
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webref.store.index import Index
from webref.web.app import create_app


def hits(text):
    return [html.unescape(link) for link in re.findall(r'class="[a-z ]*hit" href="([^"]*)"', text)]


@pytest.mark.parametrize("query", ["mul", "refs:dim -path:plain", "<img"])
def test_page_json_and_command_agree(small, api, client_of, webref, query):
    twin = api(small, "search", q=query)
    done = webref("search", *query.split(), "--json", "--index", small.folder.parent)
    assert json.loads(done.stdout) == twin
    expected = [entry["url"] for entry in twin["entries"]]
    expected += [
        f"/small/xref/{file['path']}#L{line['line']}" for file in twin["files"] for line in file["lines"]
    ]
    shown = hits(client_of(small).get("/small/search", query_string={"q": query}).text)
    assert shown[0] == expected[0] and sorted(shown) == sorted(expected)


def test_the_command_prints_like_grep(small, webref):
    done = webref("search", "refs:only_latin", "--index", small.folder.parent)
    assert (done.returncode, done.stdout.strip()) == (0, "Latin.inc:2:// only_latin")


def test_lines_matching(small, client_of):
    text = client_of(small).get("/small/more/Long.inc?refs=needle").text
    assert "Lines Matching <code>refs:needle</code>" in text
    for label, link in (("Home", ""), ("Raw", "raw/Long.inc"), ("Download", "download/Long.inc")):
        assert f'<a href="/small/{link}">{label}</a>' in text
    assert hits(text) == ["/small/xref/Long.inc#L1", "/small/xref/Long.inc#L2"]
    assert re.search(r"…[pad ]+<mark>needle</mark>[pad ]+…", text)
    assert "<mark>needle</mark> &lt;b&gt;&amp;amp;" in text


def test_no_hits_offers_wider_queries(small, client_of):
    text = client_of(small).get("/small/search?q=refs:VDATA").text
    assert "Nothing matches" in text and hits(text) == ["/small/search?q=VDATA"]


def test_opensearch_templates_answer(small, client_of):
    client = client_of(small)
    urls = ElementTree.fromstring(client.get("/opensearch.xml").data).findall("{*}Url")
    filled = {url.get("type"): url.get("template").replace("{searchTerms}", "BothW") for url in urls}
    assert "BothWidths" in client.get(filled["text/html"], follow_redirects=True).text
    assert client.get(filled["application/x-suggestions+json"]).json == ["BothW", ["BothWidths"]]


@pytest.mark.llvm
def test_every_example_of_the_help_page_finds_something(llvm, api):
    for form in api(llvm, "help")["forms"]:
        assert form["runs_here"], form
        for example in form["examples"]:
            page = api(llvm, "search", q=example)
            assert page["total"] or page["decoders"], example


PIECES = [*' "“/\\*-:.([{|?$=,\0\n', " OR ", "refs:", "full:", "defs:", "path:", "kind:record ", "cpu:small "]
PIECES += ["dim", "ADD", "_wide", "llvm.", "::", "12 ", "é", "İ", "<script>", "\U0010ffff"]


@pytest.fixture(scope="module")
def client(small, client_of):
    return client_of(small)


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_is_a_query_or_gets_a_message(client, query):
    for route in ("/small/search", "/small/more/Mini.td"):
        response = client.get(route, query_string={"q": query})
        assert response.status_code in (200, 400) and "<script>" not in response.text


@pytest.fixture
def copied(small, tmp_path):
    shutil.copytree(small.folder, tmp_path / "small")
    return Index(tmp_path).open("small")


def test_any_damaged_file_is_named_with_its_cure(copied):
    read = [path for path in copied.search_folder.rglob("*") if path.suffix in (".trm", ".pst", ".toc")]
    for path in [*read, copied.search_folder / "text-0/words", copied.search_folder / "entries/names"]:
        whole = path.read_bytes()
        path.write_bytes(whole[:9])
        client = create_app(copied.folder.parent).test_client()  # which has read nothing yet
        response = client.get("/api/v1/small/search?q=widths OR egisterclas")
        assert response.status_code == 503 and "webref repair --snapshot small" in response.json["error"], (
            path
        )
        path.write_bytes(whole)


def test_repair_rebuilds_the_index_under_a_running_server(small, copied, api, client_of, webref):
    client = client_of(copied)
    shutil.rmtree(copied.search_folder)
    assert client.get("/small/search?q=dim").status_code == 503
    assert client.get("/small/record/Mini/LOAD").status_code == 200
    assert webref("repair", "--index", copied.folder.parent).returncode == 0
    for query in ("mul", "full:dim"):
        assert client.get(f"/api/v1/small/search?q={query}").json == api(small, "search", q=query)


def test_searching_writes_nothing(copied, api):
    def state():
        return {path: path.stat().st_mtime_ns for path in copied.folder.parent.rglob("*")}

    before = state()
    assert api(copied, "search", q="mul")["total_lines"]
    assert state() == before
