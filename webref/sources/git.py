"""Reads a git repository. Neither its work tree nor its index is ever written."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from webref.model.errors import WebrefError
from webref.model.source.corpus import Report
from webref.sources.archives import destination, make_links
from webref.sources.layout import WantedFiles
from webref.sources.programs import ProgramError, output_of
from webref.sources.tree_cache import blob_store

_LINK_MODE = "120000"
_SHA1_DIGITS = 40
_BLOBS_IN_A_FETCH = 10_000


@dataclass(frozen=True)
class Submodule:
    path: str  # from the folder that was listed
    commit: str
    is_fetched: bool


def _git(folder: Path, *arguments: str, given: str = "") -> str:
    return output_of("git", "-C", folder, *arguments, env={"GIT_OPTIONAL_LOCKS": "0"}, given=given)


def _paths(folder: Path, command: str, *arguments: str) -> list[str]:
    return _git(folder, command, "-z", *arguments).split("\0")[:-1]


def _listing(folder: Path, commit: str, kind: str) -> list[tuple[str, str, str]]:
    """The mode, the id and the path of each of a commit's objects of that kind, below the folder."""
    rows = (row.partition("\t") for row in _paths(folder, "ls-tree", "-r", commit))
    split = ((*head.split(), path) for head, _, path in rows)
    return [(mode, name, path) for mode, found, name, path in split if found == kind]


def path_in_repository(folder: Path) -> str:
    """Empty at the repository's top, else such as `mlir/`."""
    return _git(folder, "rev-parse", "--show-prefix").rstrip("\n")


def distrust(folder: Path) -> str | None:
    """What to do, where git refuses the repository because another user owns it."""
    try:
        path_in_repository(folder)
    except ProgramError as error:
        if "safe.directory" in str(error):
            return f"git distrusts {folder}, as another user owns it; to trust it, run `{str(error).strip()}`"
    return None


def resolve_revision(folder: Path, revision: str) -> str:
    try:
        path_in_repository(folder)
    except ProgramError as error:
        raise WebrefError(
            distrust(folder) or f"--rev needs a git repository, and {folder} is none ({error}); drop --rev"
        ) from error
    try:
        return _git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    except ProgramError as error:
        raise WebrefError(f"{folder} has no revision {revision!r}; fetch it, or see `git log`") from error


def tracked(folder: Path) -> frozenset[str]:
    return frozenset(_paths(folder, "ls-files"))


def untracked(folder: Path) -> list[str]:
    """Without those that git ignores."""
    return _paths(folder, "ls-files", "--others", "--exclude-standard")


def clean_commit(folder: Path) -> str | None:
    """HEAD, where git tracks files in the folder and none of them is changed.

    That is git's view, which line-end conversion and --assume-unchanged deceive; `is_blob` is not deceived.
    """
    try:
        if not tracked(folder) or _paths(folder, "status", "--untracked-files=no", "--", "."):
            return None
        return _git(folder, "rev-parse", "--verify", "HEAD").strip()
    except ProgramError:
        return None


def overlooked(folder: Path) -> list[str]:
    """The files that are marked --assume-unchanged or --skip-worktree."""
    return [row[2:] for row in _paths(folder, "ls-files", "-v") if row[0] != "H"]


def blob_ids(folder: Path, commit: str) -> dict[str, str]:
    """With those of its submodules, at the commits that it pins."""
    parts = [("", commit), *((f"{m.path}/", m.commit) for m in submodules(folder, commit) if m.is_fetched)]
    return {
        below + path: blob
        for below, pinned in parts
        for _, blob, path in _listing(folder / below, pinned, "blob")
    }


def is_blob(data: bytes, blob: str) -> bool:
    digest = hashlib.sha1() if len(blob) == _SHA1_DIGITS else hashlib.sha256()
    digest.update(b"blob %d\0" % len(data))
    digest.update(data)
    return digest.hexdigest() == blob


