"""Servers in processes of their own."""

import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest


@pytest.fixture
def workers_of():
    """workers_of(server) are the processes that the supervisor of a `webref serve` has started."""
    return lambda server: [
        each for child in psutil.Process(server.pid).children() for each in child.children()
    ]


@pytest.fixture
def start_server(pytestconfig, workers_of):
    """start_server(index) runs `webref serve` with one worker, and gives its URL and the worker."""

    def start(index, open_files=1024):
        serve = [sys.executable, "-m", "webref", "serve", "--port", "0", "--workers", "1", "--index", index]
        command = ["bash", "-c", f'ulimit -n {open_files} && exec "$@"', "-", *serve]
        options = {"cwd": pytestconfig.rootpath, "stdout": subprocess.PIPE, "text": True}
        server = running.enter_context(subprocess.Popen(command, **options))
        running.callback(server.kill)
        url = server.stdout.readline().split()[-1].rstrip("/")
        (worker,) = workers_of(server)
        return url, worker

    with ExitStack() as running:
        yield start


@pytest.fixture
def aliases(tmp_path):
    """aliases(snapshot, 12) is an index that has the snapshot under the names s0 to s11."""

    def make(snapshot, count):
        for number in range(count):
            (tmp_path / f"s{number}").symlink_to(snapshot.folder.absolute())
        return tmp_path

    return make
