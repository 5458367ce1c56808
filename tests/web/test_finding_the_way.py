"""The menu, the home page, and things that readers tripped over."""

import re
from html import unescape

import pytest
from msgspec.structs import replace

from webref.queries.instructions.target import target_of
from webref.queries.intrinsics.page import intrinsic_page
from webref.store.snapshot import Snapshot


def links_in(html):
    return {title: unescape(href) for href, title in re.findall(r'<a[^>]* href="([^"]+)">([^<]+)', html)}


def menu_at(client, path):
    return links_in(re.search(r'<nav aria-label="Browse">(.*?)</nav>', client.get(path).text, re.DOTALL)[1])


@pytest.mark.parametrize(
    "path", ["/", "/mini/", "/mini/xref/Mini.td", "/mini/record/Mini/None", "/diff/mini/mini"]
)
def test_every_page_has_a_menu_of_what_the_snapshot_has(mini, client_of, path):
    client = client_of(mini)
    menu = menu_at(client, path)
    assert (menu["Opcodes"], menu["Decode bytes"]) == ("/mini/opcode/Mini/", "/mini/decode/Mini")
    assert not {"Compile", "Pipelines", "All intrinsics"} & menu.keys()
    assert {client.get(link).status_code for link in menu.values()} == {200}


@pytest.mark.llvm
def test_each_link_of_the_menu_leads_to_something(llvm, client_of):
    client = client_of(llvm)
    menu = menu_at(client, f"/{llvm.name}/opencl/rotate")
    assert {"Compile", "Explain a listing", "Decode bytes", "Registers", "Passes", "Pipelines"} <= menu.keys()
    for title, link in menu.items():
        page = client.get(f"/api/v1{link}", follow_redirects=True)
        assert page.status_code == 200, title
        assert page.json.get("items", True), title
    assert menu["Intrinsics"].endswith("/intrinsic/?target=amdgcn")


@pytest.mark.llvm
@pytest.mark.parametrize(
    "route", ["opcode/RISCV/add", "intrinsic/llvm.riscv.orc.b", "xref/llvm/lib/Target/RISCV"]
)
def test_the_menu_is_that_of_the_pages_target(cpus, client_of, route):
    menu = menu_at(client_of(cpus), f"/{cpus.name}/{route}")
    assert (menu["Opcodes"], menu["X86"]) == (f"/{cpus.name}/opcode/RISCV/", f"/{cpus.name}/#X86")


@pytest.mark.llvm
def test_each_example_of_the_home_page_finds_something(llvm, api):
    home = api(llvm, "")
    for example in home["pastes"] + [own for own in home["examples"] if own["query"][0] in "-v"]:
        assert api(llvm, "search", q=example["query"])["entries"], example
    assert len(home["pastes"]) == 4


@pytest.mark.llvm
def test_a_stock_release_has_no_caveat_about_its_compiler(llvm):
    snapshot = Snapshot(llvm.folder)
    snapshot.manifest = replace(
        llvm.manifest, provenance=replace(llvm.manifest.provenance, llvm_version="22.1.99")
    )
    assert intrinsic_page(snapshot, "llvm.fma").compiles_to.units[0].caveat == ""


@pytest.mark.llvm
def test_whole_generations_are_named_and_no_processor_is_lost(llvm, client_of):
    target = target_of(llvm, "AMDGPU")
    newer = [name for name in target.processors if re.match(r"gfx(9|1\d)", name)]
    assert target.in_words(newer) == "GFX9 and later"
    assert target.in_words(set(newer) - {"gfx908"}) == "GFX9 except gfx908; GFX10 and later"
    assert target.in_words(["gfx950", "gfx942"]) == "gfx942, gfx950"
    found = client_of(llvm).get(
        f"/{llvm.name}/search", query_string={"q": "error: x\nv_pk_add_f16 v0, v1, v2"}
    )
    assert "on GFX9 and later" in found.text


@pytest.mark.llvm
def test_an_intrinsics_arguments_and_example_come_before_its_code(llvm, client_of):
    html = client_of(llvm).get(f"/{llvm.name}/intrinsic/llvm.amdgcn.raw.buffer.load").text
    assert html.index('id="arguments"') < html.index('id="example"') < html.index('id="compiled"')


@pytest.mark.llvm
def test_a_processor_names_the_opcodes_that_it_may_lack(llvm, cpus, api, client_of):
    counts = []
    for snapshot, unit, cpu in (
        (llvm, "AMDGPU", "gfx942"),
        (cpus, "X86", "znver4"),
        (cpus, "RISCV", "sifive-p670"),
    ):
        page = api(snapshot, f"processor/{unit}/{cpu}")
        assert len(page["undecided_opcodes"]) == page["undecided"]
        for name in page["undecided_opcodes"][:2]:
            assert cpu in api(snapshot, f"opcode/{unit}/{name}")["unknown_processors"]
            assert f">{name}</a>" in client_of(snapshot).get(f"/{snapshot.name}/processor/{unit}/{cpu}").text
        counts.append(page["undecided"])
    assert any(counts)


def test_a_diff_links_only_the_sections_that_it_has(build, client_of, tmp_path):
    for value in (1, 2):
        (tmp_path / "T.td").write_text(f"def A {{ int X = {value}; }}\n")
        snapshot = build(tmp_path, "--td", "T.td", name=f"v{value}", index=tmp_path / "index")
    html = client_of(snapshot).get("/diff/v1/v2").text
    assert "0 added" in html
    assert (
        {"changed"} <= set(re.findall(r'href="#([\w-]+)"', html)) <= set(re.findall(r' id="([\w-]+)"', html))
    )


def overlap(one, other):
    a, b = one.bounding_box(), other.bounding_box()
    return all(
        a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.llvm
@pytest.mark.browser
def test_nothing_is_hidden_or_covered_on_small_screens(page, site):
    page.set_viewport_size({"width": 1000, "height": 800})
    page.goto(f"{site}/opcode/AMDGPU/v_add_f32")
    chooser, strip = (
        page.locator(".my-processor").first.bounding_box(),
        page.locator(".strip").first.bounding_box(),
    )
    assert chooser["x"] + chooser["width"] <= strip["x"] + strip["width"] + 1
    assert chooser["y"] + chooser["height"] <= strip["y"] + strip["height"] + 1

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{site}/xref/llvm/lib/Target/AMDGPU/GCNCreateVOPD.cpp#L70")
    assert page.get_by_role("link", name="Help").is_visible()
    page.locator(".code a.ref").first.click()
    page.locator("#panel").wait_for()
    assert page.locator("#selection-bar").is_visible()
    assert not overlap(page.locator("#panel"), page.locator("#selection-bar"))
    number = page.locator("#panel .number").first
    number.evaluate("(cell) => (cell.textContent = '123456789')")
    assert number.bounding_box()["width"] > 60  # it grows, and does not wrap
    page.get_by_text("Browse").click()
    menu = page.get_by_role("navigation", name="Browse").bounding_box()
    assert 0 <= menu["x"] < menu["x"] + menu["width"] <= 390
