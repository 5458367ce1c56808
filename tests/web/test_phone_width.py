"""No kind of page squeezes a column on a phone."""

import pytest

from webref.model.kinds import ENTRY_KINDS

pytestmark = [pytest.mark.browser, pytest.mark.llvm]

# Pages with long cells. Each kind of entry has one.
ON_AMDGPU = (
    "",
    "help",
    "search?q=buffer_load",
    "opcode/AMDGPU/?q=mfma",
    "opcode/AMDGPU/v_fmac_f32",
    "opcode/AMDGPU/v_mfma_f32_32x32x8f16",
    "record/AMDGPU/V_FMAC_F32_e64_gfx11",
    "class/AMDGPU/VOP3_Pseudo",
    "multiclass/AMDGPU/VOP2Inst",
    "encoding/AMDGPU/SOPK_Real32",
    "compile/AMDGPU?example=average.ll",
    "decode/AMDGPU?bytes=D3CD000A+0C1A0902",
    "processor/AMDGPU/gfx90a?compare=gfx942",
    "feature/AMDGPU/dot10-insts",
    "table/AMDGPU/MIMGDimInfoTable",
    "matrix/AMDGPU/v_mfma_f32_16x16x4f32",
    "intrinsic/llvm.amdgcn.raw.buffer.load",
    "ir/fdiv",
    "builtin/__builtin_amdgcn_mfma_f32_32x32x8f16",
    "term/",
    "option/amdgpu-atomic-optimizer-strategy",
    "pass/si-insert-waitcnts",
    "pipeline/AMDGPU",
    "node/AMDGPU/G_ADD",
    "patterns/AMDGPU?q=(add (mul a b) c)",
    "register/AMDGPU/VGPR4_VGPR5",
    "register-class/AMDGPU/VReg_64_Align2",
    "constraint/AMDGPU/v",
    "calling-convention/AMDGPU/CC_AMDGPU_Func",
    "opencl/vload_half4",
    "symbol/DS_1A1D_PERMUTE",
    "xref/llvm/lib/Target/AMDGPU/AMDGPUFeatures.td",
)
ON_CPUS = (
    "opcode/X86/popcnt",
    "modifier/X86/k",
    "opcode/AArch64/pmull",
    "record/X86/VADDPSrr",
    "c-intrinsic/",
)
# A piece of text is squeezed where it runs over several lines of a few characters each.
SQUEEZED = """() => {
  for (const fold of document.querySelectorAll("main details")) fold.open = true;
  const found = [], range = document.createRange();
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    if (texts.currentNode.parentElement.offsetWidth <= 1) continue;  // only for screen readers
    range.selectNode(texts.currentNode);
    const lines = new Set([...range.getClientRects()].map((box) => Math.round(box.top))).size;
    if (lines >= 3 && range.getBoundingClientRect().width < 72) {
      found.push(texts.currentNode.data.trim().slice(0, 40));
    }
  }
  return found.slice(0, 3);
}"""


def test_every_kind_of_entry_is_tried():
    assert set(ENTRY_KINDS) - {path.partition("/")[0] for path in ON_AMDGPU + ON_CPUS} == {"file"}  # as xref


def test_no_column_is_squeezed_and_nothing_overflows(page, site, cpus, serve):
    page.set_viewport_size({"width": 375, "height": 800})
    faults = {}
    for base, paths in ((site, ON_AMDGPU), (serve(cpus), ON_CPUS)):
        for path in paths:
            assert page.goto(f"{base}/{path}").ok, path
            squeezed, width = page.evaluate(SQUEEZED), page.evaluate("document.documentElement.scrollWidth")
            if squeezed or width > 375:
                faults[path] = squeezed, width
    assert not faults, "\n".join(f"{path}: {fault}" for path, fault in faults.items())


def test_a_diagram_shows_all_its_bits(page, site):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto(f"{site}/record/AMDGPU/V_FMAC_F32_e64_gfx11")
    edges = page.locator(".bits").evaluate_all(
        "(rows) => rows.map((row) => row.getBoundingClientRect().right)"
    )
    assert len(edges) == 2
    assert max(edges) <= 375
