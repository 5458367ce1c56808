"""Decides all that one `webref index` reads: units, files and the tblgen that evaluates them."""

import dataclasses
import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from webref.model.errors import WebrefError
from webref.model.source.corpus import OPENCL, Provenance, Report, Unit
from webref.sources import layout
from webref.sources.llvm_units import llvm_files, llvm_units
from webref.sources.locate import NAME_DIGITS, Source
from webref.sources.request import Request, listed_names
from webref.sources.td_units import td_files, td_units
from webref.sources.tool_digest import tool_digest
from webref.sources.tools import TBLGEN, Tblgen, choose_tblgen, tool_beside
from webref.sources.tree import FolderTree
from webref.sources.wider_files import WiderFiles, as_committed, read_wider_files, wider_paths
from webref.tools.finding import tool_version

# The tools that the catalog asks, where it finds them. A snapshot is out of date once one comes or changes.
_CHECKERS = ("llvm-as", "llvm-mc")
# By a byte order mark, or by the NULs beside the first characters.
_WIDE_ENCODINGS = {
    "UTF-32": re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff|(?:[^\0]\0{3}){2}|(?:\0{3}[^\0]){2}"),
    "UTF-16": re.compile(rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){3}|(?:\0[^\0]){3}"),
}


@dataclass(frozen=True, kw_only=True)
class Corpus:
    tree: FolderTree
    units: tuple[Unit, ...]
    files: tuple[str, ...]  # every browsable source file, sorted; none is generated
    digests: dict[str, str]  # the SHA-256 of each
    tblgen: Tblgen
    provenance: Provenance
    name: str  # the snapshot's, unless the user gives one
    fingerprint: str
    notices: tuple[str, ...]
    build_dir: Path | None
    quick: bool = False
    cpus: tuple[str, ...] = ()
    all_files: bool = False
    wider: WiderFiles = field(default_factory=WiderFiles)  # those that are not in `files`

    def read(self, path: str) -> bytes | None:
        data = self.tree.read(path)
        return as_committed(data) if data and path in self.wider.converted else data


def plan_corpus(source: Source, request: Request, report: Report) -> Corpus:
    _check_options(source.tree, request)
    provenance, name = source.provenance, source.name
    units = td_units(source.tree, request) if request.td else llvm_units(source.tree, request.targets)
    needed = frozenset(path for unit in units for path in unit.files)
    tree = dataclasses.replace(source.tree, tracking=source.tracking, needed=needed)
    own, others = _chosen_paths(tree, units, request)
    files = tuple(sorted(own))
    build_dir, notices = _fitting_build(request.build_dir, provenance.llvm_version)
    notices += _untracked_notices(source, units, request, own | others)
    digests = {}
    for path in files:
        data = tree.read(path) or b""
        digests[path] = hashlib.sha256(data).hexdigest()
        notices += _encoding_notices(path, data, units)
        if name and not source.is_committed(path, data):
            report(f"{path} is not as commit {name} has it, so the snapshot is named by its content")
            provenance, name = Provenance(llvm_version=provenance.llvm_version), None
            source = Source(tree, provenance)

    if not request.td and all(unit.name != OPENCL for unit in units):
        notices.append(f"OpenCL's builtins are left out: the tree has no {layout.OPENCL_ROOT}.")
    tblgen = choose_tblgen(provenance.llvm_version, request.tblgen, build_dir, report)
    # A back end only understands its own version's classes; plain evaluation is worth a try.
    if tblgen.suspicion and provenance.llvm_version and not request.td:
        major = layout.major_of(provenance.llvm_version)
        raise WebrefError(f"wrong tblgen: {tblgen.suspicion}; give {TBLGEN} {major}, or drop --tblgen")

    provenance = replace(provenance, tblgen_version=tblgen.version, tblgen_digest=tool_digest(tblgen.path))
    # Each build of tblgen can generate other files, and a name stands for one content of each.
    generator = {TBLGEN: provenance.tblgen_digest} if build_dir else {}
    checkers = [tool_digest(found) for tool in _CHECKERS if (found := tool_beside(tblgen, build_dir, tool))]
    tests = [] if name else _test_stamps(tree, units)
    wider = read_wider_files(source, sorted(others))
    notices += wider.notices()
    cpus = tuple(sorted(set(listed_names(request.cpus))))
    options = (request.quick, cpus, request.all_files)
    return Corpus(
        tree=tree,
        units=units,
        files=files,
        digests=digests,
        tblgen=tblgen,
        provenance=provenance,
        name=name or _digest((digests, generator))[:NAME_DIGITS],
        fingerprint=_digest((units, digests, provenance, checkers, tests, options, wider.digests, notices)),
        notices=tuple(notices),
        build_dir=build_dir,
        quick=request.quick,
        cpus=cpus,
        all_files=request.all_files,
        wider=wider,
    )


