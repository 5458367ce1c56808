"""What a visitor sends learns nothing of the server's files, and is stopped at the limits."""

import json
import os

import pytest

from webref.driver import programs
from webref.driver.commands import HEADERS
from webref.queries.compiling.page import Terms, compile_page
from webref.queries.compiling.request import MAX_SOURCE_SIZE, CompileRequest
from webref.tools import confinement
from webref.tools.runner import run_tool

pytestmark = pytest.mark.llvm

FUNCTION = "int f(void) { return 1; }"
PROBES = {
    "include": ("c", '#include "PATH"'),
    "embed": ("c", 'char a[] = {\n#embed "PATH"\n};'),
    "has_include": ("c", f'#if __has_include("PATH")\n#error found\n#endif\n{FUNCTION}'),
    "has_embed": ("c", f'#if __has_embed("PATH")\n#error found\n#endif\n{FUNCTION}'),
    "dependency": ("c", '#pragma GCC dependency "PATH"'),
    "from a header's folder": ("c", "#include <UPWARDS>"),
    "through its folder": ("c", f'#include "FOLDER/BACK{HEADERS}/math.h"'),
    ".include": ("c", r'void f(void) { asm(".include \"PATH\""); }'),
    ".incbin": ("c", r'asm(".incbin \"PATH\"");'),
    ".incbin in IR": ("ir", r'module asm ".incbin \22PATH\22"'),
    ".incbin through its folder": ("ir", r'module asm ".incbin \22FOLDER/BACK/etc/ld.so.cache\22, 0, 4"'),
}


@pytest.mark.parametrize("probe", PROBES)
def test_a_file_that_exists_gives_the_answer_of_one_that_does_not(probe, cpus, compiled, tmp_path):
    file = tmp_path.resolve() / "folder" / "private.h"
    language, source = PROBES[probe]
    back = "/".join([".."] * (len(file.parts) - 2))
    parts = {"PATH": file, "FOLDER": file.parent, "BACK": back, "UPWARDS": os.path.relpath(file, HEADERS)}
    for word, path in parts.items():
        source = source.replace(word, str(path))
    absent = compiled(cpus, "X86", source, language=language, cpu="haswell")
    file.parent.mkdir()
    file.write_text("#error xyzzy\n")
    assert compiled(cpus, "X86", source, language=language, cpu="haswell") == absent
    assert "xyzzy" not in json.dumps(absent)


def test_the_probes_do_learn_something_from_a_bare_compiler(compilers, tmp_path):
    (file := tmp_path / "private.h").write_text("xyzzy\n")
    for probe, told in {
        "include": "xyzzy",
        "embed": "xyzzy",
        "has_include": "found",
        ".incbin": "xyzzy",
    }.items():
        source = PROBES[probe][1].replace("PATH", str(file))
        run = run_tool(compilers["clang"], ["--target=x86_64", "-xc", "-S", "-o", "-", "-"], source)
        assert told in run.stdout + run.stderr


def test_a_gpu_s_inline_assembly_reads_no_file(llvm, compiled, tmp_path):
    (file := tmp_path / "private.s").write_text("xyzzy\n")
    source = f'__global__ void k() {{ asm(".include \\"{file}\\""); }}'
    answer = compiled(llvm, "AMDGPU", source, cpu="gfx942")
    assert "xyzzy" not in json.dumps(answer)
    assert "Could not find include file" in answer["messages"][0]["message"]


def test_the_kernel_denies_what_the_virtual_file_system_would_show(cpus, compiled, tmp_path, monkeypatch):
    (file := tmp_path / "private.h").write_text("#error xyzzy\n")
    overlay = programs._overlay
    monkeypatch.setattr(programs, "_overlay", lambda visible: overlay([*visible, tmp_path]))
    answer = compiled(cpus, "X86", f'#include "{file}"', language="c", cpu="haswell")
    assert "Permission denied" in answer["compiled"][0]["error"]


# It takes time and no memory, so the speed of the machine does not decide which limit is met.
SPIN = "constexpr int spin(int s) { for (int i = 0; i < 100000; i++) s ^= i; return s; }\n"


def doubling(first, times):
    lines = [f"#define A{at + 1} A{at} A{at}" for at in range(times)]
    return "\n".join([f"#define A0 {first}", *lines, f"void f(volatile int *p) {{ A{times} }}"])


