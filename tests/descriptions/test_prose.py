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
