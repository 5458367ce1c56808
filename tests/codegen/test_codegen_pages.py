"""Options, passes and pipelines of real LLVM. The expected values are from its source and from llc."""

import subprocess

import pytest
from msgspec.structs import replace

from webref.model.codegen.options import OptionFact
from webref.model.codegen.passes import Pipelines
from webref.verify.bench import Bench
from webref.verify.checks import options, passes

pytestmark = pytest.mark.llvm

CRASH = """{}PLEASE submit a bug report to https://github.com/llvm/llvm-project/issues/.
Stack dump:
0.\tProgram arguments: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O2 a.ll
1.\tRunning pass 'CallGraph Pass Manager' on module 'a.ll'.
2.\tRunning pass '{}' on function '@_Z3fooPf'
 #0 0x00007f1484445305 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (/usr/lib/libLLVM.so+0x123)
"""


def line_at(snapshot, place):
    return snapshot.files.text(place["path"], place["line"])


def test_an_option_has_its_line_its_uses_its_pass_and_its_tests(llvm, api):
    page = api(llvm, "option/amdgpu-sdwa-peephole")
    assert (page["description"], page["default"]) == ("Enable SDWA peepholer", "true")
    assert "cl::opt<bool> EnableSDWAPeephole" in line_at(llvm, page["place"])
    assert {row["match"] for file in page["uses"] for row in file["rows"]} == {"EnableSDWAPeephole"}
    assert "si-peephole-sdwa" in [own["name"] for own in page["passes"] if own["place"]]
    assert page["tests"]
    assert all("-amdgpu-sdwa-peephole" in line_at(llvm, place) for place in page["tests"])


@pytest.mark.parametrize("name", ["amdgpu-sdwa-peephole", "amdgpu-atomic-optimizer-strategy", "float-abi"])
def test_the_tools_take_an_option_as_its_page_says(llvm, api, tool, name):
    usage = {own["tool"]: own["arguments"].split() for own in api(llvm, f"option/{name}")["usage"]}

    def takes(*command):
        return subprocess.run(command, input=b"", capture_output=True).returncode == 0

    assert takes(tool("llc"), *usage["llc"], "-o", "-")
    assert takes(tool("clang"), "-mllvm", *usage["llc"], "-xc", "-S", "-o", "-", "-") == ("clang" in usage)


def test_an_option_that_macros_read_has_those_lines(llvm, api):
    page = api(llvm, "option/data-sections")  # TargetOptions has a field with its variable's name
    assert "CGOPT_EXP(bool, " in [row["before"] for file in page["uses"] for row in file["rows"]]
    assert page["depends_on_being_given"]


def test_an_option_is_found_as_it_is_typed(llvm, client_of):
    answer = client_of(llvm).get(f"/{llvm.name}/option/--AMDGPU-sdwa-peephole=0")
    assert answer.location.endswith("/option/amdgpu-sdwa-peephole")
    assert "amdgpu-sdwa-peephole" in client_of(llvm).get(f"/{llvm.name}/option/amdgpu-sdwa-peephol").text


def test_a_pass_has_its_names_its_comment_and_its_neighbours(llvm, api):
    page = api(llvm, "pass/si-insert-waitcnts")
    assert "INITIALIZE_PASS_BEGIN(SIInsertWaitcntsLegacy" in line_at(llvm, page["place"])
    assert page["titles"] == ["SI insert wait instructions", "SI Insert Waitcnts"]
    assert page["comment"].startswith("Insert wait instructions for memory reads and writes.\n\n")
    assert "amdgpu-waitcnt-forcezero" in [option["name"] for option in page["options"]]
    assert all("si-insert-waitcnts" in line_at(llvm, place) for place in page["tests"])
    at = next(own for own in page["positions"] if own["level"] == "-O2")
    assert (at["unit"], at["before"], at["after"]) == ("AMDGPU", "si-memory-legalizer", "si-mode-register")


def test_only_the_optimising_pipeline_allocates_greedily(llvm, api):
    steps = {
        own["level"]: [s["name"] for s in own["steps"]] for own in api(llvm, "pipeline/amdgpu")["pipelines"]
    }
    assert (steps["-O2"].count("greedy"), steps["-O0"].count("greedy")) == (3, 0)
    assert "legalizer" in set(steps["-O2 -global-isel"]) - set(steps["-O2"])


