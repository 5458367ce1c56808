"""A tool that fails is reported with its own error, and the paste is not blamed."""

import threading

import pytest

from webref.decode.llvm import tools

pytestmark = pytest.mark.llvm

LOADER = "echo 'error while loading shared libraries: libz.so.1' >&2; exit 127"
FAULTS = [
    (LOADER, "libz.so.1"),
    ("echo 'out of luck' >&2; exit 1", "out of luck"),
    ("kill -KILL $$", "signal 9"),
    ("kill -SEGV $$", "signal 11"),
    ("exit 0", "gave no reason"),
]
ASKED = [
    ("llvm-mc", "encode", {"text": "s_nop 0", "cpu": "gfx942"}),
    ("llvm-mc", "encode", {"text": "s_nop 0"}),
    ("llvm-mc", "decode", {"bytes": "bf800000", "cpu": "gfx942"}),
    ("llvm-objdump", "decode", {"bytes": "bf800000", "cpu": "gfx942"}),
    ("llvm-objdump", "encode", {"text": "s_nop 0", "cpu": "gfx942"}),
]


@pytest.fixture
def broken(llvm, machine_tools, tmp_path, monkeypatch):
    """broken(name, script) puts a tool first on PATH that tells its version, or runs the script."""

    def install(name, script):
        version = f"echo LLVM version {llvm.manifest.provenance.llvm_version}"
        (tmp_path / name).write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec {version}\n{script}\n')
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setattr(tools, "_found", {})
    before = set(threading.enumerate())
    yield install
    for thread in set(threading.enumerate()) - before:  # a comparison can outlast its request
        if thread.is_alive() and not thread.daemon:  # one that is only starting cannot be joined
            thread.join(30)


@pytest.mark.parametrize(("script", "reason"), FAULTS)
@pytest.mark.parametrize(("name", "route", "query"), ASKED)
def test_its_error_is_the_answer(llvm, api, broken, name, route, query, script, reason):
    broken(name, script)
    error = api(llvm, f"{route}/AMDGPU", 503, **query)["error"]
    assert error.startswith(f"{name} does not work")
    assert reason in error


def test_the_command_exits_with_2(llvm, webref, broken):
    broken("llvm-mc", LOADER)
    done = webref("encode", "s_nop 0", "--target", "AMDGPU", "--index", llvm.folder.parent)
    assert (done.returncode, "libz.so.1" in done.stderr) == (2, True)


def test_the_page_keeps_the_paste_and_search_still_answers(llvm, api, client_of, broken):
    broken("llvm-mc", LOADER)
    response = client_of(llvm).get(f"/{llvm.name}/encode/AMDGPU?text=s_nop+77")
    assert (response.status_code, "s_nop 77" in response.text, "libz" in response.text) == (503, True, True)
    assert [each["preview"] for each in api(llvm, "search", q="s_nop 7 gfx942")["decoders"]] == [[]]


def test_one_that_cannot_even_tell_its_version_is_not_called_missing(tmp_path, monkeypatch):
    (tmp_path / "llvm-mc-99").write_text(f"#!/bin/sh\n{LOADER}\n")
    (tmp_path / "llvm-mc-99").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "libz.so.1" in tools.Tools(99).why_missing("llvm-mc")
