"""The short page, its sections, one processor's page, and what `show` takes for a name."""

import functools
import json
import re
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webref.cli.show.cutting import shortened
from webref.cli.transcript import Heading, Rows, Section, Words
from webref.store.index import Index

# A command opens its snapshot anew, which takes longer than any page.
KEPT_INDEX = functools.cache(Index)


@pytest.fixture
def show(run, llvm, monkeypatch):
    monkeypatch.setattr("webref.store.index.Index", KEPT_INDEX)

    def text(*arguments, status=0, snapshot=llvm):
        chosen = ("--index", snapshot.folder.parent, "--snapshot", snapshot.name)
        ended, output, errors = run("show", *arguments, *chosen)
        assert ended == status, errors
        return errors if status else output

    return text


def test_a_place_prints_its_lines(run, fixtures):
    lines = (fixtures / "mini" / "Mini.td").read_text().splitlines()
    _, *exact = run("show", "Mini.td:3-5")[1].splitlines()
    assert [line[8:] for line in exact] == lines[2:5]
    assert f"    12> {lines[11]}\n" in run("show", "/home/me/mini/Mini.td:12:7: error: no")[1]
    assert json.loads(run("show", "Mini.td:4-4", "--json")[1])["lines"] == [{"line": 4, "text": lines[3]}]
    assert f"ends at line {len(lines)}" in run("show", "Mini.td:9999")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Nowhere.td:3"], "has no file Nowhere.td"),
        (["Mini.td:9-3"], "put the lower one first"),
        (["LOAD", "--kind", "record", "--section", "colour"], "it has head, "),
        (["LOAD", "--cpu", "nonesuch"], "has no processor called 'nonesuch'"),
    ],
)
def test_a_mistake_names_its_cause(run, arguments, cause):
    status, _, errors = run("show", *arguments)
    assert status == 2
    assert cause in errors


def test_the_environment_names_the_default_snapshot(run, monkeypatch):
    monkeypatch.setenv("WEBREF_SNAPSHOT", "other")
    assert "no snapshot 'other'" in run("show", "LOAD")[2]
    assert run("show", "LOAD", "--snapshot", "mini")[0] == 0


WORDS = st.integers(1, 400).map(lambda count: "word " * count)
BLOCKS = st.one_of(
    WORDS.map(Words), st.builds(lambda cell, count: Rows([(cell,)] * count), WORDS, st.integers(1, 40))
)
SECTIONS = st.builds(
    lambda name, blocks: Section(name, name, [Heading(name), *blocks]),
    st.sampled_from(["code", "syntax", "tests", "latency"]),
    st.lists(BLOCKS, min_size=1, max_size=4),
)


@settings(max_examples=40)
@given(st.lists(SECTIONS, max_size=8))
def test_whatever_is_cut_is_named(sections):
    cut = shortened(sections)
    for name in {section.name for section in sections}:
        before, after = ([each for each in own if each.name == name] for own in (sections, cut.sections))
        assert (before != after) == (name in cut.shortened + cut.left_out)


@pytest.mark.llvm
@pytest.mark.parametrize("name", ["atomicrmw", "v_add_f32", "gfx942", "llvm.ctpop", "V_ADD_F32_e64_vi"])
def test_a_long_page_is_short_and_says_how_to_get_the_rest(show, name):
    short, whole = show(name), show(name, "--all")
    assert len(" ".join(short.split())) < 7_000
    assert len(short) < len(whole)
    assert "--section NAME" in short
    assert "--section NAME" not in whole
    for section in ", ".join(re.findall(r"(?:Shortened|Left out): (.*?)\.", short)).split(", "):
        assert set(show(name, "--section", section).splitlines()) <= {"", *whole.splitlines()}


@pytest.mark.llvm
def test_words_choose_a_case_for_a_processor(show):
    text = show("atomicrmw", "--cpu", "MI300X", "--section", "fadd double global")
    assert "global_atomic_add_f64" in text
    assert "fadd float" not in text
    assert set(re.findall(r"gfx\w+", text)) == {"gfx942"}


@pytest.mark.llvm
@pytest.mark.parametrize("cpu", ["gfx803", "gfx906", "gfx942", "gfx1100"])
@pytest.mark.parametrize(
    "line", ["v_dot2_f32_f16 v0, v1, v2, v3", "v_add_f32 v0, v1, v2", "s_delay_alu 0", "v_mac_f32 v0, v1, v2"]
)
def test_the_verdict_is_the_assemblers(show, tool, line, cpu):
    assembler = [tool("llvm-mc"), "-triple=amdgcn", f"-mcpu={cpu}"]
    is_taken = subprocess.run(assembler, input=line, text=True, capture_output=True).returncode == 0
    text = show(line.split()[0], "--cpu", cpu, "--section", "head")
    assert text.splitlines()[1].startswith(f"{cpu} has it" if is_taken else f"{cpu} does not have it: ")


@pytest.mark.llvm
def test_one_processor_has_only_its_own_forms(show):
    new, old = (show("v_add_f32", "--cpu", cpu, "--all") for cpu in ("gfx1100", "gfx942"))
    assert "V_ADD_F32_e32_gfx11" in new
    assert "v_add_f32_sdwa vdst" not in new
    assert "v_add_f32_sdwa vdst" in old
    assert "GFX11SpeedModel" not in old
    assert "dpp8 [" not in old
    assert show("v_add_f32", "--cpu", "gfx942", "--json") == show("v_add_f32", "--json")


@pytest.mark.llvm
def test_no_section_speaks_of_another_processor(show):
    for name in ("v_mfma_f32_32x32x8_f16", "llvm.amdgcn.ds.bpermute", "native_exp2"):
        assert not re.search(
            r"\bgfx(950|90a|1100)\b",
            show(name, "--cpu", "gfx942").partition("\nNamed in")[0].partition("\nVariants")[0],
        )
    assert "layout on gfx942" in show("matrix/AMDGPU/v_mfma_f32_16x16x16_f16", "--cpu", "MI300X")


@pytest.mark.llvm
def test_a_processor_chooses_the_target(show, cpus):
    assert show("add", "--cpu", "neoverse-v2", snapshot=cpus).startswith("add  (AArch64 opcode)")
    assert "belongs to X86" in show("vpshufb", "--cpu", "neoverse-v2", snapshot=cpus, status=2)


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("VOPDstOperand<VGPR_32>", "VOPDstOperand<VGPR_32>  (AMDGPU record)"),
        ("matrix/AMDGPU/v_mfma_f32_16x16x16_f16", "lane = i + 16 * (k / 4);"),
        ("http://127.0.0.1:8000/latest/opcode/AMDGPU/ds_read_b32#latency", "ds_read_b32  (AMDGPU opcode)"),
        ("intrinsic/llvm.amdgcn.ds.bpermute", "declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)"),
        ("Intrinsic::amdgcn_ds_bpermute", "declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)"),
        ("SIInstrInfo.cpp:4750", "  4750> "),
    ],
)
def test_what_pages_print_as_a_name_is_one(show, name, printed):
    assert printed in show(name)
