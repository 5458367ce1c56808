"""A full disk is reported with the place that was being written. A limit on files' sizes stands for it."""

import errno
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from webref.indexer import reuse
from webref.model.errors import WebrefError
from webref.tools.disk import writing_to


@pytest.fixture
def refusal(webref, tmp_path):
    def run(size, *arguments):
        limit = resource.RLIMIT_FSIZE, (size, size)
        env = os.environ | {"WEBREF_CACHE": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
        done = webref(*arguments, env=env, preexec_fn=lambda: resource.setrlimit(*limit))
        assert (done.returncode, "Traceback" in done.stderr) == (2, False), done.stderr
        return done.stderr.splitlines()[-1]

    return run


@pytest.mark.parametrize("size", [500, 30_000])
def test_indexing(refusal, tool, tmp_path, size):
    (tmp_path / "Many.td").write_text(f"// {'-' * 600}\nforeach i = 0...500 in def R#i {{ int n = i; }}\n")
    options = "--td", "Many.td", "--tblgen", tool("llvm-tblgen"), "--index", tmp_path / "index"
    assert f"cannot write to {tmp_path / 'index'}" in refusal(size, "index", tmp_path, *options)


def test_the_cache_is_named_although_the_index_is_being_written(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(WebrefError, match=f"{tmp_path}/units: No space.*WEBREF_CACHE"), writing_to("index"):
        reuse.ensure(tmp_path / "units" / "product", bytes)


def test_repair_does_not_name_the_file_that_it_copies(refusal, mini, tmp_path):
    index = shutil.copytree(mini.folder.parent, tmp_path / "index")
    assert f"cannot write to {index}: " in refusal(30_000, "repair", "--index", index)


def test_export_does_not_name_the_file_that_it_copies(refusal, mini, tmp_path):
    message = refusal(1000, "export", tmp_path / "site", "--index", mini.folder.parent)
    assert f"cannot write to {tmp_path / 'site'}: " in message


def test_standard_output(mini):
    command = [sys.executable, "-m", "webref", "list", "--index", mini.folder.parent]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.stderr.startswith("webref: cannot write to standard output: No space left")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
