"""`webref serve` with several processes."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests

from webref.store.index import Index


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_another_worker_answers_and_ends_with_the_first(ending, mini, pytestconfig):
    command = [sys.executable, "-m", "webref", "serve", "--port", "0", "--index", mini.folder.parent]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            others = psutil.Process(server.pid).children()
            server.send_signal(signal.SIGSTOP)
            assert requests.get(f"{url}mini/", timeout=60).status_code == 200
            server.send_signal(signal.SIGCONT)
            server.send_signal(ending)
            server.communicate(timeout=60)  # the output ends once no process holds it
        finally:
            server.kill()
    assert others
    with pytest.raises(requests.ConnectionError):
        requests.get(url, timeout=60)


def test_threads_that_ask_at_once_compute_once(mini):
    snapshot, runs = Index(mini.folder.parent).open("mini"), []

    def compute(snapshot):
        runs.append(snapshot.name)
        return max(len(snapshot.records.all("Mini")) for _ in range(50))

    with ThreadPoolExecutor(8) as pool:
        counts = set(pool.map(snapshot.cached, [compute] * 8))
    assert (runs, counts) == (["mini"], {len(snapshot.records.names("Mini"))})