def test_a_quick_snapshot_has_its_targets_own_and_says_how_to_get_the_rest(older, api):
    assert api(older, "option/amdgpu-sdwa-peephole")["place"]["path"].endswith("AMDGPUTargetMachine.cpp")
    assert api(older, "pass/si-wqm")["titles"] == ["SI Whole Quad Mode"]
    assert "without --quick" in str(api(older, "pipeline/AMDGPU", status=404))


@pytest.mark.parametrize(
    ("query", "first"),
    [
        (CRASH.format("", "SI Fold Operands"), "si-fold-operands"),
        (
            CRASH.format("", "AMDGPU Assembly Printer") + " #1 0x00007f1484445305 main (llc)\n" * 200,
            "amdgpu-asm-printer",
        ),
        (CRASH.format("LLVM ERROR: ran out of registers\n", "Greedy Register Allocator"), "greedy"),
        ("Running pass 'Live Interval Analysis' on function '@f'", "liveintervals"),
        ('4. Running pass "amdgpu-attributor" on module "a.hip"', "amdgpu-attributor"),
        ("# *** IR Dump After SI Whole Quad Mode (si-wqm) ***:", "si-wqm"),
        ("-run-pass=si-insert-waitcnts", "si-insert-waitcnts"),
        ("-mllvm -amdgpu-early-inline-all=true", "amdgpu-early-inline-all"),
        ("Enable SDWA peepholer", "amdgpu-sdwa-peephole"),
    ],
    ids=lambda value: value[-24:],
)
def test_pasted_text_leads_to_its_pass_or_option(llvm, api, query, first):
    assert api(llvm, "search", q=query)["entries"][0]["name"] == first


def test_a_crash_about_something_else_also_lists_its_pass(llvm, api):
    error = "LLVM ERROR: Cannot select: intrinsic %llvm.amdgcn.ds.bpermute\n"
    found = api(llvm, "search", q=CRASH.format(error, "AMDGPU DAG->DAG Pattern Instruction Selection"))
    names = [entry["name"] for entry in found["entries"]]
    assert names[0] == "llvm.amdgcn.ds.bpermute"
    assert "amdgpu-isel" in names


def test_pages_and_the_terminal_show_them(llvm, client_of, webref):
    for route, words in (
        ("option/amdgpu-atomic-optimizer-strategy", "Use DPP operations for scan"),
        ("pass/si-wqm", "si-optimize-exec-masking-pre-ra"),
        ("pass/licm", "Loop Invariant Code Motion"),
        ("pipeline/AMDGPU", "SI Fold Operands"),
        ("option/?q=sdwa", "amdgpu-sdwa-peephole"),
    ):
        assert words in client_of(llvm).get(f"/{llvm.name}/{route}").text
    where = ("--index", llvm.folder.parent, "--snapshot", llvm.name)
    assert "-mllvm -amdgpu-sdwa-peephole=false" in webref("show", "amdgpu-sdwa-peephole", *where).stdout
    assert "si-memory-legalizer" in webref("show", "si-insert-waitcnts", *where).stdout


def test_verify_tells_sound_facts_from_damaged_ones(llvm, tmp_path, monkeypatch):
    bench = Bench(llvm, tmp_path, print)

    def failed():
        results = [*options.run(bench), *passes.run(bench)]
        assert all(result.checked for result in results)
        return {result.check for result in results if result.has_failed}

    assert failed() == set()
    damage = {
        OptionFact: lambda own: replace(own, default="7", description="x", place=replace(own.place, line=1)),
        Pipelines: lambda own: replace(
            own, pipelines=tuple(replace(p, steps=p.steps[::-1]) for p in own.pipelines)
        ),
    }
    sound = llvm.facts.all
    monkeypatch.setattr(
        llvm.facts, "all", lambda kind: list(map(damage.get(kind, lambda own: own), sound(kind)))
    )
    assert failed() == {"options' lines", "options' descriptions", "options' defaults", "passes"}
