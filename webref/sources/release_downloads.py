"""Fetches a release's archive: from each of Debian's suites that offers it, and then from GitHub."""

import os
import platform
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from webref.model.source.corpus import Report
from webref.sources.apt import Apt, Offer
from webref.sources.downloads import UnavailableError, download
from webref.sources.official_archives import RELEASE
from webref.sources.programs import ProgramError

CURE = "try again, or give a tarball or a folder of llvm-project as SOURCE"

_GITHUB = "https://github.com/llvm/llvm-project/releases/download"


class Archive(NamedTuple):
    path: Path
    kind: str  # which of the release's archives it should be


def mirror_url() -> str:
    """Where it is set, it replaces both Debian and GitHub."""
    return os.environ.get("WEBREF_RELEASES_URL", "").rstrip("/")


class Downloader:
    """For the releases of one major version. It keeps what it has tried, for the case that all fails."""

    def __init__(self, major: int, folder: Path, report: Report) -> None:
        self._major, self._folder, self._report = major, folder, report
        self._host_answers = True
        self._failures: dict[str, list[str]] = defaultdict(list)  # the versions, by place and cause

    def fetch(self, version: str) -> Archive | None:
        return (None if mirror_url() else self._from_apt(version)) or self._from_host(version)

    def tried(self) -> str:
        return "; ".join(f"{', '.join(versions)} from {place}" for place, versions in self._failures.items())

    @cached_property
    def _offers(self) -> list[tuple[Apt, Offer]]:
        self._report(f"Asking apt for LLVM {self._major}")
        try:
            apt = Apt(self._folder, "deb-src")
            return [(apt, offer) for offer in apt.llvm_offers(self._major)]
        except ProgramError as error:
            self._failures[f"apt ({error})"].append(str(self._major))
            return []

    def _from_apt(self, version: str) -> Archive | None:
        for apt, offer in self._offers:
            if offer.release == version:
                self._report(f"Downloading LLVM {version} from {offer.suite}, with apt")
                try:
                    return Archive(apt.download_llvm(offer), platform.freedesktop_os_release()["ID"])
                except ProgramError as error:
                    self._failures[f"{offer.suite} ({error})"].append(version)
        return None

    def _from_host(self, version: str) -> Archive | None:
        host, path = mirror_url() or _GITHUB, self._folder / "source.tar.xz"
        # Older release candidates have no dash in their archive's name.
        for spelling in dict.fromkeys((version, version.replace("-", ""))):
            if not self._host_answers:
                break
            url = f"{host}/llvmorg-{version}/llvm-project-{spelling}.src.tar.xz"
            try:
                download(url, path, lambda done: self._report(f"Downloading LLVM {version}{done}"), CURE)
            except UnavailableError as error:
                self._failures[f"{host} ({error.answer})"].append(spelling)
                self._host_answers = error.answer == "HTTP 404"
            else:
                return Archive(path, RELEASE)
        return None
