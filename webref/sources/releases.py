"""From a release's number to its unpacked tree. A major version means its newest release that can be had."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from webref.model.errors import WebrefError
from webref.model.source.corpus import Report
from webref.sources.archives import DamagedArchiveError, top_folder, unpack
from webref.sources.cache import scratch
from webref.sources.downloads import UnavailableError
from webref.sources.layout import WantedFiles, llvm_version, major_of
from webref.sources.official_archives import (
    archive_digest,
    contradicted_digest,
    known_digests,
    listed_releases,
    note_download,
)
from webref.sources.release_downloads import CURE, Archive, Downloader, mirror_url
from webref.sources.tools import check_tools
from webref.sources.tree import FolderTree
from webref.sources.tree_cache import cached_tree, kept_tree, tree_key
from webref.tools.finding import cache_folder

# The major versions on which `webref verify` passes, from the newest.
VERIFIED_MAJORS = (23, 22, 21, 20, 19, 16, 13)

_RELEASE = re.compile(
    r"(?P<prefix>llvmorg-|llvm-?|v)?(?P<number>\d{1,3}(?:\.\d{1,3}){0,2})(?:-?(?P<candidate>rc\d{1,2}))?",
    re.IGNORECASE,
)
# Up to this one, the list of official archives has every release. Later ones are sought from N.1.9 down.
_LAST_FINISHED_MAJOR = 22
_LAST_PATCH = 9


class Release(NamedTuple):
    version: str
    digest: str  # of its archive
    tree: Path


def release_named(source: str) -> str | None:
    """Such as `22`, `22.1.8` or `22.1.0-rc3`; None where `source` is no release."""
    typed = _RELEASE.fullmatch(source)
    if typed is None or (typed["prefix"] and Path(source).exists()):
        return None
    number = f"{typed['number']}-{typed['candidate'].lower()}" if typed["candidate"] else typed["number"]
    if not _versions(number):
        raise WebrefError(
            f"the last release of LLVM {source} is not known; give all three numbers, as in 22.1.8, "
            f"or ./{source} for a folder"
        )
    return number


def unpacked_release(number: str, selection: WantedFiles, report: Report, *, needs_tools: bool) -> Release:
    """With `needs_tools`, nothing is downloaded unless llvm-tblgen can be had too."""
    earlier = remembered(number)
    versions = sorted(_versions(number), key=lambda version: version != earlier)
    if not versions:
        raise UnavailableError(f"no release of LLVM {number} is known", "give all three numbers of one")
    release = _kept(versions[0], selection)
    if release is None:
        if needs_tools:
            check_tools(major_of(number))
        # One process at a time, so that the others find the tree and do not download it too.
        with scratch("download") as folder:
            downloader = Downloader(major_of(number), folder, report)
            release = _first_to_be_had(versions, downloader, selection, report)
        if release is None:
            raise UnavailableError(f"cannot get LLVM {number}, having tried {downloader.tried()}", CURE)
    remember(number, release.version)
    return release


def remembered(question: str) -> str | None:
    """The version that was chosen before, so that a number keeps its meaning and needs no network."""
    with suppress(OSError):
        return _choice_file(question).read_text(encoding="utf-8")
    return None


def remember(question: str, version: str) -> None:
    if version not in (question, remembered(question)):
        _choice_file(question).parent.mkdir(exist_ok=True)
        _choice_file(question).write_text(version, encoding="utf-8")


def _choice_file(question: str) -> Path:
    """What one mirror has says nothing of another."""
    place = hashlib.sha256(mirror_url().encode()).hexdigest()[:8]
    return cache_folder() / "releases" / f"{question}-{place}.choice"


def _versions(number: str) -> list[str]:
    """Those that the number can stand for, from the newest."""
    if number.count(".") == 2:
        return [number]
    major = int(re.split(r"\D", number)[0])
    possible = [f"{major}.1.{patch}" for patch in range(_LAST_PATCH + 1)]
    versions = listed_releases() if major <= _LAST_FINISHED_MAJOR else possible
    return [version for version in reversed(versions) if version.startswith(f"{number}.")]


def _first_to_be_had(
    versions: list[str], downloader: Downloader, selection: WantedFiles, report: Report
) -> Release | None:
    for version in versions:
        if release := _kept(version, selection):
            return release
        if archive := downloader.fetch(version):
            return _unpacked(archive, version, selection, report)
    return None


def _kept(version: str, selection: WantedFiles) -> Release | None:
    for digest in known_digests(version, mirror_url()):
        if tree := kept_tree(tree_key(digest, selection)):
            return Release(version, digest, top_folder(tree))
    return None


def _unpacked(archive: Archive, version: str, selection: WantedFiles, report: Report) -> Release:
    def fill(folder: Path) -> None:
        report(f"Unpacking LLVM {version}")
        try:
            unpack(archive.path, folder, selection)
        except DamagedArchiveError as error:
            raise WebrefError(f"the download of LLVM {version} is damaged ({error}); {CURE}") from error
        _check_version(folder, version)

    digest = archive_digest(archive.path)
    if expected := contradicted_digest(digest, version, archive.kind):
        raise WebrefError(
            f"the download of LLVM {version} is not the official archive: its SHA-256 checksum starts with "
            f"{digest}, and should with {expected}; {CURE}"
        )
    tree = cached_tree(tree_key(digest, selection), fill)
    _check_version(tree, version)  # it may have been unpacked before, as a user's tarball
    note_download(digest, version, mirror_url())
    return Release(version, digest, top_folder(tree))


def _check_version(unpacked: Path, version: str) -> None:
    found = llvm_version(FolderTree(top_folder(unpacked).resolve())) or "no LLVM"
    if not re.match(rf"{re.escape(version.partition('-')[0])}(?!\d)", found):
        raise WebrefError(f"the download of LLVM {version} holds {found}; {CURE}")
