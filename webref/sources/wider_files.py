"""The files that a full snapshot holds beside those of a quick one."""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from webref.model.source.extent import TEST_SUITES, WHOLE_FOLDERS, is_in_default
from webref.sources.locate import Source
from webref.sources.tree import MAX_FILE_BYTES, FolderTree

# A folder that holds one of these was written by a build of LLVM, or by webref.
_OUTPUT_MARKS = ("CMakeCache.txt", ".names")


@dataclass
class WiderFiles:
    digests: dict[str, str] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)
    # A checkout gave these CRLF, as .gitattributes can ask for. They are read as the commit has them.
    converted: set[str] = field(default_factory=set)
    binary_count: int = 0
    oversized: list[str] = field(default_factory=list)
    altered_count: int = 0

    def notices(self) -> Iterator[str]:
        if self.binary_count:
            yield f"Binary files are left out: {self.binary_count:,}."
        if self.oversized:
            limit = MAX_FILE_BYTES >> 20
            yield f"Files over {limit} MB are left out: {len(self.oversized):,}, such as {self.oversized[0]}."
        if self.altered_count:
            yield f"Files that are not as the commit has them are left out: {self.altered_count:,}."


def wider_paths(tree: FolderTree, targets: Collection[str], *, all_files: bool) -> list[str]:
    return _everything(tree) if all_files else _default(tree, targets)


def read_wider_files(source: Source, paths: Iterable[str]) -> WiderFiles:
    """Reads each file once, and keeps none of their text."""
    found, tree = WiderFiles(), source.tree
    for path in paths:
        if tree.size(path) > MAX_FILE_BYTES:
            found.oversized.append(path)
        elif b"\0" in (data := tree.read(path) or b""):
            found.binary_count += 1
        else:
            _add(found, source, path, data)
    return found


def as_committed(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def _add(found: WiderFiles, source: Source, path: str, data: bytes) -> None:
    if not source.is_committed(path, data):
        data = as_committed(data)
        if not source.is_committed(path, data):
            found.altered_count += 1
            return
        found.converted.add(path)
    found.digests[path], found.sizes[path] = hashlib.sha256(data).hexdigest(), len(data)


def _default(tree: FolderTree, targets: Collection[str]) -> list[str]:
    paths = (path for folder in (*WHOLE_FOLDERS, *TEST_SUITES) for path in tree.walk(folder))
    return [path for path in paths if is_in_default(targets, path)]


def _everything(tree: FolderTree) -> list[str]:
    """Without the output of builds."""

    def is_output(folder: str) -> bool:
        real = tree.root / folder.removeprefix(tree.mount)
        return any(os.path.lexists(real / mark) for mark in _OUTPUT_MARKS)

    return tree.walk(tree.mount, is_output)
