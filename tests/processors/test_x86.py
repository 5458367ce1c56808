"""X86's processors in LLVM 22. Expected values are from X86.td's lists of features, and from llc."""

import pytest
from msgspec.structs import replace

from webref.queries.instructions.target import target_of
from webref.verify import x86_code
from webref.verify.bench import Bench

pytestmark = pytest.mark.llvm


@pytest.mark.parametrize(
    ("opcode", "having", "lacking", "needs"),
    [
        ("popcnt", "nehalem", "i386", ["popcnt"]),
        ("lzcnt", "haswell", "ivybridge", ["lzcnt"]),
        ("andn", "haswell", "i386", ["bmi"]),
        ("mulx", "znver1", "bdver2", ["bmi2"]),
        ("adcx", "broadwell", "haswell", ["adx"]),
        ("aesenc", "goldmont", "i386", ["aes"]),
        ("vpdpbusd", "alderlake", "pentium4", ["avx512vnni", "avxvnni"]),
        ("vcvtpd2psx", "sandybridge", "atom", ["avx"]),
        ("addps", "skylake-avx512", "pentium2", ["sse", "64bit"]),
        ("cdqe", "k8", "pentium4", ["64bit"]),
        ("fsin", "i386", "lakemont", ["x87"]),
        ("fisttp", "prescott", "pentium4", ["sse3"]),
        ("fucomip", "pentiumpro", "i486", ["cmov", "sse", "64bit"]),
        ("cmov", "pentiumpro", "i486", ["cmov", "sse", "64bit"]),
        ("push2", "diamondrapids", "i386", ["push2pop2"]),
    ],
)
def test_an_opcode_is_on_the_processors_with_its_feature(cpus, api, opcode, having, lacking, needs):
    page = api(cpus, f"opcode/X86/{opcode}")
    assert having in page["processors"]
    assert [row["needs"] for row in page["missing"] if lacking in row["processors"]] == [needs]
    assert not page["unknown_processors"]
    found = api(cpus, "search", q=f"{opcode} kind:opcode cpu:{lacking}")["entries"]
    assert opcode not in [entry["name"] for entry in found]


def test_what_llvm_does_not_say_is_marked_as_not_known(cpus, api):
    assert len(api(cpus, "opcode/X86/vmcall")["unknown_processors"]) == 131
    unsure = api(cpus, "opcode/X86/cpuid")["unknown_processors"]
    assert "i386" in unsure and "haswell" not in unsure
    assert len(api(cpus, "opcode/X86/add")["processors"]) == 131
    assert "processors not known" in api(cpus, "search", q="vmcall cpu:i386")["entries"][0]["summary"]
    listed = api(cpus, "opcode/X86/", availability="not known", n=1000)
    assert all("not known" in item["summary"] for item in listed["items"])
    assert 0 < listed["total"] <= 0.05 * api(cpus, "opcode/X86/")["total"]


def test_a_form_that_only_inherits_avx512_needs_what_its_like_do(cpus, api):
    assert api(cpus, "record/X86/VMAXCSHZrr")["processors"] == api(cpus, "record/X86/VMAXSHZrr")["processors"]
    assert "knl" in api(cpus, "record/X86/VMAXPSZrr")["processors"]  # which lacks the shorter forms


def test_only_processors_with_an_instruction_have_its_latency(cpus, api):
    latency = api(cpus, "record/X86/VADDPSZrr")["latency"]
    assert latency["skylake-avx512"] == 4
    assert not {"atom", "haswell", "skylake"} & latency.keys()


def test_llc_agrees_until_a_gate_is_damaged(cpus, tmp_path, monkeypatch):
    monkeypatch.setattr(x86_code, "_SAMPLED_PROCESSORS", 4)
    bench, target = Bench(cpus, tmp_path, print), target_of(cpus, "X86")
    result = x86_code.check_processors(bench, cpus.unit("X86"), intrinsics=6)
    assert result.agreed == result.checked > 100, result.mismatches
    monkeypatch.setattr(target.table, "gates", [replace(gate, processors=()) for gate in target.table.gates])
    assert x86_code.check_processors(bench, cpus.unit("X86"), intrinsics=0).has_failed
