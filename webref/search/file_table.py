"""The little that a search needs to know of every file, by its id."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from fnmatch import translate
from functools import cached_property
from itertools import accumulate

from webref.model.source.corpus import Unit
from webref.model.source.extent import GROUPS, Group, group_of, is_test_of
from webref.store.snapshot import Snapshot
from webref.text.lines import CHUNK_LINES


def search_order(path: str, *, is_wider: bool = False) -> tuple[int, bool, bool, str]:
    """By group; in each, what a quick snapshot has comes first, and TableGen before the rest."""
    return GROUPS.index(group_of(path)), is_wider, not path.endswith(".td"), path


def belongs(unit: Unit, path: str) -> bool:
    """A target has its folder, the one under gen/ and its tests; another unit has the files it reads."""
    if not unit.target:
        return path in unit.files or any(output.path == path for output in unit.generated)
    folders = (own.rpartition("/")[0] for own in (unit.root, *(output.path for output in unit.generated)))
    return any(path.startswith(f"{folder}/") for folder in folders) or is_test_of(unit.target, path)


def fitting(text: str, paths: Sequence[str]) -> Callable[[int], object]:
    """Tests a position in `paths`, which are in lower case and start with a slash.

    Any part of the path can fit. With a star, the path's end must fit too.
    """
    wanted = re.sub(r"^\./", "/", text.lower().replace("\\", "/"))
    if "*" in wanted:
        pattern = re.compile(translate("*" + re.sub(r"[\[?]", r"[\g<0>]", wanted)))
        return lambda file: pattern.match(paths[file])
    return lambda file: wanted in paths[file]


class FileTable:
    def __init__(self, snapshot: Snapshot) -> None:
        rows = snapshot.files.line_counts()
        self.paths = [path for path, _ in rows]
        # The number of each file's first chunk, counted through all files, and then the number of chunks.
        self.firsts = array("I", accumulate((-(-lines // CHUNK_LINES) for _, lines in rows), initial=0))
        is_wider = snapshot.manifest.is_wider
        orders = [search_order(path, is_wider=is_wider(file)) for file, path in enumerate(self.paths)]
        self._groups = bytes(order[0] for order in orders)
        ordered = sorted(range(len(rows)), key=orders.__getitem__)
        self._ranks = array("I", sorted(range(len(rows)), key=ordered.__getitem__))

    def group(self, file: int) -> Group:
        return GROUPS[self._groups[file]]

    def chunk_count(self, file: int) -> int:
        return self.firsts[file + 1] - self.firsts[file]

    def in_order(self, files: Iterable[int]) -> list[int]:
        return sorted(files, key=self._ranks.__getitem__)

    def ending_with(self, end: str) -> list[str]:
        """The paths whose last folders and name are those, in any case."""
        wanted = f"/{end.lower()}"
        found = self.in_order(at for at, path in enumerate(self.lower_paths) if path.endswith(wanted))
        return [self.paths[file] for file in found]

    @cached_property
    def lower_paths(self) -> list[str]:
        """Each with a slash before it."""
        return [f"/{path.lower()}" for path in self.paths]
