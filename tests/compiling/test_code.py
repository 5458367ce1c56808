"""The code is the bare tool's, whatever the controls say, and its lines lead back to the source."""

import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.queries.compiling.differences import aligned, differing
from webref.queries.compiling.page import Terms, compile_page
from webref.queries.compiling.request import CompileRequest

DIVIDE = "float f(float a, float b) { return a / b; }"
DOT = """declare i32 @llvm.amdgcn.sdot4(i32, i32, i32, i1)
define i32 @f(i32 %a) {
  %b = call i32 @llvm.amdgcn.sdot4(i32 %a, i32 %a, i32 %a, i1 false)
  ret i32 %b
}"""


def texts(code):
    return [line["text"] for line in code["instructions"]]


def mnemonics(code):
    return [line["mnemonic"] for line in code["instructions"]]


def lines_of(column):
    return [line for function in column["listing"]["functions"] for line in function["lines"]]


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("file", "unit", "fields", "wanted"),
    [
        ("matmul.hip", "AMDGPU", {"cpu": "gfx942"}, "v_mfma_f32_16x16x16_f16"),
        ("reduce.hip", "AMDGPU", {"cpu": "gfx1100", "mode": "wave64", "level": "3"}, "v_mbcnt_hi_u32_b32"),
        ("sigmoid.cl", "AMDGPU", {"cpu": "gfx90a", "fast_math": "1"}, "v_exp_f32"),
        ("saxpy.c", "AMDGPU", {"cpu": "gfx1200", "selector": "global"}, "flat_load_b32"),
        ("dot.c", "X86", {"cpu": "x86-64", "features": "+avx2,+fma", "level": "s"}, "vfmadd231ps"),
        ("saxpy.c", "AArch64", {"cpu": "generic", "features": "sve2", "level": "3"}, "whilelo|ld1w|ptrue"),
        ("saxpy.c", "RISCV", {"cpu": "generic-rv64", "features": "+v"}, "vfm"),
        ("saxpy.c", "RISCV", {"cpu": "sifive-u74", "features": "+zba", "level": "s"}, "sh2add|fmadd"),
        ("dot.c", "X86", {"cpu": "haswell", "triple": "x86_64-unknown-linux-gnu"}, "vfmadd"),
        ("average.ll", "RISCV", {"cpu": "generic-rv32", "level": "0"}, "add"),
    ],
)
def test_the_instructions_are_those_of_the_bare_tool(
    file, unit, fields, wanted, llvm, cpus, compiled, sample, tool
):
    (code,) = compiled(llvm if unit == "AMDGPU" else cpus, unit, sample(file), **fields)["compiled"]
    bare = subprocess.check_output([tool(code["tool"]), *code["arguments"]], input=code["source"], text=True)
    statements = re.findall(r"^\t([a-z].*?)(?:\s+(?:;|# |//).*)?$", bare, re.MULTILINE)
    assert texts(code) == [" ".join(text.split()) for text in statements]
    assert any(re.match(wanted, text) for text in texts(code))


@pytest.mark.llvm
def test_hip_s_common_names_need_no_sdk(llvm, compiled):
    source = """#include <hip/hip_runtime.h>
        #include <hip/hip_fp16.h>
        #include <hip/hip_bf16.h>
        #include <algorithm>
        #include <cstdint>
        #include <cstdio>
        #include <cstdlib>
        #include <cstring>
        #include <cmath>
        __global__ void __launch_bounds__(64, 2) k(float4 *v, __half2 *h, double *d, uint32_t *n) {
          __shared__ float s[64];
          s[threadIdx.x] = std::sqrt(v[blockIdx.x].x) + expf(v[gridDim.y].y);
          __syncthreads();
          v[0] = 2 * make_float4(s[1], s[2], s[3], __shfl_xor(s[4], 1)) + v[1];
          d[0] = __shfl_up_sync(~0ull, d[1], 1, 16) + __shfl(d[2], 3);
          h[0] = __hfma2(h[1], h[2], h[3]);
          atomicAdd(n, __popcll(__ballot(n[1] > blockDim.x)) + min(n[2], warpSize));
        }
        __global__ void others(unsigned *u, float *f, __hip_bfloat16 *b) {
          extern __shared__ int dynamic[];
          memcpy(dynamic, u, 8), assert(u), __syncwarp(), __threadfence_system();
          atomicSub(u, atomicInc(u, 3)), atomicCAS(u, __clz(u[1]), __brev(u[2])), atomicMax(f, 1.0f);
          b[0] = __float2bfloat16(std::max(f[1], fabsf(f[2])) + __any(__mul24(u[3], __ffs(u[4]))));
          printf("%d", __float_as_int(f[3]));
        }
        void launch(unsigned *u) {
          k<<<dim3(1, 2), 64>>>(0, 0, 0, 0);
          hipMalloc(&u, 4), memset(u, 0, 4), printf("");
          hipLaunchKernelGGL(others, 1, 64, 0, 0, u, nullptr, nullptr);
        }"""
    answer = compiled(llvm, "AMDGPU", source, cpu="gfx942")
    assert not answer["messages"]
    wanted = {"ds_bpermute_b32", "v_pk_fma_f16", "global_atomic_add", "v_sqrt_f32"}
    assert wanted <= set(mnemonics(answer["compiled"][0]))


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("#include <hip/hip_cooperative_groups.h>", "Only clang's own headers"),
        ("__global__ void k(int *p) { *p = __match_any(1); }", "If __match_any is ROCm's"),
        ("__global__ void k(float *p) { *p = tanhf(*p); }", "__ocml_tanh_f32"),
        ("template <class T> __global__ void k(T *p) {}", "No function came out"),
    ],
)
def test_what_is_missing_is_said(body, said, llvm, compiled):
    answer = compiled(llvm, "AMDGPU", body, language="hip", cpu="gfx942")
    assert said in " ".join(
        [*(each["missing"] for each in answer["messages"]), *answer["columns"][0]["notes"]]
    )


