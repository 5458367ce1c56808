"""An opcode borrows the documentation of what compiles to it, if that is about the same operation."""

import pytest

pytestmark = pytest.mark.llvm


def test_an_intrinsic_that_is_just_this_instruction_describes_it(llvm, api):
    page = api(llvm, "opcode/AMDGPU/v_fma_f32")
    assert "fused multiply-add" in page["description"]
    assert page["description_source"] == "llvm.fma, which compiles to just this instruction"


def test_an_intrinsic_that_only_happens_to_be_this_instruction_does_not(llvm, api):
    assert "llvm.fabs" in str(api(llvm, "opcode/AMDGPU/v_and_b32")["selected_by"])
    assert api(llvm, "opcode/AMDGPU/v_and_b32")["description"] is None


@pytest.mark.parametrize(
    ("opcode", "quoted"),
    [
        ("v_sqrt_f32", ["llvm.amdgcn.sqrt"]),  # llvm.sqrt needs `fast`
        ("v_dot8_i32_i4", []),  # its intrinsic's text names v_dot8_u32_u4
        ("v_dot4_i32_iu8", ["llvm.amdgcn.sudot4"]),  # llvm.amdgcn.sdot4 fixes neg_lo
        ("v_cmp_ne_u32", []),  # a ballot compares with 0
        ("s_trap", []),  # llvm.trap is one of its numbers
    ],
)
def test_a_narrow_use_or_a_slip_is_not_quoted(llvm, api, opcode, quoted):
    passages = api(llvm, f"opcode/AMDGPU/{opcode}")["explanation"]["passages"]
    assert [each["entry"][1] for each in passages if each["entry"]] == quoted


def test_a_borrowed_text_is_a_quotation_about_its_intrinsic(llvm, client_of):
    html = client_of(llvm).get(f"/{llvm.name}/opcode/AMDGPU/v_fma_f32").text
    assert "fused multiply-add" in html.partition("Its documentation says:")[2].partition("</q>")[0]
