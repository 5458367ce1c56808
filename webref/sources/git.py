"""Reads a git repository. Neither its work tree nor its index is ever written."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from webref.model.errors import WebrefError
from webref.sources.archives import destination, make_links
from webref.sources.layout import WantedFiles
from webref.sources.programs import ProgramError, output_of
from webref.tools.finding import cache_folder

_LINK_MODE = "120000"


def _git(folder: Path, *arguments: str) -> str:
    return output_of("git", "-C", folder, *arguments, env={"GIT_OPTIONAL_LOCKS": "0"})


def _paths(folder: Path, command: str, *arguments: str) -> list[str]:
    return _git(folder, command, "-z", *arguments).split("\0")[:-1]


def path_in_repository(folder: Path) -> str:
    """Empty at the repository's top, else such as `mlir/`."""
    return _git(folder, "rev-parse", "--show-prefix").rstrip("\n")


def resolve_revision(folder: Path, revision: str) -> str:
    try:
        path_in_repository(folder)
    except ProgramError as error:
        raise WebrefError(
            f"--rev needs a git repository, and {folder} is none ({error}); drop --rev"
        ) from error
    try:
        return _git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    except ProgramError as error:
        raise WebrefError(f"{folder} has no revision {revision!r}; fetch it, or see `git log`") from error


def clean_commit(folder: Path, selection: WantedFiles) -> tuple[str, frozenset[str]] | None:
    """HEAD and its files, where the folder is in git, no tracked file is changed and no wanted one is new."""
    try:
        tracked = frozenset(_paths(folder, "ls-files"))
        if not tracked or _paths(folder, "status", "--untracked-files=no", "--", "."):
            return None
        if any(path in selection for path in _paths(folder, "ls-files", "--others", "--exclude-standard")):
            return None
        return _git(folder, "rev-parse", "--verify", "HEAD").strip(), tracked
    except ProgramError:
        return None


def export_commit(folder: Path, commit: str, into: Path, selection: WantedFiles, mount: str) -> None:
    """Writes the commit's exact bytes; `git archive` and a checkout would apply attributes and filters.

    Commits share nearly all their files, so each is kept once in the cache and hard-linked.
    """
    listing = (row.partition("\t") for row in _paths(folder, "ls-tree", "-r", commit))
    rows = ((*head.split(), path) for head, _, path in listing)
    wanted = [
        (mode, blob, path) for mode, kind, blob, path in rows if kind == "blob" and mount + path in selection
    ]
    store = cache_folder() / "blobs"
    store.mkdir(exist_ok=True)
    for blob, data in _read_blobs(
        folder, sorted({blob for _, blob, _ in wanted if not (store / blob).exists()})
    ):
        (into / ".blob").write_bytes(data)
        (into / ".blob").replace(store / blob)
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
