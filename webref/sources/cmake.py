"""Reads from a CMakeLists.txt how LLVM's own build runs tblgen."""

import posixpath
import re

from webref.model.places import GENERATED_FOLDER
from webref.model.source.corpus import Generated, Tree, Unit
from webref.text.lines import decode_text

_COMMAND = re.compile(r"\bset\s*\(\s*LLVM_TARGET_DEFINITIONS\s+([^\s)]+)|\btablegen\s*\(\s*LLVM\s+([^)]+)\)")


def tblgen_runs(tree: Tree, folder: str) -> dict[str, list[Generated]]:
    """Each root file that the folder's CMakeLists.txt names, with what is generated from it."""
    text = re.sub(r"#.*", "", decode_text(tree.read(f"{folder}/CMakeLists.txt") or b"")).replace('"', "")
    runs: dict[str, list[Generated]] = {}
    root = None
    for definitions, arguments in _COMMAND.findall(text):
        if definitions:
            root = posixpath.normpath(f"{folder}/{definitions}")
        elif root is not None:
            output, *options = arguments.split()
            flags = tuple(f"--{option.lstrip('-')}" for option in options if option.startswith("-"))
            path = f"{GENERATED_FOLDER}{folder.removeprefix('llvm/')}/{output}"
            runs.setdefault(root, []).append(Generated(path, root, flags))
    return runs


def back_end_of(tree: Tree, unit: Unit, flag: str) -> Generated | None:
    """How the CMakeLists.txt beside the unit runs a back end such as `--gen-dag-isel` on it, if it does."""
    runs = tblgen_runs(tree, posixpath.dirname(unit.root) or ".")
    # AMDGPU's folder also builds R600, whose root the unit AMDGPU does not include.
    own = (output for root, outputs in runs.items() if root in unit.files for output in outputs)
    return next((output for output in own if flag in output.flags), None)
