"""`webref mcp`, driven by the library's own client."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

from webref.cli.agents.answers import answer
from webref.cli.transcript import Note, Section, Words

ROOT = Path(__file__).parents[2]
KERNEL = "kernel void twice(global float *x) { *x = *x * *x; }"


def documented_server(index):
    """As docs/agents.md tells a client to start it."""
    stated = re.search(r"```json\n(.*?)```", (ROOT / "docs/agents.md").read_text(), re.S)[1]
    arguments = json.loads(stated.replace("/path/to/index", str(index)))["mcpServers"]["webref"]["args"]
    return StdioServerParameters(
        command=sys.executable, args=["-m", "webref", *arguments], env=dict(os.environ), cwd=ROOT
    )


@pytest.fixture(scope="module")
def session(llvm, cpus, tmp_path_factory):
    index = tmp_path_factory.mktemp("agents")
    (index / "gpu").symlink_to(llvm.folder)
    (index / "cpus").symlink_to(cpus.folder)
    server = documented_server(index)
    server.env["WEBREF_SNAPSHOT"] = "gpu"
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield portal, client


@pytest.fixture(scope="module")
def ask(session):
    portal, client = session

    def call(tool, fails=False, **arguments):
        result = portal.call(client.call_tool, tool, arguments)
        (content,) = result.content
        assert result.is_error == fails, content.text
        assert len(content.text) <= 8_000
        return content.text

    return call


@pytest.mark.llvm
def test_the_tools_have_their_documented_arguments(session):
    portal, client = session
    offered = {
        tool.name: set(tool.input_schema["properties"]) for tool in portal.call(client.list_tools).tools
    }
    rows = re.findall(r"^\| `(\w+)` \|(.*\|.*)\|.*\|$", (ROOT / "docs/agents.md").read_text(), re.M)
    assert offered == {name: {"snapshot", "part", *re.findall(r"`(\w+)`", cells)} for name, cells in rows}
    assert list(offered) == ["search", "show", "decode", "encode", "compile", "explain", "source"]


@pytest.mark.llvm
def test_a_name_is_found_shown_and_followed_to_its_source(ask):
    assert "ds_bpermute_b32" in ask("search", query="ds bpermute", cpu="MI300X")
    page = ask("show", name="ds_bpermute_b32", cpu="gfx700")
    assert page.splitlines()[1].startswith("gfx700 does not have it")
    path, line = re.search(r"(\S+\.td):(\d+)", page).groups()
    assert re.search(rf"{line}> .*DS_BPERMUTE_B32", ask("source", path=path, line=int(line)))


@pytest.mark.llvm
def test_bytes_are_the_assemblers_both_ways(ask, tool):
    line = "v_fma_f32 v1, v2, v3, 1.0"
    command = [tool("llvm-mc"), "-triple=amdgcn", "-mcpu=gfx1100", "-show-encoding"]
    printed = subprocess.run(command, input=line, text=True, capture_output=True).stdout
    data = " ".join(re.findall(r"0x(\w\w)", printed))
    assert data in ask("encode", text=line, cpu="gfx1100")
    assert line in ask("decode", bytes=data, target="AMDGPU", cpu="gfx1100")
    assert "not supported on this GPU" in ask("encode", text="s_delay_alu 0", cpu="gfx942")


@pytest.mark.llvm
def test_code_is_compiled_and_explained(ask):
    assert "v_mul_f32" in ask("compile", source=KERNEL, language="opencl", target="AMDGPU", cpu="gfx942")
    listing = ask("explain", text="global_load_dword v0, v[0:1], off\ns_waitcnt vmcnt(0)", cpu="gfx942")
    assert re.search(r"s_waitcnt vmcnt\(0\).*line 1", listing)


@pytest.mark.llvm
def test_no_tool_reads_the_users_files(ask, tmp_path):
    private = tmp_path / "private.h"
    private.write_text("#error the private words\n")
    compiled = ask("compile", source=f'#include "{private}"\n{KERNEL}', language="opencl", cpu="gfx942")
    assert "private.h" in compiled
    assert "private words" not in compiled
    assert "has no file" in ask("source", fails=True, path=str(private), line=1)


@pytest.mark.llvm
def test_what_is_cut_can_be_asked_for(ask):
    short = ask("show", name="v_add_f32")
    assert "V_ADD_F32_dpp8_gfx12" not in short
    assert re.search(r'Left out: .*variants.*section="NAME"', short)
    assert "V_ADD_F32_dpp8_gfx12" in ask("show", name="v_add_f32", section="variants")
    wanted = {"path": "SIInstrInfo.cpp", "line": 1, "last_line": 400}
    parts = [ask("source", **wanted)]
    while following := re.search(r"part=(\d+)", parts[-1]):
        parts.append(ask("source", **wanted, part=int(following[1])))
    assert len(parts) > 1
    assert re.findall(r"^ +(\d+)[> ]", "\n".join(parts), re.M) == [str(number) for number in range(1, 401)]


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("name", "arguments", "cure"),
    [
        ("show", {"name": "v_fmac_f33"}, "v_fmac_f32"),
        ("show", {"name": "vpshufb", "snapshot": "gpu"}, "--snapshot cpus"),
        ("show", {"name": "v_add_f32", "kind": "colour"}, "choose from intrinsic"),
        ("show", {"name": "v_add_f32", "snapshot": "other"}, "it has cpus, gpu"),
        ("show", {"name": "v_add_f32", "part": 9}, "ends with part 1"),
        ("encode", {"text": ".long 0"}, "one of the targets AMDGPU"),
        ("decode", {"bytes": "00", "cpu": "gfx94"}, "gfx942"),
        ("compile", {"source": " ", "target": "AMDGPU"}, "give the text of a file"),
    ],
)
def test_an_error_names_its_cure(ask, name, arguments, cure):
    assert cure in ask(name, fails=True, **arguments)


@pytest.mark.llvm
def test_another_snapshot_answers_by_its_name(ask):
    assert "znver4 has it." in ask("show", name="vpshufb", cpu="znver4", snapshot="cpus")
    assert "vpdpbusd" in ask("decode", bytes="62 f2 6d 48 50 cb", target="x86_64-linux-gnu", snapshot="cpus")


def test_without_a_snapshot_it_starts_and_says_what_to_do(tmp_path):
    async def first_answer():
        async with Client(documented_server(tmp_path / "none")) as client:
            return await client.call_tool("search", {"query": "add"})

    with start_blocking_portal() as portal:
        result = portal.call(first_answer)
    assert result.is_error
    assert "webref index" in result.content[0].text


def test_other_commands_load_neither_server():
    check = "import sys, webref.cli.main; sys.exit(bool({'mcp', 'pydantic', 'pygls'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0


LINES = st.lists(st.integers(1, 3_000), max_size=12).map(lambda sizes: ["Q" * size for size in sizes])


@settings(max_examples=40)
@given(LINES, LINES)
def test_the_parts_fit_and_lose_nothing(lines, notes):
    notes = [note.replace("Q", "Z") for note in notes]
    sections = [Section("head", "A title", [*map(Words, lines), *map(Note, notes)])]
    parts = [answer(sections, "The end.")]
    while "part=" in parts[-1]:
        parts.append(answer(sections, "The end.", len(parts) + 1))
    assert all(len(part) <= 8_000 and part.endswith("The end.") for part in parts)
    assert "".join(parts).count("Q") == len("".join(lines))
    assert "".join(parts).count("Z") >= len("".join(notes))


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("show", {"name": "vpaddd"}),
        ("show", {"name": "add", "target": "x86_64"}),
        ("search", {"query": "vpaddd", "cpu": "znver3"}),
        ("encode", {"text": "vpaddd %ymm0, %ymm1, %ymm2"}),
        ("decode", {"bytes": "c3", "target": "X86"}),
        ("explain", {"text": ".intel_syntax noprefix\nadd eax, ebx"}),
    ],
)
def test_the_snapshot_that_has_it_answers_unless_one_is_named(ask, tool, arguments):
    assert re.match(r"Snapshot gpu lacks .*, so snapshot cpus was asked", ask(tool, **arguments))
    refusal = ask(tool, fails=True, snapshot="gpu", **arguments)
    assert "Snapshot cpus has it" in refusal and "webref index" not in refusal


@pytest.mark.llvm
def test_no_snapshot_is_said_to_have_a_name_of_another_kind(ask):
    assert "cpus" not in ask("show", fails=True, name="vpaddd", kind="modifier")
    assert "cpus" not in ask("show", fails=True, name="vpaddd", target="AMDGPU")


@pytest.mark.llvm
def test_a_mnemonic_tells_its_target(ask):
    assert "v_fma_f32" in ask("encode", text="; twice\nstart: v_fma_f32 v0, v1, -v2, 0.5")
    assert "name a processor" in ask("encode", fails=True, text="nop", snapshot="cpus")


@pytest.mark.llvm
def test_a_section_that_a_processor_empties_is_no_error(ask):
    asked = {"name": "v_permlane64_b32", "cpu": "gfx1030"}
    assert "gfx1030 does not have it" in ask("show", section="processors", **asked)
    assert "no section" in ask("show", fails=True, section="nonsense", **asked)


@pytest.mark.llvm
def test_an_opcode_names_the_case_that_gives_it_on_that_processor(ask):
    page = ask("show", name="global_atomic_add_f32", cpu="gfx90a", all=True)
    assert re.search(r"atomicrmw \| by compiling \| fadd float, .*, no fine-grained memory", page)


@pytest.mark.llvm
@pytest.mark.parametrize("cpu", ["gfx900", "gfx950", "gfx1200"])
def test_the_line_for_a_packed_argument_assembles(ask, cpu):
    page = ask("show", name="llvm.amdgcn.raw.buffer.load", cpu=cpu, section="arguments")
    line = re.search(rf"webref encode '(.*)' --target AMDGPU --cpu {cpu}", page)[1]
    assert "cpol" in ask("encode", text=line, cpu=cpu)


@pytest.mark.llvm
def test_a_builtin_needs_what_clang_asks_for(ask):
    page = ask("show", name="__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12", section="processors")
    assert "gfx11-insts" not in page and "Every example fails on gfx1250" in page


@pytest.mark.llvm
def test_a_load_into_lds_has_a_latency_and_a_wait_has_none(ask):
    assert "only effects" not in ask("show", name="global_load_lds_dwordx4", section="latency")
    assert "only effects" in ask("show", name="s_waitcnt", section="latency")


@pytest.mark.llvm
def test_compiled_code_comes_with_its_constants_and_a_failure_with_its_language(ask):
    source = "typedef int V __attribute__((vector_size(16))); V f(V x) { return x + (V){11, 22, 33, 1234}; }"
    assert re.search(
        r"LCPI0_0:.*\n(.*\n){3}\s*\.word\s+1234", ask("compile", source=source, target="AArch64")
    )
    assert "taken for C." in ask("compile", source="class A {};", cpu="gfx900")
    assert "taken for" not in ask("compile", source="class A {};", cpu="gfx900", language="c")
