"""Whatever is asked of any route, the answer is a page or a clear refusal."""

import re
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webref.web.app import create_app

REAL = [
    "Mini",
    "mini",
    "LOAD",
    "add",
    "TwoRegisters",
    "BothWidths",
    "WidthTable",
    "Mini.td",
    "large",
    "mul",
    "opcode",
]
AWKWARD = [
    "",
    " ",
    "..",
    "../../etc/passwd",
    "%",
    "\0",
    "\n",
    "-1",
    "0",
    "1",
    "9" * 30,
    "１",
    "1e3",
    "*",
    "/",
    '"',
]
PARAMETERS = (
    "q full defs refs path start n line column bytes cpu id unit kind group about sort compare row with"
)
TEXT = st.one_of(st.sampled_from(REAL), st.sampled_from(AWKWARD), st.text(max_size=12))
RULES = sorted(rule.rule for rule in create_app().url_map.iter_rules() if not rule.rule.startswith("/api/"))


@pytest.fixture(scope="module")
def client(mini, client_of):
    return client_of(mini)


def likely_part(part):
    if choices := re.search(r"any\((.*)\)", part):
        return st.sampled_from(choices[1].split(","))
    usual = "mini" if re.search("snapshot|old|new", part) else "Mini" if "unit" in part else None
    return st.one_of(st.just(usual), st.just(usual), st.just(usual), TEXT) if usual else TEXT


@pytest.mark.parametrize("rule", RULES)
@settings(max_examples=60)
@given(data=st.data(), query=st.dictionaries(st.sampled_from(PARAMETERS.split()), TEXT, max_size=4))
def test_no_request_is_a_server_error(client, rule, data, query):
    path = re.sub(r"<.*?>", lambda part: quote(data.draw(likely_part(part[0]))), rule)
    page, twin = (client.get(f"http://localhost{api}{path}", query_string=query) for api in ("", "/api/v1"))
    assert page.status_code in (200, 302, 308, 400, 404)
    assert twin.status_code in (200, 302, 308, 400, 404)
    assert twin.status_code < 400 or list(twin.json) == ["error"]


def test_no_route_writes_or_reads_outside_a_snapshot(client):
    rules = client.application.url_map.iter_rules()
    posted = {
        rule.rule.removeprefix("/api/v1").split("/")[2]
        for rule in rules
        if rule.methods - {"GET", "HEAD", "OPTIONS"}
    }
    # These take a form that is too long for a URL.
    assert posted == {"compile", "decode", "encode", "explain", "search"}
    assert client.post("/mini/").status_code == 405
    for path in (
        "/mini/raw/../snapshot.sqlite",
        "/mini/raw//etc/passwd",
        "/static/../web/app.py",
        "/.names/",
    ):
        assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    "route",
    [
        "record/Mini/" + quote("a/b c?d#e%41", safe=""),
        "record/Mini/" + quote("<img src=x>"),
        "record/Mini/" + quote("<img src=y>"),
        "record/Mini/?q=" + quote('"><img src=x>'),
        "record/Mini/",
        "xref/Mini.td",
        "search?q=" + quote("<img src=x>"),
        "more/Mini.td?q=script",
        "symbol/" + quote("<img src=x>"),
        "decode/Mini?bytes=" + quote("</textarea><img src=x>"),
    ],
)
def test_names_source_and_queries_stay_text(client, route):
    response = client.get(f"/mini/{route}")
    assert re.search("&lt;(img|script|<mark>script)|&lt;</?\\w+>(img|script)", response.text)
    assert not re.search("<img|<script>| style=", response.text)
    assert "default-src 'none'; script-src 'self'" in response.headers["Content-Security-Policy"]


def test_a_page_is_validated_by_its_build_and_compressed(client, mini):
    response = client.get("/mini/xref/Mini.td", headers={"Accept-Encoding": "gzip"})
    assert response.headers["Content-Encoding"] == "gzip"
    assert mini.manifest.build_id in response.headers["ETag"]
    again = client.get("/mini/xref/Mini.td", headers={"If-None-Match": response.headers["ETag"]})
    assert (again.status_code, again.data) == (304, b"")


def test_an_empty_index_and_an_unknown_name_get_helpful_pages(client, tmp_path):
    empty = create_app(tmp_path / "none").test_client()
    assert "webref index 22" in empty.get("/").text
    assert "webref index 22" in empty.get("/latest/search?q=x").text
    assert empty.get("/healthz").status_code == 200
    assert 'href="/mini/record/Mini/ADD_wide"' in client.get("/mini/record/Mini/ADD_wdie").text
