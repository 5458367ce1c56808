"""Where a header's files are: among clang's own, in the tree, or under gen/."""

from functools import cache
from pathlib import Path

from webref.compiler.clang.headers.header import SOURCE_FOLDER, TABLE_FOLDER, Header
from webref.model.places import GENERATED_FOLDER, Place
from webref.parsing.includes import IncludeGraph
from webref.sources.tree import FolderTree
from webref.text.lines import decode_text

TABLE_INCLUDES = (TABLE_FOLDER, "clang/include")


class HeaderFiles:
    """Files are named as in the folder of headers."""

    def __init__(self, header: Header, clang_folder: Path, tree: FolderTree) -> None:
        self._header, self._tree, self._clang = header, tree, FolderTree(clang_folder)
        self.names = [name for name in header.files(self._clang_text) if self._clang.has(name)]
        self.lines = cache(self._lines)

    @property
    def table_files(self) -> tuple[str, ...]:
        """The .td file that generates the header, and all that it includes; none where the tree lacks it."""
        root = f"{TABLE_FOLDER}/{self._header.table}"
        return IncludeGraph(self._tree).closure(root, TABLE_INCLUDES) if self._tree.has(root) else ()

    @property
    def tree_names(self) -> list[str]:
        names = [] if self._header.table else self._header.files(self._tree_text)
        return [name for name in names if self._tree.has(f"{SOURCE_FOLDER}/{name}")]

    @property
    def differing_folder(self) -> Path | None:
        """The tree's folder of headers, where these are not as clang has them."""
        is_same = all(self._tree_text(name) == self._clang_text(name) for name in self.tree_names)
        return None if is_same else self._tree.locate(SOURCE_FOLDER)

    def shown(self) -> dict[str, Path]:
        """By their paths in a snapshot. Of what a build generates, it shows clang's copy."""
        sources = (*self.table_files, *map(self.path, self.tree_names))
        generated = {self.path(name): self._clang.root / name for name in self.names if self._header.table}
        return {path: real for path in sources if (real := self._tree.locate(path))} | generated

    def path(self, name: str) -> str:
        return f"{GENERATED_FOLDER if self._header.table else ''}{SOURCE_FOLDER}/{name}"

    def place(self, name: str, line: int) -> Place | None:
        is_shown = name and (self._header.table or self._tree.has(self.path(name)))
        return Place(self.path(name), line) if is_shown else None

    def _lines(self, name: str, is_from_tree: bool) -> list[str]:
        return ((self._tree_text if is_from_tree else self._clang_text)(name) or "").split("\n")

    def _clang_text(self, name: str) -> str | None:
        return _text(self._clang.read(name))

    def _tree_text(self, name: str) -> str | None:
        return _text(self._tree.read(f"{SOURCE_FOLDER}/{name}"))


def _text(data: bytes | None) -> str | None:
    return None if data is None else decode_text(data)
