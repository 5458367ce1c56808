"""The cache's trees and blobs stay bounded, however many revisions are indexed."""

import os
import time

import pytest

ROOT = "llvm/lib/Target/Toy/TY.td"


@pytest.fixture
def push(plan, project, git, cache):
    """push(number) commits a change and reads it with --rev. It gives the tree's folder."""

    def run(number):
        (project / ROOT).write_text(f"def Push{number};\n")
        git("commit", "-am", "push")
        return plan(project, rev="HEAD", quick=True).tree.root

    return run


def idle(tree, hours):
    os.utime(tree, (time.time() - hours * 3600,) * 2)
    return tree


def test_old_trees_go_with_their_own_blobs_and_locks(push, plan, project, cache):
    trees = [idle(push(number), 100 - number) for number in range(16)]
    assert plan(project, rev="HEAD~15", quick=True).tree.root == trees[0]  # a base that is still in use
    trees += [push(16), push(17)]
    kept = {trees[0], *trees[3:]}
    assert {path for path in (cache / "trees").iterdir() if path.suffix != ".lock"} == kept
    assert len(list(cache.glob("trees/*.lock"))) == 16
    assert sum(blob.read_text().startswith("def Push") for blob in (cache / "blobs").iterdir()) == 16
    assert plan(project, rev="HEAD~16", quick=True).read(ROOT) == b"def Push1;\n"


def test_the_size_is_bounded_but_a_tree_in_use_stays(push, cache):
    old, recent = push(0), push(1)
    with (recent / "large").open("wb") as file:
        file.truncate(5 << 30)
    killed = cache / "trees/.killed.partial"
    killed.mkdir()
    idle(old, 7), idle(killed, 7), idle(recent, 5)
    newest = push(2)
    assert [tree.exists() for tree in (old, killed, recent, newest)] == [False, False, True, True]
