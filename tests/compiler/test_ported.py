"""Which C intrinsics have portable IR, and the function that is written around it."""

import pytest

from webref.compiler.subjects.ported import portable_module
from webref.model.intrinsics.c_intrinsics import CIntrinsic
from webref.model.intrinsics.compiled import Compilation, Line


def member(ir, text="nop"):
    code = Compilation(
        unit="X86", cpu="", tool="clang", arguments=(), source="", instructions=(Line(text, ""),)
    )
    return CIntrinsic(name="f", header="f.h", declarations=(), ir=ir, compiled=(code,))


@pytest.mark.parametrize(
    ("ir", "heading"),
    [
        ("%0 = add nsw <4 x i32> %b, %a\nret <4 x i32> %0", "<4 x i32> @example(<4 x i32> %a, <4 x i32> %b)"),
        ("%0 = sub <2 x i64> zeroinitializer, %a\nret <2 x i64> %0", "<2 x i64> @example(<2 x i64> %a)"),
        ("%0 = zext <2 x i32> %a to <2 x i64>\nret <2 x i64> %0", "<2 x i64> @example(<2 x i32> %a)"),
        ("store <4 x float> %b, ptr %a, align 1\nret void", "void @example(ptr %a, <4 x float> %b)"),
        ("%0 = call i32 @llvm.ctpop.i32(i32 range(i32 0, 9) %a)\nret i32 %0", "i32 @example(i32 %a)"),
    ],
)
def test_the_parameters_come_from_their_uses(llc, ir, heading):
    module = portable_module(member(ir))
    assert module.startswith(f"define {heading}")
    assert [each.error for each in llc.compile(["-mtriple=aarch64"], [module])] == [None]


@pytest.mark.parametrize(
    "own",
    [
        member("%0 = call i32 @llvm.x86.sse42.crc32.32.32(i32 %a, i32 %b)\nret i32 %0"),
        member("%0 = call float @__nv_cosf(float %a)\nret float %0"),
        member('%0 = call i32 asm "bswap $0", "=r,0"(i32 %a)\nret i32 %0'),
        member("%0 = add <vscale x 4 x i32> %a, %b\nret <vscale x 4 x i32> %0"),
        member("%0 = bitcast <4 x i32> %a to <4 x float>\nret <4 x float> %0"),
        member("store <4 x float> %b, ptr %a, align 16\nret void", "movntps %xmm0, (%rdi)"),
        member(""),
    ],
)
def test_what_needs_its_own_target_or_does_nothing_is_not_ported(own):
    assert portable_module(own) is None
