"""The source viewer keeps the reader's place, and copies what is selected."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
expect.set_options(timeout=20_000)

LONG = "xref/llvm/lib/Target/Toy/Long.td"
GENERATED = "xref/gen/lib/Target/Toy/ToyGenInstrInfo.inc"
TOP = "(line) => Math.round(line.getBoundingClientRect().top)"


def copied(page, key):
    page.evaluate("document.getElementById('toast').replaceChildren()")
    page.keyboard.press(key)
    expect(page.locator("#toast")).to_contain_text("copied")
    return page.evaluate("navigator.clipboard.readText()")


def go_to_line(page, number):
    page.get_by_label("Go to line").fill(str(number))
    page.keyboard.press("Enter")
    expect(page.locator(f"#L{number}")).to_be_in_viewport()


def test_other_snapshots_leave_an_entrys_title_alone(page, host):
    page.goto(f"{host}/v2/opcode/Toy/add")
    expect(page.locator(".history .versions li")).to_have_count(3)
    page.click("#snapshots summary")
    expect(page.locator("#snapshots li")).to_have_count(3)
    assert copied(page, "m") == f"[add]({host}/v2/opcode/Toy/add)"


def test_back_from_a_name_returns_to_where_the_reader_had_scrolled(page, host):
    page.goto(f"{host}/v2/{LONG}#L800")
    line = page.locator("#L479")
    line.evaluate("(line) => line.scrollIntoView({block: 'center'})")
    top = line.evaluate(TOP)
    line.get_by_role("link", name="Far").click()
    page.click("#panel-target")
    expect(page.locator("#L3.selected")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#L800")).to_have_class("line selected")
    assert line.evaluate(TOP) == top
    page.go_forward()
    expect(page.locator("#L3.selected")).to_be_in_viewport()


def test_back_and_reload_keep_the_place_in_a_huge_file(page, host):
    page.goto(f"{host}/v2/{GENERATED}#L10300")
    expect(page.locator("#L10300")).to_be_in_viewport()
    page.locator("#L10700").evaluate("(line) => line.scrollIntoView()")
    go_to_line(page, 20)
    page.go_back()
    expect(page.locator("#L10700")).to_be_in_viewport()
    page.get_by_role("link", name="webref").click()
    page.wait_for_url(lambda url: "/xref/" not in url)
    page.go_back()
    expect(page.locator("#L10700")).to_be_in_viewport()
    page.reload()
    expect(page.locator("#L10700")).to_be_in_viewport()
    go_to_line(page, 10300)


def test_a_new_range_replaces_the_line_that_the_page_opened_at(page, host):
    page.goto(f"{host}/v2/{LONG}#L62")
    page.click("#L70 .number")
    page.click("#L73 .number", modifiers=["Shift"])
    coloured = "(all) => all.filter((line) => getComputedStyle(line).backgroundColor != 'rgba(0, 0, 0, 0)')"
    assert page.locator(".line").evaluate_all(coloured + ".map(({id}) => id)") == ["L70", "L71", "L72", "L73"]


def test_selected_text_is_quoted_before_the_marked_line(page, host):
    page.goto(f"{host}/v2/{LONG}#L62")
    first, last = (page.locator(f"#L{number} .text").bounding_box() for number in (70, 72))
    page.mouse.move(first["x"] + 1, first["y"] + 8)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] + 40, last["y"] + 8)
    page.mouse.up()
    text = "def Row68 : Far;\ndef Row69 : Far;\ndef Row70 : Far;"
    assert copied(page, "q") == f"[Long.td:70-72]({host}/v2/{LONG}#L70-L72)\n```tablegen\n{text}\n```\n"
    page.evaluate("getSelection().removeAllRanges()")
    assert copied(page, "q").endswith("#L62)\n```tablegen\ndef Row60 : Far;\n```\n")


def test_a_range_at_the_end_of_a_window_is_in_view_and_go_to_line_frees_the_keys(page, host):
    page.goto(f"{host}/v2/{GENERATED}#L20480-L20500")
    expect(page.locator(".selected")).to_have_count(21)
    bar, floating = (page.locator(selector).bounding_box() for selector in (".file-bar", "#selection-bar"))
    assert bar["y"] + bar["height"] <= page.locator("#L20480").evaluate(TOP)
    assert page.locator("#L20501").evaluate(TOP) <= floating["y"]
    go_to_line(page, 7000)
    assert copied(page, "y") == f"{host}/v2/{GENERATED}#L7000"


def test_a_search_over_a_huge_file_loads_none_of_its_lines(page, host):
    page.goto(f"{host}/v2/{GENERATED}#L9000")
    expect(page.locator("#L9000")).to_be_in_viewport()
    page.fill("#search", "BothWidths")
    expect(page.locator("#found .hit").first).to_have_text("BothWidths")
    page.keyboard.press("Escape")
    expect(page.locator("#L9000")).to_be_in_viewport()
    assert page.locator(".line").count() <= 1024
    expect(page.locator("#toast")).to_be_empty()


def test_lines_link_to_their_blame_and_the_file_to_its_history(page, host, releases):
    upstream = f"https://github.com/llvm/llvm-project/%s/{releases[2].manifest.provenance.commit}/{LONG[5:]}"
    page.goto(f"{host}/v2/{LONG}#L62-L64")
    expect(page.locator("#selection-bar a")).to_have_attribute("href", upstream % "blame" + "#L62-L64")
    expect(page.get_by_role("link", name="History")).to_have_attribute("href", upstream % "commits")
    page.goto(f"{host}/v2/{GENERATED}#L5")
    expect(page.locator("#selection-bar")).to_be_visible()
    expect(page.get_by_role("link", name=re.compile("Blame|History"))).to_have_count(0)


def test_invisible_characters_are_escapes_on_pages_and_in_quotes(page, host):
    for path in ("diff/v1/v2", "v2/record/Toy/Trojan", "v2/search?q=full:Trojan", f"v2/{LONG}#L4"):
        page.goto(f"{host}/{path}")
        expect(page.locator("main")).to_contain_text(r"pl\u202eain\U000e0041")
        assert "\u202e" not in page.content()
    assert r'"pl\u202eain\U000e0041"' in copied(page, "q")
