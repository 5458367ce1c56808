"""Costly requests never hold every thread, under waitress or gunicorn."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from itertools import islice

import pytest
import requests

# The application, with a page that computes for as long as the test wants.
SITE = """
import os, sys
from webref.store import pacing
from webref.web.app import create_app

app = create_app()

@app.get("/-/slow")
def slow():
    while not os.path.exists(os.environ["DONE"]):
        pacing.check()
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


@pytest.mark.llvm
def test_requests_that_wait_for_a_tool_leave_threads_free(llvm, tool, start_server, tmp_path, monkeypatch):
    major, done = int(llvm.name.partition(".")[0]), tmp_path / "done"
    (tmp_path / "llvm-mc").write_text(
        f"""#!/bin/sh\nwhile [ "$1" != --version ] && [ ! -e '{done}' ]; do sleep 0.1; done\n"""
        f"""exec '{tool("llvm-mc", major)}' "$@"\n"""
    )
    (tmp_path / "llvm-mc").chmod(0o755)
    (tmp_path / f"llvm-mc-{major}").symlink_to("llvm-mc")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    url, _ = start_server(llvm.folder.parent)
    paste = partial(
        requests.post, f"{url}/api/v1/{llvm.name}/encode/AMDGPU", {"text": "v_none v0"}, timeout=90
    )
    with ThreadPoolExecutor(8) as pool:
        answers = (future.result() for future in as_completed([pool.submit(paste) for _ in range(8)]))
        try:
            assert [answer.status_code for answer in islice(answers, 2)] == [503, 503]
            assert requests.get(f"{url}/healthz", timeout=30).status_code == 200
        finally:
            done.touch()
        assert [answer.status_code for answer in answers] == [200] * 6
