"""Fixtures for all tests: LLVM's real tools, really indexed trees, a server and a browser."""

import functools
import logging
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright
from werkzeug.serving import make_server

from webref.cli.main import cli
from webref.sources.tools import find_tool
from webref.store.index import Index
from webref.web.app import create_app

ROOT = Path(__file__).parents[1]
RELEASE = "22.1.8"
# Even headless, Chromium renders its own address bar for each new context, which quadruples a test's cost.
LEAN_CHROMIUM = [
    "--disable-gpu",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI",
]

# Tests start hundreds of processes, and each would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A shell's background job ignores SIGINT, and so would every process that a test wants to interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # likewise under nohup
logging.getLogger("werkzeug").setLevel(logging.ERROR)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "tests" / "fixtures"


@pytest.fixture(scope="session")
def tool():
    """tool("llvm-mc") is the real one, of LLVM 22 unless a major version is given."""
    return lambda name, major=22: find_tool(name, major, print)


@pytest.fixture(scope="session")
def toy_tblgen(tool, tmp_path_factory):
    """LLVM 19's llvm-tblgen, with a stand-in for --gen-instr-info, which needs LLVM's own classes."""
    script = tmp_path_factory.mktemp("toy-tools") / "llvm-tblgen"
    script.write_text(
        f"""#!/bin/sh\n[ "$1" = --gen-instr-info ] && exec seq -f '// %g' 21000\n"""
        f"""exec '{tool("llvm-tblgen", 19)}' "$@"\n"""
    )
    script.chmod(0o755)
    for name in ("llvm-as", "llc"):
        script.with_name(name).symlink_to(tool(name, 19))
    return script


@pytest.fixture(scope="session")
def webref():
    """webref("list", "--index", folder) runs the command in a process of its own."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "webref", *map(str, arguments)]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, **options)

    return run


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """build(source, "--td", "Toy.td") indexes a tree and gives the Snapshot, in `folder.parent`.

    The command runs in this process, as starting it takes a third of a small tree's time.
    """

    def run(source, *options, name="t", index=None):
        index = index or tmp_path_factory.mktemp("index")
        arguments = ("index", source, *options, "--name", name, "--index", index)
        cli.main(list(map(str, arguments)), standalone_mode=False)
        return Index(index).open(name)

    return run


@pytest.fixture(scope="session")
def mini(build, fixtures):
    """A small out-of-tree target, for tests that only read."""
    return build(fixtures / "mini", "--td", "Mini.td", name="mini")


@pytest.fixture(scope="session")
def kept(build):
    """A snapshot of a release that is kept between runs, or the one that a variable names, as it is."""

    def get(variable, folder, release, *options):
        if given := os.environ.get(variable):
            return Index(Path(given).parent).open(Path(given).name)
        return build(release, *options, name=release, index=ROOT / "build" / folder)

    return get


@pytest.fixture(scope="session")
def llvm(kept):
    """Real LLVM 22's default snapshot."""
    return kept("WEBREF_TEST_SNAPSHOT", "test-index", RELEASE)


@pytest.fixture(scope="session")
def cpus(kept):
    """Real LLVM 22's X86, AArch64 and RISCV."""
    targets = ("--target", "X86", "--target", "AArch64", "--target", "RISCV")
    return kept("WEBREF_TEST_CPUS", "test-cpus", RELEASE, *targets, "--quick")


@pytest.fixture(scope="session")
def older(kept):
    """A quick snapshot of LLVM 19's AMDGPU, for the formats that LLVM has since changed."""
    return kept("WEBREF_TEST_OLDER", "test-older", "19.1.7", "--quick")


@pytest.fixture(scope="session")
def client_of():
    """client_of(snapshot) is a Flask test client for the snapshot's index."""
    app_of = functools.cache(create_app)
    return lambda snapshot: app_of(snapshot.folder.parent).test_client()


@pytest.fixture(scope="session")
def api(client_of):
    """api(snapshot, "record/Toy/ADD", n=5) is a page's JSON twin."""

    def get(snapshot, route, status=200, **query):
        response = client_of(snapshot).get(f"/api/v1/{snapshot.name}/{route}", query_string=query or None)
        assert response.status_code == status, response.text[:500]
        return response.json

    return get


@pytest.fixture(scope="session")
def serve():
    """serve(snapshot) is its base URL on loopback, without a final slash. A WSGI application works too."""
    servers = []

    def start(served):
        app = served if callable(served) else create_app(served.folder.parent)
        servers.append(make_server("127.0.0.1", 0, app, threaded=True))
        threading.Thread(target=servers[-1].serve_forever, args=(0.05,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].port}" + ("" if callable(served) else f"/{served.name}")

    yield start
    for server in servers:
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=path, args=LEAN_CHROMIUM)


@pytest.fixture
def page(browser):
    """A browser tab. A script error or a Content-Security-Policy violation fails the test."""
    problems = []
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    tab = context.new_page()
    tab.on("pageerror", lambda error: problems.append(str(error)))
    tab.on("console", lambda note: "Content Security Policy" in note.text and problems.append(note.text))
    yield tab
    context.close()
    assert not problems
