"""What `webref index`, `list` and `remove` do to an index, also when they are interrupted."""

import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from webref.cli.main import cli
from webref.store.index import Index


@pytest.fixture
def tree(fixtures, tmp_path):
    return shutil.copytree(fixtures / "mini", tmp_path / "tree")


@pytest.fixture
def index(mini, tmp_path):
    """An index that already holds the snapshot `mini`."""
    return shutil.copytree(mini.folder.parent, tmp_path / "index")


@pytest.fixture
def arguments(tree, index):
    return lambda name, *more: ["index", tree, "--td", "Mini.td", "--name", name, "--index", index, *more]


def start(arguments):
    command = [sys.executable, "-m", "webref", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_refused(done, *words):
    assert done.returncode == 2, done.stderr
    message = done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert all(word in message for word in words), message


def assert_serves(api, index, name):
    snapshot = Index(index).open(name)
    assert api(snapshot, "record/Mini/LOAD")["fields"]["mayLoad"]["value"] == "1"
    assert api(snapshot, "search", q="refs:BothWidths")["total_lines"] == 3


def test_the_same_input_again_changes_nothing(webref, arguments, index):
    assert "is published" in webref(*arguments("new")).stdout
    before = contents(index)
    assert "is up to date" in webref(*arguments("new")).stdout
    assert contents(index) == before


def test_other_bytes_under_a_used_name_are_refused_even_after_remove(webref, arguments, tree, index):
    with (tree / "Mini.td").open("a") as source:
        source.write("def Extra;\n")
    assert_refused(webref(*arguments("mini")), "Mini.td", "--force", "--name")
    assert_refused(webref(*arguments("MINI")), "case")
    assert webref("remove", "mini", "--index", index).returncode == 0
    assert "mini" not in webref("list", "--index", index).stdout
    assert_refused(webref(*arguments("mini")), "Mini.td", "--force")
    assert webref(*arguments("mini", "--force")).returncode == 0
    assert Index(index).open("mini").records.get("Mini", "Extra")
    assert "mini" in webref("list", "--index", index).stdout


def test_a_used_name_can_gain_a_unit_under_a_new_build_but_not_lose_one(webref, arguments, tree, index, api):
    first = Index(index).open("mini")
    (tree / "More.td").write_text("def More;\n")
    assert webref(*arguments("mini", "--td", "More.td")).returncode == 0
    second = Index(index).open("mini")
    assert [unit.name for unit in second.manifest.units] == ["Mini", "More"]
    assert second.manifest.build_id != first.manifest.build_id
    assert [folder.name for folder in second.folder.glob("search-*")] == [second.search_folder.name]
    assert first.records.get("Mini", "LOAD"), "a reader of the old build is not disturbed"
    assert_serves(api, index, "mini")
    assert_refused(webref(*arguments("mini")), "would lose the unit More")


def test_a_folder_that_is_no_snapshot_is_never_replaced_or_removed(webref, arguments, index):
    (index / "notes").mkdir()
    (index / "notes" / "keep.txt").write_text("mine")
    assert_refused(webref(*arguments("notes")), "not a snapshot")
    assert_refused(webref("remove", "notes", "--index", index), "no snapshot")
    assert (index / "notes" / "keep.txt").read_text() == "mine"


def test_a_tablegen_error_names_its_line_and_leaves_the_index_alone(webref, arguments, tree, index):
    before = contents(index)
    (tree / "Base.td").write_text("\n\ndef A : Missing;\n")
    assert_refused(webref(*arguments("broken")), "Base.td:3", "Missing")
    assert contents(index) == before


STAGES = ["Evaluate", "Catalogue", "Link symbols", "Write the snapshot"]


@pytest.mark.parametrize(
    ("stage", "how"), [*((s, signal.SIGKILL) for s in STAGES), ("Evaluate", signal.SIGINT)]
)
def test_a_killed_indexer_harms_nothing_and_the_next_run_clears_up(webref, arguments, index, api, stage, how):
    with start(arguments("mini", "--force")) as indexer:
        assert any(line.startswith(stage) for line in indexer.stderr)
        indexer.send_signal(how)
        # The pipes close only when the workers have ended too.
        assert "Traceback" not in indexer.communicate(timeout=60)[1]
    assert_serves(api, index, "mini")
    assert webref(*arguments("mini")).returncode == 0
    assert sorted(path.name for path in index.iterdir()) == [".lock", ".names", "mini"]
    assert len(list((index / "mini").iterdir())) == 2


@pytest.mark.parametrize("survived", range(3))
def test_an_end_between_the_renames_of_publishing_harms_nothing(index, api, monkeypatch, survived):
    """`repair` publishes as `index` does: the claim, the search folder, then the database."""
    allowance = iter(range(survived))

    def mortal(rename):
        return lambda path, target: sys.exit(9) if next(allowance, None) is None else rename(path, target)

    with monkeypatch.context() as patch:
        for name in ("rename", "replace"):
            patch.setattr(Path, name, mortal(getattr(Path, name)))
        with pytest.raises(SystemExit, match="9"):
            cli.main(["repair", "--index", str(index)], standalone_mode=False)
    assert_serves(api, index, "mini")
    cli.main(["repair", "--index", str(index)], standalone_mode=False)
    assert_serves(api, index, "mini")
    assert len(list((index / "mini").iterdir())) == 2


def test_a_crash_of_tblgen_is_named_and_harms_nothing(webref, arguments, index, tmp_path):
    tblgen = tmp_path / "tblgen"
    tblgen.write_text('#!/bin/sh\n[ "$1" = --version ] && echo "LLVM version 19.0.0" || kill -SEGV $$\n')
    tblgen.chmod(0o755)
    before = contents(index)
    assert_refused(webref(*arguments("mini", "--force", "--tblgen", tblgen)), "crashed", "--tblgen")
    assert contents(index) == before


def test_a_full_disk_is_named_and_harms_nothing(webref, arguments, index):
    before = contents(index)
    done = webref(
        *arguments("new"), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000,) * 2)
    )
    assert_refused(done, "space")
    assert contents(index) == before
    assert webref(*arguments("new")).returncode == 0


def test_two_indexers_at_once_both_publish(arguments, index, api):
    indexers = [start(arguments(name)) for name in ("one", "two")]
    deadline = time.monotonic() + 120
    while any(indexer.poll() is None for indexer in indexers) and time.monotonic() < deadline:
        assert_serves(api, index, "mini")
        time.sleep(0.2)
    assert [indexer.communicate()[0].split()[1:3] for indexer in indexers] == [["is", "published:"]] * 2
    for name in ("one", "two"):
        assert_serves(api, index, name)


def test_a_full_run_replaces_a_quick_snapshot_but_not_the_reverse(webref, arguments, index):
    assert "is published" in webref(*arguments("new", "--quick")).stdout
    assert Index(index).open("new").manifest.quick
    assert "is published" in webref(*arguments("new")).stdout
    assert "is up to date" in webref(*arguments("new", "--quick")).stdout
    assert "is up to date" in webref(*arguments("new", "--quick", "--force")).stdout
    assert not Index(index).open("new").manifest.quick
