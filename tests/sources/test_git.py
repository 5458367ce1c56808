"""--rev, and the names of clean and dirty work trees."""

import pytest

from webref.model.errors import WebrefError

pytestmark = pytest.mark.usefixtures("cache")

ROOT = "llvm/lib/Target/Toy/TY.td"


def test_a_clean_tree_is_named_by_its_commit(plan, project, git):
    (project / "notes.txt").write_text("new, but never read\n")
    head = git("rev-parse", "HEAD")
    for source in (project, project / "llvm"):
        corpus = plan(source)
        assert (corpus.name, corpus.provenance.commit) == (head[:12], head)
        assert corpus.provenance.upstream.endswith(f"/blob/{head}/")
    inner = plan(project / "clang", td=("lib/Sema/OpenCLBuiltins.td",))
    assert inner.provenance.upstream.endswith(f"/blob/{head}/clang/")


@pytest.mark.parametrize("path", [ROOT, "llvm/lib/Target/Toy/New.h"])
def test_uncommitted_changes_get_a_name_of_their_own(plan, project, git, path):
    (project / path).write_text("// changed\n")
    git("add", "-N", path)
    corpus = plan(project)
    assert not git("rev-parse", "HEAD").startswith(corpus.name)
    assert (corpus.provenance.commit, corpus.provenance.upstream) == (None, None)


def test_a_revision_leaves_the_work_tree_alone(plan, project, git):
    base = plan(project)
    (project / ROOT).write_text("def SUB;\n")
    git("commit", "-am", "patch")
    (project / ROOT).write_text("def UNSAVED;\n")
    index = (project / ".git/index").read_bytes()

    old, new = plan(project / "llvm", rev="HEAD~1"), plan(project, rev="HEAD")
    assert (old.name, old.digests, old.fingerprint) == (base.name, base.digests, base.fingerprint)
    assert (new.name, new.tree.read(ROOT)) == (git("rev-parse", "HEAD")[:12], b"def SUB;\n")
    assert (project / ROOT).read_text() == "def UNSAVED;\n"
    assert (project / ".git/index").read_bytes() == index


def test_a_committed_link_cannot_lead_outside(plan, project, git, tmp_path):
    (tmp_path / "Secret.h").write_text("// private\n")
    (project / "llvm/lib/Target/Toy/Leak.h").symlink_to(tmp_path / "Secret.h")
    (project / "llvm/lib/Target/Toy/Alias.h").symlink_to("TY.td")
    git("add", ".")
    git("commit", "-m", "links")
    assert [path for path in plan(project, rev="HEAD").files if path.endswith(".h")] == [
        "llvm/lib/Target/Toy/Alias.h"
    ]


@pytest.mark.parametrize("revision", ["gone", "--all", ""])
def test_an_unknown_revision(plan, project, git, revision):
    with pytest.raises(WebrefError, match="has no revision"):
        plan(project, rev=revision)


def test_rev_needs_a_repository(plan, project):
    for source in (project, "19"):
        with pytest.raises(WebrefError, match="--rev needs a git"):
            plan(source, rev="HEAD")


def test_converted_line_ends_are_not_the_commit(plan, project, git):
    git("config", "core.autocrlf", "true")
    (project / ROOT).unlink()
    git("checkout", "--", ROOT)
    assert b"\r\n" in (project / ROOT).read_bytes()
    assert not git("status", "--porcelain")
    assert plan(project).provenance.commit is None
    assert b"\r" not in plan(project, rev="HEAD").tree.read(ROOT)


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_not_the_commit(plan, project, git, flag):
    git("update-index", flag, ROOT)
    assert plan(project).provenance.commit == git("rev-parse", "HEAD")
    (project / ROOT).write_text("def SUB;\n")
    assert plan(project).provenance.commit is None


def test_a_committed_link_keeps_the_commit_s_name(plan, project, git):
    (project / "llvm/lib/Target/Toy/Alias.h").symlink_to("TY.td")
    git("add", ".")
    git("commit", "-m", "link")
    assert plan(project).provenance.commit == git("rev-parse", "HEAD")


def test_a_repository_of_another_user_names_the_cure(plan, project, git, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    with pytest.raises(WebrefError, match=r"--add safe\.directory") as caught:
        plan(project, rev="HEAD")
    assert "drop --rev" not in str(caught.value)
    for source, options in ((project, {}), (project / "llvm/lib", {"td": ("Target/Toy/TY.td",)})):
        with pytest.raises(WebrefError, match=r"which files .* are private.*--add safe\.directory"):
            plan(source, **options)


def test_a_revision_holds_its_submodules_as_it_pins_them(plan, project, git, tmp_path):
    outer = tmp_path / "outer"
    git("init", outer)
    (outer / "Own.td").write_text('include "llvm/IR/Intrinsics.td"\n')
    git("-C", outer, "-c", "protocol.file.allow=always", "submodule", "add", project, "third/llvm")
    git("-C", outer, "add", ".")
    git("-C", outer, "commit", "-m", "outer")
    included = "third/llvm/llvm/include/llvm/IR/Intrinsics.td"
    (outer / included).write_text("def int_later;\n")
    git("-C", outer / "third/llvm", "commit", "-am", "later")
    options = {"rev": "HEAD", "td": ("Own.td",), "include_dirs": ("third/llvm/llvm/include",)}
    corpus = plan(outer, **options)
    assert (included in corpus.files, corpus.tree.read(included)) == (True, b"def int_toy;\n")

    git("-C", outer, "submodule", "deinit", "--force", "third/llvm")
    with pytest.raises(WebrefError, match=r"submodule third/llvm lacks.*git submodule update"):
        plan(outer, **options)


def test_a_partial_clone_is_fetched_at_once(plan, project, git, tmp_path, capsys):
    clone = tmp_path / "clone"
    git("config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", "--no-checkout", project.as_uri(), clone)
    packs = set(clone.glob(".git/objects/pack/*.pack"))
    assert plan(clone, rev="HEAD").digests == plan(project).digests
    assert len(set(clone.glob(".git/objects/pack/*.pack")) - packs) == 1
    assert "files of the partial clone from origin" in capsys.readouterr().out


def test_a_test_that_is_checked_out_with_crlf_keeps_the_commit_s_name_and_bytes(plan, project, git):
    test = "llvm/test/MC/Toy/add.s"
    (project / ".gitattributes").write_text("*.s text eol=crlf\n")
    git("commit", "-am", "attributes")
    (project / test).unlink()
    git("checkout", "--", test)
    corpus = plan(project)
    assert ((project / test).read_bytes(), corpus.read(test)) == (b"add\r\n", b"add\n")
    assert corpus.name == plan(project, quick=True).name == git("rev-parse", "HEAD")[:12]

    git("update-index", "--assume-unchanged", test)
    (project / test).write_text("sub\n")
    assert plan(project).name == plan(project, quick=True).name != corpus.name


def test_all_files_of_a_revision(plan, project, git):
    assert "llvm/lib/Object/Unread.cpp" in plan(project, rev="HEAD", all_files=True).wider.digests
