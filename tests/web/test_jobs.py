"""What people come to do, on real LLVM: one search, then at most three clicks. Enter counts as a click."""

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.llvm]


@pytest.fixture
def search(page, site):
    def type_in(text):
        page.goto(f"{site}/")
        page.keyboard.press("/")
        page.keyboard.insert_text(text)
        return page.locator("#found")

    return type_in


def fact(page, title):
    return page.locator(f"dt:text-is('{title}') + dd").first


def follow(scope, name):
    scope.get_by_role("link", name=name, exact=True).first.click()


def test_the_line_that_defines_a_record_and_its_operands(page, search):
    search("V_FMAC_F32_e64_gfx11").locator(".hit").first.click()
    expect(page.locator(".operands tr", has_text="src2").first).to_be_in_viewport()
    fact(page, "Defined at").get_by_role("link").first.click()
    expect(page.locator(".line.selected")).to_contain_text("defm V_FMAC_F32")
    expect(page.locator(".line.selected")).to_be_in_viewport()


def test_the_gpus_and_the_builtin_of_an_opcode(page, search):
    search("v_dot2_f32_f16").locator(".hit").first.click()
    for title, text in (
        ("Processors", "gfx906"),
        ("Processors", "Not on the others: needs dot10-insts"),
        ("Clang builtins", "__builtin_amdgcn_fdot2"),
    ):
        expect(fact(page, title)).to_contain_text(text)
        expect(fact(page, title)).to_be_in_viewport()


def test_what_bytes_are_on_a_gpu(page, search):
    text = "v_mfma_f32_16x16x16_f16 v[10:13], a[2:3], v[4:5], v[6:9]"  # as llvm-mc prints them
    found = search("D3CD000A 0C1A0902 on gfx942")
    expect(found).to_contain_text(text)
    found.locator(".hit").first.click()
    expect(page.locator(".decoded .text")).to_have_text(text)
    page.locator("td[data-operand=vdst]").hover()
    expect(page.locator("var.is-marked")).to_have_text("v[10:13]")


def test_the_overloads_of_an_opencl_builtin_and_their_needs(page, search):
    search("vload_half4").locator(".hit").first.click()
    expect(page.locator("#overload-table [data-row]")).to_have_count(5)
    generic = page.locator("tbody", has_text="__opencl_c_generic_address_space")
    expect(generic).to_contain_text("vload_half4(size_t, const __generic")


def test_what_an_intrinsics_arguments_mean(page, search):
    search("llvm.amdgcn.raw.buffer.load").locator(".hit").first.click()
    expect(page.locator(".arguments tbody th")).to_contain_text(["rsrc", "offset", "soffset", "auxiliary"])
    expect(page.locator(".arguments")).to_contain_text("excluded from bounds checking")


def test_quoting_the_let_that_sets_a_flag(page, search, site):
    search("buffer_load_dword").locator(".hit").first.click()
    follow(fact(page, "Flags"), "may load")
    page.get_by_role("button", name="Quote", exact=True).click()
    expect(page.locator("#toast")).to_have_text("Quote copied")
    link, fence, line, _ = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert f"({site}/xref/llvm/lib/Target/AMDGPU/BUFInstructions.td#L" in link
    assert (fence, line.strip()) == ("```tablegen", "let mayLoad = 1;")


def test_from_a_builtin_to_a_gpu_and_back(page, site):
    chain = ["__builtin_amdgcn_ds_bpermute", "llvm.amdgcn.ds.bpermute", "ds_bpermute_b32"]
    page.goto(f"{site}/builtin/{chain[0]}")
    for name in (*chain[1:], *chain[-2::-1], chain[-1]):
        follow(page.locator(".facts, .compiled"), name)
        expect(page.locator("h1")).to_have_text(name)
    page.locator(".strip summary").first.click()
    follow(page.locator(".strip"), "gfx942")
    expect(page.locator("h1")).to_have_text("gfx942")
