"""What the kernel lets a confined program do. Python stands in for a compiler that has gone wrong."""

import os
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from webref.tools.confinement import own_files, why_unavailable
from webref.tools.runner import run_tool

PYTHON = Path(sys.executable).resolve()


@pytest.fixture(scope="module")
def rules():
    assert not why_unavailable()
    own = own_files(PYTHON)
    return replace(own, readable=(*own.readable, Path(os.__file__).parent))


def attempt(code, rules):
    start = "import os, sys, _socket as socket\nsys.stdin.read()"
    program = f"{start}\ntry: {code}\nexcept OSError as e: print(e.errno)"
    run = run_tool(PYTHON, ["-ISc", f"{program}\nelse: print('done')"], "input", confinement=rules)
    assert run.status == 0, run.stderr
    return run.stdout.strip()


@pytest.mark.parametrize(
    "code",
    [
        "open(FILE).read()",
        "os.listdir(FOLDER)",
        "open(FILE, 'a').write('x')",
        "open(FOLDER + '/new', 'x')",
        "os.truncate(FILE, 0)",
        "os.chmod(FILE, 0o777)",
        "os.rename(FILE, FILE + '2')",
        "os.unlink(FILE)",
        "os.fork() or os._exit(0)",
        "os.waitpid(os.posix_spawn(sys.executable, ['python', '-ISc', ''], {}), 0)",
    ],
)
def test_it_touches_no_file_and_starts_no_process(code, rules, tmp_path):
    file = tmp_path / "private"
    file.write_text("private")
    before = file.stat()
    code = code.replace("FILE", repr(str(file))).replace("FOLDER", repr(str(tmp_path)))
    assert attempt(code, rules).isdecimal()
    assert list(tmp_path.iterdir()) == [file]
    assert file.stat().st_ctime_ns == before.st_ctime_ns
    assert attempt(code, None) == "done"


def test_it_cannot_change_a_file_that_it_may_read(rules, tmp_path):
    (file := tmp_path / "header").write_text("kept")
    reading = replace(rules, readable=(*rules.readable, tmp_path))
    assert attempt(f"open({str(file)!r}).read()", reading) == "done"
    assert attempt(f"os.open({str(file)!r}, os.O_RDONLY | os.O_TRUNC)", reading).isdecimal()
    assert file.read_text() == "kept"


def test_it_cannot_become_a_program_that_it_may_read(rules, tmp_path):
    (script := tmp_path / "script").write_text(f"#!{PYTHON} -IS\nprint('done')")
    script.chmod(0o755)
    code = f"os.execv({str(script)!r}, ['script'])"
    assert attempt(code, replace(rules, readable=(*rules.readable, tmp_path))).isdecimal()
    assert attempt(code, None) == "done"


@pytest.mark.parametrize(
    ("family", "kind"),
    [("AF_INET", "SOCK_STREAM"), ("AF_INET", "SOCK_DGRAM"), ("AF_UNIX", "SOCK_STREAM")],
)
def test_it_reaches_no_listener(family, kind, rules, tmp_path_factory):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else str(tmp_path_factory.mktemp("s") / "s"))
        if kind == "SOCK_STREAM":
            listener.listen()
        code = f"socket.socket(socket.{family}, socket.{kind}).connect({listener.getsockname()!r})"
        assert attempt(code, rules).isdecimal()
        assert attempt(code, None) == "done"


def test_it_signals_no_other_process(rules):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        assert attempt(f"os.kill({other.pid}, 0)", rules).isdecimal()
        assert attempt(f"os.kill({other.pid}, 0)", None) == "done"


def test_it_sees_nothing_of_the_environment(rules, monkeypatch):
    monkeypatch.setenv("PRIVATE", "yes")
    assert attempt("print(os.environ.get('PRIVATE'))", rules).split() == ["None", "done"]


def test_once_sealed_it_cannot_tell_what_exists(rules, tmp_path):
    paths = (os.__file__, tmp_path, tmp_path / "absent")
    codes = [f"os.open({str(path)!r}, os.O_RDONLY)" for path in paths]
    assert len({attempt(code, rules) for code in codes}) == len(paths)
    assert {attempt(code, replace(rules, is_sealed=True)) for code in codes} == {"24"}
