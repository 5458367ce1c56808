from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from webref.web.app import create_app

FIRST = "class C<int n> { int N = n; }\ndef A : C<1>; // ```\ndef B : C<2>;\ndef Gone : C<3>;\n"
SECOND = "// Two more\n// lines.\nclass C<int n> { int N = n; }\ndef A : C<1>;\ndef B : C<5>;\n"


@pytest.fixture
def publish(build, tmp_path):
    def run(name, text, **others):
        tree = tmp_path / f"tree-{len(list(tmp_path.iterdir()))}"
        tree.mkdir()
        for stem, contents in {"Toy": text, **others}.items():
            (tree / f"{stem}.td").write_text(contents)
        return build(tree, "--td", "Toy.td", name=name, index=tmp_path / "index")

    return run


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


@pytest.mark.browser
def test_a_copied_range_shows_the_same_lines_after_a_newer_snapshot(publish, serve, page):
    site = serve(publish("one", FIRST)).removesuffix("/one")
    page.goto(f"{site}/latest/xref/Toy.td")
    page.click("#L2 .number")
    page.click("#L3 .number", modifiers=["Shift"])
    page.keyboard.press("y")
    expect(page.locator("#toast")).to_have_text("Link copied")
    link = clipboard(page)
    assert link == f"{site}/one/xref/Toy.td#L2-L3"
    page.click("#selection-bar >> text=Quote")
    expect(page.locator("#toast")).to_have_text("Quote copied")
    assert (
        clipboard(page) == f"[Toy.td:2-3]({link})\n````tablegen\ndef A : C<1>; // ```\ndef B : C<2>;\n````\n"
    )

    publish("two", SECOND)
    page.goto(f"{site}/latest/")
    assert page.url == f"{site}/two/"
    for address in (link.replace("#L2-L3", "#2-3"), link):
        page.goto(address)
        expect(page.locator(".selected .text")).to_have_text(["def A : C<1>; // ```", "def B : C<2>;"])


@pytest.mark.browser
def test_a_huge_file_opens_at_the_line_asked_for_and_scrolls_on(publish, serve, page):
    base = serve(publish("one", FIRST, Huge="".join(f"// line {n}\n" for n in range(1, 30_001))))
    page.goto(f"{base}/xref/Huge.td#L25088-L25090")
    expect(page.locator(".selected .text")).to_have_text([f"// line {n}" for n in (25088, 25089, 25090)])
    expect(page.locator("#L25088")).to_be_in_viewport()
    assert page.locator(".line").count() < 2000
    page.locator(".line").first.scroll_into_view_if_needed()
    expect(page.locator("#L24500 .text")).to_have_text("// line 24500")


def test_an_entry_says_where_it_exists_and_changed_and_a_removed_snapshot_offers_the_rest(
    publish, client_of, webref
):
    client = client_of(one := publish("one", FIRST))
    publish("two", SECOND)

    def statuses(name):
        versions = client.get(f"/api/v1/-/versions/one/record/Toy/{name}").json["versions"]
        return [(version["snapshot"], version["status"]) for version in versions]

    assert statuses("A") == [("two", "same"), ("one", "present")]
    assert statuses("B") == [("two", "changed"), ("one", "present")]
    assert statuses("Gone") == [("two", "missing"), ("one", "present")]
    assert 'href="/one/record/Toy/Gone"' in client.get("/two/record/Toy/Gone").text

    assert webref("remove", "one", "--index", one.folder.parent).returncode == 0
    response = client.get("/one/record/Toy/A")
    assert response.status_code == 404
    assert 'href="/two/record/Toy/A"' in response.text


def test_links_follow_a_path_prefix_and_a_trusted_proxy(publish):
    index = publish("one", FIRST).folder.parent
    app = create_app(index)
    app.wsgi_app = DispatcherMiddleware(None, {"/a b": app.wsgi_app})
    client = app.test_client()
    assert client.get("/a b/latest/record/Toy/A?x=1").location == "/a%20b/one/record/Toy/A?x=1"
    text = client.get("/a b/one/record/Toy/A").text
    assert 'href="/a%20b/one/xref/Toy.td#L2"' in text
    assert text.count('="/') == text.count('="/a%20b/')

    forwarded = {
        "X-Forwarded-Prefix": "/ref",
        "X-Forwarded-Host": "llvm.example",
        "X-Forwarded-Proto": "https",
    }
    proxied = create_app(index, behind_proxy=True).test_client()
    assert proxied.get("/latest/", headers=forwarded).location == "/ref/one/"
    description = ElementTree.fromstring(proxied.get("/opensearch.xml", headers=forwarded).data)
    assert [url.get("template") for url in description.findall("{*}Url")] == [
        "https://llvm.example/ref/latest/search?q={searchTerms}",
        "https://llvm.example/ref/-/suggest?q={searchTerms}",
        "https://llvm.example/ref/opensearch.xml",
    ]
    assert create_app(index).test_client().get("/latest/", headers=forwarded).location == "/one/"