@pytest.mark.llvm
def test_opencl_s_builtins_come_from_libclc(llvm, compiled):
    source = "kernel void k(global uint *p) { p[get_global_id(0)] = rotate(p[0], p[1]); }"
    answer = compiled(llvm, "AMDGPU", source, cpu="gfx942")
    assert "v_alignbit_b32" in mnemonics(answer["compiled"][0])
    assert not answer["compiled"][0]["calls"]


@pytest.mark.llvm
def test_c_s_library_is_declared(cpus, compiled):
    for language, names in {
        "c": "math.h string.h stdlib.h stdio.h assert.h",
        "cpp": "cmath cstring cstdlib cstddef",
    }.items():
        source = "".join(f"#include <{name}>\n" for name in names.split())
        source += "float f(float *p) { memcpy(p, p + 4, 16); return fmaf(p[0], p[1], floorf(p[9])); }"
        answer = compiled(cpus, "X86", source, language=language, cpu="haswell")
        assert not answer["messages"]
        assert "vroundss" in mnemonics(answer["compiled"][0])


@pytest.mark.llvm
def test_a_function_s_own_section_is_not_taken_for_debug_information(cpus, compiled):
    source = "template <class T> T debug(T a) { return a * a; }\ntemplate int debug(int);"
    assert "imul" in mnemonics(compiled(cpus, "X86", source, cpu="haswell")["compiled"][0])


@pytest.mark.llvm
def test_each_control_changes_the_code(llvm, compiled):
    def code(source=DIVIDE, **fields):
        return compiled(llvm, "AMDGPU", source, cpu="gfx1100", **fields)["compiled"][0]

    usual = code()
    assert "v_div_scale_f32" in mnemonics(usual)
    assert "v_div_scale_f32" not in mnemonics(code(fast_math="1"))
    assert len(code(level="-O0")["instructions"]) > len(usual["instructions"])
    assert "vcc_lo" in str(texts(usual))
    assert "vcc_lo" not in str(texts(code(mode="64")))
    unselectable = DOT.replace("sdot4", "sdot2").replace("i32, i32, i32", "<2 x i16>, <2 x i16>, i32")
    unselectable = unselectable.replace("i32 %a, i32 %a,", "<2 x i16> poison, <2 x i16> poison,")
    assert "G_INTRINSIC" in code(unselectable, selector="GlobalISel")["error"]


@pytest.mark.llvm
def test_ir_from_clang_is_compiled_for_the_chosen_processor(cpus, compiled):
    source = """define <8 x float> @f(<8 x float> %a) #0 {
      %b = fadd <8 x float> %a, %a
      ret <8 x float> %b
    }
    attributes #0 = { "target-cpu"="haswell" "target-features"="+avx2" }"""
    assert [code["cpu"] for code in compiled(cpus, "X86", source)["compiled"]] == ["haswell"]
    answer = compiled(cpus, "X86", source, cpu=["haswell", "core2"])
    assert [mnemonics(code)[:-1] for code in answer["compiled"]] == [["vaddps"], ["addps", "addps"]]
    assert [bool(column["notes"]) for column in answer["columns"]] == [False, True]


