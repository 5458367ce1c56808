"""Which release a major version or no name at all stands for, and the manuals that `webref run` adds."""

import hashlib
import shutil
from dataclasses import replace

import pytest
from werkzeug import Response

from webref.cli.main import cli
from webref.manuals import loading
from webref.model.descriptions.passages import VendorManual
from webref.model.errors import WebrefError
from webref.sources import tools
from webref.sources.default_release import default_release
from webref.sources.programs import ProgramError
from webref.sources.request import Request
from webref.store.index import Index
from webref.web import server

pytestmark = pytest.mark.usefixtures("cache")


@pytest.fixture
def mirror(serve, monkeypatch):
    """Of releases and manuals. It serves `files` by their base names, and notes what is `asked`."""

    def app(environ, start):
        app.asked.append(name := environ["PATH_INFO"].rpartition("/")[2])
        return Response(app.files.get(name), 200 if name in app.files else 404)(environ, start)

    app.files, app.asked = {}, []
    url = serve(app)
    for variable in ("WEBREF_RELEASES_URL", "WEBREF_MANUALS_URL"):
        monkeypatch.setenv(variable, url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return app


@pytest.fixture
def release(mirror, project, tarball, listed):
    def publish(version):
        parts = zip(("MAJOR", "MINOR", "PATCH"), version.split("."), strict=True)
        (project / "llvm/CMakeLists.txt").write_text(
            "".join(f"set(LLVM_VERSION_{n} {v})\n" for n, v in parts)
        )
        mirror.files[f"llvm-project-{version}.src.tar.xz"] = body = tarball().read_bytes()
        listed(version, "release", body)

    return publish


@pytest.fixture
def conda(monkeypatch):
    """The major versions that conda-forge has tools of. The machine has none."""

    def ask(action, spec):
        assert action == "solve", "nothing is installed before the source is there"
        if int(spec.rpartition("=")[2]) not in offered:
            raise ProgramError("no candidates")

    offered = set()
    monkeypatch.setattr(tools, "_ask_conda", ask)
    monkeypatch.setattr(tools, "installed_tool", lambda name, major: None)
    return offered


def choose(**options):
    return default_release(Request("", **options), print)


def test_the_newest_with_both_source_and_tools_is_taken_and_remembered(release, mirror, conda, capsys):
    for version in ("19.1.7", "21.1.8", "23.1.1"):
        release(version)
    conda.update({19, 21, 22})
    assert choose() == "21.1.8"
    assert "this is LLVM 21.1.8" in capsys.readouterr().out
    assert not [name for name in mirror.asked if "-23." in name]
    conda.add(23)
    mirror.asked.clear()
    assert (choose(), mirror.asked) == ("21.1.8", [])


def test_a_major_that_is_still_getting_releases_is_sought_from_the_top(release, mirror, conda):
    release("23.1.1")
    release("23.1.3")
    conda.add(23)
    assert choose() == "23.1.3"


def test_a_given_tblgen_decides(release, conda, tblgen):
    release(version := f"{tools.tool_major(tblgen)}.1.7")
    release("23.1.1")
    conda.add(23)
    assert choose(tblgen=tblgen) == version


def test_without_tools_nothing_is_downloaded(release, mirror, conda, plan):
    release("23.1.1")
    with pytest.raises(WebrefError, match="no release of LLVM has both source and tools"):
        choose()
    with pytest.raises(WebrefError, match=r"llvm-tblgen 23 is not on PATH.*--tblgen"):
        plan("23", tblgen=None)
    assert mirror.asked == []


@pytest.fixture
def run(release, project, fixtures, tblgen, tmp_path, monkeypatch):
    """run(SOURCE, options) is `webref run` without its server, on a tree with the units AMDGPU and RISCV."""

    def start(*arguments):
        units = ("--td", "AMDGPU=toy/Gpu.td", "--td", "RISCV=toy/Cpu.td", "--tblgen", tblgen)
        cli.main(
            list(map(str, ("run", *arguments, *units, "--quick", "--index", index))), standalone_mode=False
        )
        snapshot = Index(index).open("latest")
        notices = [notice.text for notice in snapshot.manifest.notices if "downloaded" in notice.text]
        return {manual.unit for manual in snapshot.facts.all(VendorManual)}, notices

    index = tmp_path / "index"
    shutil.copytree(fixtures / "manuals/tree", project / "toy")
    release(f"{tools.tool_major(tblgen)}.1.7")
    monkeypatch.setattr(server, "serve", lambda *arguments, **options: None)
    return start


@pytest.fixture
def amd(fixtures, tmp_path, monkeypatch):
    """The name and the bytes of AMD's manual, which is pinned to the fixture's."""
    shutil.make_archive(tmp_path / "amd", "zip", fixtures / "manuals/amd")
    body, pinned = (tmp_path / "amd.zip").read_bytes(), loading.PINNED["amd"]
    monkeypatch.setitem(loading.PINNED, "amd", replace(pinned, digest=hashlib.sha256(body).hexdigest()))
    return {pinned.url.rpartition("/")[2]: body}


def test_a_release_gets_its_targets_manuals_and_a_notice_for_a_missing_one(run, mirror, amd):
    mirror.files.update(amd)
    units, notices = run()
    assert units == {"AMDGPU"}
    assert ["RISCV could not be downloaded (HTTP 404)" in notice for notice in notices] == [True]
    assert "OpenCL_C.txt" not in mirror.asked


def test_a_missing_manual_is_tried_again_only_when_it_is_named(run, mirror, amd):
    assert len(run()[1]) == 2
    mirror.files.update(amd)
    mirror.asked.clear()
    assert (run()[0], mirror.asked) == (set(), [])
    units, notices = run("--manual", "amd,riscv")
    assert (units, len(notices), len(mirror.asked)) == ({"AMDGPU"}, 1, 2)


def test_none_and_a_folder_get_no_manual(run, mirror, amd, project):
    mirror.files.update(amd)
    assert run(project) == run("--manual", "None") == (set(), [])
    assert [name for name in mirror.asked if not name.startswith("llvm-project-")] == []
