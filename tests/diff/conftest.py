import shutil
import subprocess
from functools import partial

import pytest

from webref.sources.request import Request
from webref.sources.tblgen import dump_records
from webref.sources.td_units import td_units
from webref.sources.tools import Tblgen
from webref.sources.tree import FolderTree
from webref.tablegen.digests import add_digests
from webref.tablegen.evaluate import evaluate
from webref.tracing.records import Side

TOY = "llvm/lib/Target/Toy"
INTRINSICS = "llvm/include/llvm/IR/IntrinsicsToy.td"
BUILTINS = "clang/include/clang/Basic/BuiltinsToy.def"

LONG = """\
class Far { int Distance = 1; }
def Trojan { string Text = "plain"; }
class NoCapture<int position> : IntrinsicProperty { int ArgNo = !add(position, 1); }
def Swapped { list<IntrinsicProperty> Traits = [ImmArg<0>]; }
multiclass Early { def _only; }
""" + "".join(f"def Row{line} : Far;\n" for line in range(6, 901))

# What each version of a toy LLVM changes in the one before: a file, a text, and what replaces it.
EDITS = {
    1: [],
    2: [
        ("Long.td", "class Far", "// Two more\n// lines.\nclass Far"),
        ("Long.td", '"plain"', '"pl\u202eain\U000e0041"'),
        ("Long.td", "[ImmArg<0>]", "[NoCapture<0>]"),
        ("Long.td", "multiclass Early", "multiclass Late"),
        ("Long.td", "def Row100 : Far;", "def Another;"),
        ("Toy.td", '"small", []', '"tiny", []'),
        ("Toy.td", "def HasMul", 'def FeatureDiv : SubtargetFeature<"div", "Divides">;\ndef HasMul'),
        ("Toy.td", 'def LOAD : TwoRegisters<"load"', 'def PEEK : TwoRegisters<"peek"'),
        ("Toy.td", '"add", 0x11', '"add", 0x13'),
        ("Toy.td", "  def _wide :", "  // The wide one.\n  def _wide  :"),
        (INTRINSICS, "int_toy_lane", "int_toy_thread"),
        (INTRINSICS, "[word_ty], [word_ty, word_ty]", "[word_ty], [word_ty, quad_ty]"),
        (BUILTINS, "__builtin_toy_fence", "__builtin_toy_barrier"),
        (BUILTINS, '"ff"', '"dd"'),
    ],
    3: [
        ("Toy.td", '"peek"', '"glance"'),
        ("Toy.td", '"large", [FeatureMul]', '"large", [FeatureMul, FeatureDiv]'),
        ("Toy.td", "op, 1>", "op, 0>"),
        ("Long.td", "Distance = 1", "Distance = 2"),
    ],
}


@pytest.fixture(scope="session")
def releases(build, fixtures, toy_tblgen, tmp_path_factory):
    """Snapshots v1, v2 and v3 in one index, by their numbers. Each is a commit, so it has an upstream."""
    root = tmp_path_factory.mktemp("releases")
    tree, target = root / "tree", root / "tree" / TOY
    for folder in ("llvm/include", "clang/include"):
        shutil.copytree(fixtures / "intrinsics" / folder, tree / folder)
    shutil.copytree(fixtures / "mini", target)
    included = 'include "llvm/IR/Intrinsics.td"\ninclude "Long.td"\n'
    (target / "Mini.td").rename(target / "Toy.td")
    (target / "Toy.td").write_text(included + (target / "Toy.td").read_text())
    (target / "Long.td").write_text(LONG)
    (target / "CMakeLists.txt").write_text(
        "set(LLVM_TARGET_DEFINITIONS Toy.td)\ntablegen(LLVM ToyGenInstrInfo.inc -gen-instr-info)\n"
    )
    git = ["git", "-C", tree, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    snapshots = {}
    for minor, edits in EDITS.items():
        (tree / "llvm/CMakeLists.txt").write_text(
            f"set(LLVM_VERSION_MAJOR 19)\nset(LLVM_VERSION_MINOR {minor})\n"
        )
        for path, old, new in edits:
            file = tree / path if "/" in path else target / path
            assert old in file.read_text()
            file.write_text(file.read_text().replace(old, new))
        subprocess.run([*git, "add", "."], check=True)
        subprocess.run([*git, "commit", "-qm", str(minor)], check=True)
        options = ("--target", "Toy", "--quick", "--tblgen", toy_tblgen)
        snapshots[minor] = build(tree, *options, name=f"v{minor}", index=root / "index")
    return snapshots


@pytest.fixture(scope="session")
def host(releases, serve):
    return serve(releases[2]).removesuffix("/v2")


@pytest.fixture(scope="session")
def side(tool, tmp_path_factory):
    """side(text) gives what the tracer needs of a tree with that T.td, and its records."""

    def read(text, *major, **others):
        folder = tmp_path_factory.mktemp("tree")
        for name, each in {"T": text, **others}.items():
            (folder / f"{name}.td").write_text(each)
        tree = FolderTree(folder.resolve())
        (unit,) = td_units(tree, Request(str(folder), td=("T.td",)))
        records = evaluate(unit, tree, partial(dump_records, Tblgen(tool("llvm-tblgen", *major), "")))
        add_digests(records)
        return Side(
            unit, tree, records.get, lambda name: [each.name for each in records.of_class(name)]
        ), records

    return read
