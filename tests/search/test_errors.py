"""A tool's complaint, as people paste it, leads to what it is about."""

import subprocess

import pytest
from playwright.sync_api import expect

from webref.search.rules import MAX_PASTED

pytestmark = pytest.mark.llvm

DPP = "v_mov_b32 v1, v2 row_bcast:31 row_mask:0xc"
FRAMES = """PLEASE submit a bug report to https://github.com/llvm/llvm-project/issues/
Stack dump:
0.\tProgram arguments: llc -mtriple=amdgcn -mcpu=gfx900 -O2 k.ll
 #0 0x00005600aa000001 llvm::sys::PrintStackTrace(int) /s/llvm/lib/Support/Unix/Signals.inc:723:13
 #1 0x00005600aa000002 llvm::sys::RunSignalHandlers() /s/llvm/lib/Support/Signals.cpp:106:18
 #2 0x00007f00aa000003 abort ./stdlib/abort.c:81:7
 #3 0x00005600aa000004 llvm::report_fatal_error(llvm::Twine const&, bool) (/usr/bin/llc+0x1)
 #4 0x00005600aa001234 llvm::SelectionDAGISel::CannotYetSelect(llvm::SDNode*) (/usr/bin/llc+0x1234)
"""
LONG = "LLVM ERROR: Cannot select: t56: v2bf16,ch = BUFFER_ATOMIC_FADD t0, t2\n" + FRAMES * 250


def first(page):
    return f"{page['entries'][0]['kind']} {page['entries'][0]['name']}"


def assemble(tool, line, *options):
    return subprocess.run([tool("llvm-mc"), *options], input=f"{line}\n", capture_output=True, text=True)


def test_a_quoted_line_is_on_the_processors_that_take_it(llvm, api, client_of, tool):
    said = {
        cpu: assemble(tool, DPP, "-triple=amdgcn", f"-mcpu={cpu}")
        for cpu in ("gfx700", "gfx803", "gfx900", "gfx942", "gfx1030", "gfx1100")
    }
    taking = {cpu for cpu, done in said.items() if done.returncode == 0}
    assert 0 < len(taking) < len(said)
    for pasted in (said["gfx1100"].stderr, DPP):
        assert set(api(llvm, "search", q=pasted)["understood"]["processors"]) & said.keys() == taking
    html = client_of(llvm).get(f"/{llvm.name}/search", query_string={"q": said["gfx1100"].stderr}).text
    assert f"llvm-mc takes <code>{DPP}</code> on GFX8–GFX9" in html


def test_a_line_that_no_processor_takes(llvm, api, tool):
    read = api(llvm, "search", q=assemble(tool, "v_add_f32 v0, v1", "-triple=amdgcn").stderr)["understood"]
    assert read["processors"] == [] and "on every processor" in read["notes"][-1]


def test_a_cpus_line_names_its_feature(cpus, api, tool):
    error = assemble(tool, "sdot v0.4s, v1.16b, v2.16b", "-triple=aarch64").stderr
    read = api(cpus, "search", q=error)["understood"]
    assert "That line needs dotprod." in read["notes"]
    assert ("cortex-a76" in read["processors"], "cortex-a53" in read["processors"]) == (True, False)


@pytest.mark.parametrize(("line", "opcode"), [("movq %rdi, %rax", "mov"), ("movq %xmm0, %rax", "movq")])
def test_the_operands_choose_the_opcode(cpus, api, line, opcode):
    assert first(api(cpus, "search", q=line)) == f"opcode {opcode}"