@pytest.mark.parametrize(
    ("source", "terms", "said"),
    [
        (
            SPIN + doubling("static_assert(spin(__COUNTER__) >= 0);", 13),
            Terms(seconds=1),
            "limit of 1 seconds",
        ),
        ('asm(".rept 2000000000\\n' + "nop;" * 500 + '\\n.endr");', Terms(seconds=300), "of memory"),
        ('asm(".rept 1000\\n.ascii \\"' + "x" * 2000 + '\\"\\n.endr");', Terms(seconds=300), "MB of output"),
        (doubling("*p = 1;", 9), Terms(seconds=300, lines=300), "limit of 300 lines"),
        ("#pragma clang __debug crash\n", Terms(seconds=300), "clang crashed"),
    ],
    ids=["time", "memory", "output", "lines", "crash"],
)
def test_endless_or_huge_code_is_stopped(source, terms, said, cpus, monkeypatch):
    monkeypatch.setattr(programs, "MEMORY", 600 << 20)
    monkeypatch.setattr(programs, "OUTPUT", 1 << 20)
    page = compile_page(cpus, "X86", CompileRequest(source, "cpp", ("haswell",)), terms)
    assert said in page.compiled[0].error


def test_a_source_past_the_limit_is_refused(cpus, compiled):
    for size in (MAX_SOURCE_SIZE + 1, 17 * MAX_SOURCE_SIZE):
        assert "limit of 1 MB" in compiled(cpus, "X86", "x" * size, status=400)["error"]


def test_without_confinement_the_server_refuses_and_the_command_compiles(
    cpus, compiled, client_of, monkeypatch
):
    monkeypatch.setattr(confinement, "why_unavailable", lambda: "the kernel offers no Landlock")
    assert "no Landlock" in compiled(cpus, "X86", FUNCTION, status=503)["error"]
    assert "no Landlock" in client_of(cpus).get(f"/{cpus.name}/compile/X86").text
    assert compile_page(
        cpus, "X86", CompileRequest(FUNCTION), Terms(must_confine=False, seconds=300)
    ).has_code


def test_a_wrapper_that_starts_programs_is_refused(compilers, tmp_path):
    (wrapper := tmp_path / "llc").write_text(f"#!/bin/sh\n'{compilers['llc']}' \"$@\" | cat\n")
    wrapper.chmod(0o755)
    with pytest.raises(programs.UnconfinedError, match="wrapper"):
        programs.programs_for(wrapper, None, 60, must_confine=True)


def test_no_tools_forbids_it(cpus, compiled, monkeypatch):
    monkeypatch.setenv("WEBREF_NO_TOOLS", "1")
    assert "--no-tools" in compiled(cpus, "X86", FUNCTION, status=503)["error"]


@pytest.mark.parametrize(
    "fields",
    [
        {"cpu": "-o/tmp/x"},
        {"features": "+avx -load=x"},
        {"triple": "x86_64 -load"},
        {"triple": "@file"},
        {"level": "2 -v"},
        {"selector": "-time-passes"},
        {"language": "assembler"},
        {"mode": "wave64"},
    ],
    ids=str,
)
def test_a_control_takes_no_free_flags(fields, cpus, compiled):
    assert compiled(cpus, "X86", FUNCTION, status=400, **fields)["error"]


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("hip", "__global__ void k(int *p) { *p = threadIdx.x; }"),
        ("hip", "__global__ void k(int *p) { __shfl_xor(p); }"),
        ("c", "#define int (\n#include <stdlib.h>\n#include <stdint.h>\nuint8_t a;"),
        ("opencl", "kernel void k(global float *p) { *p = exp2(*p); }"),
    ],
)
def test_a_visitor_from_elsewhere_sees_no_path_of_the_server(language, source, llvm, client_of, tool):
    fields = {"source": source, "language": language, "cpu": "gfx942"}
    address, client = f"/api/v1/{llvm.name}/compile/AMDGPU", client_of(llvm)
    far = client.post(address, data=fields, environ_base={"REMOTE_ADDR": "192.0.2.7"}).text
    assert "gfx942" in far
    assert str(HEADERS.parents[2]) not in far
    assert str(tool("clang").parents[2]) not in far
