"""The strip of processors, and the reader's own processor."""

import pytest
from playwright.sync_api import expect

from webref.queries.instructions.target import target_of
from webref.queries.processors.strip import processor_strip

pytestmark = pytest.mark.llvm


def test_only_a_generation_whose_processors_differ_is_spelled_out(llvm, api):
    having = api(llvm, "opcode/AMDGPU/v_mfma_f32_32x32x8f16")["processors"]
    runs = processor_strip(target_of(llvm, "AMDGPU"), having, (), {}).runs
    assert [run.title for run in runs if run.state != "absent"] == ["GFX9"]
    (cells,) = (run.cells for run in runs if run.state is None)
    assert [cell.name for cell in cells if cell.state == "present"] == [
        "gfx908",
        "gfx90a",
        "gfx942",
        "gfx950",
    ]
    assert "gfx9-4-generic" in having
    assert "gfx9-generic" not in [cell.name for cell in cells]


def test_well_known_processors_are_named_and_others_where_none_of_those_has_it(cpus):
    def shown(present):
        (run,) = processor_strip(target_of(cpus, "X86"), present, ["i386"], {}).runs
        return {cell.name: cell.state for cell in run.cells}

    common = shown(["haswell", "core-avx2"])
    assert (common["haswell"], common["znver4"], common["i386"]) == ("present", "absent", "unknown")
    assert "core-avx2" not in common
    assert shown(["bdver2"])["bdver2"] == "present"


@pytest.mark.browser
def test_pages_remember_the_readers_processor(cpus, serve, page):
    site = serve(cpus)
    page.goto(f"{site}/opcode/X86/popcnt")
    page.get_by_label("Your processor").select_option("haswell")
    expect(page.locator(".strip output")).to_have_text("✓ has it")
    expect(page.locator(".latency tbody.mine")).to_contain_text("HaswellModel")
    page.goto(f"{site}/opcode/X86/vpdpbusd")
    expect(page.locator(".strip output")).to_have_text("✗ lacks it: needs avx512vnni or avxvnni")
    page.goto(f"{site}/processor/X86/znver4")
    page.get_by_role("button", name="Mark it on every page").click()
    page.goto(f"{site}/opcode/X86/vpdpbusd")
    expect(page.locator(".strip output")).to_have_text("✓ has it")


def test_a_summary_of_many_processors_names_well_known_ones(cpus):
    target = target_of(cpus, "X86")
    chosen = ["atom", "bdver1", "btver2", "c3", "geode", "haswell", "k8", "znver2"]
    assert target.set_of(chosen).summary == "haswell, znver2 and 6 more"
