"""The compile page in a browser, and the links that lead to it."""

import html
import random
import re
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from webref.export.links import NEEDS_SERVER, ExportUrls, Linker
from webref.model.urls import Urls
from webref.web.offline import Renderer

pytestmark = pytest.mark.llvm

SOURCE = "int f(int a, int b) {\n  int c = a * b;\n  return __builtin_popcount(c);\n}\n"
PATIENT = {"timeout": 60_000}


@pytest.mark.parametrize(
    "route",
    [
        "intrinsic/llvm.amdgcn.interp.p1",
        "builtin/__builtin_amdgcn_wmma_f32_16x16x16_f16_w64",
        "c-intrinsic/__expf",
        "ir/fdiv",
        "opencl/rotate",
    ],
)
def test_edit_opens_the_source_and_gives_the_same_code(route, llvm, client_of, api):
    client = client_of(llvm)
    link = html.unescape(
        re.search(r'class="edit" href="([^"]+)"', client.get(f"/{llvm.name}/{route}").text)[1]
    )
    (source,) = parse_qs(urlsplit(link).query)["source"]
    stored = {
        each["cpu"]: each
        for each in reversed(api(llvm, route)["compiled"])
        if each["source"] == source and not each["error"]
    }
    for code in client.get(f"/api/v1{link}").json["compiled"]:
        assert code["error"] is None
        wanted = {line["text"] for line in stored[code["cpu"]]["instructions"]}
        assert wanted and wanted <= {line["text"] for line in code["instructions"]}


def test_source_stays_text(cpus, client_of):
    attack = "</textarea><script>alert(1)</script>"
    source = f'#warning {attack}\nvoid f(void) {{ asm("nop # {attack}"); }}'
    answer = client_of(cpus).post(f"/{cpus.name}/compile/X86", data={"source": source, "cpu": "haswell"})
    assert answer.status_code == 200
    assert attack in html.unescape(answer.text)
    assert "<script>alert" not in answer.text
    assert answer.cache_control.no_store


@pytest.mark.browser
def test_it_compiles_as_one_types_and_lights_lines(cpus, serve, page):
    page.goto(f"{serve(cpus)}/compile/X86?cpu=core2&cpu=haswell")
    page.fill("#source", SOURCE)
    newer = page.locator(".processor").last
    expect(newer.locator("[data-source='3']").first).to_contain_text("popcnt", **PATIENT)
    expect(newer.locator("h2 mark")).to_contain_text("from core2")

    newer.locator("[data-source='2']", has_text="imul").hover()
    expect(page.locator(".sheet li.from-line")).to_have_text("int c = a * b;")
    third = page.locator(".sheet li").nth(2).bounding_box()
    page.mouse.move(third["x"] + 80, third["y"] + 5)
    expect(newer.locator(".from-line").first).to_contain_text("popcnt")

    page.get_by_label("Optimised IR").check()
    expect(newer.locator(".ir")).to_contain_text("llvm.ctpop", **PATIENT)
    page.get_by_label("Another processor").select_option("znver4")
    expect(page.locator(".processor")).to_have_count(3, **PATIENT)

    page.fill("#source", SOURCE.replace("(c)", "(d)"))
    expect(page.locator(".sheet li.error")).to_have_text("return __builtin_popcount(d);", **PATIENT)
    page.reload()
    expect(page.locator("#source")).to_have_value(SOURCE.replace("(c)", "(d)"))


@pytest.mark.browser
def test_a_link_holds_long_code_too(cpus, serve, page):
    source = f"// ünïcode {random.Random(1).randbytes(3000).hex()}\n{SOURCE}"
    page.goto(f"{serve(cpus)}/compile/X86?cpu=haswell")
    page.fill("#source", source)
    expect(page).to_have_url(re.compile("#code="), **PATIENT)
    link = page.url
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator(".processor")).to_contain_text("popcnt", **PATIENT)
    expect(page.locator("#source")).to_have_value(source)
    page.goto(link[:-100])
    expect(page.get_by_role("alert")).to_contain_text("cut short")


def test_in_an_export_edit_says_that_it_needs_the_server(llvm):
    linker = Linker(SimpleNamespace(packed=()), llvm.name)
    link = ExportUrls(llvm.name, linker=linker).page("compile", "AMDGPU")
    assert link == NEEDS_SERVER
    renderer = Renderer(llvm, Urls(llvm.name), ["AMDGPU"])
    drawn = renderer.draw(renderer.answer("ir/fneg", {}), framed=False).html
    assert f'class="edit" href="/{llvm.name}/compile/AMDGPU"' in drawn
