"""However webref or one of its workers ends, nothing is left running, and the message is true."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from filelock import FileLock


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def hear_signals():
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@contextmanager
def started(*arguments):
    """Gives the process, and a function that notes and returns those below it."""
    command = [sys.executable, "-m", "webref", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    family = set()
    with subprocess.Popen(command, **pipes, start_new_session=True, preexec_fn=hear_signals) as process:

        def descendants():
            if process.poll() is None:
                family.update(psutil.Process(process.pid).children(recursive=True))
            return family

        try:
            yield process, descendants
        finally:
            for each in descendants():
                with suppress(psutil.NoSuchProcess):
                    each.kill()
            process.kill()


@pytest.fixture
def hanging(tool, tmp_path):
    """Indexes two units with a tblgen that hangs, and leaves its process id in a file for each."""
    (tmp_path / "tree").mkdir()
    for name in ("One", "Two"):
        (tmp_path / "tree" / f"{name}.td").write_text(f"def {name}Record;\n")
    tblgen = tmp_path / "tblgen"
    tblgen.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && exec {tool("llvm-tblgen")} --version\n'
        f'echo $$ > pid; mv pid {tmp_path}/$(grep -oh "[A-Za-z]*Record" *.td)\nexec sleep 600\n'
    )
    tblgen.chmod(0o755)
    options = "--td", "One.td", "--td", "Two.td", "--tblgen", tblgen, "--index", tmp_path / "index"
    with started("index", tmp_path / "tree", *options) as (process, descendants):
        files = {name: tmp_path / f"{name}Record" for name in ("One", "Two")}
        wait_for(lambda: all(file.exists() for file in files.values()))
        yield process, descendants(), {name: psutil.Process(int(f.read_text())) for name, f in files.items()}


@pytest.mark.parametrize("unit", ["One", "Two"])
def test_a_killed_worker_is_named_by_its_own_job_and_its_tool_ends(hanging, unit):
    process, family, tools = hanging
    tools[unit].parent().kill()
    assert f"killed during 'Evaluate {unit}'" in process.communicate(timeout=120)[0]
    assert process.returncode == 2
    wait_for(lambda: all(map(has_ended, family)))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_signals_in_quick_succession_stop_it_once(hanging, tmp_path, number):
    process, family, _ = hanging
    for _ in range(300):
        process.send_signal(number)
        time.sleep(0.001)
    assert "Traceback" not in process.communicate(timeout=120)[0]
    assert not list((tmp_path / "index").glob(".work-*"))
    wait_for(lambda: all(map(has_ended, family)))


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_the_background_indexer_ends_with_run(fixtures, tmp_path, number):
    arguments = "run", fixtures / "mini", "--td", "Mini.td", "--port", "0", "--index", tmp_path
    with started(*arguments) as (process, descendants):
        assert any("is published" in line for line in process.stdout)
        # Holding the index keeps the indexer waiting, so that it cannot end by being done.
        with FileLock(tmp_path / ".lock"):
            assert any("Waiting for another webref" in line for line in process.stdout)
            family = descendants()
            os.kill(process.pid, number)
            wait_for(lambda: all(map(has_ended, family)))
        assert "Traceback" not in process.stdout.read()
