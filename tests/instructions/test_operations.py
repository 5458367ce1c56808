"""Formulas from LLVM 22's patterns. Expected values are read from the .td files."""

import pytest

from webref.model.instructions.operations import Operation

pytestmark = pytest.mark.llvm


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
    assert not [text for text in api(llvm, "opcode/AMDGPU/v_and_b32")["operation"] if "i64" in text]  # twice
    assert not [text for text in api(cpus, "opcode/RISCV/add")["operation"] if "= or(" in text]  # if disjoint
    negated = [text for text in api(cpus, "opcode/AArch64/subs")["operation"] if "= add(" in text]
    assert negated and all("neg_addsub" in text for text in negated)


def test_a_formula_names_the_predicates_that_only_its_patterns_have(cpus, api):
    relaxed, *ordered = api(cpus, "opcode/RISCV/amoadd.w")["operation"]
    assert relaxed.startswith("rd = atomic_load_add_i32_monotonic(") and "Ztso" not in relaxed
    assert ordered and all(text.endswith(" if HasStdExtA, HasStdExtZtso") for text in ordered)


def test_nodes_link_to_their_definitions_and_to_langref(llvm, client_of):
    html = client_of(llvm).get(f"/{llvm.name}/opcode/AMDGPU/v_fma_f32").text
    formula = html.partition('id="operation"')[2].partition("</dd>")[0]
    assert "/record/AMDGPU/fma" in formula and "/intrinsic/llvm.fma" in formula
    assert "less than all that it does" in formula


def test_most_of_amdgpu_has_an_operation(llvm):
    assert sum(bool(fact.formulas) for fact in llvm.facts.all(Operation, "AMDGPU")) >= 600
