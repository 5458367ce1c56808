"""`webref run`: a quick snapshot is served while the full one is made."""

import os
import signal
import subprocess
import sys

import pytest
import requests

from webref.store.index import Index


@pytest.fixture
def running(fixtures, tmp_path):
    arguments = ["run", fixtures / "mini", "--td", "Mini.td", "--port", "0", "--index", tmp_path]
    with subprocess.Popen(
        [sys.executable, "-m", "webref", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        # A shell's background job ignores Ctrl-C, and its children would too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        yield process
        process.terminate()


def line_with(process, text):
    return next(line for line in process.stdout if text in line)


def test_the_full_snapshot_follows_under_the_same_name(running, tmp_path):
    name = line_with(running, "is published").split()[0]
    url = line_with(running, "Serving at").split()[-1]
    quick = requests.get(f"{url}api/v1/{name}/", timeout=30).json()["snapshot"]["build_id"]
    assert line_with(running, "is published").split()[0] == name
    full = Index(tmp_path).open(name).manifest
    assert not full.quick
    assert requests.get(f"{url}api/v1/{name}/", timeout=30).json()["snapshot"]["build_id"] == full.build_id
    assert full.build_id != quick


def test_an_interruption_leaves_the_quick_snapshot_whole(running, tmp_path, api):
    line_with(running, "Serving at")
    line_with(running, "Evaluate Mini")
    os.killpg(running.pid, signal.SIGINT)
    assert "Traceback" not in running.stdout.read()
    running.wait()
    assert not list(tmp_path.glob(".work-*"))
    snapshot = Index(tmp_path).open("latest")
    assert snapshot.manifest.quick
    assert api(snapshot, "search", q="refs:BothWidths")["total_lines"] == 3
