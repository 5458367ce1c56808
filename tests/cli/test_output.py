"""What the commands print: the pages' own answers, and source text as nothing but text."""

import json
import os

import pytest

TITLE = "\x1b]0;owned\x07[red]x[/red]"


# Each page's arguments, its route, and facts of the fixture that it must print, with spaces squeezed.
PAGES = {
    "LOAD": (
        "record/Mini/LOAD",
        "Classes: TwoRegisters, Instruction|may load Mini.td:38|15-9 op 0100000 Mini.td:18",
    ),
    "add --kind opcode": (
        "opcode/Mini/add",
        "out $dst GPR|large, small|ADD_wide TwoRegisters wide=1 op=0x11",
    ),
    "TwoRegisters --kind class": (
        "class/Mini/TwoRegisters",
        "Bases: Instruction|An operation on two registers.|bits<7> op|Size int Mini.td:22 2",
    ),
    "TwoRegisters --kind encoding": (
        "encoding/Mini/TwoRegisters",
        "16 bits|real instructions: 5|7-4 dst Mini.td:20|1 load|13 (free)",
    ),
    "BothWidths": (
        "multiclass/Mini/BothWidths",
        "def _wide Mini.td:32|MUL Mini.td:37|Records (4)|Mini ADD_narrow",
    ),
    "large": ("processor/Mini/large", "Mini.td:7|3 mnemonics|mul Has a multiplier"),
    "mul --kind feature": (
        "feature/Mini/mul",
        "Description: Has a multiplier|Processors: large|Needed by: mul",
    ),
    "WidthTable": (
        "table/Mini/WidthTable",
        "5 records of TwoRegisters|lookupWidth(Opcode)|MUL_wide true|LOAD false",
    ),
    "MiniLowering": (
        "symbol/MiniLowering",
        "class, MiniLowering.cpp:6|Lowering MiniLowering.cpp:1|MiniLowering.cpp:11",
    ),
    "Base.td": ("xref/Base.td", 'string Namespace = "Mini";'),
}
REAL_PAGES = {
    "llvm.amdgcn.ds.bpermute": "declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)|ds_bpermute_b32",
    "__builtin_amdgcn_rcpf": "float __builtin_amdgcn_rcpf(float)|llvm.amdgcn.rcp|v_rcp_f32",
    "vload_half4 --kind opencl": "float4 vload_half4(size_t, const __global __half *)",
    "v_dot2_f32_f16": "dot product of 2 elements, to f32, from f16|gfx906|llvm.amdgcn.fdot2",
}


def unprinted(run, facts, *arguments):
    status, output, _ = run("show", *arguments)
    assert status == 0
    return [fact for fact in facts.split("|") if fact not in " ".join(output.split())]


@pytest.mark.parametrize("arguments", PAGES)
def test_show_prints_the_facts_and_agrees_with_the_json_twin(run, mini, api, arguments):
    route, facts = PAGES[arguments]
    assert json.loads(run("show", *arguments.split(), "--json")[1]) == api(mini, route)
    assert unprinted(run, facts, *arguments.split()) == []


@pytest.mark.llvm
@pytest.mark.parametrize("arguments", REAL_PAGES)
def test_show_prints_the_facts_of_real_llvm(run, llvm, arguments):
    assert unprinted(run, REAL_PAGES[arguments], *arguments.split(), "--index", llvm.folder.parent) == []


def test_source_text_cannot_steer_the_terminal(run, build, tmp_path):
    (tmp_path / "A.td").write_text(f'// {TITLE}\ndef A {{ string Text = "{TITLE}"; }}\n')
    index = build(tmp_path, "--td", "A.td").folder.parent
    for arguments in (["show", "A"], ["show", "A.td"], ["search", "refs:Text"], ["show", TITLE]):
        printed = "".join(run(*arguments, "--index", index)[1:])
        assert r"\x1b]0;owned\x07[red]x[/red]" in printed
        assert "\x1b" not in printed


def test_a_terminal_that_is_not_utf_8_gets_escapes(webref, build, tmp_path):
    (tmp_path / "A.td").write_text("def A; // a → b\n", encoding="utf-8")
    index = build(tmp_path, "--td", "A.td").folder.parent
    done = webref("show", "A.td", "--index", index, env={**os.environ, "PYTHONIOENCODING": "latin-1"})
    assert r"a \u2192 b" in done.stdout


def test_a_stray_byte_in_a_comment_does_not_stop_the_decoder(run):
    _, output, _ = run("decode", "21 40 # caf\udce9", "--target", "Mini", "--json")
    assert [found["text"] for found in json.loads(output)["instructions"]] == ["load r2, r1"]
