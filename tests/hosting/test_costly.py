"""Costly requests never hold every thread, under waitress or gunicorn."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice

import pytest
import requests

# The application, with a page that reads a snapshot for as long as the test wants.
SITE = """
import os, sys
from webref.web.app import create_app
from webref.web.visit import current_index

app = create_app()

@app.get("/-/slow")
def slow():
    while not os.path.exists(os.environ["DONE"]):
        current_index().open("mini").records.all("Mini")
    return "done"

if __name__ == "__main__":
    import socket, waitress
    waitress.serve(app, sockets=[socket.socket(fileno=int(sys.argv[1]))], threads=int(sys.argv[2]))
"""
SERVERS = {
    "waitress": "-m slow_site {fd} {threads}",
    "gunicorn": "-m gunicorn slow_site:app --bind fd://{fd} --threads {threads} --graceful-timeout 1",
}


@pytest.mark.parametrize(("kind", "threads", "waiting"), [("waitress", 2, 1), ("gunicorn", 4, 3)])
def test_costly_requests_queue_or_are_refused_while_others_are_answered(
    kind, threads, waiting, mini, tmp_path, pytestconfig, monkeypatch
):
    (tmp_path / "slow_site.py").write_text(SITE)
    settings = {"WEBREF_INDEX": mini.folder.parent, "WEBREF_THREADS": threads, "DONE": tmp_path / "done"}
    for name, value in {**settings, "PYTHONPATH": pytestconfig.rootpath}.items():
        monkeypatch.setenv(name, str(value))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url, fd = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
        command = [sys.executable, *SERVERS[kind].format(fd=fd, threads=threads).split()]
        with subprocess.Popen(command, cwd=tmp_path, pass_fds=[fd]) as server, ThreadPoolExecutor(8) as pool:
            try:
                asked = (pool.submit(requests.get, f"{url}/-/slow", timeout=90) for _ in range(threads + 1))
                answers = (future.result() for future in as_completed(list(asked)))
                for refused in islice(answers, threads + 1 - waiting):
                    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
                    assert "busy with other costly requests" in refused.text
                assert requests.get(f"{url}/healthz", timeout=30).status_code == 200
                found = requests.get(f"{url}/api/v1/mini/search?q=BothWidths", timeout=30).json()
                assert found["entries"][0]["name"] == "BothWidths"
                settings["DONE"].touch()
                assert [answer.text for answer in answers] == ["done"] * waiting
            finally:
                settings["DONE"].touch()
                server.terminate()
