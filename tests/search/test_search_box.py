import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def site(small, serve):
    return serve(small)


def first_hit(page):
    return page.locator("#found a.hit").first


def test_typing_takes_one_history_entry(page, site):
    start = f"{site}/record/Mini/LOAD"
    page.goto(start)
    length = page.evaluate("history.length")
    page.keyboard.press("/")
    for keys, typed in (("Both", "Both"), ("Wid", "BothWid")):
        page.keyboard.type(keys)
        expect(page).to_have_url(f"{site}/search?q={typed}")
    expect(first_hit(page)).to_have_text("BothWidths")
    assert page.evaluate("history.length") == length + 1
    page.go_back()
    expect(page.get_by_role("heading", name="LOAD", exact=True)).to_be_visible()
    expect(page).to_have_title(re.compile("^LOAD"))
    page.go_forward()
    expect(first_hit(page)).to_be_visible()
    page.keyboard.press("Escape")
    expect(page).to_have_url(start)
    expect(page.get_by_role("searchbox", name="Search", exact=True)).not_to_be_focused()


def test_enter_opens_the_first_hit_and_back_retraces(page, site):
    page.goto(f"{site}/")
    page.locator("#search").fill("ADD_wide")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site}/record/Mini/ADD_wide")
    page.go_back()
    expect(first_hit(page)).to_have_text("ADD_wide")
    expect(page.locator("#search")).to_have_value("ADD_wide")
    page.go_back()
    expect(page.get_by_text("What is indexed")).to_be_visible()


def test_arrows_choose(page, site):
    page.goto(f"{site}/search?q=kind:opcode")
    for key in ("/", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(f"{site}/opcode/Mini/mul")


def test_a_slow_answer_never_replaces_a_later_one(page, site):
    held = []
    page.route("**/search?q=load", lambda route: held.append(route))
    page.goto(f"{site}/")
    with page.expect_request("**/search?q=load"):
        page.locator("#search").fill("load")
    with page.expect_event("requestfailed"):
        page.locator("#search").fill("BothWidths")
    expect(first_hit(page)).to_have_text("BothWidths")
    expect(page).to_have_url(f"{site}/search?q=BothWidths")


def test_failures_are_visible(page, site):
    page.goto(f"{site}/")
    page.locator("#search").fill("add cpu:lage")
    expect(page.get_by_role("alert")).to_contain_text("large")
    page.route("**/search?*", lambda route: route.abort())
    page.locator("#search").fill("add")
    expect(page.locator("#toast")).to_contain_text("cannot be reached")


def test_it_works_without_script(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{site}/")
        page.locator("#search").fill("both widths")
        page.keyboard.press("Enter")
        expect(first_hit(page)).to_have_text("BothWidths")


def test_arrows_choose_after_back(page, site):
    page.goto(f"{site}/search?q=ADD")
    first_hit(page).click()
    page.wait_for_url(lambda url: "/search" not in url)
    page.go_back()
    for _ in range(2):
        page.keyboard.press("ArrowDown")
    second = page.locator("#found a.hit").nth(1)
    expect(second).to_have_class(re.compile("selected"))
    address = second.evaluate("(hit) => hit.href")
    page.keyboard.press("Enter")
    expect(page).to_have_url(address)
