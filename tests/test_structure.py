"""Rules for webref's imports that import-linter's contracts cannot state."""

import graphlib
import os
import shutil
import subprocess
import sys

import grimp
import pytest

from webref.indexer.pipeline import NOT_INDEXING


@pytest.fixture(scope="module")
def imports():
    """Also those inside a function, and those that only a type checker follows."""
    return grimp.build_graph("webref", cache_dir=None)


def test_no_modules_import_each_other_in_a_circle(imports):
    graph = {module: imports.find_modules_directly_imported_by(module) for module in imports.modules}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(graph)  # or a CycleError


def test_the_indexer_imports_nothing_that_its_fingerprint_leaves_out(imports):
    used = {module.split(".")[1] for module in imports.find_upstream_modules("webref.indexer.pipeline")}
    assert {"search", "targets"} <= used
    assert not used & NOT_INDEXING


def test_changed_data_puts_a_snapshot_out_of_date_and_a_changed_page_does_not(
    fixtures, tmp_path, pytestconfig
):
    copy = shutil.copytree(pytestconfig.rootpath / "webref", tmp_path / "webref")
    command = (
        sys.executable,
        "-m",
        "webref",
        "index",
        fixtures / "mini",
        "--td",
        "Mini.td",
        "--index",
        "index",
    )

    def index_after_changing(pattern):
        with next(copy.glob(pattern)).open("a") as file:
            file.write("\n")
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True)

    assert "is published" in index_after_changing("web/app.py")
    assert "is up to date" in index_after_changing("templates/**/*.html")
    assert "is published" in index_after_changing("targets/*.toml")
