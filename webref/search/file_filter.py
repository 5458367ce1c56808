"""Which files `path:` and `target:` leave, by their ids."""

import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import translate
from typing import TypeAlias

from webref.model.source.corpus import Unit
from webref.model.source.extent import is_test_of
from webref.search.file_table import FileTable
from webref.search.syntax import Term

_Test: TypeAlias = Callable[[int], object]


def passing(
    table: FileTable,
    files: Iterable[int],
    paths: tuple[list[Term], list[Term]],
    targets: tuple[list[Unit], list[Unit]],
) -> Iterable[int]:
    """Each pair holds the wanted values, of which one must fit, and the unwanted."""
    files = _kept(files, *([fitting(term, table.lower_paths) for term in terms] for terms in paths))
    return _kept(files, *([_unit_test(table, unit) for unit in units] for units in targets))


def belongs(unit: Unit, path: str) -> bool:
    """A target has its folder, the one under gen/ and its tests; another unit has the files it reads."""
    if not unit.target:
        return path in unit.files or any(output.path == path for output in unit.generated)
    folders = (own.rpartition("/")[0] for own in (unit.root, *(output.path for output in unit.generated)))
    return any(path.startswith(f"{folder}/") for folder in folders) or is_test_of(unit.target, path)


def _kept(files: Iterable[int], wanted: list[_Test], unwanted: list[_Test]) -> Iterable[int]:
    if wanted:
        files = filter(wanted[0] if len(wanted) == 1 else lambda at: any(test(at) for test in wanted), files)
    return (file for file in files if not any(test(file) for test in unwanted)) if unwanted else files


def fitting(term: Term, paths: Sequence[str]) -> _Test:
    """Tests a position in `paths`, which are in lower case and start with a slash.

    Any part of the path can fit. With a star, the path's end must fit too.
    """
    wanted = re.sub(r"^\./", "/", term.text.lower().replace("\\", "/"))
    if term.form == "wildcard":
        pattern = re.compile(translate("*" + re.sub(r"[\[?]", r"[\g<0>]", wanted)))
        return lambda file: pattern.match(paths[file])
    return lambda file: wanted in paths[file]


def _unit_test(table: FileTable, unit: Unit) -> _Test:
    return lambda file: belongs(unit, table.paths[file])
