"""The page, its JSON twin and the command, for GPUs and CPUs."""

import io
import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from webref.tools import confinement

pytestmark = pytest.mark.llvm

KERNEL = """\t.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
\t.globl sum
\t.type sum,@function
sum: ; @sum
\ts_mov_b32 s4, 8
.LBB0_1:
\tglobal_load_dwordx2 v[2:3], v0, s[0:1]
\ts_add_i32 s4, s4, -1
\ts_waitcnt vmcnt(0)
\tv_add_f32_e32 v1, v1, v3
\tscratch_store_dword off, v1, off ; 4-byte Folded Spill
\ts_cbranch_scc0 .LBB0_1
\ts_endpgm
"""
SUM = """define float @sum(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %total = phi float [0.0, %entry], [%more, %loop]
  %at = getelementptr float, ptr %p, i64 %i
  %x = load float, ptr %at
  %more = fadd float %total, %x
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret float %more
}"""


@pytest.fixture
def post(client_of, llvm):
    def send(route="explain/AMDGPU", prefix="/api/v1", **fields):
        return client_of(llvm).post(f"{prefix}/{llvm.name}/{route}", data=fields, follow_redirects=True)

    return send


def test_the_json_has_each_line_with_its_meaning_its_branch_and_its_loop(post):
    answer = post(text=KERNEL).json
    (function,) = answer["functions"]
    lines = {line["line"]: line for line in function["lines"]}
    assert (answer["cpu"], function["name"], list(lines)) == ("gfx942", "sum", [5, 7, 8, 9, 10, 11, 12, 13])
    assert function["resources"] == dict.fromkeys(("vgprs", "agprs", "sgprs", "lds", "scratch", "occupancy"))
    assert (lines[10]["mnemonic"], lines[10]["latency"], lines[10]["loop"]) == ("v_add_f32", "1", 7)
    assert "add, 32-bit float" in lines[10]["note"]
    assert (lines[9]["waits_for"], lines[12]["target"], lines[13]["loop"]) == ([7], 7, None)
    assert (function["spills"], function["classes"]["vector memory"]) == (1, 2)


def test_a_saved_file_reads_as_the_clean_text_does(post):
    saved = "\ufeff" + KERNEL.replace("\n", " \r\n")
    assert post(file=(io.BytesIO(saved.encode()), "k.s")).json == post(text=KERNEL).json


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": "hello, world"}, "no instruction of AMDGPU"),
        ({"text": KERNEL, "cpu": "gfx9420"}, "nearest names are gfx942"),
        ({"text": KERNEL, "loop": "3"}, "choose from .LBB0_1, all"),
        ({"text": ".intel_syntax noprefix\nret"}, "for X86, which snapshot"),
        ({"text": "s_nop 0\n" * 300_000}, "limit of 2 MB"),
        ({"text": "a\n" * 100_001}, "limit of 100,000 lines"),
    ],
)
def test_bad_input_is_refused_with_its_cause(post, fields, cause):
    for prefix in ("/api/v1", ""):
        answer = post(prefix=prefix, **fields)
        assert (answer.status_code, cause in answer.text) == (400, True)


def test_directives_are_never_run_and_text_stays_text(post, tmp_path):
    (tmp_path / "private.s").write_text("v_mul_f32 v7, v7, v7\n")
    text = f'.include "{tmp_path}/private.s"\n.rept 1000000000\ns_nop 0\n.endr\n'
    text += '"<b>f":\nv_mov_b32 <img src=x>, v0\n'
    answer = post(text=text, cpu="gfx942", loop="all").json
    assert [line["line"] for function in answer["functions"] for line in function["lines"]] == [3, 6]
    assert (answer["throughput"]["instructions"], answer["throughput"]["left_out"]) == (1, [6])
    assert ".include, .rept" in answer["notices"][0]
    assert not re.search("<img|<b>f|v_mul", post(prefix="", text=text).text)


def test_a_server_that_cannot_confine_or_has_no_tools_still_reads_text(post, monkeypatch):
    monkeypatch.setattr(confinement, "why_unavailable", lambda: "the kernel offers no Landlock")
    refused = post(text=KERNEL, loop="7")
    assert (refused.status_code, "no Landlock" in refused.text) == (503, True)
    monkeypatch.setenv("WEBREF_NO_TOOLS", "1")
    answer = post(text=KERNEL, loop="7").json
    assert "turned off" in answer["throughput"]["error"]
    assert answer["functions"][0]["lines"][3]["waits_for"] == [7]


