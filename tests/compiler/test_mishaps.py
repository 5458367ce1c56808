"""Only a compiler's own answer is kept or shown, and indexing again finishes what was missed."""

import os
import shutil

import pytest

from webref.compiler.clang.driver import Clang
from webref.compiler.llc import Llc
from webref.model.intrinsics.compiled import Compiled
from webref.sources.tool_digest import tool_digest
from webref.sources.tools import Compiler
from webref.store.index import Index

FUNCTION = "define i32 @example(i32 %a) {\n  ret i32 %a\n}\n"
CALL = "\n\nint example(int a) { return a + 1; }\n"
FOR_CLANG = ("--target=x86_64", "-xc", "-O2", "-S", "-o", "-", "-")
LOADER = 'echo "$0: error while loading shared libraries: libLLVM.so: cannot open" >&2; exit 127'
TROUBLES = [
    LOADER,
    'echo "$0: symbol lookup error: $0: undefined symbol: _ZN4llvm" >&2; exit 127',
    """echo "$0: /lib/libc.so.6: version 'GLIBC_2.38' not found" >&2; exit 1""",
    "echo 'LLVM ERROR: out of memory' >&2; kill -ABRT $$",
    "echo 'LLVM ERROR: IO failure on output stream: No space left on device' >&2; exit 1",
    "echo 'clang: error: unable to execute command: Killed' >&2; exit 1",
    "printf \"Stack dump:\\n1.\\tRunning pass 'A' on function '@example_0_'\\n\" >&2; kill -TERM $$",
    "printf \"Stack dump:\\n1.\\tRunning pass '$$' on function '@example_0_'\\n\" >&2; kill -SEGV $$",
    "kill -KILL $$",
]


class Wrapped:
    """A real tool behind a script, which first runs `trouble`. The script itself never changes."""

    def __init__(self, real, path):
        self.path, self._trouble = path, path.with_name(f"{path.name}.trouble")
        self.compiler = Compiler(path, "19.1.7")
        path.unlink(missing_ok=True)
        path.write_text(
            f"""#!/bin/sh\ncase "$1" in --version | -print-*) exec '{real}' "$@";; esac\n"""
            f"""input=$(cat); echo >> "$0.runs"; . "$0.trouble"\nprintf '%s\\n' "$input" | '{real}' "$@"\n"""
        )
        path.chmod(0o755)
        self.fail_with("")

    def fail_with(self, trouble):
        self._trouble.write_text(trouble)

    def fail_once_with(self, trouble):
        self.fail_with(f': > "$0.trouble"; {trouble}')

    @property
    def runs(self):
        return len(self.path.with_name(f"{self.path.name}.runs").read_text())


@pytest.fixture
def wrapped(tool, tmp_path):
    return lambda name: Wrapped(tool(name), tmp_path / name)


@pytest.mark.parametrize("trouble", TROUBLES)
def test_trouble_is_tried_again_and_never_kept(wrapped, cache, tmp_path, trouble):
    llc = wrapped("llc")
    llc.fail_with(trouble)
    (missed,) = Llc(llc.compiler, cache).compile([], [FUNCTION])
    assert str(tmp_path) not in missed.error
    llc.fail_once_with(trouble)
    assert Llc(llc.compiler, cache).compile([], [FUNCTION])[0].error is None


@pytest.mark.parametrize("name", ["clang", "llc"])
def test_nor_is_trouble_on_the_way_from_c(wrapped, cache, name):
    tools = {each: wrapped(each) for each in ("clang", "llc")}
    clang = Clang(tools["clang"].compiler, Llc(tools["llc"].compiler, cache), cache)
    tools[name].fail_with(LOADER)
    assert "status 127" in clang.compile(FOR_CLANG, [CALL])[0].error
    tools[name].fail_once_with(LOADER)
    assert "leal" in clang.compile(FOR_CLANG, [CALL])[0].assembly
    tools["clang"].fail_once_with(LOADER)
    assert clang.errors(["-xc"], [], ["int a = b;"]) == [["use of undeclared identifier 'b'"]]


def test_a_warning_is_not_taken_for_the_reason(wrapped, cache):
    llc = wrapped("llc")
    llc.fail_with("echo 'warning: codegen with no subarch in the target triple is deprecated' >&2")
    source = FUNCTION.replace("  ret", "  call void @llvm.amdgcn.s.sleep(i32 %a)\n  ret")
    assert Llc(llc.compiler, cache).compile([], [source])[0].error.startswith("immarg operand")


