"""Choosing llvm-tblgen, running it, and its failures."""

import os
from functools import partial

import pytest

from webref.model.errors import WebrefError
from webref.model.source.corpus import Generated
from webref.sources.tblgen import dump_records, run_generator
from webref.sources.tool_digest import tool_digest
from webref.sources.tools import (
    Compiler,
    Tblgen,
    choose_tblgen,
    find_compilers,
    find_tool,
    install_from_conda,
)
from webref.tablegen.evaluate import evaluate
from webref.tools.finding import tool_version
from webref.tools.runner import run_tool

ROOT = "llvm/lib/Target/Toy/TY.td"
PRINTED = Generated("gen/Printed.inc", ROOT, ("--print-records",))


def stand_in(path, version, script="exit 1"):
    """A program that answers --version like a tblgen."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo "LLVM version {version}" && exit\n{script}\n')
    path.chmod(0o755)
    return path


def evaluate_last(corpus):
    return evaluate(corpus.units[-1], corpus.tree, partial(dump_records, corpus.tblgen))


def test_only_a_fitting_tblgen_on_path_is_taken(plan, project, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    fitting = stand_in(tmp_path / "bin/llvm-tblgen-19", "19.1.0")
    newer = stand_in(tmp_path / "bin/llvm-tblgen", "21.1.0")
    (tmp_path / "own").mkdir()
    (tmp_path / "own/A.td").touch()
    assert plan(project, tblgen=None).tblgen.path == fitting
    assert plan(project / "llvm/lib", td=("Target/Toy/TY.td",), tblgen=None).tblgen.path == fitting
    assert plan(tmp_path / "own", td=("A.td",), tblgen=None).tblgen.path == newer
    stand_in(newer, "14.0.6")
    assert plan(tmp_path / "own", td=("A.td",), tblgen=None).tblgen.path == fitting


def test_a_wrong_version_is_named_as_the_cause(plan, project, tmp_path):
    old = stand_in(tmp_path / "old", "14.0.6", "echo 'error: unknown operator' >&2; exit 1")
    with pytest.raises(WebrefError, match=r"is version 14\.0\.6, but the tree is LLVM 19\.1\.7"):
        plan(project, tblgen=old)
    with pytest.raises(WebrefError, match=r"unknown operator; .* is version 14\.0\.6, but the tree"):
        evaluate_last(plan(project, td=(ROOT,), include_dirs=("llvm/include",), tblgen=old))
    with pytest.raises(WebrefError, match="is not an llvm-tblgen that runs"):
        plan(project, tblgen=tmp_path / "missing")


def test_a_tool_that_its_package_lacks_is_not_said_to_be_broken(cache):
    (cache / "tools/clang-9").mkdir(parents=True)
    with pytest.raises(WebrefError, match="clang-tools-9 has no clang-tblgen; put clang-tblgen 9 on PATH"):
        find_tool("clang-tblgen", 9, print)
    stand_in(cache / "tools/clang-9/usr/lib/llvm-9/bin/clang-tblgen", "none")
    with pytest.raises(WebrefError, match="does not run on this machine"):
        find_tool("clang-tblgen", 9, print)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo half a dump; kill -SEGV $$", r"crashed \(Segmentation fault"),
        ("kill -KILL $$", "out of memory"),
        ("echo 'no such option' >&2; exit 3", "status 3: no such option"),
        ("echo something else", "cannot read llvm-tblgen's records"),
    ],
)
def test_a_failed_run_is_one_line(plan, project, tmp_path, script, message):
    corpus = plan(project, tblgen=stand_in(tmp_path / "broken", "19.1.7", script))
    with pytest.raises(WebrefError, match=message) as caught:
        evaluate_last(corpus)
    assert "\n" not in str(caught.value)


def test_a_generator_reads_clean_text_and_reports_real_places(plan, project):
    def generate(text):
        (project / ROOT).write_bytes(text.encode())
        corpus = plan(project)
        return run_generator(corpus, corpus.units[-1], PRINTED)

    text = 'include "llvm/IR/Intrinsics.td"\ndef A { code C = [{a\nb}]; }\n'
    assert b"def int_toy" in generate(text)
    assert generate("\ufeff" + text.replace("\n", "\r\n")) == generate(text)
    assert generate(f"#ifndef GUARD\n{text}#endif") == generate(text)
    with pytest.raises(WebrefError, match=rf"^{ROOT}:2: TableGen error: Couldn't find class 'B'"):
        generate("\ndef A : B;\n")


def test_a_build_folder_gives_its_tblgen_and_none_of_its_stale_files(plan, project, tmp_path):
    build = tmp_path / "build"
    built_tblgen = stand_in(build / "bin/llvm-tblgen", "19.1.7", "echo generated now")
    (build / "lib/Target/Toy").mkdir(parents=True)
    (build / "lib/Target/Toy/TYGenInstrInfo.inc").write_text("from the build\n")
    corpus = plan(project, build_dir=build, tblgen=None)
    toy = corpus.units[-1]
    assert corpus.tblgen.path == built_tblgen
    assert run_generator(corpus, toy, toy.generated[0]) == b"generated now\n"
    assert corpus.fingerprint != plan(project).fingerprint

    stand_in(built_tblgen, "16.0.6")
    corpus = plan(project, build_dir=build)
    assert corpus.build_dir is None
    assert "its llvm-tblgen is 16.0.6, but the tree is LLVM 19.1.7" in corpus.notices[0]
    with pytest.raises(WebrefError, match="is not a folder"):
        plan(project, build_dir=tmp_path / "missing")


@pytest.mark.parametrize("again", [(), ("--force",), ("--quick",)])
def test_a_rebuilt_tblgen_of_the_same_version_runs_again(build, cache, tblgen, tmp_path, again):
    def size_with(flag, *options):
        own = stand_in(tmp_path / "bin/llvm-tblgen", tool_version(tblgen), f'exec {tblgen} {flag} "$@"')
        snapshot = build(
            tmp_path / "tree", "--td", "A.td", "--tblgen", own, *options, index=tmp_path / "index"
        )
        return snapshot.records.get("A", "X").field("Size").value

    (tmp_path / "tree").mkdir()
    (tmp_path / "tree/A.td").write_text(
        "def X {\n#ifdef NEW\nint Size = 2;\n#else\nint Size = 1;\n#endif\n}\n"
    )
    assert (size_with("-DOLD"), size_with("-DNEW", *again)) == ("1", "2")


def test_a_tool_changes_with_the_code_that_it_names(tmp_path):
    (tmp_path / "lib64").mkdir()
    wrapper = stand_in(tmp_path / "bin/wrapper", "19.1.7", f'exec "{tmp_path}/real" 2>{tmp_path}/log')
    (binary := tmp_path / "bin/binary").write_bytes(b"\x7fELF\0libLLVMTableGen.so.19.1\0")
    before = [tool_digest(wrapper), tool_digest(binary)]
    for unrelated in ("log", "lib64/libLLVMX86CodeGen.so.19.1"):
        (tmp_path / unrelated).touch()
    assert [tool_digest(wrapper), tool_digest(binary)] == before
    stand_in(tmp_path / "real", "19.1.7")
    (tmp_path / "lib64/libLLVMTableGen.so.19.1").touch()
    assert not {tool_digest(wrapper), tool_digest(binary)}.intersection(before)


def test_a_new_llvm_as_makes_a_snapshot_out_of_date(plan, project, tmp_path):
    stand_in(tmp_path / "build/bin/llvm-tblgen", "19.1.7")
    seen = set()
    for code in ("# first", "# second", "# third"):
        seen.add(plan(project, build_dir=tmp_path / "build", tblgen=None).fingerprint)
        stand_in(tmp_path / "build/bin/llvm-as", "19.1.7", code)
    assert len(seen) == 3


def test_compilers_come_from_the_build_or_from_beside_tblgen(cache, tmp_path):
    tblgen = Tblgen(stand_in(tmp_path / "bin/llvm-tblgen-19", "19.1.7"), "19.1.7")
    llc = stand_in(tmp_path / "bin/llc-19", "19.1.3")
    stand_in(tmp_path / "bin/clang", "17.0.6")
    found = find_compilers(tblgen, None, pytest.fail)
    assert (found.llc, found.clang) == (Compiler(llc, "19.1.3"), None)
    assert found.notices == (
        "Builtins and C intrinsics are not compiled with clang: "
        "there is none of version 19 beside llvm-tblgen-19.",
    )
    built = [stand_in(tmp_path / "build/bin" / name, "19.0.0git") for name in ("llc", "clang")]
    found = find_compilers(tblgen, tmp_path / "build", pytest.fail)
    assert [found.llc.path, found.clang.path, found.notices] == [*built, ()]


def test_a_given_tblgen_never_starts_a_download(cache):
    given = stand_in(cache / "tools/llvm-19/bin/llvm-tblgen", "19.1.7")
    found = find_compilers(choose_tblgen("19.1.7", given, None, pytest.fail), None, pytest.fail)
    assert (found.llc, found.clang, len(found.notices)) == (None, None, 2)


def test_clang_is_installed_for_an_installed_tblgen():
    installed = install_from_conda("llvm", "llvm-tools", 19, None, print) / "bin/llvm-tblgen"
    clang = find_compilers(Tblgen(installed, tool_version(installed), installed=True), None, print).clang
    source = "#include <immintrin.h>\n__m128 f(__m128 a) { return _mm_sqrt_ps(a); }"
    arguments = ["--target=x86_64", "-ffreestanding", "-xc", "-S", "-o-", "-"]
    assert "sqrtps" in run_tool(clang.path, arguments, source).stdout
