"""A folder on disk, read by paths from its root, and never left through a symbolic link."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from webref.model.errors import WebrefError
from webref.sources.tracking import Tracking

MAX_FILE_BYTES = 64 << 20


@dataclass(frozen=True)
class FolderTree:
    root: Path  # with no symbolic link in it
    mount: str = ""  # "llvm/" where `root` is llvm-project's llvm folder under another name
    tracking: Tracking | None = None  # a file that this does not allow is as good as absent
    needed: frozenset[str] = frozenset()  # there all the same

    def locate(self, path: str) -> Path | None:
        """Where a file or a folder is on disk, or None where that lies outside the tree."""
        if not f"{path}/".startswith(self.mount) or "\0" in path:
            return None
        real = Path(os.path.realpath(self.root / path[len(self.mount) :]))
        return real if real.is_relative_to(self.root) else None

    def has(self, path: str) -> bool:
        return self._file(path) is not None

    def size(self, path: str) -> int:
        """Of a file that `walk` gave."""
        return (self.root / path[len(self.mount) :]).stat().st_size

    def read(self, path: str) -> bytes | None:
        real = self._file(path)
        if real is None:
            return None
        try:
            if real.stat().st_size > MAX_FILE_BYTES:
                raise WebrefError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB; move or split it")
            return real.read_bytes()
        except OSError as error:
            raise WebrefError(f"cannot read {path}: {error.strerror}; check its permissions") from error

    def walk(self, folder: str, is_skipped: Callable[[str], bool] = lambda folder: False) -> list[str]:
        files: list[str] = []
        pending = [folder.strip("/")]
        while pending:
            for path, entry in self._entries(pending.pop()):
                if entry.is_dir(follow_symlinks=False):
                    pending += [] if is_skipped(path) else [path]
                elif (
                    self.has(path)
                    if entry.is_symlink()
                    else entry.is_file() and self._shows(path, entry.path)
                ):
                    files.append(path)
        return sorted(files)

    def children(self, folder: str) -> list[str]:
        """The paths of the files and folders directly in a folder, sorted."""
        return sorted(path for path, _ in self._entries(folder))

    def _file(self, path: str) -> Path | None:
        real = self.locate(path)
        if real is None or not os.path.isfile(real):  # noqa: PTH113 (Path.is_file raises on long names)
            return None
        named = self.root / path[len(self.mount) :]
        link = named.parent.resolve() / named.name if named.is_symlink() else real
        return real if all(self._shows(path, str(file)) for file in {real, link}) else None

    def _shows(self, path: str, file: str) -> bool:
        return self.tracking is None or path in self.needed or self.tracking.allows(file)

    def _entries(self, folder: str) -> list[tuple[str, os.DirEntry[str]]]:
        real = self.locate(folder)
        if real is None or not os.access(real, os.R_OK) or not real.is_dir():
            return []
        prefix = "" if folder in ("", ".") else f"{folder}/"
        with os.scandir(real) as entries:
            return [(prefix + entry.name, entry) for entry in entries if _is_listed(entry.name)]


def _is_listed(name: str) -> bool:
    """A name that is not UTF-8 holds surrogates, and can be neither stored nor linked to."""
    return name != ".git" and not any("\udc80" <= character <= "\udcff" for character in name)
