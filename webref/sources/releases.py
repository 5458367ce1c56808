"""LLVM's releases: from Debian's source package where apt offers that version, else from GitHub."""

import os
import re
import shutil
from pathlib import Path

from webref.model.corpus import Report
from webref.model.errors import WebrefError
from webref.sources.apt import Apt
from webref.sources.archives import DamagedArchiveError, top_folder, unpack
from webref.sources.cache import cached
from webref.sources.downloads import download
from webref.sources.layout import WantedFiles, llvm_version, major_of
from webref.sources.programs import ProgramError
from webref.sources.tree import FolderTree

_RELEASE = re.compile(r"(?:llvmorg-|llvm-?|v)?(\d{1,3}(?:\.\d{1,3}){0,2})", re.IGNORECASE)
_RELEASES_URL = "https://github.com/llvm/llvm-project/releases/download"
_LAST_RELEASES = ("13.0.1", "14.0.6", "15.0.7", "16.0.6", "17.0.6", "18.1.8", "19.1.7", "20.1.8", "21.1.8")
_CURE = "try again, or give a tarball or a folder of llvm-project as SOURCE"


def release_named(source: str) -> str | None:
    """The full version that `19` or `19.1.7` stands for; None where `source` is no release number."""
    number = _RELEASE.fullmatch(source)
    if number is None or (source != number[1] and Path(source).exists()):
        return None
    if number[1].count(".") == 2:
        return number[1]
    for version in _LAST_RELEASES:
        if version.startswith(f"{number[1]}."):
            return version
    raise WebrefError(
        f"the last release of LLVM {number[1]} is not known; give all three numbers, as in 19.1.7, "
        f"or ./{source} for a folder"
    )


def unpacked_release(version: str, key: str, selection: WantedFiles, report: Report) -> Path:
    def fill(folder: Path) -> None:
        downloads = folder / ".download"
        downloads.mkdir()
        archive = _fetch(version, downloads, report)
        report(f"Unpacking LLVM {version}")
        try:
            unpack(archive, folder, selection)
        except DamagedArchiveError as error:
            raise WebrefError(f"the download of LLVM {version} is damaged ({error}); {_CURE}") from error
        shutil.rmtree(downloads)
        found = llvm_version(FolderTree(top_folder(folder).resolve())) or "no LLVM"
        if not re.match(rf"{re.escape(version)}(?!\d)", found):
            raise WebrefError(f"the download of LLVM {version} holds {found}; {_CURE}")

    return top_folder(cached(key, fill))


def _fetch(version: str, folder: Path, report: Report) -> Path:
    mirror = os.environ.get("WEBREF_RELEASES_URL")
    if not mirror and (archive := _from_apt(version, folder, report)):
        return archive
    name = f"llvm-project-{version}.src.tar.xz"
    url = f"{(mirror or _RELEASES_URL).rstrip('/')}/llvmorg-{version}/{name}"
    download(url, folder / name, lambda progress: report(f"Downloading LLVM {version}{progress}"), _CURE)
    return folder / name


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
