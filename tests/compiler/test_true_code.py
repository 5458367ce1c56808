"""Code is shown in its general form, and only for the processors that it is true of."""

import random
import re

import pytest

from webref.compiler.clang.builtins import compile_builtins
from webref.compiler.subjects.generic_intrinsics import compile_generic
from webref.compiler.subjects.own_intrinsics import compile_own
from webref.compiler.targets.amdgpu import Amdgpu
from webref.model.intrinsics.compiled import Compiled, Support
from webref.queries.opencl.libclc import called_opcodes
from webref.store.results import ResultCache
from webref.tools.runner import run_tool

pytestmark = pytest.mark.llvm

AMDGCN = "llvm.amdgcn."
BUILTIN = "__builtin_amdgcn_"


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """Shared, so that clang is asked about each processor once."""
    return ResultCache(tmp_path_factory.mktemp("cache") / "results.sqlite")


@pytest.fixture
def compiled(workshop_of, llvm, cpus, clang):
    """compiled("X86", names) compiles intrinsics or builtins afresh, and gives their facts by name."""

    def run(unit, *names):
        workshop = workshop_of(llvm if unit == "AMDGPU" else cpus, unit, names, clang=clang)
        jobs = (compile_own, compile_generic) if names[0].startswith("llvm.") else (compile_builtins,)
        facts = (each for job in jobs for each in job(workshop) if isinstance(each, Compiled))
        return {each.name.partition("/")[2]: each for each in facts}

    return run


def texts(fact, cpu, instance=None):
    own = (each for each in fact.compilations if each.cpu == cpu and instance in (None, each.instance))
    return [line.text for line in next(own).instructions]


@pytest.mark.parametrize("name", ["ds.bpermute", "rcp", "fmed3", "raw.ptr.buffer.load", "s.sleep", "ubfe"])
def test_a_rows_bytes_are_those_of_each_of_its_processors(api, llvm, tool, name):
    page = api(llvm, f"intrinsic/{AMDGCN}{name}")
    (instance, *_) = page["compiles_to"]["units"][0]["instances"]
    rows = [row for row in instance["rows"] if not row["error"]]
    assert len(rows) > 1
    for row in rows:
        lines = page["compiled"][row["positions"][-1]]["instructions"]
        source = "\n".join(line["text"] for line in lines)
        for cpu in row["cpus"]:
            printed = run_tool(tool("llvm-mc"), ["-triple=amdgcn", f"-mcpu={cpu}", "-show-encoding"], source)
            listed = re.findall(r"encoding: \[(.*)\]", printed.stdout)
            assert [each.replace("0x", "").replace(",", " ") for each in listed] == [
                x["bytes"] for x in lines
            ]


# From the memory model's code sequences in AMDGPUUsage.
@pytest.mark.parametrize(
    ("name", "instance", "cpu", "wanted"),
    [
        ("fence", "release, agent scope", "gfx600", ["s_waitcnt vmcnt(0) lgkmcnt(0)"]),
        ("fence", "release, agent scope", "gfx90a", ["s_waitcnt vmcnt(0) lgkmcnt(0)"]),
        ("fence", "release, workgroup scope", "gfx900", ["s_waitcnt lgkmcnt(0)"]),
        ("fence", "release, wavefront scope", "gfx900", []),
        (
            "fence",
            "release, agent scope",
            "gfx1030",
            ["s_waitcnt vmcnt(0) lgkmcnt(0)", "s_waitcnt_vscnt null, 0x0"],
        ),
        (
            "store",
            "i32, global, release, agent scope",
            "gfx90a",
            ["s_waitcnt vmcnt(0) lgkmcnt(0)", "global_store_dword v[0:1], v2, off"],
        ),
        ("store", "i32, global, monotonic, agent scope", "gfx90a", ["global_store_dword v[0:1], v2, off"]),
    ],
)
def test_an_ordering_shows_its_waits_and_no_others(llvm, name, instance, cpu, wanted):
    assert texts(llvm.facts.get(Compiled, "AMDGPU", f"ir/{name}"), cpu, instance) == wanted


def test_a_builtin_is_called_as_a_kernel_would_call_it(compiled):
    names = ("fence", "kernarg_segment_ptr", "mfma_f32_32x32x1f32", "fdot2", "wave_reduce_add_u32")
    fence, pointer, mfma, dot, sum_ = map(
        compiled("AMDGPU", *(BUILTIN + name for name in names)).get, (BUILTIN + name for name in names)
    )
    assert texts(fence, "gfx90a") == ["s_waitcnt vmcnt(0) lgkmcnt(0)", "buffer_wbinvl1_vol"]
    assert any(re.fullmatch(r"v_mov_b\w+ v\S+, s\S+", text) for text in texts(pointer, "gfx900"))
    assert not any("_load_" in text for cpu in ("gfx908", "gfx942") for text in texts(mfma, cpu))
    assert texts(dot, "gfx906") == ["v_dot2_f32_f16 v0, v0, v1, v2"]
    assert sum_.compiles


