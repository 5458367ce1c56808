"""Formulas from LLVM 22's patterns. Expected values are read from the .td files."""

import re

import pytest

from webref.model.instructions.operations import Operation
from webref.model.intrinsics.compiled import Compiled, subject

pytestmark = pytest.mark.llvm

MODIFIER = re.compile(r" (neg_lo|neg_hi|op_sel|clamp|tfe|offen|idxen|gds|done|byte_sel)\b")


def formulas(api, snapshot, opcode):
    page = api(snapshot, f"opcode/{opcode}")
    return page["operation"] + page["uses"]


@pytest.mark.parametrize(
    ("opcode", "first"),
    [
        ("v_fma_f32", "vdst = fma(src0, src1, src2) : f32"),  # modifiers and any_fma are gone
        ("v_lshlrev_b32", "vdst = shl(src1, src0) : i32"),  # a fragment swaps the operands
        ("v_fmac_f32", "vdst = fma(src0, src1, vdst) : f32"),  # src2 is tied, and never written
        ("v_add_lshl_u32", "vdst = shl(add(src0, src1), src2) : i32"),
        ("v_add_i16", "vdst = saddsat(src0, src1) where clamp = 1 : i16"),
        ("s_cmp_lt_u32", "SCC = setcc(src0, src1, SETULT) : i32"),
        ("global_load_i8", "vdst = sextloadi8_global(address(vaddr, offset)) : i"),  # no plain load
        ("ds_load_b32", "vdst = load_local(address(addr, offset)) : "),  # under its other spelling
        ("s_load_dword", "sdst = load(address(sbase, offset))"),
        (
            "v_mfma_f32_32x32x8_f16",
            "vdst = llvm.amdgcn.mfma.f32.32x32x8f16(src0, src1, src2, cbsz, abid, blgp)",
        ),
    ],
)
def test_the_first_formula_is_the_most_general(llvm, api, opcode, first):
    assert api(llvm, f"opcode/AMDGPU/{opcode}")["operation"][0].startswith(first)


@pytest.mark.parametrize(
    ("opcode", "first"),
    [
        ("X86/popcnt", "dst = ctpop(src1) : i"),
        ("X86/vfpclassss", "dst = X86Vfpclasss(src1, src2) : "),  # not the masked form
        ("X86/vfmadd231ps", "dst = fma(src2, load(src3), dst) : "),  # not the broadcast
        ("AArch64/umaddl", "Rd = add(Ra, mul(zext(Rn), zext(Rm))) : i64 Rd, Ra; i32 Rn, Rm"),
        ("RISCV/vnmsub.vv", "vd = sub(vs2, mul(vs1, vd)) : nxv"),  # the pseudo calls them rs1 and rs2
    ],
)
def test_other_targets_have_formulas(cpus, api, opcode, first):
    assert api(cpus, f"opcode/{opcode}")["operation"][0].startswith(first)


def test_a_pattern_that_would_mislead_gives_no_plain_formula(llvm, cpus, api):
    assert api(llvm, "opcode/AMDGPU/v_cmpx_lt_f32")["operation"] == []  # it never matches
    assert not [text for text in formulas(api, llvm, "AMDGPU/v_and_b32") if "i64" in text]  # twice
    assert not [text for text in formulas(api, cpus, "RISCV/add") if "= or(" in text]  # if disjoint
    negated = [text for text in formulas(api, cpus, "AArch64/subs") if "= add(" in text]
    assert negated and all("neg_addsub" in text for text in negated)


def test_a_formula_names_the_predicates_that_only_its_patterns_have(cpus, api):
    found = formulas(api, cpus, "RISCV/amoadd.w")
    assert found[0].startswith("rd = atomic_load_add_i32_monotonic(")
    ordered = [text for text in found if "_monotonic(" not in text]
    assert ordered and all(text.endswith(" if HasStdExtA, HasStdExtZtso") for text in ordered)


def test_a_formula_states_what_its_pattern_fixes_or_is_left_out(llvm, cpus, api):
    assert not [text for text in formulas(api, llvm, "AMDGPU/v_dot4_i32_iu8") if ".sdot4" in text]
    assert not [text for text in formulas(api, llvm, "AMDGPU/v_pk_add_f32") if "fneg" in text]
    assert all(
        "tfe = 1" in text for text in formulas(api, llvm, "AMDGPU/buffer_load_dword") if "_tfe" in text
    )
    (swapped,) = (text for text in formulas(api, cpus, "X86/cmpps") if "(src2), dst" in text)
    assert "where cc is CommutableCMPCC" in swapped
    conditions = [text.partition(")")[2] for text in formulas(api, llvm, "AMDGPU/v_cvt_sr_fp8_f32")]
    assert len(set(conditions)) == len(conditions) > 2


def test_a_formula_names_its_generations(llvm, api):
    with_carry, saturating = api(llvm, "opcode/AMDGPU/v_add_i32")["operation"]
    assert with_carry == "vdst = add(src0, src1) : i32 on GFX6–GFX7"
    assert saturating == "vdst = saddsat(src0, src1) where clamp = 1 : i32 on GFX9"


def test_a_special_case_is_a_use_and_no_operation(llvm, cpus, api):
    page = api(llvm, "opcode/AMDGPU/v_mad_u64_u32")
    assert page["operation"] == [] and "mul.u24" in page["uses"][0]
    assert not formulas(api, cpus, "X86/ret")
    assert "fpextend" not in str(api(cpus, "opcode/AArch64/shll")["operation"])
    assert "vselect_mask" not in str(api(cpus, "opcode/X86/vaddps")["operation"])


def test_llc_writes_no_modifier_that_a_plain_call_of_an_intrinsic_leaves_out(llvm):
    """Where a formula is one intrinsic on registers alone, the code of that intrinsic must be as bare."""
    compared = 0
    for fact in llvm.facts.all(Operation, "AMDGPU"):
        for formula in fact.formulas:
            call = re.fullmatch(
                r"vdst = (llvm[\w.]+)\((?:(?:src\d|vdst|clamp)(?:, )?)+\)( : .*)?", str(formula)
            )
            code = call and llvm.facts.get(Compiled, "AMDGPU", subject("intrinsic", call[1]))
            for each in code.compilations if code else ():
                for line in each.instructions:
                    if line.mnemonic == fact.name and each.cpu in (formula.processors or [each.cpu]):
                        compared += 1
                        assert all(word in str(formula) for word in MODIFIER.findall(line.text)), line.text
    assert compared > 500


def test_nodes_link_to_their_definitions_and_to_langref(llvm, client_of):
    html = client_of(llvm).get(f"/{llvm.name}/opcode/AMDGPU/v_fma_f32").text
    formula = html.partition('id="operation"')[2].partition("</dd>")[0]
    assert "/record/AMDGPU/fma" in formula and "/intrinsic/llvm.fma" in formula
    assert "less than all that it does" in formula


def test_most_of_amdgpu_has_an_operation(llvm):
    assert sum(bool(fact.formulas) for fact in llvm.facts.all(Operation, "AMDGPU")) >= 600
