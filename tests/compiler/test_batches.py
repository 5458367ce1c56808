"""A source gets the result that it has alone, whatever shares its batch."""

import random
import subprocess
import sys

import pytest

from webref.compiler.assembly import add_listed_records, loops, read_function, without_frame
from webref.compiler.llc import Llc, needed_to_fail
from webref.sources.tools import Compiler
from webref.store.results import ResultCache

GFX900 = ("-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900")


def function(body, parameters="float %a"):
    return f"define float @example({parameters}) {{\n  {body}\n  ret float %r\n}}\n"


def adding(number):
    return function(f"%r = fadd float %a, {number}.0")


LOOP = function(
    "%r = atomicrmw fadd ptr addrspace(1) %p, float %a monotonic", "ptr addrspace(1) %p, float %a"
)
FAILING = {
    function("%r = call float @llvm.amdgcn.fma.legacy(float %a, float %a, float %a)"): "Cannot select",
    function("%r = call float @llvm.amdgcn.rcp.legacy(float %a)"): "intrinsic not supported on subtarget",
    function("%r = nonsense"): "expected instruction opcode",
    function(
        "%r = fadd float %a, %a\n  call void @llvm.amdgcn.s.sleep(i32 %n)", "float %a, i32 %n"
    ): "immarg",
}

# Stands in for llc. The word in a source says how it misbehaves.
MISBEHAVING = """\
import os, re, signal, sys
text = sys.stdin.read()
open(sys.argv[0] + ".runs", "a").write("run\\n")
if "crash" in text: os.kill(os.getpid(), signal.SIGSEGV)
while "hang" in text: pass
while "flood" in text: sys.stdout.write("x" * 65536)
for name in re.findall(r"@(example\\w*)", text):
    print(f"; -- Begin function {name}\\n; %bb.0:\\n\\tnop\\n; -- End function")
"""


@pytest.fixture
def stand_in(tmp_path):
    path = tmp_path / "bin" / "llc"
    path.parent.mkdir()
    path.write_text(f"#!{sys.executable} -IS\n{MISBEHAVING}")
    path.chmod(0o755)
    return Compiler(path, "19.1.7")


def runs(compiler):
    return len(compiler.path.with_suffix(".runs").read_text().split())


def texts(output):
    return [statement.text for statement in read_function(output.assembly)]


@pytest.mark.parametrize("seed", range(3))
def test_failures_cost_only_their_own_results(llc, seed):
    sources = [*map(adding, range(5, 25)), *FAILING, LOOP]
    random.Random(seed).shuffle(sources)
    outputs = dict(zip(sources, llc.compile(GFX900, sources), strict=True))
    for source, words in FAILING.items():
        assert words in outputs[source].error
        assert "example_" not in outputs[source].error
    assert all(outputs[adding(number)].error is None for number in range(5, 25))
    assert "v_add_f32_e32 v0, 0x41200000, v0" in texts(outputs[adding(10)])
    alone = subprocess.run([llc.tool.path, *GFX900], input=LOOP, capture_output=True, text=True).stdout
    assert all(text in " ".join(alone.split()) for text in texts(outputs[LOOP]))


def test_a_crash_on_a_later_functions_declaration_is_not_blamed_on_the_first(llc):
    crashing = "declare i32 @llvm.get.fpenv.i32()\n" + function(
        "%e = call i32 @llvm.get.fpenv.i32()\n  %r = bitcast i32 %e to float"
    )
    sources = [adding(5), crashing, adding(6)]
    command = [llc.tool.path, "-mtriple=wasm32"]
    alone = [subprocess.run(command, input=each, capture_output=True, text=True) for each in sources]
    failed = [output.error is not None for output in llc.compile(command[1:], sources)]
    assert failed == [run.returncode != 0 for run in alone] == [False, True, False]


def test_a_failure_of_the_encoder_alone_comes_with_the_option_that_shows_it(llc):
    fence = "@llvm.arithmetic.fence.f32"
    source = f"declare float {fence}(float)\n" + function(f"%r = call float {fence}(float %a)")
    (output,) = llc.compile(["-mtriple=mips"], [source])
    command = [llc.tool.path, "-mtriple=mips", *needed_to_fail(output)]
    assert output.error in subprocess.run(command, input=source, capture_output=True, text=True).stderr


