"""Resources, occupancy and the registers at entry, against llc."""

import re
import struct
import subprocess
from collections import Counter

import pytest
from msgspec.structs import asdict

from bench.listings import GPUS, compiled, disagreements, stated_resources
from webref.model.errors import BadInputError

pytestmark = pytest.mark.llvm


def kernel(name="k", vgprs=1, agprs=0, sgprs=1, lds=0, size=256, attributes=""):
    clobbers = f"~{{v{vgprs - 1}}},~{{s{sgprs - 1}}}" + f",~{{a{agprs - 1}}}" * bool(agprs)
    tile = f"store volatile i8 1, ptr addrspace(3) @{name}.tile" * bool(lds)
    return f"""
        @{name}.tile = internal addrspace(3) global [{lds or 1} x i8] poison
        define amdgpu_kernel void @{name}() "amdgpu-flat-work-group-size"="1,{size}" {attributes} {{
          call void asm sideeffect "", "{clobbers}"()
          {tile}
          ret void
        }}"""


LOADS = """
    define internal i32 @callee(i32 %x) noinline {
      %slot = alloca [9 x i32], addrspace(5)
      store volatile i32 %x, ptr addrspace(5) %slot
      ret i32 %x
    }
    define amdgpu_kernel void @loads(ptr addrspace(1) %from, ptr addrspace(3) %tile, i32 %count) {
      %id = call i32 @llvm.amdgcn.workitem.id.y()
      %group = call i32 @llvm.amdgcn.workgroup.id.y()
      %at = getelementptr i32, ptr addrspace(1) %from, i32 %id
      %far = getelementptr i32, ptr addrspace(1) %at, i32 300
      %a = load i32, ptr addrspace(1) %at
      %b = load i32, ptr addrspace(1) %far
      %c = load i32, ptr addrspace(3) %tile
      %d = udiv i32 %a, %count
      %e = mul i32 %d, %b
      %f = xor i32 %e, %c
      %g = add i32 %f, %group
      %h = call i32 @callee(i32 %g)
      store i32 %h, ptr addrspace(1) %at
      ret void
    }"""


@pytest.fixture
def compile_for(tool):
    return lambda source, *gpu, major=22: compiled(tool("llc", major), source, *gpu)


@pytest.mark.parametrize("gpu", GPUS, ids="".join)
def test_resources_and_waits_agree_with_llc_in_every_form(llvm, compile_for, gpu):
    has_agprs = gpu[0] in ("gfx908", "gfx90a", "gfx942", "gfx950")
    kernels = (
        kernel("vector", vgprs=101, agprs=70 * has_agprs),
        kernel("scalar", sgprs=93),
        kernel("shared", lds=20_000, size=128),
        kernel("capped", attributes='"amdgpu-waves-per-eu"="2,3"'),
    )
    code = compile_for(LOADS + "".join(kernels), *gpu)
    found = list(disagreements(llvm, code, list(stated_resources(code.assembly))))
    assert [fault for _, fault in found if fault] == []
    compared = Counter(check for check, _ in found)
    assert compared["object"] == 5
    assert min(compared["uses"], compared["pairs"]) >= 3


def test_the_comparison_notices_a_missing_wait_and_a_wrong_figure(llvm, compile_for):
    code = compile_for(LOADS, "gfx942")
    damaged = re.sub(r"s_waitcnt vmcnt\(\d\)", "s_nop 0", code.assembly).replace(
        "; Occupancy: 8", "; Occupancy: 3"
    )
    failed = {
        check for check, fault in disagreements(llvm, code._replace(assembly=damaged), ["loads"]) if fault
    }
    assert failed == {"uses", "stripped", "object"}


@pytest.mark.parametrize(
    ("cpu", "demands", "limit", "cut"),
    [
        ("gfx942", {"vgprs": 100, "agprs": 40}, "VGPRs + AGPRs", "agprs"),
        ("gfx908", {"vgprs": 20, "agprs": 90}, "VGPRs or AGPRs", "agprs"),
        ("gfx1100", {"vgprs": 130}, "VGPRs", "vgprs"),
        ("gfx900", {"sgprs": 90}, "SGPRs", "sgprs"),
        ("gfx942", {"lds": 20_000}, "LDS", "lds"),
    ],
)
def test_giving_up_what_is_advised_gains_a_wave_and_one_less_does_not(
    explained, compile_for, cpu, demands, limit, cut
):
    verdict = explained(compile_for(kernel(**demands), cpu).object).functions[0].gpu.occupancy
    assert verdict.limited_by == [limit]
    (must_go,) = [bound.must_go for bound in verdict.bounds if bound.must_go]
    smaller = (
        kernel(name, **demands | {cut: demands[cut] - must_go + kept}) for name, kept in (("a", 0), ("b", 1))
    )
    stated = stated_resources(compile_for("".join(smaller), cpu).assembly)
    assert f"For {stated['a']['occupancy']} waves" in verdict.advice
    assert stated["a"]["occupancy"] > stated["b"]["occupancy"] == verdict.waves


