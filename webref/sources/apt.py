"""Debian's packages, fetched without root. apt checks each against the archive's signed lists.

apt gets private folders, with sources made from the machine's own, so nothing on the system changes.
"""

import platform
import re
import shutil
from pathlib import Path

from webref.sources.programs import ProgramError, output_of

_SYSTEM_SOURCES = Path("/etc/apt")
_TIMEOUT_SECONDS = 20
_ORIGINAL_TARBALL = re.compile(r"llvm-toolchain-\d+_(\d+\.\d+\.\d+)\.orig\.tar\.\w+")


class Apt:
    """apt with its state in `folder`. `kind` is `deb` or `deb-src`."""

    def __init__(self, folder: Path, kind: str) -> None:
        if shutil.which("apt-get") is None:
            raise ProgramError("this machine has no apt")
        self._folder = folder
        for name in ("sources", "lists/partial", "cache"):
            (folder / name).mkdir(parents=True)
        _write_sources(folder / "sources", kind)
        self._update_failure: ProgramError | None = None
        try:
            self._run("update")
        except ProgramError as error:  # it may be another vendor's source that is dead
            self._update_failure = error

    def llvm_release(self, major: int) -> str | None:
        """The version of LLVM whose source is on offer. Snapshots and release candidates do not count."""
        offer = _ORIGINAL_TARBALL.search(self._run("source", "--print-uris", f"llvm-toolchain-{major}"))
        return offer[1] if offer else None

    def download_llvm(self, major: int) -> Path:
        self._run("source", "--download-only", f"llvm-toolchain-{major}")
        return next(path for path in self._folder.iterdir() if _ORIGINAL_TARBALL.fullmatch(path.name))

    def unpack_package(self, package: str, folder: Path) -> None:
        self._run("download", package)
        output_of("dpkg-deb", "--extract", next(self._folder.glob(f"{package}_*.deb")), folder)

    def _run(self, *arguments: str) -> str:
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
            return output_of("apt-get", "-q", "-c", hooks, *options, *arguments, cwd=self._folder)
        except ProgramError as error:
            if self._update_failure:
                raise ProgramError(f"{error}, after {self._update_failure}") from error
            raise


def _write_sources(folder: Path, kind: str) -> None:
    """Copies the distribution's own sources, in both of apt's formats, and those that name the same suite."""
    codename = platform.freedesktop_os_release().get("VERSION_CODENAME", "stable")
    own_suite = re.compile(rf"[ \t](?:{re.escape(codename)}|stable|testing|unstable|sid)(?:-\w+)?\s")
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
