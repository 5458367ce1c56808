"""A copy of one of LLVM's targets under another name."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from webref.indexer.passes.compiling import compiled_units
from webref.sources.corpus import plan_corpus
from webref.sources.locate import open_source
from webref.sources.request import Request
from webref.store.snapshot import Snapshot


@pytest.fixture
def fork(whole_tree, tmp_path):
    tree = shutil.copytree(whole_tree, tmp_path / "tree")
    with (tree / "llvm/lib/Target/Toy/Toy.td").open("a") as root:
        root.write("class MSP430Inst;\n")
    return tree


def test_it_is_compiled_with_the_triple_of_its_original(fork, toy_tblgen):
    (fork / "llvm/CMakeLists.txt").write_text(
        "set(LLVM_VERSION_MAJOR 19)\nset(LLVM_VERSION_MINOR 1)\nset(LLVM_VERSION_PATCH 0)\n"
    )
    request = Request(str(fork), targets=("Toy",), tblgen=toy_tblgen)
    (unit,) = compiled_units(plan_corpus(open_source(request, print), request, print))
    assert (unit.name, unit.known_target.triple) == ("Toy", "msp430")


def test_in_an_older_snapshot_it_is_known_from_its_stored_files(fork, toy_tblgen, build):
    folder = build(fork, "--target", "Toy", "--quick", "--tblgen", toy_tblgen).folder
    with closing(sqlite3.connect(folder / "snapshot.sqlite")) as database, database:
        manifest = json.loads(database.execute("SELECT json FROM manifest").fetchone()[0])
        assert [unit.pop("known_as") for unit in manifest["units"]][-1] == "MSP430"
        database.execute("UPDATE manifest SET json = ?", [json.dumps(manifest)])
    assert Snapshot(folder).unit("Toy").known_as == "MSP430"