def test_a_diagnosis_is_kept(wrapped, cache):
    llc = wrapped("llc")
    for _ in range(2):
        assert "expected top-level entity" in Llc(llc.compiler, cache).compile([], ["nonsense\n"])[0].error
    assert llc.runs == 1


@pytest.mark.parametrize("rebuilt", ["bin/clang", "bin/llc", "own/include/a.h"])
def test_clang_s_results_go_with_any_part_that_is_rebuilt(tool, cache, tmp_path, rebuilt):
    for folder in ("bin", "own/include"):
        (tmp_path / folder).mkdir(parents=True)
    clang, llc = (Wrapped(tool(name), tmp_path / "bin" / name) for name in ("clang", "llc"))
    own = f"""[ "$1" = -print-resource-dir ] && exec echo '{tmp_path}/own'\ncase"""
    clang.path.write_text(clang.path.read_text().replace("case", own, 1))
    changed = tmp_path / rebuilt
    with changed.open("a") as file:
        file.write("# 1\n")

    def runs_after_compiling():
        Clang(clang.compiler, Llc(llc.compiler, cache), cache).compile(FOR_CLANG, [CALL])
        return clang.runs

    assert runs_after_compiling() == runs_after_compiling() == 1
    changed.write_text(changed.read_text().replace("# 1\n", "# 2\n"))
    if rebuilt.startswith("bin"):  # as a reproducible build leaves it
        os.utime(changed, (1, 1))
    assert runs_after_compiling() == 2


def test_a_library_counts_though_only_another_library_loads_it(tmp_path):
    clang, frontend, sema = (
        tmp_path / name for name in ("bin/clang", "lib/libclangFrontend.so", "lib/libclangSema.so")
    )
    for file, loaded in ((clang, frontend), (frontend, sema), (sema, frontend)):
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"ELF {loaded.name}")
    before = tool_digest(clang)
    sema.write_text("built again")
    assert tool_digest(clang) != before


@pytest.fixture
def small_llvm(fixtures, toy_tblgen, tool, webref, tmp_path):
    """A toy tree that passes for LLVM's MSP430, the llc that compiles for it, and a way to index it."""
    tree, target = tmp_path / "tree", tmp_path / "tree/llvm/lib/Target/MSP430"
    shutil.copytree(fixtures / "intrinsics/llvm/include", tree / "llvm/include")
    target.mkdir(parents=True)
    shutil.copy(fixtures / "mini/Base.td", target)
    (target / "MSP430.td").write_text('include "Base.td"\ndef : Processor<"generic", []>;\n')
    (target / "CMakeLists.txt").write_text(
        "set(LLVM_TARGET_DEFINITIONS MSP430.td)\ntablegen(LLVM MSP430GenInstrInfo.inc -gen-instr-info)\n"
    )
    (tree / "llvm/CMakeLists.txt").write_text("set(LLVM_VERSION_MAJOR 19)\n")
    tools = shutil.copytree(toy_tblgen.parent, tmp_path / "bin", symlinks=True)

    def index():
        options = ("--target", "MSP430", "--tblgen", tools / "llvm-tblgen", "--name", "t")
        environment = os.environ | {"WEBREF_CACHE": str(tmp_path / "cache")}
        done = webref("index", tree, *options, "--index", tmp_path / "index", env=environment)
        assert done.returncode == 0, done.stderr
        snapshot = Index(tmp_path / "index").open("t")
        code = snapshot.facts.get(Compiled, "MSP430", "intrinsic/llvm.ctlz")
        notices = " ".join(notice.text for notice in snapshot.manifest.notices)
        return (
            "up to date" in done.stdout,
            notices,
            [each.error for each in code.compilations] if code else [],
        )

    return Wrapped(tool("llc", 19), tools / "llc"), index


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [(LOADER, "status 127"), ('case "$input" in *ctlz*) kill -KILL $$;; esac', "killed by signal 9")],
)
def test_the_same_command_finishes_what_was_missed(small_llvm, trouble, cause):
    llc, index = small_llvm
    llc.fail_with(trouble)
    _, notices, errors = index()
    assert (cause in notices, "processors" in notices, errors) == (True, False, [])
    llc.fail_with("")
    was_current, notices, errors = index()
    assert (was_current, cause in notices, set(errors)) == (False, False, {None})
    assert index()[0]


def test_many_crashes_get_a_notice(small_llvm):
    llc, index = small_llvm
    stack = "printf \"Stack dump:\\n1.\\tRunning pass 'A' on function '@example_0_'\\n\" >&2"
    llc.fail_with(f'case "$input" in *ctlz*) {stack}; kill -SEGV $$;; esac')
    assert "The compiler crashed in " in index()[1]
    assert index()[0]
