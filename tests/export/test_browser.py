"""The export in Chromium: offline from file://, and from a static server under a path prefix."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
from_file = pytest.mark.parametrize("base", ["file"], indirect=True)

QUERIES = [
    *("full:dim", "refs:Dim", "full:row -dim", "dim first", "Wide OR narrow", '"let Inst{8}"', "*_wide"),
    *(
        "defs:ADD_wide",
        "defs:MiniLowering::pick",
        "GPR:$dst",
        "!cast<Instruction>(NAME)",
        '"',
        "path:mini kind:opcode",
    ),
    *("defs:add_WIDE", "defs:BothWid", "defs:Mini::ADD_wide", "defs:nothing_of_the_kind"),
    *("LOAD", "load", "BothWitdhs", "widths both", "a multiplier", "Mini::ADD_wide", "con", "Con"),
    *("kind:opcode cpu:small", "kind:processor -target:mini", "@llvm.toy.fetch.i32", "int_toy_fetch"),
]
RESULTS = """async (q) => {
  const found = document.createElement("div");
  found.append(...await offline.results.draw(new URLSearchParams({ q, lines: "all" }), () => true));
  const texts = (selector) => [...found.querySelectorAll(selector)].map((link) => link.textContent);
  return [".entries .hit", ".found-file h3 a:first-child", ".found-file .all"].map(texts);
}"""


def search(page, query):
    page.fill("#search", query)
    expect(page).to_have_title(re.compile(f"^{re.escape(query)} · "))


def test_from_a_search_to_a_records_origin_and_its_references(page, base):
    page.goto(f"{base}/index.html")
    page.locator("#search").press_sequentially("load")
    expect(page.locator("#found a.hit").first).to_have_text("load")
    search(page, "mul target:mini")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("mul")
    page.locator("main a:visible", has_text="MUL_wide").first.click()
    expect(page.locator("h1")).to_have_text("MUL_wide")
    page.locator(".origin").get_by_role("link", name="Mini.td:37").click()
    line = page.locator(".line.selected")
    expect(line).to_contain_text('defm MUL : BothWidths<"mul", 0x12>;')
    expect(line).to_be_in_viewport()
    line.get_by_role("link", name="BothWidths").click()
    expect(page.locator("#panel .use")).to_contain_text(["defm ADD", "defm MUL"])
    page.click("#panel-page")
    expect(page.locator("h1")).to_have_text("BothWidths")
    page.locator(".use").first.click()
    expect(page.locator(".line.selected")).to_contain_text("defm ADD")


def test_lines_matching(page, base):
    page.goto(f"{base}/index.html")
    search(page, "full:dim path:mini/")
    expect(page.locator("#found h2")).to_contain_text("9 in 3 files")
    page.locator(".found-file", has_text="Huge.inc").locator("a.all").click()
    expect(page.locator("h1")).to_contain_text("Lines Matching")
    expect(page.locator(".hit .number")).to_have_text(["5000", "10000", "15000", "20000"])
    page.locator(".hit").last.click()
    expect(page.locator(".line.selected .text")).to_have_text("// row 20000 dim")
    expect(page.locator(".line.selected")).to_be_in_viewport()


@from_file
def test_results_are_the_servers(page, base, api, sample):
    page.goto(f"{base}/page/search.html")
    expect(page.locator("#found")).to_contain_text("Type a name")
    for query in QUERIES:
        names, paths, counts = page.evaluate(RESULTS, query)
        entries = [entry["name"] for entry in api(sample, "search", q=query)["entries"]]
        files = [file for file in api(sample, "search", q=query, n=50)["files"] if file["count"]]
        assert (names[:1], sorted(names)) == (entries[:1], sorted(entries)), query
        assert paths == [file["path"] for file in files], query
        assert [int(re.sub(r"\D", "", text)) for text in counts] == [file["count"] for file in files], query


@from_file
def test_back_and_reload_keep_the_results(page, base):
    page.goto(f"{base}/page/view.html?p=record/Mini/LOAD")
    expect(page.locator("h1")).to_have_text("LOAD")
    search(page, "ADD_wide")
    page.keyboard.press("Escape")
    expect(page.locator("h1")).to_have_text("LOAD")
    search(page, "ADD_wide")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("ADD_wide")
    page.go_back()
    expect(page.locator("#found .hit").first).to_have_text("ADD_wide")
    page.reload()
    expect(page.locator("#found .hit").first).to_have_text("ADD_wide")


def test_anchors(page, base):
    page.goto(f"{base}/xref/mini-Mini.td.html#L30-L33")
    expect(page.locator(".line.selected")).to_have_count(4)
    page.goto(f"{base}/page/view.html?p=xref/mini/Huge.inc#L1020-L1030")
    expect(page.locator(".line.selected")).to_have_count(11)
    page.get_by_label("Go to line").fill("20600")
    page.keyboard.press("Enter")
    expect(page.locator("#L20600")).to_be_in_viewport()
    page.goto(f"{base}/page/view.html?p=record/Mini/LOAD#field-isPseudo")
    expect(page.locator("#field-isPseudo")).to_be_in_viewport()


@from_file
def test_a_list_is_filtered_and_paged(page, base):
    page.goto(f"{base}/opcode/Mini.html")
    page.get_by_role("checkbox", name="small").check()
    expect(page.locator(".entries .name")).to_have_text(["add", "load"])
    page.fill("#filter", "LO")
    page.reload()
    expect(page.locator(".entries .name")).to_have_text(["load"])
    page.goto(f"{base}/record/Mini.html?q=n1")
    expect(page.locator("#results [role=status]")).to_have_text("1,111 matches")
    page.click("[rel=next]")
    expect(page.locator(".pager span")).to_have_text("201–400 of 1,111")


@from_file
def test_a_table_is_filtered_and_sorted(page, base):
    page.goto(f"{base}/table/Mini-NumberTable.html")
    page.fill("#filter", "isodd=1 <b>20")
    expect(page.locator("#results [role=status]")).to_have_text("55 of 2,100 rows")
    for order in ("ascending", "descending"):
        page.locator("thead").get_by_role("link", name="Number").click()
        expect(page.locator("th[aria-sort]")).to_have_attribute("aria-sort", order)
    expect(page.locator("tbody tr").first).to_contain_text("<b>2099")
    page.locator("tbody a").first.click()
    expect(page.locator("#row-2099")).to_be_in_viewport()


@from_file
def test_the_controls_of_packed_pages(page, base):
    page.goto(f"{base}/page/view.html?p=record/Mini/LOAD")
    page.get_by_label("Filter the fields").fill("mayload")
    expect(page.locator(".fields tbody tr:visible")).to_have_count(1)
    page.goto(f"{base}/page/view.html?p=class/Mini/Numbered")
    page.click("[rel=next]")
    expect(page.locator(".pager span")).to_have_text("101–2,100 of 2,100")
    page.click("[rel=prev]")
    expect(page.locator(".pager span")).to_have_text("1–100 of 2,100")
    page.goto(f"{base}/encoding/Mini-TwoRegisters.html")
    expect(page.locator(".opcode-map")).to_contain_text("mul")
    page.select_option("#cpu", "small")
    expect(page.locator(".opcode-map")).not_to_contain_text("mul")


@from_file
def test_a_record_that_nothing_names_stands_for_its_symbol(page, base):
    """The panel asks for the page that a link in a generated file gives."""
    page.goto(f"{base}/xref/mini-Mini.td.html")
    panel = "async (link) => (await webref.fetchPage(link)).getElementById('symbols').textContent"
    assert "No indexed line" in page.evaluate(panel, "../page/view.html?p=record/Mini/N5#references")


def test_raw_and_download(page, base, sample_tree):
    page.goto(f"{base}/xref/mini-Windows.inc.html")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_bytes() == (sample_tree / "mini" / "Windows.inc").read_bytes()
    page.get_by_role("link", name="Raw").click()
    expect(page.locator("pre")).to_contain_text("<img src=x onerror=alert(1)> dim")


@from_file
def test_what_needs_the_server_says_so(page, base):
    page.goto(f"{base}/index.html")
    page.locator("main").get_by_role("link", name=re.compile("Decode bytes.*needs the server")).first.click()
    expect(page.locator("h1")).to_have_text("This needs the server")
    search(page, "/^R[12]$/")
    expect(page.get_by_role("alert")).to_contain_text("regular expressions need the server")
    search(page, "0x12 0x40")
    expect(page.locator("#found .notice")).to_contain_text("the decoder")
    page.goto(f"{base}/page/view.html?p=record/Mini/Absent")
    expect(page.get_by_role("alert")).to_contain_text("no page record/Mini/Absent")


@from_file
@pytest.mark.parametrize("name", ["<img src=x>", "</script><script>alert(1)</script>", "a/b c?d#e%41"])
def test_text_stays_text(page, base, name):
    page.goto(f"{base}/record/Mini.html")
    page.fill("#filter", name)
    expect(page.locator(".entries .name")).to_have_text([name])
    search(page, name)
    expect(page.locator(".found-file .text").first).to_contain_text(name)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(name)
    expect(page.locator("main img, main script")).to_have_count(0)


@from_file
def test_a_pasted_place_leads_to_its_line(page, base):
    page.goto(f"{base}/index.html")
    search(page, "Absent.td:3")
    expect(page.locator("#found")).to_contain_text("This copy has no file Absent.td")
    for text in ("../x/Mini.td:37:5: error: no", "https://github.com/a/b/blob/main/mini/Mini.td#L37-L38"):
        search(page, text)
        expect(page.locator("#found .hit").first).to_have_text("mini/Mini.td:37")
    page.keyboard.press("Enter")
    expect(page.locator(".line.selected .number")).to_have_text(["37", "38"])


@from_file
def test_back_after_a_jump_within_a_packed_page_returns_to_the_place(page, base):
    page.set_viewport_size({"width": 1000, "height": 300})
    page.goto(f"{base}/page/view.html?p=record/Mini/LOAD")
    page.locator("#origin .anchor").click()
    place = page.evaluate("scrollY")
    page.locator("#references").evaluate("(heading) => { heading.click(); location.hash = heading.id; }")
    page.wait_for_function(f"() => scrollY > {place}")
    page.go_back()
    page.wait_for_function(f"() => scrollY === {place}")


@from_file
def test_the_slash_key_and_escape_keep_the_place(page, base):
    page.goto(f"{base}/table/Mini-NumberTable.html")
    page.locator("h1").click()
    page.evaluate("scrollTo(0, 900)")
    page.keyboard.press("/")
    assert page.evaluate("scrollY") == 900
    page.keyboard.type("load")
    expect(page.locator("#found .hit").first).to_have_text("load")
    page.keyboard.press("Escape")
    page.wait_for_function("() => scrollY === 900")


@from_file
def test_a_tables_filter_reads_as_the_servers(page, base, client_of, sample):
    page.goto(f"{base}/table/Mini-NumberTable.html")
    status = page.locator("#results [role=status]")
    for text in (
        "Number=4,5",
        "number != 4, 0x5 <b>4",
        "IsOdd=1,Number<9",
        ">12",
        "Number=4-5",
        "Number>4,5",
    ):
        served = client_of(sample).get("/api/v1/sample/table/Mini/NumberTable", query_string={"q": text}).json
        page.fill("#filter", text)
        expect(status).to_contain_text(served.get("error") or f"{served['total']:,} of 2,100 rows")
