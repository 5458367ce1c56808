"""Only instructions reach llvm-mc. A directive that did would show in what the real one prints."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webref.decode.dialects import _DIALECTS
from webref.decode.llvm.statements import Source

WITH_ASSEMBLERS = (
    "AArch64 AMDGPU ARM AVR BPF Hexagon Lanai LoongArch MSP430 Mips PPC RISCV Sparc SystemZ VE "
    "WebAssembly X86"
)
BEFORE = [
    "",
    "a: ",
    "a:",
    "1:",
    "nop; ",
    "nop $ ",
    "nop { ",
    "nop\r",
    "nop\f",
    "nop\x00",
    "nop\u2028",
    "/**/",
    "/*\n*/ ",
]
BEFORE += [
    "cs ",
    "lock ",
    "lock/",
    "data16 ",
    "{",
    "{ nop } ",
    "{ nop; ",
    "} ",
    "1U",
    "01",
    "\ufeff",
    "\x1b[0m",
    "nop %% ",
]
OTHERS = [
    ".globl leaked",
    ".GLOBL leaked",
    ".Long leaked",
    ".4byte leaked",
    "leaked = 1",
    ".rept 2",
    '.ident "leaked"',
]


def source(text, namespace="X86"):
    return Source(text, _DIALECTS[namespace].toolchain)


@pytest.mark.parametrize("namespace", WITH_ASSEMBLERS.split())
def test_no_directive_gets_through(tool, namespace):
    texts = [before + other + after for before in BEFORE for other in OTHERS for after in ("", " }")]
    passed = "".join(f"{each.text}\n" for text in texts for each in source(text, namespace).statements)
    command = [tool("llvm-mc"), f"--triple={_DIALECTS[namespace].modes[0].triple}"]
    done = subprocess.run(command, input=passed, capture_output=True, text=True)
    assert done.returncode >= 0
    assert "leaked" not in done.stdout
    assert "endr" not in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('.include "other.s"', "directives"),
        ("f: .macro m", "directives"),
        ("movb $'a', %al", "quoted"),
        ("nop; nop", "only one instruction"),
        ("size = 4", "assignments"),
        ("nop /* open", "not closed"),
        ("nop \\", "no place"),
        ("nop " + "1" * 1000, "1,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_its_cause(text, message):
    read = source(f"ret\n{text}")
    assert [each.text for each in read.statements] == ["ret"]
    assert [(error.line, message in error.message) for error in read.errors] == [(2, True)]


@pytest.mark.parametrize(
    ("namespace", "line"),
    [
        ("AMDGPU", "v_dual_mul_f32 v0, -.5, v1 :: v_dual_mov_b32 v3, 1.0e1"),
        ("AArch64", "ld1 { v0.16b, v1.16b }, [x0], #32"),
        ("ARM", "ldr r0, =0x1234"),
        ("BPF", "*(u32 *)(r1 + 4) = w2"),
        ("Hexagon", "r1:0 = combine(#1,#2)"),
        ("Hexagon", "vtmp.h = vgather(r0,m0,v0.h).h"),
        ("X86", "ccmpeq {dfv=of,cf} %rax, %fs:8(%rbx)"),
    ],
)
def test_instructions_pass_as_they_are(namespace, line):
    assert [each.text for each in source(line, namespace).statements] == [line]


def test_only_a_branch_of_mips_has_a_target_though_llvm_objdump_names_one_after_any_number():
    listing = "0: teq $16, $zero, 0x7 <f+0x7>\n4: break 0x4 <f>\n8: nop <f>\nc: bne $4, $1, 0x34 <f+0x34>"
    *others, branch = (each.text for each in source(listing, "Mips").statements)
    assert others == ["teq $16, $zero, 0x7", "break 0x4", "nop"]
    assert branch == "bne $4, $1, _webref_0x34"


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*BEFORE, *OTHERS, *".;\"'\\#@!$:=/*\n "])).map("".join),
    st.sampled_from(["X86", "AMDGPU", "AVR"]),
)
def test_any_text_gives_lines_of_plain_characters(text, namespace):
    for each in source(text, namespace).statements:
        assert each.text.isascii()
        assert each.text.isprintable()
        assert not set(each.text) & set("\"';\\")
        assert not each.text.startswith(".")
