"""Turns SOURCE, which is a release, a tarball or a folder, into a tree on disk."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from webref.model.errors import WebrefError
from webref.model.source.corpus import Provenance, Report
from webref.sources import git
from webref.sources.archives import DamagedArchiveError, destination, top_folder, unpack
from webref.sources.layout import INTRINSICS_ROOT, WantedFiles, llvm_version
from webref.sources.official_archives import archive_digest, release_in
from webref.sources.releases import Release, release_named, unpacked_release
from webref.sources.request import Request
from webref.sources.td_units import split_td_option
from webref.sources.tracking import Tracking
from webref.sources.tree import FolderTree
from webref.sources.tree_cache import cached_tree, tree_key

NAME_DIGITS = 12

_UPSTREAM = "https://github.com/llvm/llvm-project/blob"


@dataclass(frozen=True)
class Source:
    tree: FolderTree
    provenance: Provenance
    name: str | None = None  # a release's version, or the start of a clean commit
    tracked: Mapping[str, str] | None = None  # that commit's blobs by path, where the tree is a work tree
    tracking: Tracking | None = None  # where the tree is the user's own folder

    def is_committed(self, path: str, data: bytes) -> bool:
        """False for a file of a work tree whose bytes are not the commit's."""
        if self.tracked is None:
            return True
        if path in self.tracked and git.is_blob(data, self.tracked[path]):
            return True
        real = self.tree.locate(path)  # of a symbolic link, the file that it leads to
        meant = self.tree.mount + real.relative_to(self.tree.root).as_posix() if real else path
        return meant != path and self.is_committed(meant, data)


def open_source(request: Request, report: Report) -> Source:
    text = request.source.strip()
    selection = _selection(request)
    version = release_named(text)
    path = Path(text).expanduser()
    if version is None and not (text and path.exists()):
        raise WebrefError(f"{text!r} is no folder, tarball or release number; give one of those, such as 22")
    if version is None and path.is_dir():
        tree = _tree_at(path, request)
        if request.rev is not None:
            return _open_revision(tree, request, replace(selection, all_tests=not request.quick), report)
        source = _open_folder(tree, replace(selection, all_files=False), report)
        return replace(source, tracking=Tracking(str(tree.root)))
    if path.suffix == ".td":
        raise WebrefError(f"SOURCE cannot be one file; give `{path.parent} --td {path.name}`")
    if request.rev is not None:
        raise WebrefError(f"--rev needs a git checkout as SOURCE, not {text}; give a folder, or drop --rev")
    if version is not None:
        return _open_release(fetch_release(version, request, report), request, report)
    return _open_tarball(path, request, selection, report)


def fetch_release(number: str, request: Request, report: Report) -> Release:
    has_own_tools = request.tblgen or request.build_dir
    return unpacked_release(number, _selection(request), report, needs_tools=not has_own_tools)


def _selection(request: Request) -> WantedFiles:
    return WantedFiles(tuple(sorted({_td_folder(option) for option in request.td})), request.all_files)


def _td_folder(option: str) -> str:
    return posixpath.normpath(posixpath.dirname(split_td_option(option)[1]))


def _tree_at(folder: Path, request: Request) -> FolderTree:
    """Paths start at llvm-project's root, also for its llvm/ folder; with --td, at `folder`."""
    root = folder.resolve()
    as_llvm = FolderTree(root, mount="llvm/")
    if request.td or not as_llvm.has(INTRINSICS_ROOT):
        return FolderTree(root)
    return FolderTree(root.parent) if root.name == "llvm" else as_llvm


def _surrounding_version(tree: FolderTree) -> str | None:
    """The version of the tree, or of the llvm-project that it is a part of."""
    candidates = (tree, *map(FolderTree, tree.root.parents))
    return next(filter(None, map(llvm_version, candidates)), None)


def _release(tree: FolderTree, version: str) -> Source:
    provenance = Provenance(llvm_version=version, is_release=True, upstream=f"{_UPSTREAM}/llvmorg-{version}/")
    return Source(tree, provenance, version)


def _open_release(release: Release, request: Request, report: Report) -> Source:
    version, digest, folder = release
    tree = _tree_at(folder, request)
    if release_in(digest) == version:
        return _release(tree, version)
    report(
        f"webref has no checksum for the mirror's archive of LLVM {version}, so it gets neither that name "
        "nor links to upstream."
    )
    return Source(tree, Provenance(llvm_version=llvm_version(tree)))


