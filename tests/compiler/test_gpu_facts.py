"""Occupancy and wait states. The expected values are those of AMD's ISA manuals, or of llc's source."""

import pytest
from msgspec.structs import replace

from webref.model.instructions.wait_states import WaitStates
from webref.model.intrinsics.compiled import Compiled
from webref.model.occupancy import GpuLimits, Rung, Sharing, waves_of_groups
from webref.verify.bench import Bench
from webref.verify.checks.gpus import check_occupancy, check_wait_states

CDNA = Sharing(simds=4, slots=8, lds=65536, lds_granule=1, barriers=16, tries_smaller_groups=True)


@pytest.mark.parametrize(
    ("sharing", "lds", "group_waves", "waves"),
    [
        (CDNA, 0, (4, 4), 8),
        (CDNA, 16384, (4, 4), 4),
        (CDNA, 16385, (4, 4), 3),
        (CDNA, 65537, (1, 16), 1),
        (CDNA, 0, (1, 12), 8),
        (replace(CDNA, tries_smaller_groups=False), 0, (1, 12), 6),
        (CDNA, 13107, (4, 4), 5),
        (replace(CDNA, lds_granule=512), 13107, (4, 4), 4),
        (replace(CDNA, slots=10), 0, (2, 2), 8),  # the barriers run out
    ],
)
def test_groups_share_a_compute_unit(sharing, lds, group_waves, waves):
    assert waves_of_groups(sharing, lds, *group_waves) == waves


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("cpu", "mode", "most"),
    [
        ("gfx900", "wave64", {10: 24, 8: 32, 4: 64, 2: 128, 1: 256}),
        ("gfx942", "wave64", {8: 64, 7: 72, 4: 128, 2: 256, 1: 512}),
        ("gfx1100", "wave32", {16: 96, 8: 192, 5: 256}),
        ("gfx1100", "wave64", {16: 48, 8: 96}),
        ("gfx1102", "wave32", {16: 64, 8: 128}),
        ("gfx1250", "wave32", {4: 256, 2: 512, 1: 1024}),
    ],
)
def test_a_gpu_has_its_occupancy(llvm, api, cpu, mode, most):
    rows = api(llvm, f"processor/AMDGPU/{cpu}")["occupancy"]
    assert {row["waves"]: row["vgprs"] for row in rows if row["mode"] == mode}.items() >= most.items()


@pytest.mark.llvm
def test_a_gpu_has_its_limits(llvm, client_of, webref):
    def page(cpu):
        return client_of(llvm).get(f"/{llvm.name}/processor/AMDGPU/{cpu}").text

    assert "256 VGPRs and 256 AGPRs, from one file; 102 SGPRs" in page("gfx942")
    assert "from a file each" in page("gfx908")
    assert "160 KiB for a work-group" in page("gfx950")
    assert "work-group processor share 128 KiB; in CU mode, 2 share 64 KiB" in page("gfx1030")
    shown = webref("show", "gfx942", "--index", llvm.folder.parent, "--snapshot", llvm.name).stdout
    assert "8 up to 64, 7 up to 72" in shown


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("mnemonic", "cpu", "counts"),
    [
        ("v_mfma_f32_16x16x16f16", "gfx90a", {"valu-read": 11, "store": 11, "matrix-c": 0}),
        ("v_mfma_f32_16x16x16_f16", "gfx942", {"valu-read": 7, "valu-write": 7, "matrix-ab": 7}),
        ("v_mfma_f32_16x16x16_f16", "gfx950", {"valu-read": 8}),
        ("v_mfma_f32_32x32x8f16", "gfx908", {"valu-read": 18, "valu-write": 15, "matrix-ab": 4}),
        ("v_wmma_f32_16x16x16_f16", "gfx1102", {"valu-read": 0, "matrix-ab": 1}),
        ("v_wmma_f32_16x16x32_f16", "gfx1250", {"valu-read": 4, "matrix-ab": 5, "valu-write-ab": 4}),
    ],
)
def test_a_matrix_instruction_has_its_wait_states(llvm, api, mnemonic, cpu, counts):
    waits = api(llvm, f"opcode/AMDGPU/{mnemonic}")["wait_states"]
    assert {wait["use"]: wait["count"] for wait in waits if wait["cpu"] == cpu}.items() >= counts.items()


@pytest.mark.llvm
def test_the_page_says_whose_the_wait_states_are_and_what_fills_them(llvm, client_of):
    def page(mnemonic):
        return client_of(llvm).get(f"/{llvm.name}/opcode/AMDGPU/{mnemonic}").text

    assert "LLVM's counts" in page("v_mfma_f32_16x16x16_f16")
    assert "8 to 12" in page("v_mfma_f32_16x16x128_f8f6f4")
    assert "but s_nop does not" in page("v_wmma_f32_16x16x32_f16")
    assert "Wait states" not in page("v_add_f32")


@pytest.mark.llvm
def test_a_quick_snapshot_says_how_to_get_them(older, api):
    assert "without --quick" in api(older, "processor/AMDGPU/gfx942")["occupancy_absent"]
    opcode = api(older, "opcode/AMDGPU/v_mfma_f32_16x16x16_f16")
    assert "without --quick" in opcode["wait_table"]["absent"]
    assert "without --quick" in opcode["inline_assembly_absent"]
    assert "without --quick" in api(older, "opencl/rotate")["compiles_to"]["absent"]


@pytest.mark.llvm
def test_verify_notices_a_wrong_rung_or_pool(llvm, tmp_path):
    bench, fact = Bench(llvm, tmp_path, print), llvm.facts.get(GpuLimits, "AMDGPU", "gfx942")
    (limits,) = fact.modes
    wrong = (
        replace(limits, by_vgprs=(Rung(8, 68), *limits.by_vgprs[1:])),
        replace(limits, sharing=replace(limits.sharing, lds=1 << 17)),
    )
    results = [check_occupancy(bench, "AMDGPU", [replace(fact, modes=(each,))]) for each in (limits, *wrong)]
    assert [result.has_failed for result in results] == [False, True, True]


@pytest.mark.llvm
def test_verify_notices_a_wrong_wait(llvm):
    fact = llvm.facts.get(WaitStates, "AMDGPU", "v_mfma_f32_16x16x16_f16")
    code = [llvm.facts.get(Compiled, "AMDGPU", "intrinsic/llvm.amdgcn.mfma.f32.16x16x16f16")]
    wrong = replace(fact, waits=tuple(replace(wait, count=wait.count + 1) for wait in fact.waits))
    assert [check_wait_states("AMDGPU", [each], code).verdict for each in (fact, wrong)] == ["ok", "mismatch"]
