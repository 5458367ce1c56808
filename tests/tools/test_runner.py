"""The runner's limits, with Python as the tool that misbehaves."""

import resource
import sys
from pathlib import Path

import pytest

from webref.tools import kernel_limits
from webref.tools.finding import installed_tool, tool_major
from webref.tools.runner import Limits, run_tool


def run(code, data=b"", **limits):
    return run_tool(Path(sys.executable), ["-c", code], data, Limits(**limits))


def test_input_and_output_larger_than_a_pipe_pass_whole():
    text = "é0123456789\n" * 100_000
    done = run(
        "import shutil, sys; shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer); sys.exit('end')", text
    )
    assert (done.status, done.stdout, done.stderr, done.stopped) == (1, text, "end\n", "")


def test_a_tool_may_leave_its_input_unread():
    assert run("print(7)", b"x" * 1_000_000).stdout == "7\n"


@pytest.mark.parametrize("before", ["pass", "os.close(1); os.close(2)"])
def test_a_tool_that_hangs_is_stopped(before):
    done = run(f"import os, time; {before}; time.sleep(600)", seconds=0.5)
    assert done.stopped.endswith("took more than 0.5 seconds")
    assert not done.crashed


def test_a_tool_that_floods_is_stopped():
    done = run("while True: print('x' * 999)", output=100_000)
    assert done.stopped.endswith("printed more than 100,000 bytes")
    assert len(done.stdout) < 200_000


def test_a_tool_gets_no_more_memory_than_its_limit():
    assert "MemoryError" in run("input(); bytearray(1 << 30)", "\n", memory=512 << 20).stderr


def test_a_crash_is_told_from_a_refusal():
    assert run("import os; os.abort()").crashed
    assert not run("raise SystemExit(3)").crashed


def test_only_a_tool_of_the_wanted_version_is_found(tool, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tool("llvm-mc", 22).parent))
    monkeypatch.setenv("WEBREF_CACHE", str(tmp_path))
    assert tool_major(installed_tool("llvm-mc", 22)) == 22
    assert installed_tool("llvm-mc", 7) is None


@pytest.fixture
def elsewhere(monkeypatch):
    """A system such as macOS or FreeBSD, where a process cannot set another's limits."""
    monkeypatch.setattr(sys, "platform", "freebsd14")
    monkeypatch.delattr(resource, "prlimit")


def test_the_limits_hold_off_linux(elsewhere):
    assert "MemoryError" in run("bytearray(1 << 30)", memory=512 << 20).stderr
    assert run("while True: pass", cpu_seconds=1, seconds=60).ran_out_of_cpu


def test_a_limit_that_the_system_ignores_is_reported_once(elsewhere, monkeypatch, caplog):
    monkeypatch.setattr(resource, "setrlimit", lambda *_: None)
    monkeypatch.setattr(kernel_limits, "_can_limit_memory", kernel_limits._can_limit_memory.__wrapped__)
    assert run("print(1)").stdout == run("print(1)").stdout == "1\n"
    assert ["cannot limit the memory" in message for message in caplog.messages] == [True]