@pytest.mark.llvm
def test_instructions_have_their_source_lines_also_from_a_header(cpus, compiled, sample):
    source = sample("dot.c")
    (column,) = compiled(cpus, "X86", source, cpu="haswell", view="ir")["columns"]
    (wanted,) = (at for at, text in enumerate(source.split("\n"), 1) if "_mm256_fmadd_ps" in text)
    assert {line["source_line"] for line in lines_of(column) if "vfmadd" in line["text"]} == {wanted}
    assert {line["source_line"] for line in column["ir"] if "call <8 x float> @llvm.fma" in line["text"]} == {
        wanted
    }


@pytest.mark.llvm
def test_so_do_those_of_ir(cpus):
    source = """define i32 @f(i32 %a, i32 %b) {
      %c = mul i32 %a, %b ; "a comment
      switch i32 %c, label %other [
        i32 7, label %seven
      ]
    seven:
      ret i32 0
    other:
      %d = udiv i32 %c, %b
      ret i32 %d
    }"""
    request = CompileRequest(source, cpus=("generic",), shows_ir=True)
    (column,) = compile_page(cpus, "AArch64", request, Terms(seconds=300), traces_ir=True).columns
    lines = {line.mnemonic: line.source_line for line in column.lines()}
    assert (lines["mul"], lines["udiv"]) == (2, 9)
    assert "  %c = mul i32 %a, %b" in [line.text for line in column.ir]


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("source", "line", "said"),
    [
        ("\ufeff\r\n\r\nint f(void) { return x; }\r\n", 3, "undeclared identifier 'x'"),
        ("template <class T> T f(T a) {\n return a.x; }\nint g() { return f(1); }", 2, "not a structure"),
        ('void f(void) {\n\n asm("v_nothing v0"); }', 3, "does not assemble"),
        ('void f(int a) {\n asm("" :: "{v999}"(a)); }', 2, "constraint"),
        ("define i32 @f() {\n ret i64 1\n}", 2, "doesn't match function result type"),
        ("define i32 @f() {\n\n %a = add i32 %a, 1\n ret i32 %a\n}", 3, "Only PHI nodes"),
        ('define i32 @f(\n) {\n %a = call i32 asm "", "={v999}"()\n ret i32 %a\n}', 3, "constraint"),
        (DOT, 3, "Cannot select"),
    ],
)
def test_a_message_is_at_its_line(source, line, said, llvm, compiled):
    message = compiled(llvm, "AMDGPU", source, cpu="gfx803")["messages"][0]
    assert (message["line"], said in message["message"]) == (line, True), message


@pytest.mark.llvm
def test_an_error_on_one_processor_comes_with_what_search_knows(llvm, compiled):
    answer = compiled(llvm, "AMDGPU", DOT, cpu="gfx900, GFX906")
    assert [code["error"] is None for code in answer["compiled"]] == [False, True]
    (message,) = answer["messages"]
    assert message["cpus"] == ["gfx900"]
    assert message["knowledge"]["entries"][0]["name"] == "llvm.amdgcn.sdot4"
    assert "Processors that have it" in message["knowledge"]["notes"][0]


@pytest.mark.llvm
def test_the_command(cpus, webref, sample, tmp_path):
    (tmp_path / "a.C").write_text('#include "own.h"\n' + sample("saxpy.c").replace("restrict", "OWN"))
    (tmp_path / "own.h").write_text("#define OWN __restrict\n")
    command = (
        "compile",
        tmp_path / "a.C",
        "--target",
        "x86",
        "--index",
        cpus.folder.parent,
        "--snapshot",
        cpus.name,
    )
    refused = webref(*command)
    assert refused.returncode == 1
    assert "line 1: error: 'own.h' file not found" in refused.stdout
    done = webref(*command, "-I", tmp_path, "--cpu", "core2", "--cpu", "haswell")
    assert done.returncode == 0, done.stderr
    assert re.search(r"^\* .* \* vfmadd", done.stdout, re.MULTILINE)


def test_another_register_is_no_difference():
    base = ["v_add_f32 v1, v2, v3", "s_nop 7", "global_load v[0:1], s4", "s_branch .LBB0_1", "addq %rax, %r8"]
    other = [
        "v_add_f32 v9, v2, v1",
        "s_nop 6",
        "global_load v[4:7], s4",
        "s_branch .LBB1_12",
        "addq %r9, %rdi",
    ]
    assert differing(base, other) == ({1, 2}, {1, 2})


@given(st.lists(st.lists(st.sampled_from("abcd"), max_size=8), min_size=1, max_size=3))
def test_side_by_side_each_code_is_whole_and_in_order(codes):
    rows = aligned(codes)
    for at, code in enumerate(codes):
        assert [row[at] for row in rows if row[at] is not None] == list(range(len(code)))