@pytest.mark.parametrize(
    ("unit", "triple", "cpu", "options", "adding"),
    [
        ("X86", "x86_64", "znver4", [], "vaddss"),
        ("X86", "x86_64", "skylake", ["-x86-asm-syntax=intel"], "vaddss"),
        ("AArch64", "aarch64", "neoverse-n1", [], "fadd"),
        ("AArch64", "arm64-apple-macos", "apple-m1", [], "fadd"),
        ("RISCV", "riscv64", "sifive-u74", ["-mattr=+relax"], "fadd.s"),
    ],
)
def test_a_cpus_loop_has_llvm_mcas_figures_as_assembly_and_as_an_object(
    explained, cpus, tool, unit, triple, cpu, options, adding
):
    target = [f"-mtriple={triple}", f"-mcpu={cpu}"]
    assembly, data = (
        subprocess.check_output([tool("llc", 22), *target, *options, f"-filetype={kind}"], input=SUM.encode())
        for kind in ("asm", "obj")
    )
    body = re.search(r"^\.?LBB0_1:.*?\n(.*?LBB0_1\n)", assembly.decode(), re.DOTALL | re.MULTILINE)[1]
    syntax = ".intel_syntax noprefix\n" * ("intel" in "".join(options))
    report = subprocess.check_output(
        [tool("llvm-mca", 22), *target], input=f"{syntax}LBB0_1:\n{body}", text=True
    )
    latency = re.search(rf"^ \d+ +(\d+) .*\s{adding}\s", report, re.MULTILINE)[1]
    for form in (assembly, data):
        page = explained(form, snapshot=cpus, cpu=cpu)
        ((loop,),) = [function.loops for function in page.functions]
        assert (page.unit, page.notices) == (unit, [])
        assert [line.latency for line in page.functions[0].lines if line.mnemonic == adding] == [latency]
        found = explained(form, snapshot=cpus, cpu=cpu, loop=str(loop.line)).throughput
        assert found.cycles == int(re.search(r"Total Cycles: +(\d+)", report)[1]) / 100
        assert found.bottleneck


def test_a_line_leads_to_the_opcode_that_its_operands_mean(explained, cpus):
    page = explained(
        "movq %rax, %rbx\nmovq %xmm0, %rax\nxorl %eax, %ebx\nlock xaddl %eax, (%rdi)", cpus, "AArch64"
    )
    assert [line.mnemonic for line in page.functions[0].lines] == ["mov", "movq", "xor", "xadd"]
    assert page.functions[0].classes == {"integer": 2, "vector or float": 1, "load and store": 1}
    assert set(page.registers["%eax"]) <= set(page.registers["%rax"])
    assert set(page.registers["%eax"]).isdisjoint(page.registers["%rbx"])


def test_the_command_prints_the_listing_and_its_json(webref, llvm, post):
    where = ("--index", llvm.folder.parent, "--snapshot", llvm.name)
    printed = webref("explain", "-", "--loop", ".LBB0_1", *where, input=KERNEL).stdout
    assert re.search(r"9 │ +s_waitcnt vmcnt\(0\) +Waits for the load at line 7\.", printed)
    assert re.search(r"7 ┌> +global_load.*12 └─ +s_cbranch", printed, re.DOTALL)
    assert "cycles an iteration, for 6 instructions" in printed
    assert json.loads(webref("explain", "-", "--json", *where, input=KERNEL).stdout) == post(text=KERNEL).json


def test_search_and_the_assembler_lead_here(post, llvm):
    long = KERNEL + "\ts_nop 0\n" * 1000
    assert post("search", prefix="", q=long).request.path == f"/{llvm.name}/explain/AMDGPU"
    for text in (KERNEL, " ".join(long.split())):
        (offer,) = post("search", q=text).json["decoders"]
        assert offer["url"].startswith(f"/{llvm.name}/explain/AMDGPU")
    assert post("encode/AMDGPU", text=KERNEL, cpu="gfx942").json["fits_explain"]
    assert "Explain it" in post("encode/AMDGPU", prefix="", text=KERNEL, cpu="gfx942").text
    assert not post("encode/AMDGPU", text="a: s_nop 0", cpu="gfx942").json["fits_explain"]


@pytest.mark.browser
def test_pasting_into_search_gives_a_listing_that_lights_draws_and_times(page, serve, llvm):
    page.goto(f"{serve(llvm)}/")
    page.evaluate("text => navigator.clipboard.writeText(text)", KERNEL)
    page.locator("#search").press("ControlOrMeta+v")
    page.wait_for_url("**/explain/AMDGPU")
    patiently = {"timeout": 60_000}
    expect(page.locator(".with-branches path.back")).to_have_count(1, **patiently)
    page.locator("#L10 var", has_text="v3").click()
    expect(page.locator("var.lit")).to_have_text(["v[2:3]", "v3"])
    page.locator("#L9").hover()
    expect(page.locator("tr.paired")).to_have_id("L7")
    page.get_by_role("button", name="Throughput").click()
    expect(page.locator(".throughput")).to_contain_text("for 6 instructions", **patiently)
    page.locator("textarea").fill("v_mul_f32 v0, v1, v2")
    expect(page.locator(".steps tbody tr")).to_contain_text(["multiply"], **patiently)
    page.wait_for_url("**/explain/AMDGPU?text=v_mul_f32*")
