"""Chosen intrinsics and builtins, compiled on the facts of a snapshot, with and without LLVM's tests."""

import pytest

from webref.compiler.clang.builtins import compile_builtins
from webref.compiler.subjects.generic_intrinsics import compile_generic
from webref.compiler.subjects.own_intrinsics import compile_own
from webref.model.intrinsics.compiled import Compiled
from webref.sources.tree import FolderTree

pytestmark = pytest.mark.llvm


def compiled(findings):
    return {each.name.partition("/")[2]: each for each in findings if isinstance(each, Compiled)}


def operations(fact):
    return {name for each in fact.compilations for name in each.operations}


def test_a_baseline_gets_the_features_that_it_needs_and_does_not_count(workshop_of, cpus):
    found = compiled(
        compile_own(workshop_of(cpus, "X86", ["llvm.x86.avx2.pshuf.b", "llvm.x86.sse3.hadd.ps"]))
    )
    shuffle, sum_ = found["llvm.x86.avx2.pshuf.b"], found["llvm.x86.sse3.hadd.ps"]
    baseline, recent = shuffle.compilations
    assert (baseline.cpu, baseline.features, recent.features) == ("x86-64", ("avx2",), ())
    assert [line.text for line in baseline.instructions] == ["vpshufb %ymm1, %ymm0, %ymm0"]
    assert {"haswell", "znver3", "x86-64-v3"} <= set(shuffle.processors)
    assert {"x86-64", "sandybridge"}.isdisjoint(shuffle.processors)
    assert "core2" in sum_.processors


def test_only_patterns_show_that_a_processor_lacks_it(workshop_of, cpus):
    by_pattern, by_cpp = "llvm.x86.aesni.aesenc", "llvm.x86.avx2.pshuf.b"
    found = compiled(compile_own(workshop_of(cpus, "X86", [by_pattern, by_cpp])))
    assert [lack.needs for lack in found[by_pattern].lacks if "core2" in lack.processors] == ["aes"]
    assert found[by_cpp].lacks == ()


@pytest.mark.parametrize("has_tests", [True, False])
@pytest.mark.parametrize(
    ("unit", "name", "wanted"),
    [
        ("RISCV", "llvm.riscv.vadd", {"vadd.vv", "vadd.vx"}),
        ("RISCV", "llvm.riscv.aes32dsi", {"aes32dsi"}),
        ("AArch64", "llvm.aarch64.sme.mopa", {"fmopa"}),
    ],
)
def test_each_form_is_found(workshop_of, cpus, tmp_path, unit, name, wanted, has_tests):
    options = {} if has_tests else {"tree": FolderTree(tmp_path)}
    assert wanted <= operations(compiled(compile_own(workshop_of(cpus, unit, [name], **options)))[name])


def test_a_library_call_is_marked_and_extra_processors_are_compiled_for(workshop_of, cpus):
    workshop = workshop_of(cpus, "X86", ["llvm.fma"], extra_cpus=["ZnVer3", "gfx900"])
    floats = {
        each.cpu: each
        for each in compiled(compile_generic(workshop))["llvm.fma"].compilations
        if each.instance == "float"
    }
    assert floats["x86-64"].calls
    assert (floats["znver3"].operations, floats["znver3"].calls) == (("vfmadd213ss",), False)


@pytest.mark.parametrize(("unit", "pointer"), [("X86", "ptr"), ("AMDGPU", "ptr addrspace(1)")])
def test_a_generic_intrinsic_gets_the_targets_usual_pointer(workshop_of, llvm, cpus, unit, pointer):
    workshop = workshop_of(llvm if unit == "AMDGPU" else cpus, unit, ["llvm.memcpy"])
    fact = compiled(compile_generic(workshop))["llvm.memcpy"]
    assert {each.instance.partition(",")[0] for each in fact.compilations} == {pointer}


def test_an_image_gets_coordinates_that_the_oldest_gpu_takes(workshop_of, llvm):
    name = "llvm.amdgcn.image.atomic.cmpswap.2d"
    assert "gfx600" in compiled(compile_own(workshop_of(llvm, "AMDGPU", [name])))[name].processors


def test_a_builtins_code_is_not_lost_in_the_entry_or_buried_in_a_loop(workshop_of, llvm, clang):
    names = [f"__builtin_amdgcn_{name}" for name in ("s_waitcnt", "image_bvh_intersect_ray")]
    found = compiled(compile_builtins(workshop_of(llvm, "AMDGPU", names, clang=clang)))
    for name, mnemonic in zip(names, ("s_waitcnt", "image_bvh_intersect_ray"), strict=True):
        assert {each.operations for each in found[name].compilations if not each.error} == {(mnemonic,)}


@pytest.fixture(scope="module")
def others(build):
    return build("22.1.8", "--quick", "--target", "PowerPC,Hexagon")


def test_a_powerpc_intrinsic_is_given_only_to_processors_that_llc_compiles_it_for(workshop_of, others):
    workshop = workshop_of(others, "PPC", ["llvm.ppc.altivec.crypto.vpmsumd"])
    (found,) = compiled(compile_own(workshop)).values()
    module = [("", found.compilations[0].source)]
    errors = {
        cpu: workshop.compile_ir(workshop.backend.setup(cpu), module)[0].error
        for cpu in (*found.processors, "g3", "pwr6")
    }
    assert "pwr8" in found.processors
    assert {cpu for cpu, error in errors.items() if error} == {"g3", "pwr6"}
    assert {"g3", "pwr6"}.isdisjoint(found.processors)


def test_nothing_is_compiled_for_hexagon_whose_packets_name_no_records(workshop_of, others):
    assert workshop_of(others, "Hexagon").setups == []
    assert workshop_of(others, "PPC").setups