def submodules(folder: Path, commit: str) -> list[Submodule]:
    """Those inside fetched ones too."""
    found = []
    for _, pinned, path in _listing(folder, commit, "commit"):
        found.append(Submodule(path, pinned, _holds_commit(folder / path, pinned)))
        for inner in submodules(folder / path, pinned) if found[-1].is_fetched else ():
            found.append(Submodule(f"{path}/{inner.path}", inner.commit, inner.is_fetched))
    return found


def _holds_commit(folder: Path, commit: str) -> bool:
    try:
        return (folder / ".git").exists() and not _git(folder, "cat-file", "-e", f"{commit}^{{commit}}")
    except ProgramError:
        return False


def export_commit(
    folder: Path, commit: str, into: Path, selection: WantedFiles, mount: str, report: Report = print
) -> None:
    """Writes the commit's exact bytes; `git archive` and a checkout would apply attributes and filters.

    Commits share nearly all their files, so each is kept once in the cache and hard-linked.
    """
    wanted = [row for row in _listing(folder, commit, "blob") if mount + row[2] in selection]
    with blob_store() as store:
        unread = sorted({blob for _, blob, _ in wanted if not (store / blob).exists()})
        _fetch_missing(folder, commit, unread, report)
        for blob, data in _read_blobs(folder, unread):
            (into / ".blob").write_bytes(data)
            (into / ".blob").replace(store / blob)
        _link_blobs(store, wanted, into, commit)


def _link_blobs(store: Path, wanted: list[tuple[str, str, str]], into: Path, commit: str) -> None:
    links: dict[Path, str] = {}
    for mode, blob, path in wanted:
        file = destination(into, path, f"commit {commit[:12]}")
        if mode == _LINK_MODE:
            links[file] = os.fsdecode((store / blob).read_bytes())
            continue
        try:
            file.hardlink_to(store / blob)
        except OSError:  # the file system has no hard links, or no more for this file
            shutil.copyfile(store / blob, file)
    make_links(into, links)


def _fetch_missing(folder: Path, commit: str, blobs: list[str], report: Report) -> None:
    """A partial clone would otherwise fetch each file by itself, as it is read."""
    remote = _promisor(folder)
    if remote is None:
        return
    try:
        objects = _git(folder, "rev-list", "--objects", "--quiet", "--missing=print", f"{commit}^{{tree}}")
        missing = sorted({line.removeprefix("?") for line in objects.split()}.intersection(blobs))
        for at in range(0, len(missing), _BLOBS_IN_A_FETCH):
            report(f"Fetching {len(missing):,} files of the partial clone from {remote}: {at:,} done")
            _git(
                folder,
                *("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--no-tags", "--no-write-fetch-head"),
                *("--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", remote),
                given="".join(f"{blob}\n" for blob in missing[at : at + _BLOBS_IN_A_FETCH]),
            )
    except ProgramError as error:
        raise WebrefError(
            f"{folder} is a partial clone, and git cannot fetch its missing files ({error}); "
            f"check that `git fetch {remote}` works"
        ) from error


def _promisor(folder: Path) -> str | None:
    """The remote that a partial clone gets its missing objects from."""
    for setting in _paths(folder, "config", "--list"):
        key, _, value = setting.partition("\n")
        if key == "extensions.partialclone":
            return value
        if key.startswith("remote.") and key.endswith(".promisor") and value == "true":
            return key.removeprefix("remote.").removesuffix(".promisor")
    return None


def _read_blobs(folder: Path, blobs: list[str]) -> Iterator[tuple[str, bytes]]:
    with tempfile.TemporaryFile() as names:
        names.write("".join(f"{blob}\n" for blob in blobs).encode())
        names.seek(0)
        command = ["git", "-C", str(folder), "cat-file", "--batch"]
        with subprocess.Popen(command, stdin=names, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as git:
            assert git.stdout is not None
            for blob in blobs:
                header = git.stdout.readline().split()
                data = git.stdout.read(int(header[2])) if len(header) == 3 else b""
                if len(header) != 3 or git.stdout.read(1) != b"\n":
                    raise WebrefError(
                        f"git cannot read the object {blob} in {folder}; fetch the commit in full"
                    )
                yield blob, data
