"""What OpenCL's builtins compile to with libclc, and how the library is found."""

from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from webref.indexer.passes import opencl
from webref.model.errors import WebrefError
from webref.sources import libclc
from webref.sources.programs import ProgramError
from webref.sources.tools import Compiler, Compilers
from webref.tools.libclc import installed_libclc
from webref.verify.bench import Bench
from webref.verify.checks import samples

MAJOR = 99  # of which no machine has a library


def first_code(page, cpu):
    return next(each for each in page["compiled"] if each["cpu"] == cpu)


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("name", "instance", "mnemonic"),
    [
        ("native_exp2", "float native_exp2(float)", "v_exp_f32"),
        ("rotate", "int rotate(int, int)", "v_alignbit_b32"),
        ("dot", "float dot(float4, float4)", "v_fmac_f32"),
        ("convert_float", "float convert_float(int)", "v_cvt_f32_i32"),
        ("vload4", "float4 vload4(size_t, const __global float *)", "global_load_dwordx4"),
        ("atomic_add", "int atomic_add(volatile __global int *, int)", "global_atomic_add"),
        ("barrier", "void barrier(cl_mem_fence_flags)", "s_barrier"),
    ],
)
def test_a_builtin_leads_to_its_opcode_and_back(llvm, api, name, instance, mnemonic):
    code = first_code(api(llvm, f"opencl/{name}"), "gfx942")
    assert (code["instance"], code["error"], code["calls"]) == (instance, None, False)
    assert mnemonic in [line["mnemonic"] for line in code["instructions"]]
    uses = api(llvm, f"opcode/AMDGPU/{mnemonic}")["opencl"]
    assert name in uses["whole"] + uses["part"]


@pytest.mark.llvm
def test_the_page_says_whose_library_it_is(llvm, api, client_of, webref):
    page = api(llvm, "opencl/native_exp2")
    assert {"gfx900", "gfx942", "gfx1100", "gfx1250"} <= {each["cpu"] for each in page["compiled"]}
    assert not any("/" in word for word in first_code(page, "gfx942")["arguments"])
    assert "libclc 22." in client_of(llvm).get(f"/{llvm.name}/opencl/native_exp2").text
    assert "/opencl/native_exp2" in client_of(llvm).get(f"/{llvm.name}/opcode/AMDGPU/v_exp_f32").text
    shown = webref(
        "show", "native_exp2", "--all", "--index", llvm.folder.parent, "--snapshot", llvm.name
    ).stdout
    assert "v_exp_f32" in shown
    assert "libclc 22." in shown


@pytest.mark.llvm
def test_a_builtin_that_libclc_lacks_says_so(llvm, api):
    page = api(llvm, "opencl/read_imagef")
    assert page["compiled"] == []
    assert "lacks it for the indexed GPUs" in page["compiles_to"]["absent"]


@pytest.mark.llvm
def test_verify_counts_the_builtins_and_notices_wrong_code(llvm, tmp_path, monkeypatch):
    monkeypatch.setattr(samples, "_SAMPLE", 3)
    bench = Bench(llvm, tmp_path, print)
    alone, covered = samples.opencl_code(bench)
    assert (alone.verdict, covered.verdict) == ("ok", "ok")
    assert covered.checked > 800
    real = samples.agrees_alone

    def with_other_code(bench, each, arguments):
        line = replace(each.instructions[0], text="v_none") if each.instructions else None
        return real(bench, replace(each, instructions=(line,)) if line else each, arguments)

    monkeypatch.setattr(samples, "agrees_alone", with_other_code)
    assert next(samples.opencl_code(bench)).has_failed


def write_library(path, major):
    path.parent.mkdir(parents=True)
    path.write_bytes(b"BC\xc0\xde Debian clang version %d.1.2 (1)" % major)


@pytest.mark.parametrize(
    "file", ["share/clc/amdgcn--amdhsa.bc", "lib/clang/99/lib/amdgcn-amd-amdhsa-llvm/libclc.bc"]
)
def test_only_a_library_of_clangs_version_counts(tmp_path, file):
    write_library(tmp_path / "right" / file, MAJOR)
    write_library(tmp_path / "wrong" / file, MAJOR + 1)
    found = installed_libclc("amdgcn", MAJOR, tmp_path / "right/bin/clang")
    assert (found.path, found.version) == (tmp_path / "right" / file, "99.1.2")
    assert installed_libclc("amdgcn", MAJOR, tmp_path / "wrong/bin/clang") is None
    assert installed_libclc("nvptx64", MAJOR, tmp_path / "right/bin/clang") is None


def fake_apt(has_it_elsewhere):
    class Apt:
        def __init__(self, _folder, _kind, *, of_any_suite):
            self.has_it = of_any_suite and has_it_elsewhere

        def unpack_package(self, package, folder):
            if not self.has_it:
                raise ProgramError(f"Unable to locate package {package}")
            write_library(folder / "usr/lib/clc/amdgcn-amd-amdhsa.bc", MAJOR)

    return Apt


def test_another_suite_gives_the_library_where_the_machines_own_lacks_it(tmp_path, monkeypatch):
    monkeypatch.setenv("WEBREF_CACHE", str(tmp_path))
    monkeypatch.setattr(libclc, "Apt", fake_apt(False))
    with pytest.raises(WebrefError, match="cannot get libclc-99"):
        libclc.install_libclc(MAJOR, print)
    monkeypatch.setattr(libclc, "Apt", fake_apt(True))
    libclc.install_libclc(MAJOR, print)
    assert installed_libclc("amdgcn", MAJOR).path.is_relative_to(tmp_path)


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("is_installed", "why"), [(True, "cannot get libclc-99"), (False, "there is no libclc 99")]
)
def test_without_the_library_there_is_a_notice(llvm, tmp_path, monkeypatch, is_installed, why):
    monkeypatch.setenv("WEBREF_CACHE", str(tmp_path))
    monkeypatch.setattr(libclc, "Apt", fake_apt(False))
    manifest, tool = llvm.manifest, Compiler(tmp_path / "bin/clang", "99.1.0")
    tblgen = SimpleNamespace(installed=is_installed)
    corpus = SimpleNamespace(units=manifest.units, provenance=manifest.provenance, tblgen=tblgen)
    compilers = opencl.with_libclc(corpus, Compilers(tool, tool), print)
    assert not compilers.libclc
    assert [
        notice.startswith("OpenCL's builtins are not compiled for AMDGPU") for notice in compilers.notices
    ] == [True]
    assert why in compilers.notices[0]
