"""Another website cannot read a local server through its visitor's browser, nor post to any."""

import socket
import subprocess
import sys

import pytest
import requests

from webref.web.app import create_app

RAW = "/mini/raw/Mini.td"
LOOPBACK = [
    "localhost",
    "LOCALHOST:8000",
    "localhost.",
    "llvm.localhost",
    "127.0.0.1:9",
    "127.8.0.1",
    "[::1]:80",
]
FOREIGN = ["site.example", "localhost.site.example:8000", "127.0.0.1.site.example", "xlocalhost", "[::1"]


def status(app, host, listening="127.0.0.1", path=RAW):
    environ = {"SERVER_NAME": listening, "HTTP_HOST": host}
    return app.test_client().get(path, environ_overrides=environ).status_code


@pytest.mark.parametrize("listening", ["127.0.0.1", "::1", "waitress.invalid"])
def test_on_loopback_only_loopback_names_are_answered(mini, listening):
    app = create_app(mini.folder.parent)
    assert [status(app, host, listening) for host in LOOPBACK] == [200] * len(LOOPBACK)
    for path in (RAW, "/", "/api/v1/", "/nothing/here"):
        assert [status(app, host, listening, path) for host in FOREIGN] == [403] * len(FOREIGN)


def test_other_names_are_answered_on_the_network_behind_a_proxy_or_by_the_setting(mini, monkeypatch):
    index = mini.folder.parent
    assert status(create_app(index), "site.example", "0.0.0.0") == 200
    assert status(create_app(index, behind_proxy=True), "site.example") == 200
    monkeypatch.setenv("WEBREF_ALLOWED_HOSTS", " Box.example:8000, https://two.example/ three.example")
    hosts = ["box.example", "two.example:81", "three.example", "site.example"]
    assert [status(create_app(index), host) for host in hosts] == [200, 200, 200, 403]


@pytest.mark.parametrize(
    ("headers", "is_taken"),
    [
        ({}, True),
        ({"Origin": "http://localhost"}, True),
        ({"Origin": "https://llvm.example", "X-Forwarded-Host": "llvm.example"}, True),
        ({"Origin": "https://llvm.example", "Sec-Fetch-Site": "same-origin"}, True),
        ({"Origin": "https://site.example", "X-Forwarded-Host": "llvm.example"}, False),
        ({"Origin": "http://site.example", "Sec-Fetch-Site": "cross-site"}, False),
        ({"Origin": "http://localhost:3000"}, False),
        ({"Origin": "null"}, False),
    ],
)
def test_a_form_from_another_site_is_refused(mini, headers, is_taken):
    client = create_app(mini.folder.parent, behind_proxy=True).test_client()
    answer = client.post("/api/v1/latest/decode/Mini", data={"bytes": "00"}, headers=headers)
    assert answer.status_code == (307 if is_taken else 403)


def expect_only_loopback_names(url):
    assert requests.get(url + RAW, timeout=60).status_code == 200
    refused = requests.get(url + RAW, headers={"Host": "site.example"}, timeout=60)
    assert (refused.status_code, "WEBREF_ALLOWED_HOSTS" in refused.text) == (403, True)
    assert "mini" not in refused.text


def test_webref_serve_knows_that_it_is_on_loopback(mini, start_server):
    expect_only_loopback_names(start_server(mini.folder.parent)[0])


def test_gunicorn_knows_that_it_is_on_loopback(mini, pytestconfig, monkeypatch):
    monkeypatch.setenv("WEBREF_INDEX", str(mini.folder.parent))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        options = [f"--bind=fd://{listener.fileno()}", "--no-control-socket"]
        command = [sys.executable, "-m", "gunicorn", "webref.web.app:create_app()", *options]
        with subprocess.Popen(command, cwd=pytestconfig.rootpath, pass_fds=[listener.fileno()]) as server:
            try:
                expect_only_loopback_names(f"http://127.0.0.1:{listener.getsockname()[1]}")
            finally:
                server.terminate()