def test_a_cap_on_waves_is_told_from_registers_that_are_used(explained, compile_for):
    code = compile_for(kernel(attributes='"amdgpu-waves-per-eu"="2,3"'), "gfx942")
    assert explained(code.assembly).functions[0].gpu.occupancy.limited_by == ["reserved registers"]


def test_an_edited_descriptor_overrules_the_comments(explained, compile_for):
    edited = re.sub(r"next_free_vgpr \d+", "next_free_vgpr 256", compile_for(kernel(), "gfx942").assembly)
    assert explained(edited).functions[0].resources.occupancy == 2


def test_without_metadata_the_header_and_the_symbols_tell(explained, compile_for, tool):
    code = compile_for(kernel(vgprs=100, agprs=40, sgprs=20), "gfx90a", "-xnack")
    text = re.sub(";.*", "", code.assembly).partition(".amdgpu_metadata")[0]
    options = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-mattr=-xnack", "-filetype=obj"]
    for form in (text, subprocess.check_output([tool("llvm-mc", 22), *options], input=text.encode())):
        assert asdict(explained(form).functions[0].resources) == stated_resources(code.assembly)["k"]


def test_two_kernels_of_one_name_do_not_get_each_others_resources(explained, compile_for):
    page = explained("".join(compile_for(kernel(vgprs=count), "gfx942").assembly for count in (8, 99)))
    assert [function.resources.vgprs for function in page.functions] == [None, None]
    assert "share a name" in page.notices[0]


def test_what_stripped_code_of_llvm_19_does_not_tell_is_null(explained, compile_for):
    code = compile_for(kernel(vgprs=5, agprs=8), "gfx90a", major=19)
    assert explained(code.assembly).functions[0].resources.vgprs == 5
    (function,) = explained(code.object).functions
    assert (function.resources.vgprs, function.resources.agprs, function.gpu.total_vgprs) == (None, 8, 16)


@pytest.mark.parametrize("cpu", ["gfx803", "gfx942", "gfx1100", "gfx1201"])
def test_the_registers_at_entry_are_those_that_llc_reads(explained, compile_for, cpu):
    source = """define amdgpu_kernel void @k(i32 %first, i32 %second) {
      %x = call i32 @llvm.amdgcn.workgroup.id.x()
      %queue = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
      call void asm sideeffect "; holds $0 $1 $2", "s,s,s"(i32 %x, ptr addrspace(4) %queue, i32 %second)
      ret void
    }"""
    code = compile_for(source, cpu)
    group, dispatch = re.search(r"; holds (\S+) (\S+)", code.assembly).groups()
    for form in (code.assembly, code.object):
        (function,) = explained(form).functions
        entry = {each.holds: each.register for each in function.gpu.entry}
        assert entry["work-group ID X"] == ("ttmp9" if cpu == "gfx1201" else group)
        assert entry["the address of the dispatch packet"] == dispatch
        assert "loads argument second" in [line.note for line in function.lines]


def test_a_bundle_gives_the_member_for_the_processor(explained, compile_for):
    members = {cpu: compile_for(kernel(), cpu).object for cpu in ("gfx90a", "gfx1100")}
    header, body = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", 2), b""
    for cpu, data in members.items():
        name = f"hipv4-amdgcn-amd-amdhsa--{cpu}".encode()
        header += struct.pack("<3Q", 4096 + len(body), len(data), len(name)) + name
        body += data
    bundle = header.ljust(4096, b"\0") + body
    assert [explained(bundle, cpu=cpu).cpu for cpu in ("", "gfx1100")] == ["gfx90a", "gfx1100"]
    assert "gfx1100" in explained(bundle).notices[0]


def test_a_damaged_object_is_refused_with_its_cause(explained, compile_for):
    data = compile_for(kernel(), "gfx942").object
    for damaged, cause in (
        (data[:200], "damaged or cut short"),
        (data + bytes(8 << 20), "limit of 8 MB"),
        (b"BC\xc0\xde" + data, "bitcode"),
        (b"\x89PNG\0", "neither text"),
    ):
        with pytest.raises(BadInputError, match=cause):
            explained(damaged)


def test_without_the_gpus_limits_the_page_says_how_to_get_them(explained, compile_for, older):
    page = explained(re.sub(";.*", "", compile_for(kernel(), "gfx942").assembly), snapshot=older)
    assert (page.functions[0].resources.vgprs, page.functions[0].resources.occupancy) == (1, None)
    assert "Index it again" in page.notices[0]