def _open_tarball(archive: Path, request: Request, selection: WantedFiles, report: Report) -> Source:
    def fill(folder: Path) -> None:
        report(f"Unpacking {archive.name}")
        unpack(archive, folder, selection)

    try:
        digest = archive_digest(archive)
        tree = _tree_at(top_folder(cached_tree(tree_key(digest, selection), fill)), request)
    except DamagedArchiveError as error:
        raise WebrefError(
            f"{archive} is not a whole tarball ({error}); fetch it again, or give a folder as SOURCE"
        ) from error
    except OSError as error:
        raise WebrefError(f"cannot read {archive}: {error.strerror}; check its permissions") from error
    if release := release_in(digest):
        return _release(tree, release)
    version = llvm_version(tree)
    if version and re.fullmatch(r"[\d.]+", version):
        report(
            f"{archive.name} is not known as the official archive of LLVM {version}, so it gets neither "
            f"that name nor links to upstream. `webref index {version}` downloads the release."
        )
    return Source(tree, Provenance(llvm_version=version))


def _open_folder(tree: FolderTree, selection: WantedFiles, report: Report) -> Source:
    version = _surrounding_version(tree)
    commit = git.clean_commit(tree.root)
    if commit is None:
        return Source(tree, Provenance(llvm_version=version))
    tracked = {tree.mount + path: blob for path, blob in git.blob_ids(tree.root, commit).items()}
    source = Source(tree, _commit_provenance(tree, commit, version), commit[:NAME_DIGITS], tracked)
    for path in (tree.mount + path for path in git.overlooked(tree.root)):
        if (
            path in selection
            and (data := tree.read(path)) is not None
            and not source.is_committed(path, data)
        ):
            report(f"git is told to overlook the edit of {path}, so the snapshot is named by its content")
            return Source(tree, Provenance(llvm_version=version))
    return source


def _open_revision(work_tree: FolderTree, request: Request, selection: WantedFiles, report: Report) -> Source:
    def fill(folder: Path) -> None:
        report(f"Reading commit {commit[:NAME_DIGITS]}")
        git.export_commit(root, commit, folder, selection, mount, report)
        for module in fetched:
            inside = destination(folder, module.path, f"commit {commit[:NAME_DIGITS]}")
            inside.mkdir(exist_ok=True)
            below = f"{mount}{module.path}/"
            git.export_commit(root / module.path, module.commit, inside, selection, below, report)

    root, mount = work_tree.root, work_tree.mount
    commit = git.resolve_revision(root, (request.rev or "").strip())
    fetched = _fetched_submodules(root, commit, request, report)
    key = tree_key(commit, selection, git.path_in_repository(root), mount, *(m.path for m in fetched))
    tree = FolderTree(cached_tree(key, fill).resolve(), mount)
    version = llvm_version(tree) or _surrounding_version(work_tree)
    return Source(tree, _commit_provenance(work_tree, commit, version), commit[:NAME_DIGITS])


def _fetched_submodules(root: Path, commit: str, request: Request, report: Report) -> list[git.Submodule]:
    """One that is not fetched is an error where an option leads into it."""
    named = [split_td_option(option)[1] for option in request.td] + list(request.include_dirs)
    needed = [f"{posixpath.normpath(path.strip())}/" for path in named]
    modules = git.submodules(root, commit)
    for module in (module for module in modules if not module.is_fetched):
        problem = (
            f"the submodule {module.path} lacks its commit {module.commit[:NAME_DIGITS]}; "
            "run `git submodule update --init --recursive`, or `git fetch` inside it"
        )
        if any(path.startswith(f"{module.path}/") for path in needed):
            raise WebrefError(problem)
        report(f"Left out, as {problem}")
    return [module for module in modules if module.is_fetched]


def _commit_provenance(work_tree: FolderTree, commit: str, version: str | None) -> Provenance:
    """Only a repository that is llvm-project itself has an upstream."""
    folder = git.path_in_repository(work_tree.root)
    top = work_tree.root.parents[folder.count("/") - 1] if folder else work_tree.root
    upstream = f"{_UPSTREAM}/{commit}/{folder}" if llvm_version(FolderTree(top)) else None
    return Provenance(llvm_version=version, commit=commit, upstream=upstream)
