"""The units and files that --td and -I ask for."""

import os
import posixpath
import re
from pathlib import Path, PurePosixPath

from webref.model.errors import WebrefError
from webref.model.source.corpus import Unit
from webref.parsing.includes import IncludeGraph
from webref.sources.layout import SOURCE_SUFFIXES
from webref.sources.request import Request
from webref.sources.tree import FolderTree

_NAMED = re.compile(r"([^=/]+)=(.+)")


def split_td_option(option: str) -> tuple[str, str]:
    """`[UNIT=]FILE` as the unit's name and the file."""
    named = _NAMED.fullmatch(option.strip())
    return (
        (named[1].strip(), named[2].strip())
        if named
        else (PurePosixPath(option.strip()).stem, option.strip())
    )


def td_units(tree: FolderTree, request: Request) -> tuple[Unit, ...]:
    graph = IncludeGraph(tree)
    given_folders = [_include_folder(tree, folder) for folder in request.include_dirs]
    units: dict[str, Unit] = {}
    for name, file in map(split_td_option, request.td):
        root = _from_root(tree, "--td", file)
        if not tree.has(root):
            cure = _spelling(tree, file) or "a path from SOURCE"
            raise WebrefError(f"--td {file}: {request.source} has no such file; give {cure}")
        if not name.strip(".") or not name.isprintable():
            raise WebrefError(
                f"a link cannot hold the unit name {name!r}; give another with --td UNIT={root}"
            )
        folders = tuple(dict.fromkeys([posixpath.dirname(root) or ".", *given_folders]))
        unit = Unit(name=name, root=root, include_folders=folders, files=graph.closure(root, folders))
        other = units.setdefault(name.casefold(), unit)
        if other != unit:
            raise WebrefError(
                f"{other.root} and {root} are both the unit {name}; name one with --td UNIT={root}"
            )
    return tuple(unit.identified(tree) for unit in units.values())


def td_files(tree: FolderTree, units: tuple[Unit, ...]) -> set[str]:
    """What is browsable beside the units' own files."""
    folders = {posixpath.dirname(unit.root) for unit in units}
    return {path for folder in folders for path in tree.walk(folder) if path.endswith(SOURCE_SUFFIXES)}


def _spelling(tree: FolderTree, file: str) -> str | None:
    """The path from SOURCE, where it was typed from the current folder or without its suffix."""
    guesses = (os.path.relpath(os.path.realpath(file), tree.root), f"{file}.td")
    return next((f"--td {path}" for path in guesses if tree.has(path)), None)


def _include_folder(tree: FolderTree, given: str) -> str:
    folder = _from_root(tree, "-I", given.strip())
    if not (tree.root / folder).is_dir():
        raise WebrefError(f"-I {given}: SOURCE has no such folder; give a path from SOURCE")
    return folder


def _from_root(tree: FolderTree, option: str, given: str) -> str:
    path = os.path.relpath(os.path.realpath(given), tree.root) if Path(given).is_absolute() else given
    path = posixpath.normpath(path)
    if path.split("/")[0] == ".." or tree.locate(path) is None:
        raise WebrefError(f"{option} {given} lies outside SOURCE; give a SOURCE that holds it")
    return path
