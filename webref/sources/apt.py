"""Debian's packages, fetched without root. apt checks each against the archive's signed lists.

apt gets private folders, with sources made from the machine's own, so nothing on the system changes.
"""

import platform
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from webref.sources.programs import ProgramError, output_of

_SYSTEM_SOURCES = Path("/etc/apt")
_TIMEOUT_SECONDS = 20
# Source builds nothing here, so it may come from any suite. Programs must be the machine's own suite's.
_DEBIAN_SUITES = ("oldstable", "stable", "testing", "sid")
_OFFER = re.compile(
    r"\| +(?P<version>(?:\d+:)?(?P<release>\d+\.\d+\.\d+)-\S+) \| \S+ (?P<suite>[^/\s]+)/.*Sources"
)


class Offer(NamedTuple):
    package: str
    version: str  # the package's
    release: str  # LLVM's
    suite: str


class Apt:
    """apt with its state in `folder`. `kind` is `deb` or `deb-src`, which is always of any suite."""

    def __init__(self, folder: Path, kind: str, *, of_any_suite: bool = False) -> None:
        if shutil.which("apt-get") is None:
            raise ProgramError("this machine has no apt")
        self._folder = folder
        for name in ("sources", "lists/partial", "cache"):
            (folder / name).mkdir(parents=True)
        _write_sources(folder / "sources", kind, of_any_suite or kind == "deb-src")
        self._update_failure: ProgramError | None = None
        try:
            self._run("update")
        except ProgramError as error:  # it may be another vendor's source that is dead
            self._update_failure = error

    def llvm_offers(self, major: int) -> list[Offer]:
        """Snapshots and release candidates do not count."""
        package = f"llvm-toolchain-{major}"
        rows = _OFFER.finditer(self._run("madison", package, program="apt-cache"))
        offers = {(row["suite"], row["release"]): Offer(package, **row.groupdict()) for row in rows}
        if not offers:
            raise ProgramError(str(self._update_failure or f"no suite offers {package}"))
        return list(offers.values())

    def download_llvm(self, offer: Offer) -> Path:
        """Only the original tarball. A suite can list a file that its mirror lacks."""
        self._run("source", "--download-only", "--tar-only", f"{offer.package}={offer.version}")
        for tarball in self._folder.glob(f"{offer.package}_{offer.release}.orig.tar.*"):
            return tarball
        raise ProgramError(f"{offer.package} {offer.version} has no original tarball")

    def unpack_package(self, package: str, folder: Path) -> None:
        self._run("download", package)
        output_of("dpkg-deb", "--extract", next(self._folder.glob(f"{package}_*.deb")), folder)

    def _run(self, *arguments: str, program: str = "apt-get") -> str:
        settings = {
            "Dir::Etc::sourcelist": self._folder / "sources/none",
            "Dir::Etc::sourceparts": self._folder / "sources",
            "Dir::State::lists": self._folder / "lists",
            "Dir::Cache": self._folder / "cache",
            "Acquire::http::Timeout": _TIMEOUT_SECONDS,
            "Acquire::Retries": 1,
        }
        # The machine's hooks would update its own caches; `#clear` only works in a file.
        hooks = self._folder / "no-hooks.conf"
        hooks.write_text(
            "".join(
                f"#clear APT::Update::{hook};\n"
                for hook in ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success")
            )
        )
        options = [f"-o{name}={value}" for name, value in settings.items()]
        try:
            return output_of(program, "-q", "-c", hooks, *options, *arguments, cwd=self._folder)
        except ProgramError as error:
            if self._update_failure:
                raise ProgramError(f"{error}, after {self._update_failure}") from error
            raise


def _write_sources(folder: Path, kind: str, of_any_suite: bool) -> None:
    """Copies the distribution's own sources, in both of apt's formats, and those that name the same suite."""
    codename = platform.freedesktop_os_release().get("VERSION_CODENAME", "stable")
    suites = f"{re.escape(codename)}|stable|testing|unstable|sid"
    own_suite = re.compile(rf"[ \t](?:{suites})(?:-\w+)?\s")
    lines: list[str] = []
    stanzas: list[str] = []
    for path in (*_SYSTEM_SOURCES.glob("sources.list"), *sorted(_SYSTEM_SOURCES.glob("sources.list.d/*"))):
        if path.suffix == ".list":
            found = re.findall(r"(?m)^\s*deb(\s.*)", path.read_text(errors="replace"))
            lines += [f"{kind}{line}\n" for line in found if own_suite.search(line)]
        elif path.suffix == ".sources":
            found = re.split(r"\n\s*\n", re.sub(r"(?m)^#.*\n", "", path.read_text(errors="replace")))
            stanzas += [
                re.sub(r"(?m)^Types:.*", f"Types: {kind}", s) for s in found if own_suite.search(f"{s}\n")
            ]
    (folder / "own.list").write_text("".join(lines))
    (folder / "own.sources").write_text("\n\n".join(stanzas))
    if of_any_suite and platform.freedesktop_os_release()["ID"] == "debian":
        _write_other_suites(folder, re.compile(rf"(?<=\s)(?:{suites})(?=\s)"), lines, stanzas)


def _write_other_suites(
    folder: Path, main_suite: re.Pattern[str], lines: list[str], stanzas: list[str]
) -> None:
    """From the mirrors that the machine has its main suite from, under the same keys."""
    (folder / "others.list").write_text(
        "".join(
            main_suite.sub(suite, line, 1)
            for line in lines
            if main_suite.search(line)
            for suite in _DEBIAN_SUITES
        )
    )
    others = f"Suites: {' '.join(_DEBIAN_SUITES)}"
    (folder / "others.sources").write_text(
        "\n\n".join(
            re.sub(r"(?m)^Suites:.*", others, each) for each in stanzas if main_suite.search(f"{each}\n")
        )
    )
