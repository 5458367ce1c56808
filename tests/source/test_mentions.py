"""The spellings under which a test names an opcode."""

from types import SimpleNamespace

import pytest

from webref.model.facts import Entry
from webref.search.pasted.mentions import Vocabulary


def mentioned(unit, path, line, run="llc"):
    opcodes = [Entry(kind="opcode", unit=unit, name=name) for name in ("v_dot2", "add", "vpdpbusd")]
    entries = SimpleNamespace(names=lambda kind, unit: [], all=lambda kind, unit: opcodes)
    text = f"; RUN: {run}\n{line}\n"
    return [found.subject.name for found in Vocabulary([unit], lambda _: entries).mentions(path, text, text)]


@pytest.mark.parametrize(
    ("unit", "path", "line", "names"),
    [
        ("AMDGPU", "a.s", "v_dot2_e64_dpp v0, v1", ["v_dot2"]),
        ("AMDGPU", "a.ll", "; GFX11: v_dot2_sdwa v0, v1", ["v_dot2"]),
        ("AMDGPU", "a.ll", "define void @v_dot2_dpp() {", []),
        ("AMDGPU", "a.s", "v_dot2_other v0", []),
        ("X86", "a.s", "v_dot2_dpp %eax", []),
        ("X86", "a.s", "  {vex} vpdpbusd %ymm1, %ymm2", ["vpdpbusd"]),
        ("X86", "a.ll", "; AVX-NEXT:    {vex}\tvpdpbusd %ymm1, %ymm2", ["vpdpbusd"]),
        ("X86", "a.txt", "# ATT: {nf}{evex} add %eax, %ebx", ["add"]),
        ("X86", "a.s", "again: xacquire lock; add %eax, (%rbx)", ["add"]),
        ("X86", "a.s", "  ADD EAX, 1", ["add"]),
        ("X86", "a.s", "# CHECK:  1c: 48 01 d8   add %rbx, %rax", ["add"]),
        ("RISCV", "a.s", "# CHECK: {{[0-9a-f]+}}: 00b50533 add a0, a0, a1", ["add"]),
        ("RISCV", "a.ll", '  call void asm sideeffect "nop; add $0, $0, $0", "r"(i32 1)', ["add"]),
        ("X86", "a.ll", "  %sum = add i32 %a, %b", []),
        ("X86", "a.ll", "; NOTE: These are unused. Do not add tests", []),
        ("X86", "a.s", "# We lock add nothing", []),
    ],
)
def test_spellings(unit, path, line, names):
    assert mentioned(unit, path, line) == names


def test_a_row_of_llvm_mca():
    row = "# CHECK-NEXT:  1      4     0.50    *      vpdpbusd\t%xmm1, %xmm2"
    assert mentioned("X86", "a.test", row, "llvm-mca") == ["vpdpbusd"]
