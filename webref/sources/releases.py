"""LLVM's releases: from Debian's source package where apt offers that version, else from GitHub."""

import os
import platform
import re
from pathlib import Path

from webref.model.errors import WebrefError
from webref.model.source.corpus import Report
from webref.sources.apt import Apt
from webref.sources.archives import DamagedArchiveError, top_folder, unpack
from webref.sources.cache import scratch
from webref.sources.downloads import download
from webref.sources.layout import WantedFiles, llvm_version, major_of
from webref.sources.official_archives import (
    RELEASE,
    archive_digest,
    contradicted_digest,
    known_digests,
    note_download,
)
from webref.sources.programs import ProgramError
from webref.sources.tools import TBLGEN, install_from_conda
from webref.sources.tree import FolderTree
from webref.sources.tree_cache import cached_tree, kept_tree, tree_key
from webref.tools.finding import tool_version

_RELEASE = re.compile(
    r"(?P<prefix>llvmorg-|llvm-?|v)?(?P<number>\d{1,3}(?:\.\d{1,3}){0,2})(?:-?(?P<candidate>rc\d{1,2}))?",
    re.IGNORECASE,
)
_RELEASES_URL = "https://github.com/llvm/llvm-project/releases/download"
_LAST_RELEASES = ("13.0.1", "14.0.6", "15.0.7", "16.0.6", "17.0.6", "18.1.8", "19.1.7", "20.1.8", "21.1.8")
_NUMBERS_CURE = "give all three numbers, as in 19.1.7"
_CURE = "try again, or give a tarball or a folder of llvm-project as SOURCE"


def release_named(source: str, report: Report = print) -> str | None:
    """The full version that `19`, `19.1.7` or `19.1.0-rc3` stands for; None where `source` is no release."""
    typed = _RELEASE.fullmatch(source)
    if typed is None or (typed["prefix"] and Path(source).exists()):
        return None
    number = typed["number"]
    if number.count(".") == 2:
        return f"{number}-{typed['candidate'].lower()}" if typed["candidate"] else number
    is_past_table = major_of(number) > major_of(_LAST_RELEASES[-1])
    if not typed["candidate"]:
        for version in [_release_of_tools(major_of(number), report)] if is_past_table else _LAST_RELEASES:
            if version.startswith(f"{number}."):
                return version
    raise WebrefError(
        f"the last release of LLVM {source} is not known; {_NUMBERS_CURE}, or ./{source} for a folder"
    )


def _release_of_tools(major: int, report: Report) -> str:
    """The newest that can be installed. They stay in the cache, so the number keeps its meaning."""
    try:
        tools = install_from_conda("llvm", "llvm-tools", major, None, report)
    except ProgramError as error:
        raise WebrefError(
            f"no release of LLVM {major} has tools that can be installed ({error}); {_NUMBERS_CURE}, "
            "or a checkout with --build-dir"
        ) from error
    return tool_version(tools / "bin" / TBLGEN) or ""


def unpacked_release(version: str, selection: WantedFiles, report: Report) -> tuple[str, Path]:
    """The digest of the release's archive, and the tree in it."""
    with scratch("download") as downloads:
        for digest in known_digests(version, _mirror()):
            if tree := kept_tree(tree_key(digest, selection)):
                return digest, top_folder(tree)
        archive, kind = _fetch(version, downloads, report)
        digest = archive_digest(archive)
        tree = _unpacked(archive, digest, kind, version, selection, report)
        note_download(digest, version, _mirror())
        return digest, tree


def _unpacked(
    archive: Path, digest: str, kind: str, version: str, selection: WantedFiles, report: Report
) -> Path:
    def fill(folder: Path) -> None:
        report(f"Unpacking LLVM {version}")
        try:
            unpack(archive, folder, selection)
        except DamagedArchiveError as error:
            raise WebrefError(f"the download of LLVM {version} is damaged ({error}); {_CURE}") from error
        check_version(folder)

    def check_version(folder: Path) -> None:
        found = llvm_version(FolderTree(top_folder(folder).resolve())) or "no LLVM"
        if not re.match(rf"{re.escape(version.partition('-')[0])}(?!\d)", found):
            raise WebrefError(f"the download of LLVM {version} holds {found}; {_CURE}")

    if expected := contradicted_digest(digest, version, kind):
        raise WebrefError(
            f"the download of LLVM {version} is not the official archive: its SHA-256 checksum starts with "
            f"{digest}, and should with {expected}; {_CURE}"
        )
    tree = cached_tree(tree_key(digest, selection), fill)
    check_version(tree)  # it may have been unpacked before, as another version or as a user's tarball
    return top_folder(tree)


def _mirror() -> str:
    return os.environ.get("WEBREF_RELEASES_URL", "").rstrip("/")


def _fetch(version: str, folder: Path, report: Report) -> tuple[Path, str]:
    """The archive, and which of the release's archives it should be."""
    mirror = _mirror()
    if not mirror and (archive := _from_apt(version, folder, report)):
        return archive, platform.freedesktop_os_release()["ID"]
    base, archive = f"{mirror or _RELEASES_URL}/llvmorg-{version}", folder / "source.tar.xz"

    def get(spelling: str) -> Path:
        url = f"{base}/llvm-project-{spelling}.src.tar.xz"
        download(url, archive, lambda progress: report(f"Downloading LLVM {version}{progress}"), _CURE)
        return archive

    try:
        return get(version), RELEASE
    except WebrefError:
        if "-" not in version:
            raise
        return get(version.replace("-", "")), RELEASE  # as older release candidates spell it


def _from_apt(version: str, folder: Path, report: Report) -> Path | None:
    try:
        report(f"Asking apt for LLVM {version}")
        apt = Apt(folder, "deb-src")
        if apt.llvm_release(major_of(version)) == version:
            report(f"Downloading LLVM {version} with apt")
            return apt.download_llvm(major_of(version))
    except ProgramError as error:
        report(f"apt cannot fetch LLVM {version}: {error}")
    return None
