"""Where LLVM's tools are missing, the error names the command that installs them."""

import os
import shutil

import pytest


@pytest.mark.llvm
def test_the_error_names_the_command_which_then_finds_the_tools(cpus, webref, tmp_path):
    (tmp_path / "a.c").write_text("int f(void) { return 1; }")
    index = ("--index", cpus.folder.parent)
    bare = os.environ | {"WEBREF_CACHE": str(tmp_path), "PATH": str(tmp_path)}
    if shutil.which("/usr/lib/llvm-22/bin/clang") is None:  # which is searched whatever PATH says
        lacking = webref("compile", tmp_path / "a.c", "--target", "X86", *index, env=bare)
        assert lacking.returncode == 2
        assert "`webref tools 22` installs it" in lacking.stderr
    listed = webref("tools", *index)
    assert listed.returncode == 0, listed.stderr
    versions = {row.split()[0]: row.split()[1] for row in listed.stdout.splitlines()[1:]}
    assert all(versions[name].startswith("22.") for name in ("llvm-mc", "llvm-objdump", "llc", "clang"))
