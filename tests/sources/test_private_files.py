"""What git ignores or does not track stays out of a snapshot."""

import shutil

import pytest

from webref.model.errors import WebrefError

pytestmark = pytest.mark.usefixtures("cache")

TOY = "llvm/lib/Target/Toy"
UNTRACKED = (f"{TOY}/New.h", f"{TOY}/Unused.td", "llvm/test/MC/Toy/new.s", "llvm/docs/notes/plan.md", ".env")
IGNORED = (f"{TOY}/Ignored.h", "llvm/docs/Ignored.h")


def write(root, *paths):
    for path in paths:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text("// private\n")


def shown(corpus):
    return {*corpus.files, *corpus.wider.digests}


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize(("options", "count"), [({"quick": True}, 2), ({}, 4), ({"all_files": True}, 5)])
def test_only_tracked_files_are_taken(plan, project, git, is_edited, options, count):
    if is_edited:
        (project / TOY / "TY.td").write_text("def SUB;\n")
    before = plan(project, **options)
    write(project, *UNTRACKED, *IGNORED)
    corpus = plan(project, **options)
    assert (shown(corpus), corpus.name) == (shown(before), before.name)
    assert corpus.notices == (
        f"Files that git does not track are left out: {count}. To include one, run `git add -N FILE`.",
    )
    assert not any(map(corpus.read, UNTRACKED + IGNORED))
    assert corpus.tree.walk("llvm/test/MC/Toy") == [
        "llvm/test/MC/Toy/add.s"
    ]  # which examples are quoted from

    git("add", "-N", *UNTRACKED)
    corpus = plan(project, **options)
    assert (len(shown(corpus) - shown(before)), corpus.notices) == (count, ())


def test_what_tblgen_reads_is_taken(plan, project, git):
    write(project, f"{TOY}/New.td", f"{TOY}/Ignored.h")
    (project / TOY / "TY.td").write_text('include "New.td"\ninclude "Ignored.h"\n')
    git("commit", "-am", "include")
    corpus = plan(project)
    assert {f"{TOY}/New.td", f"{TOY}/Ignored.h"} <= shown(corpus)
    assert (corpus.read(f"{TOY}/New.td"), corpus.provenance.commit, corpus.notices) == (
        b"// private\n",
        None,
        (),
    )


def test_a_link_and_its_target_must_both_be_tracked(plan, project, git):
    write(project, ".env")
    (project / TOY / "Tracked.h").symlink_to("../../../../.env")
    git("add", f"{TOY}/Tracked.h")
    (project / TOY / "Untracked.h").symlink_to("TY.td")
    assert not {f"{TOY}/Tracked.h", f"{TOY}/Untracked.h"} & shown(plan(project))


@pytest.mark.parametrize("outer", ["no repository", "repository", "superproject"])
def test_the_nearest_repository_judges(plan, project, git, tmp_path, outer):
    work = tmp_path / "work"
    write(work, "Own.td", "Own.h")
    git("clone", project, work / "inner")
    if outer != "no repository":
        git("init", work)
        git("-C", work, "add", "Own.td", "Own.h")
    if outer == "superproject":
        git("-C", work, "submodule", "add", "./inner", "inner")
        git("-C", work, "commit", "-m", "outer")
    write(work, "Loose.h", "inner/New.h", "inner/Ignored.h")
    files = shown(plan(work, td=("Own.td",), all_files=True))
    assert {"Own.h", f"inner/{TOY}/TY.td", f"inner/{TOY}/README.txt"} <= files
    assert not {"inner/New.h", "inner/Ignored.h"} & files
    assert ("Loose.h" in files) == (outer == "no repository")


def test_a_repository_above_judges_only_a_source_that_it_tracks(plan, project, git):
    write(project, "clang/lib/Sema/New.h")
    assert shown(plan(project / "clang", td=("lib/Sema/OpenCLBuiltins.td",))) == {
        "lib/Sema/OpenCLBuiltins.td"
    }
    unpacked = shutil.copytree(project / "clang", project / "unpacked")
    assert "lib/Sema/New.h" in shown(plan(unpacked, td=("lib/Sema/OpenCLBuiltins.td",)))


def test_a_checkout_that_git_cannot_read_is_refused(plan, project):
    (project / ".git").write_text("gitdir: ../moved/.git/worktrees/one\n")
    with pytest.raises(WebrefError, match="cannot tell which files"):
        plan(project)


def test_all_files_leaves_out_builds(plan, project):
    write(project, "out/CMakeCache.txt", "out/Built.inc", "lld/New.h")
    assert "out/Built.inc" not in shown(plan(project, all_files=True))
    assert "lld/New.h" in shown(plan(project, all_files=True))
