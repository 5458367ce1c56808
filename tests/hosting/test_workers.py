"""`webref serve` with several processes."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest
import requests

from webref.store.index import Index


@pytest.fixture
def serving(pytestconfig):
    def start(snapshot, *options):
        command = [sys.executable, "-m", "webref", "serve", "--port", "0", "--index", snapshot.folder.parent]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        server = running.enter_context(
            subprocess.Popen([*command, *options], cwd=pytestconfig.rootpath, **output)
        )
        running.callback(server.kill)
        return server, server.stdout.readline().split()[-1]

    with ExitStack() as running:
        yield start


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_a_dead_worker_is_replaced_and_none_outlives_the_command(ending, mini, serving, workers_of):
    server, url = serving(mini)
    first, second = workers_of(server)
    first.kill()
    second.terminate()
    psutil.wait_procs([first, second], timeout=60)
    assert requests.get(f"{url}mini/", timeout=60).status_code == 200
    server.send_signal(ending)
    server.communicate(timeout=60)  # the output ends once no process holds it
    with pytest.raises(requests.ConnectionError):
        requests.get(url, timeout=60)


def test_the_command_ends_with_its_supervisor(mini, serving, workers_of):
    server, _ = serving(mini)
    workers_of(server)[0].parent().kill()
    assert "supervisor has ended" in server.communicate(timeout=60)[1]
    assert server.returncode == 2


@pytest.mark.llvm
def test_stopping_during_a_costly_regular_expression_prints_nothing(llvm, serving):
    server, url = serving(llvm, "--workers", "1")
    search = f"{url}{llvm.name}/search"
    requests.get(search, {"q": "/v_ad+_f32/"}, timeout=120)
    with pytest.raises(requests.Timeout):
        requests.get(search, {"q": r"/\w+a\w*[0-9]\w{30}z/", "n": 10_000}, timeout=1)
    server.terminate()
    assert server.communicate(timeout=60)[1].strip() == ""


def test_threads_that_ask_at_once_compute_once(mini):
    snapshot, runs = Index(mini.folder.parent).open("mini"), []

    def compute(snapshot):
        runs.append(snapshot.name)
        return max(len(snapshot.records.all("Mini")) for _ in range(50))

    with ThreadPoolExecutor(8) as pool:
        counts = set(pool.map(snapshot.cached, [compute] * 8))
    assert (runs, counts) == (["mini"], {len(snapshot.records.names("Mini"))})
