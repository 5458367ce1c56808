"""What holds for every kind of page, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_fits_and_is_accessible

pytestmark = [pytest.mark.browser, pytest.mark.llvm]

# Small pages of each kind, each with a text that it must show.
PAGES = {
    "../": "Try a search",
    "": "What is indexed",
    "option/amdgpu-sdwa-peephole": "Enable SDWA peepholer",
    "pass/si-insert-waitcnts": "si-memory-legalizer",
    "help": "full:dim",
    "search?q=ds_bpermute": "llvm.amdgcn.ds.bpermute",
    "more/llvm/include/llvm/IR/IntrinsicsAMDGPU.td?q=full:dim": "45 lines",
    "xref/llvm/lib/Target": "AMDGPU/",
    "xref/llvm/lib/Target/AMDGPU/AMDGPUFeatures.td#L9": "FeatureFP64",
    "symbol/DS_1A1D_PERMUTE": "DS_BPERMUTE_FI_B32",
    "record/AMDGPU/DS_BPERMUTE_B32_vi": "DSInstructions.td",
    "class/AMDGPU/DS_1A1D_PERMUTE": "Template arguments",
    "multiclass/AMDGPU/DS_1A_RET_mc": "Instantiated by",
    "opcode/AMDGPU/?q=dot2": "v_dot2_f32_f16",
    "opcode/AMDGPU/ds_bpermute_b32": "Encodings",
    "encoding/AMDGPU/SOPK_Real32": "s_movk_i32",
    "explain/AMDGPU?cpu=gfx942&text=a:%0Ads_read_b32+v0,v1%0As_waitcnt+lgkmcnt(0)%0As_branch+a": "Waits for",
    "compile/AMDGPU?example=matmul.hip&cpu=gfx942&cpu=gfx1100": "v_mfma_f32_16x16x16_f16",
    "decode/AMDGPU?bytes=D3CD000A+0C1A0902": "v_mfma_f32_16x16x16_f16",
    "encode/AMDGPU?text=v_mov_b32+v0,+v1+row_shr:1": "0x111",
    "matrix/AMDGPU/v_mfma_f32_16x16x4f32": "v_mfma_f32_16x16x4f32",
    "manuals": "--manual",
    "ir/fneg": "negation",
    "processor/AMDGPU/gfx908?compare=gfx906": "mai-insts",
    "feature/AMDGPU/dot10-insts": "v_dot2_f32_f16",
    "register/AMDGPU/VGPR4_VGPR5": "v[4:7]",
    "register-class/AMDGPU/AReg_96_AlignTarget": "AReg_96_Align2",
    "calling-convention/AMDGPU/CC_AMDGPU_Func": "v0–v31",
    "constraint/AMDGPU/a": "AGPR_32",
    "node/AMDGPU/fma": "GlobalISel imports it",
    "patterns/AMDGPU": "Skipped by GlobalISel",
    "search?q=(add (mul a b) c)": "V_MAD_U64_U32_e64",
    "table/AMDGPU/MIMGDimInfoTable": "AMDGPUDim2D",
    "intrinsic/llvm.fshl": "funnel shift",
    "builtin/__builtin_amdgcn_rcpf": "v_rcp_f32",
    "opencl/vload_half4": "5 overloads",
    "opcode/AMDGPU/v_fmac_f23": "v_fmac_f32",
}


@pytest.mark.parametrize("path", PAGES)
def test_it_fits_and_is_accessible_in_light_and_dark(page, site, path):
    assert_fits_and_is_accessible(page, f"{site}/{path}")


def test_all_are_readable_without_script(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        for path, text in PAGES.items():
            page.goto(f"{site}/{path}")
            assert text in page.inner_text("main"), path


def test_a_question_mark_shows_the_keys(page, site):
    page.goto(f"{site}/")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Copy a Markdown link")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_back_returns_to_a_list_as_it_was_filtered(page, site):
    page.goto(f"{site}/opcode/AMDGPU/")
    page.get_by_label("Filter the list").fill("dot2")
    expect(page).to_have_url(f"{site}/opcode/AMDGPU/?q=dot2")
    page.locator("#cpu-gfx906").check()
    names = ["v_dot2_f32_f16", "v_dot2_i32_i16", "v_dot2_u32_u16"]
    expect(page.locator(".entries .name")).to_have_text(names)
    page.get_by_role("link", name=names[1]).click()
    expect(page.locator("h1")).to_have_text(names[1])
    page.go_back()
    expect(page.locator(".entries .name")).to_have_text(names)
    expect(page.get_by_label("Filter the list")).to_have_value("dot2")
    expect(page.locator("#cpu-gfx906")).to_be_checked()
    page.go_forward()
    expect(page.locator("h1")).to_have_text(names[1])


def test_a_list_drops_a_slow_answer_and_reports_a_failure(page, site):
    page.goto(f"{site}/opencl/?q=fma")
    page.route("**/?q=sin", lambda route: None)
    with page.expect_request("**/?q=sin"):
        page.get_by_label("Filter the list").fill("sin")
    with page.expect_event("requestfailed"):
        page.get_by_label("Filter the list").fill("vload_half4")
    expect(page.locator(".entries .name")).to_have_text(["vload_half4"])
    page.route("**/?q=cos", lambda route: route.fulfill(status=502))
    page.get_by_label("Filter the list").fill("cos")
    expect(page.locator("#toast")).to_contain_text("502")


def test_a_huge_file_goes_to_a_line_and_says_when_it_cannot(page, site):
    page.goto(f"{site}/xref/gen/lib/Target/AMDGPU/AMDGPUGenSearchableTables.inc")
    page.get_by_label("Go to line").fill("30000")
    page.keyboard.press("Enter")
    expect(page.locator("#L30000.selected")).to_be_in_viewport()
    page.route("**/*start=*", lambda route: route.abort())
    page.get_by_label("Go to line").fill("20000")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("could not be loaded")
