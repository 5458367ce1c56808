"""`webref remove` with patterns and ages."""

import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from webref.cli.commands.remove import command
from webref.model.errors import NotFoundError
from webref.store.index import Index
from webref.store.reissue import amend_manifest

AGES = {"19.1.7": 400, "base-a": 20, "patch-a": 20, "patch-b": 13.9, "Patch-c": 14.1}


@pytest.fixture
def index(mini, tmp_path):
    for name, days in AGES.items():
        shutil.copytree(mini.folder, tmp_path / name)
        created = (datetime.now(UTC) - timedelta(days=days)).isoformat()
        amend_manifest(tmp_path / name, mini.manifest, created=created)
    return Index(tmp_path)


def remove(index, *arguments):
    return CliRunner().invoke(command, [*arguments, "--index", str(index.folder)])


@pytest.mark.parametrize(
    ("arguments", "removed"),
    [
        ("patch-* --older-than 14", {"patch-a", "Patch-c"}),
        ("patch-* base-* --older-than 15", {"patch-a", "base-a"}),
        ("PATCH-*", {"patch-a", "patch-b", "Patch-c"}),
        ("*-a patch-a 19.1.7", {"patch-a", "base-a", "19.1.7"}),
        ("* --older-than 0", set(AGES)),
        ("patch-b --older-than 14", set()),
        ("nothing-*", set()),
        ("patch-?* [p]atch*", set()),
    ],
)
def test_what_is_removed(index, arguments, removed):
    done = remove(index, *arguments.split())
    assert (done.exit_code, set(AGES) - set(index.names())) == (0, removed)
    assert sorted(done.stdout.splitlines()) == sorted(f"{name} is removed" for name in removed)
    assert ("nothing is removed" in done.stderr) == (not removed)


def test_a_mistake_removes_nothing(index):
    assert isinstance(remove(index, "patch-*", "bsae-a").exception, NotFoundError)
    assert [remove(index, "*", "--older-than", days).exit_code for days in ("-1", "nan", "two")] == [2] * 3
    assert set(index.names()) == set(AGES)


def test_a_damaged_snapshot_is_as_old_as_its_folder_and_other_folders_are_left(index):
    for name in ("patch-a", "patch-b"):
        (index.folder / name / "snapshot.sqlite").write_bytes(b"")
    (index.folder / "patch-notes").mkdir()
    for name in ("patch-b", "patch-notes"):
        os.utime(index.folder / name, (0, 0))
    assert remove(index, "patch-*", "--older-than", "30").stdout == "patch-b is removed\n"
    assert (index.folder / "patch-notes").is_dir()
