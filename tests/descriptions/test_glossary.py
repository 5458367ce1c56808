"""Names spelled out. The wanted readings are model-labelled."""

import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.glossary import read_name, spelled_out
from webref.queries.instructions.target import target_of

READINGS = """
AMDGPU   v_cvt_pk_fp8_f32            vector ALU: convert, packed, to fp8, from f32
AMDGPU   V_CMP_O_F32                 vector ALU: compare, ordered (neither is NaN), 32-bit float
AMDGPU   image_sample_o              image: sample a texture, with offsets
AMDGPU   v_exp_f32                   vector ALU: exponential to base 2, 32-bit float
AMDGPU   exp                         export to the next graphics stage
AMDGPU   s_load_dwordx4              scalar memory: load, 4 × 32 bits
AMDGPU   v_dot4_f32_fp8_bf8          vector ALU: dot product of 4 elements, to f32, from fp8 and bf8
AMDGPU   buffer_wbinvl1_sc           buffer memory: write back and invalidate the L1 cache, “sc”
AMDGPU   s_setprio_inc_wg            scalar: increment the priority of the workgroup's waves
AMDGPU   v_perm_pk16_b6_u4           vector ALU: look up 16 values of 6 bits, by 4-bit indices
AMDGPU   cluster_load_b32            global memory, for a cluster of workgroups: load, 32 bits
AMDGPU   __builtin_amdgcn_sinh       sine of an angle in turns, 16-bit float
AMDGPU   ds_gws_init                 global data share (GDS): global wave sync, initialise
RISCV    vwaddu.wx                   vector widening add, unsigned, wide vector with scalar
RISCV    fcvt.wu.d                   convert, to an unsigned word, from double precision
RISCV    cv.add.h                    CORE-V: add, “h”
AArch64  sqrshrun                    signed saturating rounding shift right, narrow to unsigned
RISCV    cv.bclr                     CORE-V: clear bits
AArch64  llvm.aarch64.sme.cntsb      SME: count the bytes of a streaming vector
AArch64  llvm.aarch64.mops.memset.tag  memory operations: set memory, “tag”
AArch64  movn                        move 16 bits, inverted
AArch64  cbhhi                       compare halfwords and branch if unsigned higher
AArch64  cpymrtwn                    copy memory, main part, reading unprivileged, writing non-temporal
X86      je                          jump if equal
X86      cmove                       move if equal
X86      setg                        set a byte if greater (signed)
X86      vpmovusdb                   narrow doublewords to bytes, with unsigned saturation
X86      pmovzxbw                    packed zero-extend, from bytes, to words
X86      llvm.x86.avx2.pshuf.b       AVX2: packed shuffle, bytes
X86      llvm.amdgcn.exp.row         export to the next graphics stage, by row
X86      __builtin_amdgcn_ballot_w32  ballot: a mask of the lanes that are true, wave32
"""


@pytest.mark.parametrize("row", READINGS.strip().splitlines())
def test_a_name_is_spelled_out(row):
    unit, name, reading = row.split(maxsplit=2)
    assert read_name(unit, name).text == reading


@pytest.mark.parametrize(
    ("unit", "name"),
    [("AMDGPU", "v_frobnicate_f32"), ("Mips", "add"), ("X86", "llvm.nvvm.add"), ("AMDGPU", "v"), ("X86", "")],
)
def test_an_unknown_operation_has_no_reading(unit, name):
    assert read_name(unit, name) is None


@given(st.sampled_from(["v", "s", "image"]), st.lists(st.sampled_from(["add", "f32", "o", "pk", "x9", "2"])))
def test_the_parts_join_back_into_the_name(head, rest):
    name = "_".join([head, "mul", *rest])
    assert "_".join(part.text for part in read_name("AMDGPU", name).parts) == name


@pytest.mark.llvm
def test_nine_in_ten_amdgpu_opcodes_are_explained_whole(llvm):
    readings = [read_name("AMDGPU", name) for name in llvm.entries.names("opcode", "AMDGPU")]
    assert sum(bool(reading and reading.is_complete) for reading in readings) > 0.9 * len(readings) > 2000


@pytest.mark.llvm
def test_what_is_always_written_with_gds_reads_as_gds(llvm):
    target = target_of(llvm, "AMDGPU")
    forms = [form for form in target.forms.values() if form.kind == "real" and form.mnemonic]
    written = {form.mnemonic for form in forms if target.syntax(form).text.endswith(" gds")}
    read = {form.mnemonic for form in forms if "(GDS)" in (spelled_out("AMDGPU", form.mnemonic) or "")}
    assert read == written >= {"ds_gws_init", "ds_ordered_count"}


@pytest.mark.llvm
@pytest.mark.parametrize("unit", ["X86", "AArch64"])
def test_nine_in_ten_opcodes_of_a_cpu_have_a_reading(cpus, unit):
    readings = [read_name(unit, name) for name in cpus.entries.names("opcode", unit)]
    assert sum(map(bool, readings)) > 0.9 * len(readings) > 1000


@pytest.mark.llvm
def test_a_condition_reads_as_the_comparison_that_llc_uses_it_for(tool):
    meanings = {
        "eq": "equal",
        "sgt": "greater (signed)",
        "ult": "below (unsigned)",
        "uge": "above or equal (unsigned)",
    }
    for predicate, meaning in meanings.items():
        source = f"define i1 @f(i32 %a, i32 %b) {{ %c = icmp {predicate} i32 %a, %b\n ret i1 %c }}"
        code = subprocess.run([tool("llc"), "-mtriple=x86_64"], input=source, capture_output=True, text=True)
        assert spelled_out("X86", re.search(r"\t(set\w+)", code.stdout)[1]) == f"set a byte if {meaning}"