def test_lines_have_their_records_and_bytes_and_no_frame(llc):
    empty = "define void @example() {\n  ret void\n}\n"
    frame, sum_, loop = (
        read_function(each.assembly) for each in llc.compile(GFX900, [empty, adding(1), LOOP])
    )
    (line,) = without_frame(sum_, frame)
    assert (line.text, line.record, line.bytes) == (
        "v_add_f32_e32 v0, 1.0, v0",
        "V_ADD_F32_e32_vi",
        "f2 00 00 02",
    )
    assert loops(loop)
    assert not loops(sum_)


def test_a_statement_can_span_lines(tool, cache):
    (output,) = Llc(Compiler(tool("llc", 19), "19.1.7"), cache).compile(
        ["-mtriple=nvptx64"], ["declare float @f(float)\n" + function("%r = call float @f(float %a)")]
    )
    assert "call.uni (retval0), f, ( param0 );" in [each.text for each in read_function(output.assembly, ";")]


def test_lines_get_their_records_where_llc_crashes_on_annotating_them(llc):
    source = "declare float @llvm.ceil.f32(float)\n" + function("%r = call float @llvm.ceil.f32(float %a)")
    ceiling, sum_ = llc.compile(["-mtriple=nvptx64", "-mcpu=sm_90"], [source, adding(1)])
    statements = read_function(ceiling.assembly, ";")
    add_listed_records(statements, ceiling.assembly, {"Return": "ret"}.get)
    assert [(each.text.split()[0], each.record) for each in statements] == [
        ("ld.param.b32", "LD_i32"),
        ("cvt.rpi.f32.f32", "CVT_f32_f32"),
        ("st.param.b32", "ST_i32"),
        ("ret;", "Return"),
    ]
    assert sum_.error is None


def test_an_unknown_processor_is_an_error_though_llc_goes_on(llc):
    assert (
        "not a recognized processor" in llc.compile(["-mtriple=amdgcn", "-mcpu=gfx1"], [adding(1)])[0].error
    )


@pytest.mark.parametrize(
    ("word", "error"), [("crash", "crashed"), ("hang", "did not finish"), ("flood", "printed more")]
)
def test_a_tool_that_misbehaves_costs_one_result(stand_in, cache, word, error):
    good, bad = Llc(stand_in, cache).compile([], ["@example a\n", f"@example {word}\n"])
    assert texts(good) == ["nop"]
    assert error in bad.error


def test_results_are_kept_by_tool_arguments_and_source(stand_in, cache):
    sources = ["@example a\n", "@example b\n"]
    first = Llc(stand_in, cache).compile([], sources)
    assert Llc(stand_in, cache).compile([], sources[::-1]) == first[::-1]
    assert runs(stand_in) == 1
    Llc(stand_in, cache).compile(["-O1"], sources)
    Llc(stand_in, cache).compile([], ["@example c\n"])
    stand_in.path.write_text(stand_in.path.read_text() + "# built again\n")
    Llc(stand_in, cache).compile([], sources)
    assert runs(stand_in) == 4


def test_the_cache_keeps_the_newest_and_survives_damage(tmp_path):
    path = tmp_path / "results.sqlite"
    cache = ResultCache(path)
    cache.put({b"a": b"1", b"b": b"2", b"c": b"3"})
    cache.prune(2)
    assert cache.get([b"a", b"b", b"c"]) == {b"b": b"2", b"c": b"3"}
    path.write_bytes(b"not a database" * 100)
    assert cache.get([b"b"]) == {}
    cache.put({b"d": b"4"})
    assert cache.get([b"d"]) == {b"d": b"4"}
    assert ResultCache(path / "below a file").get([b"d"]) == {}


def test_an_intrinsic_that_llc_does_not_know_is_an_error(llc):
    source = "declare float @llvm.amdgcn.new(float)\n" + function(
        "%r = call float @llvm.amdgcn.new(float %a)"
    )
    assert "does not know llvm.amdgcn.new" in llc.compile(GFX900, [source])[0].error


def test_a_cpu_that_no_target_has_is_refused(webref, fixtures, tmp_path):
    done = webref("index", fixtures / "mini", "--td", "Mini.td", "--cpu", "gfx9999", "--index", tmp_path)
    assert done.returncode != 0
    assert "--cpu gfx9999 is not a processor" in done.stderr