def test_a_tests_constants_turn_nothing_off_and_add_no_modifier(compiled):
    names = [AMDGCN + name for name in ("exp", "mfma.f32.16x16x4f32", "raw.atomic.buffer.load")]
    export, mfma, load, prefetch = map(
        compiled("AMDGPU", *names, "llvm.prefetch").get, [*names, "llvm.prefetch"]
    )
    assert texts(export, "gfx900") == ["exp mrt0 v0, v1, v2, v3"]
    assert "cbsz" not in " ".join(texts(mfma, "gfx942"))
    assert texts(load, "gfx942")[0].endswith("offen")
    assert "global_prefetch_b8" in " ".join(texts(prefetch, "gfx1250"))


def test_an_x86_builtin_gives_its_own_instruction(compiled):
    insert, tile = "__builtin_ia32_insertps128", "__builtin_ia32_tdpbssd_internal"
    found = compiled("X86", insert, tile, "__builtin_ia32_maskloadps")
    assert [each.operations for each in found[insert].compilations] == [("insertps",), ("vinsertps",)]
    assert len(texts(found[tile], "x86-64")) < 30
    assert found["__builtin_ia32_maskloadps"].compiles


def test_one_example_does_not_decide_who_has_an_intrinsic(compiled):
    names = [AMDGCN + name for name in ("kill", "interp.inreg.p2", "fmed3", "struct.buffer.atomic.fmax")]
    kill, interpolation, median, maximum = map(compiled("AMDGPU", *names).get, names)
    assert {"gfx90a", "gfx942"} <= set(kill.processors)
    # The VINTERP encoding came with RDNA 3.
    assert {cpu[:5] for cpu in interpolation.processors} == {"gfx11", "gfx12"}
    assert {"gfx803", "gfx1030"} <= {cpu for lack in interpolation.lacks for cpu in lack.processors}
    failed = {(each.cpu, each.instance) for each in median.compilations if each.error}
    assert failed == {("gfx803", "half")}
    assert "gfx1100" in maximum.processors


def test_no_processor_is_said_to_lack_what_llvms_own_test_compiles_for_it(llvm):
    checked, wrong = 0, []
    for fact in llvm.facts.all(Support, "AMDGPU"):
        name = fact.name.removeprefix("intrinsic/")
        text = (llvm.files.read(f"llvm/test/CodeGen/AMDGPU/{name}.ll") or b"").decode()
        if re.search(rf"call .*@{re.escape(name)}(?:\.[a-z]+\d\w*)*\(", text):
            tested = set(re.findall(r"^; RUN: llc (?!.*-mattr).*-mcpu=(\w+)", text, re.MULTILINE))
            wrong += [(name, cpu) for lack in fact.lacks for cpu in tested.intersection(lack.processors)]
            checked += len(tested)
    assert (checked > 200, wrong) == (True, [])


@pytest.mark.parametrize(
    ("unit", "names"),
    [
        ("X86", ["__builtin_ia32_emms", "__builtin_ia32_pshufb256", "__builtin_ia32_wbnoinvd"]),
        ("AMDGPU", [BUILTIN + name for name in ("s_memtime", "ds_gws_init", "fdot2", "ballot_w32")]),
    ],
)
def test_clang_agrees_on_who_has_a_builtin(compiled, tool, unit, names):
    def compiles(fact, cpu):
        model = next(each for each in fact.compilations if not each.error)
        gpu = [["--target=amdgcn-amd-amdhsa", "-nogpulib", f"-mcpu={cpu}"]]
        ways = gpu if unit == "AMDGPU" else [[f"--target={t}", f"-march={cpu}"] for t in ("x86_64", "i686")]
        common = ["-xc", "-ffreestanding", "-S", "-emit-llvm", "-o", "-", "-"]
        return any(run_tool(tool("clang"), [*way, *common], model.source).status == 0 for way in ways)

    for fact in compiled(unit, *names).values():
        lacking = [cpu for lack in fact.lacks for cpu in lack.processors]
        claims = [*((cpu, True) for cpu in fact.processors), *((cpu, False) for cpu in lacking)]
        assert fact.processors and lacking
        for cpu, has_it in random.Random(fact.name).sample(claims, 8):
            assert compiles(fact, cpu) == has_it, (fact.name, cpu)


def test_an_opencl_builtin_lists_the_opcodes_of_its_own_types(llvm):
    def mnemonics(*types):
        return {each.mnemonic for each in called_opcodes(llvm, "llvm.exp2", types)}

    assert mnemonics("float") & {"v_exp_f32", "v_exp_f16"} == {"v_exp_f32"}
    assert "v_exp_f16" in mnemonics("float", "half")


def test_a_triple_names_its_processor_where_llc_takes_that(workshop_of, llvm):
    workshop = workshop_of(llvm, "AMDGPU")
    assert workshop.backend.setup("gfx942").triple == "amdgcn-amd-amdhsa"
    newer = Amdgpu(workshop.machine, lambda setup: setup.triple.startswith("amdgpu"))
    setup = newer.setup("gfx942")
    assert setup.triple == "amdgpu9.42-amd-amdhsa"
    assert newer.suited_to("define amdgpu_ps void", setup).triple == "amdgpu9.42-amd-amdpal"
