"""Matrix layouts against AMD's calculator, which was run with `--matrix-layout --csv` on each operand."""

import hashlib
import re
from itertools import product
from pathlib import Path

import pytest
from playwright.sync_api import expect

from webref.export.pages import PageWriter
from webref.export.plan import Plan, matrix_keys
from webref.export.selection import select
from webref.queries.matrices.amd import architecture_of, shape_of

ROWS = [line.split() for line in Path(__file__).with_name("matrix_digests.tsv").read_text().splitlines()[1:]]
INDICES = {"A": "ik", "B": "kj", "D": "ij"}


def layouts(cpu, mode, mnemonic):
    return architecture_of(cpu).layouts(shape_of(mnemonic), int(mode.removeprefix("wave")))


@pytest.mark.parametrize(("cpu", "mode", "mnemonic", "digest"), ROWS)
def test_every_element_is_where_the_calculator_has_it(cpu, mode, mnemonic, digest):
    operands = [
        sorted((e.block, e.row, e.column, e.lane, e.register, *e.bits) for e in layout.elements())
        for layout in layouts(cpu, mode, mnemonic).values()
    ]
    assert hashlib.sha256(repr(operands).encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize("row", ROWS[::4], ids=lambda row: "-".join(row[:3]))
def test_the_formula_gives_the_drawn_cells(row):
    for operand, (first, second) in INDICES.items():
        layout = layouts(*row[:3])[operand]
        program = compile(re.sub("//.*", "", layout.formula(first, second)).replace("/", "//"), "", "exec")
        for at, element in enumerate(layout.elements()):
            values = {
                "block": element.block,
                first: element.row,
                second: element.column,
                "copy": at % layout.copies,
            }
            exec(program, values)
            assert (values["lane"], values["reg"], values["low_bit"]) == (
                element.lane,
                element.register,
                element.bits[1],
            )


@pytest.mark.parametrize("cpu", ["gfx950", "gfx1250", "gfx1170", "gfx9-4-generic", "gfx1030"])
def test_no_layout_is_drawn_that_was_not_checked(cpu):
    assert architecture_of(cpu) is None


def test_the_route_answers_or_says_what_it_has(described, api):
    route = "matrix/AMDGPU/v_wmma_f32_16x16x16_f16"
    page = api(described, route, cpu=" GFX1100", mode="Wave64")
    assert [each["lane"] for each in page["operands"]["A"][:4]] == [0, 16, 32, 48]
    assert page["operands"]["D"][-1] == {
        "block": 0,
        "row": 15,
        "column": 15,
        "lane": 63,
        "register": 3,
        "bits": [31, 0],
    }
    assert "choose from gfx1100" in api(described, route, 400, cpu="gfx942")["error"]
    assert "wave32, wave64" in api(described, route, 400, mode="wave16")["error"]
    assert "no checked matrix layout" in api(described, "matrix/AMDGPU/v_nop", 404)["error"]


@pytest.mark.browser
def test_pointing_at_a_cell_marks_its_lane(described, serve, page):
    page.goto(f"{serve(described)}/opcode/AMDGPU/v_mfma_f32_32x32x8_f16")
    page.get_by_role("link", name="Lanes and registers").click()
    page.locator("[title^='A[3][5]']").hover()
    expect(page.locator("#pointed")).to_have_text("A[3][5]: lane 35; register 0; bits 31:16")
    expect(page.locator(".in-lane")).to_have_count(4 + 4 + 16)


@pytest.mark.llvm
def test_a_builtin_and_its_intrinsic_lead_to_the_layout(llvm, api):
    for route in (
        "builtin/__builtin_amdgcn_mfma_f32_32x32x8f16",
        "intrinsic/llvm.amdgcn.mfma.f32.32x32x8f16",
    ):
        unit, name = api(llvm, route)["matrices"][0]
        assert api(llvm, f"matrix/{unit}/{name}", cpu="gfx942")["spelling"] == "v_mfma_f32_32x32x8_f16"


@pytest.mark.llvm
def test_an_export_has_each_gpu_and_wave_size_that_a_layout_offers(llvm, tmp_path):
    selection = select(llvm, [])
    writer = PageWriter(llvm, Plan(selection, {}, list(matrix_keys(llvm, selection)), {}), tmp_path)
    path = "matrix/AMDGPU/v_wmma_f32_16x16x16_f16"
    html = writer.renderer.draw(writer.renderer.answer(path, {}), framed=False).html
    for cpu, mode in product(("gfx1100", "gfx1200"), ("wave32", "wave64")):
        assert f"view.html#?p={path}&amp;cpu={cpu}&amp;mode={mode}" in html
