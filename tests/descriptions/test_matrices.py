"""Matrix layouts against AMD's calculator, which was run with `--matrix-layout --csv` on each operand.

What the calculator lacks is compared with the tables of AMD's manuals.
"""

import hashlib
import re
import subprocess
from collections import defaultdict
from itertools import groupby, product
from pathlib import Path

import pytest
from playwright.sync_api import expect

from webref.export.pages import PageWriter
from webref.export.plan import Plan, matrix_keys
from webref.export.selection import select
from webref.queries.instructions.opcode import find_opcode
from webref.queries.matrices.amd import architecture_of
from webref.queries.matrices.links import choices_for, spellings
from webref.queries.matrices.shapes import shape_of

ROWS = [line.split() for line in Path(__file__).with_name("matrix_digests.tsv").read_text().splitlines()[1:]]
INDICES = {"A": "ik", "B": "kj", "C": "ij", "D": "ij", "K": "ik"}
# A table of AMD's each: the GPU, the instruction, its format, the operand, and a lane with the index along k
# (for C and D, the row) of the first element in each of its registers.
TABLES = [
    ("gfx950", "v_mfma_f32_16x16x32_bf16", "fp8", "A", 48, [24, 26, 28, 30]),
    ("gfx950", "v_mfma_i32_16x16x64_i8", "fp8", "B", 32, [32, 36, 40, 44]),
    ("gfx950", "v_mfma_i32_32x32x32_i8", "fp8", "A", 16, [0, 4, 8, 12]),
    ("gfx950", "v_mfma_i32_32x32x32_i8", "fp8", "A", 48, [16, 20, 24, 28]),
    ("gfx950", "v_mfma_f32_32x32x64_f8f6f4", "fp4", "A", 32, [32, 40, 48, 56]),
    ("gfx950", "v_mfma_f32_32x32x64_f8f6f4", "fp8", "A", 32, [16, 20, 24, 28, 48, 52, 56, 60]),
    ("gfx950", "v_mfma_scale_f32_16x16x128_f8f6f4", "fp8", "A", 16, [16, 20, 24, 28, 80, 84, 88, 92]),
    ("gfx950", "v_mfma_scale_f32_16x16x128_f8f6f4", "fp6", "A", 16, [32, 38, 43, 48, 54, 59]),
    ("gfx950", "v_smfmac_f32_16x16x32_f16", "fp8", "B", 16, [8, 10, 12, 14]),
    ("gfx950", "v_smfmac_f32_16x16x64_f16", "fp8", "B", 16, [8, 10, 12, 14, 40, 42, 44, 46]),
    ("gfx950", "v_smfmac_f32_32x32x32_bf16", "fp8", "B", 32, [8, 10, 12, 14, 24, 26, 28, 30]),
    ("gfx950", "v_smfmac_i32_16x16x128_i8", "fp8", "B", 48, [48, 52, 56, 60, 112, 116, 120, 124]),
    ("gfx950", "v_smfmac_f32_32x32x64_fp8_bf8", "fp8", "B", 16, [0, 4, 8, 12, 32, 36, 40, 44]),
    ("gfx1250", "v_wmma_f32_16x16x4_f32", "fp8", "A", 16, [2, 3]),
    ("gfx1250", "v_wmma_f32_16x16x32_f16", "fp8", "A", 16, [8, 10, 12, 14, 24, 26, 28, 30]),
    ("gfx1250", "v_wmma_bf16f32_16x16x32_bf16", "fp8", "C", 16, [*range(8, 16)]),
    ("gfx1250", "v_wmma_bf16f32_16x16x32_bf16", "fp8", "D", 16, [8, 10, 12, 14]),
    ("gfx1250", "v_wmma_i32_16x16x64_iu8", "fp8", "B", 0, [0, 4, 16, 20, 32, 36, 48, 52]),
    ("gfx1250", "v_wmma_f32_16x16x128_f8f6f4", "fp4", "B", 16, [32, 40, 48, 56, 96, 104, 112, 120]),
    ("gfx1250", "v_wmma_f32_32x16x128_f4", "fp8", "A", 0, [0, 8, 16, 24, 64, 72, 80, 88] * 2),
    ("gfx1250", "v_wmma_f32_32x16x128_f4", "fp8", "D", 0, [*range(8), *range(16, 24)]),
    ("gfx1250", "v_swmmac_f16_16x16x64_f16", "fp8", "B", 16, [*range(16, 32, 2), *range(48, 64, 2)]),
    *(
        ("gfx1250", name, "fp8", "B", 16, [run + at for run in (16, 48, 80, 112) for at in (0, 4, 8, 12)])
        for name in ("v_swmmac_i32_16x16x128_iu8", "v_wmma_scale16_f32_16x16x128_f8f6f4")
    ),
]


def layouts(cpu, mode, mnemonic, element_format="fp8"):
    return architecture_of(cpu, mnemonic).layouts(
        shape_of(mnemonic, element_format), int(mode.removeprefix("wave"))
    )


@pytest.mark.parametrize("row", TABLES, ids=lambda row: "-".join(map(str, row[:5])))
def test_registers_hold_what_the_manuals_tables_say(row):
    cpu, mnemonic, element_format, operand, lane, firsts = row
    layout = layouts(cpu, "wave64" if cpu == "gfx950" else "wave32", mnemonic, element_format)[operand]
    held = sorted((e for e in layout.elements() if e.lane == lane), key=lambda e: (e.register, e.bits))
    leading = [next(elements) for _, elements in groupby(held, lambda e: e.register)]
    assert [e.column if operand == "A" else e.row for e in leading] == firsts


