import shutil

import pytest

from webref.store.index import Index

LONG = " + ".join(["1"] * 3000)
# Each file defines `Target` in its first line, and uses it at the end of its second.
AWKWARD = {
    "crlf.h": b"struct Target;\r\nTarget *a;\r\n",
    "bom.h": b"\xef\xbb\xbfstruct Target; Target *b0;\nTarget *b;\n",
    "latin.h": b"struct Target;\n/* caf\xe9 \xff */ Target *c;\n",
    "wide.h": 'struct Target;\nchar *s = "é😀<&>"; /* 日本 */ Target *d;\n'.encode(),
    "tabs.h": b"struct Target;\n\t\tint\ti;\tTarget *e;\n",
    "feed.h": b"struct Target;\x0c\n\x0c /* \x0b \r \xe2\x80\xa8 */ Target *f;\n",
    "long.h": f"struct Target;\nint n = {LONG}; Target *g;".encode(),
    "crlf.td": b"class Target;\r\ndef A : Target;\r\n",
    "bom.td": b"\xef\xbb\xbfclass Target;\ndef A : Target;\n",
    "latin.td": b"class Target;\n/* caf\xe9 \xff */ def A : Target;\n",
    "wide.td": 'class Target;\ndefvar s = "é😀<&>"; /* 日本 */\tdef A : Target;\n'.encode(),
    "feed.td": b"class Target; // \x0c\n/* \x0c \xe2\x80\xa8 */ def A : Target;\n",
    "long.td": f"class Target;\ndefvar n = [{LONG.replace(' +', ',')}]; def A : Target;".encode(),
}


@pytest.fixture(scope="session")
def awkward():
    return AWKWARD


@pytest.fixture(scope="session")
def toy(build, fixtures, tmp_path_factory):
    tree = tmp_path_factory.mktemp("toy") / "tree"
    shutil.copytree(fixtures / "navigation", tree)
    for name, data in AWKWARD.items():
        (tree / name).write_bytes(data)
    (tree / "Broken.td").write_text("class Whole;\nclass Half<int ;\ndef After : Whole;\n")
    return build(tree, "--td", "Toy.td")


@pytest.fixture(scope="session")
def whole_tree(fixtures, tmp_path_factory):
    tree = tmp_path_factory.mktemp("whole") / "tree"
    for folder in ("llvm/include", "clang/include"):
        shutil.copytree(fixtures / "intrinsics" / folder, tree / folder)
    shutil.copytree(fixtures / "whole", tree, dirs_exist_ok=True)
    shutil.copy(fixtures / "mini/Base.td", tree / "llvm/lib/Target/Toy")
    (tree / "llvm/test/MC/Toy/input.o").write_bytes(b"needle\0")
    return tree


@pytest.fixture(scope="session")
def index_whole(webref, whole_tree, toy_tblgen, tmp_path_factory):
    """Under its default name."""

    def run(*options, tree=whole_tree, index=None):
        index = index or tmp_path_factory.mktemp("index")
        done = webref("index", tree, "--target", "Toy", "--tblgen", toy_tblgen, "--index", index, *options)
        assert done.returncode == 0, done.stderr
        return Index(index).open(done.stdout.split()[0])

    return run


@pytest.fixture(scope="session")
def quick(index_whole):
    return index_whole("--quick")


@pytest.fixture(scope="session")
def full(index_whole):
    return index_whole()


@pytest.fixture(scope="session")
def everything(index_whole):
    return index_whole("--all-files")
