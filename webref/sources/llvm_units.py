"""The units and files of an llvm-project tree, for the chosen targets."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from webref.model.errors import WebrefError
from webref.model.source.corpus import INTRINSICS, OPENCL, Generated, Unit
from webref.parsing.includes import IncludeGraph
from webref.sources import layout
from webref.sources.cmake import tblgen_runs
from webref.sources.request import listed_names
from webref.sources.tree import FolderTree

_DEFAULT_TARGET = "AMDGPU"
_INSTRUCTION_INFO = "--gen-instr-info"
_TARGET_BACK_ENDS = frozenset({_INSTRUCTION_INFO, "--gen-searchable-tables"})
_MANUALS = ("Usage", "ModifierSyntax")


def llvm_units(tree: FolderTree, targets: Sequence[str]) -> tuple[Unit, ...]:
    graph = IncludeGraph(tree)
    of_targets = [unit for target in _choose(tree, targets) for unit in _target_units(tree, graph, target)]
    units = [_plain_unit(graph, INTRINSICS, layout.INTRINSICS_ROOT, _intrinsic_enums(tree, of_targets))]
    if tree.has(layout.OPENCL_ROOT):
        units.append(_plain_unit(graph, OPENCL, layout.OPENCL_ROOT, ()))
    return (*units, *of_targets)


def llvm_files(tree: FolderTree, units: Sequence[Unit]) -> set[str]:
    """What is browsable beside the units' own files."""
    files = set(layout.COMMON_FILES)
    builtin_lists = tree.children(posixpath.dirname(layout.BUILTIN_LISTS))
    for unit in units:
        if unit.target is None:
            continue
        names = (unit.name, unit.target)
        own = tree.walk(f"{layout.TARGETS}/{unit.target}")
        files.update(path for path in own if path.endswith((*layout.SOURCE_SUFFIXES, ".def")))
        prefixes = tuple(layout.BUILTIN_LISTS + name for name in names)
        files.update(
            path for path in builtin_lists if path.startswith(prefixes) and path.endswith((".def", ".td"))
        )
        codegen = (*names, unit.known_target.builtin_codegen)
        files.update(f"{layout.BUILTIN_CODEGEN}/{name}.cpp" for name in codegen)
        docs = f"{layout.DOCS}/{unit.target}"
        files.update(docs + manual + suffix for manual in _MANUALS for suffix in layout.MANUAL_SUFFIXES)
        files.update(path for path in tree.children(docs) if path.endswith(layout.MANUAL_SUFFIXES))
    return set(filter(tree.has, files))


def _instruction_roots(tree: FolderTree, target: str) -> dict[str, list[Generated]]:
    runs = tblgen_runs(tree, f"{layout.TARGETS}/{target}")
    return {
        root: outputs for root, outputs in runs.items() if any(_INSTRUCTION_INFO in o.flags for o in outputs)
    }


def _choose(tree: FolderTree, given: Sequence[str]) -> list[str]:
    """The folders that --target names. A unit's name, such as PPC, stands for its folder."""
    folders = map(posixpath.basename, tree.children(layout.TARGETS))
    roots = {folder: found for folder in folders if (found := _instruction_roots(tree, folder))}
    known = {PurePosixPath(root).stem.casefold(): [folder] for folder in roots for root in roots[folder]}
    known |= {folder.casefold(): [folder] for folder in roots} | {"all": list(roots)}
    chosen: set[str] = set()
    for name in listed_names(given) or [_DEFAULT_TARGET]:
        folders_named = known.get(name.casefold().rstrip("/"))
        if folders_named is None:
            raise WebrefError(
                f"this tree has no target {name!r}; give --target one of {', '.join([*roots, 'all'])}"
            )
        chosen.update(folders_named)
    return sorted(chosen)


def _target_units(tree: FolderTree, graph: IncludeGraph, target: str) -> Iterator[Unit]:
    folder = f"{layout.TARGETS}/{target}"
    include_folders = (folder, layout.INCLUDE, layout.TARGETS)
    closures = [graph.closure(root, include_folders) for root in tblgen_runs(tree, folder)]
    for root, outputs in _instruction_roots(tree, target).items():
        if not tree.has(root):
            raise WebrefError(f"{root} is missing, though {folder}/CMakeLists.txt names it; restore it")
        # A root that includes this one adds GlobalISel's records to it.
        files = max((files for files in closures if root in files), key=len)
        yield Unit(
            name=PurePosixPath(root).stem,
            root=files[0],
            include_folders=include_folders,
            files=files,
            target=target,
            generated=tuple(output for output in outputs if _TARGET_BACK_ENDS.intersection(output.flags)),
        ).identified(tree)


def _plain_unit(graph: IncludeGraph, name: str, root: str, generated: tuple[Generated, ...]) -> Unit:
    folders = (posixpath.dirname(root), f"{root.partition('/')[0]}/include")
    files = graph.closure(root, folders)
    return Unit(name=name, root=root, include_folders=folders, files=files, generated=generated, known_as="")


def _intrinsic_enums(tree: FolderTree, units: Sequence[Unit]) -> tuple[Generated, ...]:
    names = {
        name
        for unit in units
        for name in (unit.name, unit.target, unit.known_target.intrinsic_prefix.upper())
    }
    wanted = {"IntrinsicEnums.inc", *(f"Intrinsics{name}.h" for name in names if name)}
    outputs = tblgen_runs(tree, posixpath.dirname(layout.INTRINSICS_CMAKE)).get(layout.INTRINSICS_ROOT, [])
    return tuple(output for output in outputs if posixpath.basename(output.path) in wanted)
