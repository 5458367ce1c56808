import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def site(serve, toy):
    return serve(toy)


def name(page, line, text):
    return page.locator(f"#L{line} .text").get_by_role("link", name=text, exact=True).first


def click(page, line, text, case):
    page.keyboard.press("Escape")
    expect(name(page, line, text)).to_have_class(case)
    name(page, line, text).click()
    expect(page.locator("#panel")).to_be_visible()
    return page.locator("#panel")


def test_each_case_of_the_legend_in_tablegen(page, site):
    page.goto(f"{site}/xref/Toy.td")
    expect(page.locator("#legend")).to_contain_text("reference to multiple definitions")
    look = (
        "e => ['color', 'fontWeight', 'fontStyle', 'textDecoration'].map(p => getComputedStyle(e)[p]).join()"
    )
    looks = {
        page.locator(f"#lines .{case}").first.evaluate(look) for case in ("ref", "def", "many", "unused")
    }
    assert len(looks) == 4

    expect(click(page, 8, "Forgotten", "unused")).to_contain_text("unreferenced")
    expect(click(page, 11, "Spare", "many").locator("h2")).to_have_text(["Wheel::Spare", "Door::Spare"])
    click(page, 7, "FrontWheel", "def").locator(".use").click()
    expect(page).to_have_url(f"{site}/xref/Toy.td#L9")
    click(page, 3, "Part", "ref").get_by_text("Go to the definition").click()
    expect(page).to_have_url(f"{site}/xref/Base.td#L2")
    panel = click(page, 2, "Part", "def")
    expect(panel.locator(".relatives .name")).to_have_text(["Door", "Wheel"])
    panel.get_by_text("class page").click()
    expect(page).to_have_url(f"{site}/class/Toy/Part")


def test_declarations_overrides_and_guesses_in_cpp(page, site):
    page.goto(f"{site}/xref/Shapes.h")
    expect(click(page, 4, "area", "ref").locator(".relatives .name")).to_have_text(["Square::area"])
    click(page, 11, "area", "ref")
    name(page, 11, "area").click()
    expect(page).to_have_url(f"{site}/xref/Shapes.cpp#L4")
    expect(click(page, 4, "area", "def")).to_contain_text(re.compile(r"Declarations.*Shapes\.h", re.DOTALL))
    expect(click(page, 10, "sides", "many guess")).to_contain_text("rests on the name alone")
    click(page, 7, "MOVE_large", "ref").get_by_text("Go to the record").click()
    expect(page).to_have_url(f"{site}/record/Toy/MOVE_large")


def test_hover_outline_and_includes(page, site):
    page.goto(f"{site}/xref/Toy.td")
    name(page, 5, "Part").hover()
    expect(page.locator("#hover")).to_contain_text("class Part<int width> { int Width = width; }")
    page.get_by_label("Filter the outline").fill("sized")
    page.locator("#outline a:visible").click()
    expect(page).to_have_url(re.compile("#L16$"))
    page.locator("#L1 .include").click()
    expect(page).to_have_url(f"{site}/xref/Base.td")


def test_links_work_without_script(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{site}/xref/Toy.td")
        name(page, 9, "Car").click()
        assert page.url == f"{site}/xref/Toy.td#L5"
        name(page, 5, "Car").click()
        expect(page.locator(".use b")).to_have_text(["9", "22"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_file_with_its_panel_open_is_accessible(page, site, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{site}/xref/Toy.td#L7")
    click(page, 3, "Part", "ref")
    assert [problem["id"] for problem in Axe().run(page, "main").response["violations"]] == []
