"""The export on hosts that rewrite addresses, fail or are slow; and its keeping of the reader's place."""

import re
import shlex

import pytest
from playwright.sync_api import expect
from werkzeug.exceptions import NotFound
from werkzeug.utils import redirect, send_file
from werkzeug.wrappers import Request

pytestmark = pytest.mark.browser
from_file = pytest.mark.parametrize("base", ["file"], indirect=True)


@pytest.fixture(scope="session")
def clean_urls(serve, site):
    """As npm's `serve`: NAME.html and NAME/index.html redirect to NAME, without their query."""

    @Request.application
    def host(request):
        if request.path.endswith(".html"):
            return redirect(re.sub(r"(/index)?\.html$", "", request.path) or "/", 301)
        files = (site / f".{request.path}{ending}" for ending in ("", ".html", "/index.html"))
        file = next((file for file in files if file.is_file()), None)
        return send_file(file, request.environ) if file else NotFound()

    return serve(host)


def test_links_survive_a_host_that_drops_queries(page, clean_urls):
    page.goto(f"{clean_urls}/opcode/Mini.html")
    page.locator(".entries").get_by_role("link", name="mul").click()
    expect(page.locator("h1")).to_have_text("mul")
    page.locator("main a:visible", has_text="MUL_wide").first.click()
    expect(page.locator("h1")).to_have_text("MUL_wide")
    page.reload()
    expect(page.locator("h1")).to_have_text("MUL_wide")
    page.go_back()
    expect(page.locator("h1")).to_have_text("mul")
    page.fill("#search", "full:dim path:Huge")
    page.locator(".found-file .hit").last.click()
    expect(page.locator("#L20000.selected")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".found-file .hit")).to_have_count(4)
    page.goto(f"{clean_urls}/page/view.html?p=opcode/Mini/mul")
    expect(page.get_by_role("alert")).to_contain_text("Some hosts drop the query")


@from_file
def test_a_link_to_the_same_file_with_a_query_is_followed(page, base):
    page.goto(f"{base}/page/search.html")
    page.goto(f"{base}/page/search.html#?q=BothWidths")
    expect(page.locator("#found .hit").first).to_have_text("BothWidths")


@from_file
def test_a_packed_page_has_its_name_again_after_a_search(page, base):
    page.goto(f"{base}/page/view.html#?p=record/Mini/LOAD")
    expect(page.locator("h1")).to_have_text("LOAD")
    page.fill("#search", "ADD_wide")
    expect(page).to_have_title(re.compile("^ADD_wide"))
    page.keyboard.press("Escape")
    expect(page).to_have_title(re.compile("^LOAD"))
    page.keyboard.press("m")
    expect(page.locator("#toast")).to_contain_text("copied")
    assert page.evaluate("navigator.clipboard.readText()") == f"[LOAD]({page.url})"


@from_file
def test_back_returns_to_the_same_place_in_lines_matching_and_in_results(page, base):
    page.set_viewport_size({"width": 900, "height": 400})
    for address, row in (
        ("view.html#?p=more/mini/Huge.inc&q=row", 70),
        ("search.html#?q=full:row path:Huge", 28),
    ):
        page.goto(f"{base}/page/{address}")
        page.locator("a.line").nth(row).click()
        expect(page.locator(f"#L{row + 1}.selected")).to_be_in_viewport()
        page.go_back()
        expect(page.locator("a.line").nth(row)).to_be_in_viewport()


@from_file
def test_a_search_over_a_generated_file_raises_no_error(page, base):
    page.goto(f"{base}/page/view.html#?p=xref/mini/Huge.inc#L9000")
    expect(page.locator("#L9000")).to_be_in_viewport()
    page.fill("#search", "BothWidths")
    expect(page.locator("#found .hit").first).to_have_text("BothWidths")
    page.keyboard.press("Escape")
    expect(page.locator("#L9000")).to_be_in_viewport()
    assert page.text_content("#toast") == ""


@from_file
def test_lines_that_were_not_searched_are_not_counted(page, base):
    page.goto(f"{base}/page/search.html")
    expect(page.locator("#found")).to_contain_text("Type a name")
    page.evaluate("async () => (await offline.json('site')).block_sizes.fill(1e7)")  # as large as LLVM's
    page.fill("#search", "defs:BothWidths refs:TwoRegisters")
    expect(page.locator("#found h2").last).to_contain_text("not searched yet")
    page.get_by_role("link", name="search every file").click()
    expect(page.locator(".found-file")).to_contain_text("multiclass BothWidths")


@pytest.mark.parametrize("file", ["address.js", "shell.js", "recovery.js", "lines.js", "data/shards.js"])
def test_a_file_that_fails_once_is_tried_again(page, hosted, file):
    page.route(f"**/{file}", lambda route: route.abort(), times=1)
    page.goto(f"{hosted}/page/view.html#?p=xref/mini/Huge.inc#L9000", wait_until="commit")
    expect(page.locator("#L9000.selected")).to_be_in_viewport()


def test_a_slow_load_shows_progress_and_a_failed_one_can_be_tried_again(page, hosted):
    held = []
    page.route("**/data/shards.js", lambda route: held.append(route))
    page.goto(f"{hosted}/page/view.html#?p=record/Mini/LOAD", wait_until="commit")
    expect(page.locator("#progress")).to_be_visible()
    expect(page.locator("main")).to_contain_text("Loading…")
    page.unroute("**/data/shards.js")
    expect(page.locator("h1")).to_have_text("LOAD")
    expect(page.locator("#progress")).to_be_hidden()

    page.route("**/offline/text.js", lambda route: route.abort())
    page.fill("#search", "BothWidths")
    expect(page.get_by_role("alert")).to_contain_text("text.js could not be loaded")
    page.unroute("**/offline/text.js")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#found .hit").first).to_have_text("BothWidths")


@from_file
def test_the_commands_offered_in_place_of_the_server_work(page, base, webref, sample, mini, tmp_path):
    for snapshot, name in ((sample, "sample"), (mini, "mini")):
        (tmp_path / name).symlink_to(snapshot.folder)
    page.goto(f"{base}/page/needs-server.html")
    commands = {text.split()[1]: text for text in page.locator("dd code").all_text_contents()}
    assert all("sample" in command for command in commands.values())
    done = webref(
        *shlex.split(commands["search"].replace("EXPRESSION", "row 20600"))[1:], "--index", tmp_path
    )
    assert "Huge.inc" in done.stdout


@from_file
def test_invisible_characters_are_escapes_except_in_raw(page, base):
    for address in ("xref/mini-Hidden.inc.html", "page/search.html#?q=full:hidden"):
        page.goto(f"{base}/{address}")
        expect(page.locator("main")).to_contain_text(r"hidden\u202etext")
    page.goto(f"{base}/page/view.html#?p=raw/mini/Hidden.inc")
    assert "hidden\u202etext" in page.text_content("pre")
