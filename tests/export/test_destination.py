"""An earlier export is replaced only by a whole one, and nothing else is ever replaced."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest


@pytest.fixture
def earlier(site, tmp_path):
    return shutil.copytree(site, tmp_path / "site")


@contextmanager
def exporting(snapshot, folder):
    """The command, once its workers have written something."""
    command = [sys.executable, "-m", "webref", "export", folder, "--index", snapshot.folder.parent]
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, **options) as process:
        try:
            assert any(line.endswith(" s\n") for line in process.stderr)
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def test_an_earlier_export_is_replaced_whole(export, mini, earlier, tmp_path):
    (earlier / ".DS_Store").touch()
    done = export(mini, earlier)
    assert f"open {earlier / 'index.html'}" in done.stdout
    assert "Records: " in done.stderr
    assert (earlier / "xref" / "Mini.td.html").exists()
    assert not (earlier / "intrinsic").exists()
    assert list(tmp_path.iterdir()) == [earlier]


@pytest.mark.parametrize("stranger", ["notes.txt", "xref/notes.html", ".git/HEAD"])
def test_a_folder_with_anything_else_is_refused(export, mini, earlier, contents, stranger):
    (earlier / stranger).parent.mkdir(exist_ok=True)
    (earlier / stranger).write_text("mine")
    before = contents(earlier)
    assert stranger in export(mini, earlier, status=2).stderr
    assert contents(earlier) == before


@pytest.mark.parametrize(
    ("file", "arguments"), [("site/index.html", []), ("site", []), ("site.zip", ["--zip"])]
)
def test_what_is_no_export_is_kept(export, mini, tmp_path, contents, file, arguments):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("mine")
    assert len(export(mini, tmp_path / "site", *arguments, status=2).stderr.splitlines()) == 1
    assert contents(tmp_path) == {file: b"mine"}


@pytest.mark.parametrize(("arguments", "largest_file"), [([], 20_000), (["--zip"], 60_000)])
def test_a_write_that_fails_leaves_the_earlier_export(
    export, mini, tmp_path, contents, arguments, largest_file
):
    """A limit on a file's size stands for a full disk. It stops a worker, or the writing of the archive."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    export(mini, tmp_path / "site", *arguments)
    before = contents(tmp_path)
    done = export(mini, tmp_path / "site", *arguments, status=2, preexec_fn=limit)
    assert "free some space" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_the_earlier_export(sample, earlier, tmp_path, contents, stop):
    before = contents(tmp_path)
    with exporting(sample, earlier) as process:
        os.killpg(process.pid, stop)
        assert "Traceback" not in process.stderr.read()
        assert process.wait() == 130
    assert contents(tmp_path) == before


def test_a_killed_export_leaves_no_worker_and_is_cleared_away(export, sample, mini, earlier, contents):
    before = contents(earlier)
    with exporting(sample, earlier) as process:
        os.killpg(process.pid, signal.SIGSTOP)
        assert "another webref" in export(mini, earlier, status=2).stderr
        assert len(psutil.Process(process.pid).children()) >= 2
        process.kill()
        os.killpg(process.pid, signal.SIGCONT)
        process.stderr.read()  # it ends once every worker has
    assert contents(earlier) == before
    export(mini, earlier)
    assert list(earlier.parent.iterdir()) == [earlier]