def _chosen_paths(tree: FolderTree, units: tuple[Unit, ...], request: Request) -> tuple[set[str], set[str]]:
    """Those of a quick snapshot, and those that a full one adds."""
    beside = td_files(tree, units) if request.td else llvm_files(tree, units)
    own = beside.union(*(unit.files for unit in units))
    if (request.quick or request.td) and not request.all_files:
        return own, set()
    targets = {unit.target for unit in units if unit.target}
    return own, set(wider_paths(tree, targets, all_files=request.all_files)) - own


def _untracked_notices(
    source: Source, units: tuple[Unit, ...], request: Request, shown: set[str]
) -> list[str]:
    """It names no file, as a name can be private too."""
    if source.tracking is None:
        return []
    tree = source.tree
    left_out = set.union(*_chosen_paths(tree, units, request)) - shown
    count = source.tracking.count_unignored(
        str(tree.root / path.removeprefix(tree.mount)) for path in left_out
    )
    notice = f"Files that git does not track are left out: {count:,}. To include one, run `git add -N FILE`."
    return [notice] if count else []


def _check_options(tree: FolderTree, request: Request) -> None:
    if request.td and request.targets:
        raise WebrefError("--td and --target exclude each other; give one, and index again for the other")
    if request.cpus and request.quick:
        raise WebrefError("--cpu names a processor to compile for, and --quick compiles nothing; drop one")
    if request.all_files and request.quick:
        raise WebrefError("--all-files adds files, and --quick keeps to the targets' own; drop one")
    if request.include_dirs and not request.td:
        raise WebrefError("-I only goes with --td; add --td FILE, or drop -I")
    if not request.td and not tree.has(layout.INTRINSICS_ROOT):
        raise WebrefError(
            f"{request.source} is not an LLVM tree: it has no {layout.INTRINSICS_ROOT}; "
            "give llvm-project's folder, or name a TableGen file in it with --td"
        )


def _encoding_notices(path: str, data: bytes, units: tuple[Unit, ...]) -> list[str]:
    encoding = next((name for name, start in _WIDE_ENCODINGS.items() if start.match(data)), None)
    if encoding is None:
        return []
    if any(path in unit.files for unit in units):
        raise WebrefError(f"{path} is saved as {encoding}, which llvm-tblgen cannot read; save it as UTF-8")
    return [f"{path} is saved as {encoding}, so its text is not understood; save it as UTF-8."]


def _fitting_build(given: Path | None, llvm_version: str | None) -> tuple[Path | None, list[str]]:
    """The build folder, or a notice that says why it is not used."""
    if given is None:
        return None, []
    folder = given.expanduser().resolve()
    if not folder.is_dir():
        raise WebrefError(f"--build-dir {given} is not a folder; give the folder that LLVM was built in")
    built = tool_version(folder / "bin" / TBLGEN)
    if built and llvm_version and layout.major_of(built) != layout.major_of(llvm_version):
        return None, [
            f"The build folder is not used: its {TBLGEN} is {built}, but the tree is LLVM {llvm_version}."
        ]
    return folder, []


def _test_stamps(tree: FolderTree, units: tuple[Unit, ...]) -> list[tuple[str, int, int]]:
    """Examples are quoted from the targets' tests, which are too large to hash on every run."""
    folders = sorted({f"{tests}/{unit.target}" for unit in units if unit.target for tests in layout.TESTS})
    paths = (path for folder in folders for path in tree.walk(folder))
    stats = ((path, real.stat()) for path in paths if (real := tree.locate(path)))
    return [(path, stat.st_size, stat.st_mtime_ns) for path, stat in stats]


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()