@pytest.mark.parametrize(("cpu", "mode", "mnemonic", "digest"), ROWS)
def test_every_element_is_where_the_calculator_has_it(cpu, mode, mnemonic, digest):
    operands = [
        sorted((e.block, e.row, e.column, e.lane, e.register, *e.bits) for e in layout.elements())
        for layout in layouts(cpu, mode, mnemonic).values()
    ]
    assert hashlib.sha256(repr(operands).encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize(
    "row",
    [*(row[:3] for row in ROWS[::4]), ("gfx1250", "wave32", "v_wmma_f32_16x16x128_f8f6f4", "fp6")],
    ids="-".join,
)
def test_the_formula_gives_the_drawn_cells(row):
    for operand, layout in layouts(*row).items():
        first, second = INDICES[operand]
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


@pytest.mark.parametrize("cpu", ["gfx1250", "gfx1251", "gfx1170", "gfx1030"])
def test_no_layout_is_drawn_that_was_not_checked(cpu):
    assert architecture_of(cpu, "v_wmma_f32_16x16x16_f16") is None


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
        path = "matrix/{unit}/{name}".format(**api(llvm, route)["matrices"][0])
        assert api(llvm, path, cpu="gfx942")["spelling"] == "v_mfma_f32_32x32x8_f16"


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("builtin", "layout"),
    [
        ("wmma_f32_16x16x16_f16_w64", ("gfx1100", "wave64")),
        ("wmma_f32_16x16x16_f16_w32_gfx12", ("gfx1200", "wave32")),
        ("swmmac_i32_16x16x32_iu8_w64", ("gfx1200", "wave64")),
    ],
)
def test_a_builtin_leads_to_its_own_gpu_and_wave_size(llvm, api, builtin, layout):
    (link,) = api(llvm, f"builtin/__builtin_amdgcn_{builtin}")["matrices"]
    assert [(each["cpu"], each["mode"]) for each in link["choices"]] == [layout]


@pytest.mark.llvm
def test_a_page_says_what_it_does_not_draw(llvm, api, client_of):
    route = "matrix/AMDGPU/v_swmmac_f32_16x16x64_f16"
    page = api(llvm, route)
    assert (list(page["operands"]), page["undrawn"]) == (["B", "C", "D"], ["gfx1251"])
    html = client_of(llvm).get(f"/{llvm.name}/{route}").text
    assert "are not drawn" in html and "state no layout for" in html


@pytest.mark.llvm
def test_llvm_mc_takes_each_instruction_with_the_registers_that_its_layout_fills(llvm, tool):
    lines = defaultdict(list)
    for name in filter(shape_of, llvm.entries.names("opcode", "AMDGPU")):
        spelled = spellings(llvm, find_opcode(llvm, "AMDGPU", name))
        for choice in choices_for(spelled):
            drawn = layouts(choice.cpu, choice.mode, name) if spelled[choice.cpu] == name else {}
            if "A" in drawn:
                kind = "a" if choice.cpu == "gfx908" else "v"
                operands = [
                    (kind, "D", 0),
                    ("v", "A", 64),
                    ("v", "B", 96),
                    (kind, "K" if "K" in drawn else "C", 32),
                ]
                ends = {
                    each: max(e.register + e.bits[0] // 32 for e in drawn[each].elements()) for each in drawn
                }
                written = [f"{file}[{first}:{first + ends[each]}]" for file, each, first in operands]
                scales = ["v[120:121]" if "_scale16" in name else "v120"] * 2 * ("_scale" in name)
                lines[choice.cpu, choice.mode].append(f"{name} {', '.join(written + scales)}")
    assert {"gfx950", "gfx1250"} <= {cpu for cpu, _ in lines}
    for (cpu, mode), written in lines.items():
        command = [tool("llvm-mc"), "-triple=amdgcn", f"-mcpu={cpu}", f"-mattr=+wavefrontsize{mode[4:]}"]
        assert not subprocess.run(command, input="\n".join(written), capture_output=True, text=True).stderr


@pytest.mark.llvm
@pytest.mark.browser
def test_the_page_opens_on_your_processor(llvm, serve, page):
    base = serve(llvm)
    page.goto(f"{base}/opcode/AMDGPU/v_wmma_f32_16x16x16_f16")
    page.get_by_label("Your processor").select_option("gfx1151")
    page.get_by_role("link", name="Lanes and registers").click()
    expect(page.locator(".layouts [aria-current]")).to_have_text("RDNA3 (gfx1100), wave32")
    page.goto(f"{base}/matrix/AMDGPU/v_mfma_f32_16x16x4_f32")
    expect(page.locator("#not-yours")).to_have_text("Your processor, gfx1151, lacks this instruction.")


@pytest.mark.llvm
def test_an_export_has_each_gpu_and_wave_size_that_a_layout_offers(llvm, tmp_path):
    selection = select(llvm, [])
    writer = PageWriter(llvm, Plan(selection, {}, list(matrix_keys(llvm, selection)), {}), tmp_path)
    path = "matrix/AMDGPU/v_wmma_f32_16x16x16_f16"
    html = writer.renderer.draw(writer.renderer.answer(path, {}), framed=False).html
    for cpu, mode in product(("gfx1100", "gfx1200"), ("wave32", "wave64")):
        assert f"view.html#?p={path}&amp;cpu={cpu}&amp;mode={mode}" in html
