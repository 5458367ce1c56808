"""A tree with the shape of llvm-project, and a cache of each test's own."""

import hashlib
import io
import subprocess
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from webref.sources import official_archives
from webref.sources.corpus import plan_corpus
from webref.sources.locate import open_source
from webref.sources.request import Request

FILES = {
    "llvm/CMakeLists.txt": """
        set(LLVM_VERSION_MAJOR 19)
        set(LLVM_VERSION_MINOR 1)
        set(LLVM_VERSION_PATCH 7)
    """,
    "llvm/include/llvm/IR/Intrinsics.td": "def int_toy;\n",
    "llvm/include/llvm/IR/CMakeLists.txt": """
        set(LLVM_TARGET_DEFINITIONS Intrinsics.td)
        tablegen(LLVM IntrinsicEnums.inc -gen-intrinsic-enums)
        tablegen(LLVM IntrinsicsTY.h -gen-intrinsic-enums -intrinsic-prefix=ty)
        tablegen(LLVM IntrinsicsOther.h -gen-intrinsic-enums -intrinsic-prefix=other)
    """,
    "llvm/lib/Target/Toy/CMakeLists.txt": """
        set(LLVM_TARGET_DEFINITIONS TY.td)
        # tablegen(LLVM Unused.inc -gen-searchable-tables)
        tablegen(LLVM TYGenAsmWriter.inc -gen-asm-writer)
        tablegen(LLVM TYGenInstrInfo.inc -gen-instr-info
                 -extra="1")
        set(LLVM_TARGET_DEFINITIONS TYGISel.td)
        tablegen(LLVM TYGenGlobalISel.inc -gen-global-isel)
    """,
    "llvm/lib/Target/Toy/TY.td": 'include "llvm/IR/Intrinsics.td"\ndef ADD;\n',
    "llvm/lib/Target/Toy/TYGISel.td": 'include "TY.td"\n',
    "llvm/lib/Target/Toy/MC/Émitter (old).cpp": "int x;\n",
    "llvm/lib/Target/Toy/README.txt": "not browsable\n",
    "llvm/lib/Object/Unread.cpp": "int y;\n",
    "llvm/test/MC/Toy/add.s": "add\n",
    "clang/lib/Sema/OpenCLBuiltins.td": "def Builtin;\n",
    "clang/include/clang/Basic/BuiltinsTY.def": "// a list\n",
    "clang/include/clang/Basic/BuiltinsOther.def": "// a list\n",
}


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "llvm-project"
    for path, text in FILES.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return root


@pytest.fixture(scope="session")
def tblgen(tool):
    """Of the version that the project states."""
    return tool("llvm-tblgen", 19)


@pytest.fixture
def cache(tblgen, tmp_path, monkeypatch):
    """It depends on `tblgen` so that the tool is installed in the lasting cache."""
    monkeypatch.setenv("WEBREF_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def plan(tblgen):
    """plan(source, rev="HEAD") is the Corpus; of the target Toy unless told otherwise."""

    def run(source, **options):
        defaults = {"tblgen": tblgen, "targets": () if "td" in options else ("Toy",)}
        request = Request(str(source), **(defaults | options))
        return plan_corpus(open_source(request, print), request, print)

    return run


@pytest.fixture
def tarball(project, tmp_path):
    """tarball(*members) packs the project, and then empty files or links."""

    def pack(*members, folder=project):
        path = tmp_path / "release.tar.xz"
        with tarfile.open(path, "w:xz", preset=0) as tar:
            tar.add(folder, "top.src")
            for name, link in members:
                member = tarfile.TarInfo(name)
                member.type, member.linkname = (tarfile.SYMTYPE, link) if link else (tarfile.REGTYPE, "")
                tar.addfile(member, io.BytesIO())
        return path

    return pack


@pytest.fixture
def git(project):
    def run(*arguments):
        identity = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "commit.gpgsign=false",
        ]
        done = subprocess.run(
            ["git", *identity, *arguments], cwd=project, capture_output=True, text=True, check=True
        )
        return done.stdout.strip()

    (project / ".gitattributes").write_text("*.td export-ignore\n")
    (project / ".gitignore").write_text("Ignored.h\n")
    run("init")
    run("add", ".")
    run("commit", "-m", "base")
    return run


class Releases(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(self.server.body)


@pytest.fixture
def listed(tmp_path, monkeypatch):
    """listed("19.1.7", "tag", body) adds to the list of official archives, which starts empty."""

    def add(version, kind, body):
        with file.open("a") as rows:
            rows.write(f"{version} {kind} {hashlib.sha256(body).hexdigest()[:32]}\n")

    file = tmp_path / "official.txt"
    file.touch()
    monkeypatch.setattr(official_archives, "_LIST", file)
    return add


@pytest.fixture
def server(tarball, listed, monkeypatch):
    """A mirror that serves the project under any name, and as the official archive of 19.1.7."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Releases) as server:
        server.asked, server.status, server.body, server.withheld = [], 200, tarball().read_bytes(), 0
        listed("19.1.7", "release", server.body)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("WEBREF_RELEASES_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()