@pytest.mark.parametrize(
    ("pasted", "wanted"),
    [
        (LONG, "record SIbuffer_atomic_fadd"),
        (
            "LLVM ERROR: Cannot select: intrinsic %llvm.amdgcn.fdot2\r\n" + FRAMES,
            "intrinsic llvm.amdgcn.fdot2",
        ),
        (
            "; ERR: LLVM ERROR: Cannot select: {{.+}}: f32,ch = BUFFER_ATOMIC_FADD",
            "record SIbuffer_atomic_fadd",
        ),
        ("Cannot select: {{.*}} = BUFFER_ATOMIC_FADD", "record SIbuffer_atomic_fadd"),
        ("k.cl:3:3: error: call to 'min' is ambiguous", "opencl min"),
        ("a.cl:9:1: error: no matching function for call to 'floor'", "opencl floor"),
        (FRAMES, "symbol SelectionDAGISel::CannotYetSelect"),
        (FRAMES.splitlines()[-1], "symbol SelectionDAGISel::CannotYetSelect"),
        ("#2  llvm::SIInstrInfo::copyPhysReg (this=0x1, MBB=...)", "symbol SIInstrInfo::copyPhysReg"),
        (
            "frame #3: 0x0001 llc`llvm::SIInstrInfo::copyPhysReg(llvm::SDNode*)",
            "symbol SIInstrInfo::copyPhysReg",
        ),
    ],
    ids=range(10),
)
def test_what_a_failure_is_about(llvm, client_of, pasted, wanted):
    page = client_of(llvm).post(f"/api/v1/{llvm.name}/search", data={"q": pasted}).json
    assert (first(page), page["location"]) == (wanted, None)


def test_more_than_the_limit_is_refused(llvm, client_of):
    assert 100_000 < len(LONG) <= MAX_PASTED
    answer = client_of(llvm).post(f"/api/v1/{llvm.name}/search", data={"q": LONG.ljust(MAX_PASTED + 1, "x")})
    assert (answer.status_code, f"{MAX_PASTED:,}" in answer.json["error"]) == (400, True)


def test_a_whole_output_in_the_terminal(llvm, webref):
    done = webref("search", "-", "--index", llvm.folder.parent, "--snapshot", llvm.name, input=LONG)
    assert "SIbuffer_atomic_fadd" in done.stdout.splitlines()[0]


@pytest.mark.browser
def test_a_whole_output_in_the_box(llvm, serve, page):
    page.goto(f"{serve(llvm)}/help")
    page.locator("#search").fill(LONG.replace("\n", " "))
    expect(page.locator("#found .hit").first).to_have_text("SIbuffer_atomic_fadd", timeout=20_000)
    page.reload()
    expect(page.locator("#found .hit").first).to_have_text("SIbuffer_atomic_fadd")


def test_another_compilers_header_is_not_clangs(llvm, api):
    error = (
        "/usr/lib/gcc/x/13/include/gpuintrin.h:20:1: error: inlining failed in call to 'always_inline' '{}'"
    )
    page = api(llvm, "search", q=error.format("__builtin_amdgcn_fdot2"))
    assert (first(page), page["location"]) == ("builtin __builtin_amdgcn_fdot2", None)


@pytest.mark.parametrize(
    ("wrapping", "message"),
    [
        ("*** Bad machine code: {} ***", "Subtarget requires even aligned vector registers"),
        (
            "# Machine code for function f\n" * 50 + "*** Bad machine code: {} ***",
            "Illegal physical register",
        ),
        (
            "RuntimeError: the JIT failed: <unknown>:0:0: in function k void (): {}",
            "illegal VGPR to SGPR copy",
        ),
        ("[12:00:01] worker 3 said {} and left", "unsupported call to variadic function"),
    ],
    ids=range(4),
)
def test_a_message_leads_to_the_line_that_prints_it(llvm, api, client_of, wrapping, message):
    pasted = wrapping.format(message.replace("physical register", "physical register for instruction"))
    place = api(llvm, "search", q=pasted)["emitters"][0]
    assert message.encode() in llvm.files.read(place["path"]).split(b"\n")[place["line"] - 1]
    html = client_of(llvm).get(f"/{llvm.name}/search", query_string={"q": pasted}).text
    assert f"{place['path']}#L{place['line']}" in html.partition('hit" href="')[2].partition('"')[0]


def test_the_operands_of_mir(llvm, api):
    line = "%2:vgpr_32 = V_MOV_B32_dpp %1:vgpr_32(tied-def 0), %0:vgpr_32, 323, 15, 3, 0, implicit $exec"
    operands = {own["name"]: own for own in api(llvm, "search", q=line)["understood"]["operands"]}
    assert list(operands) == ["vdst", "old", "src0", "dpp_ctrl", "row_mask", "bank_mask", "bound_ctrl"]
    assert next(iter(operands["dpp_ctrl"]["printed"])) == "row_bcast:31"
    assert list(operands["bank_mask"]["printed"]) == ["bank_mask:0x3"]
    assert api(llvm, "search", q=line.replace(" 3,", ""))["understood"]["operands"] == []
