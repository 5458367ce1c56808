"""Finds LLVM's tools of the right major version, or installs them into the cache without root."""

import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from webref.model.errors import WebrefError
from webref.model.source.corpus import Report
from webref.sources.apt import Apt
from webref.sources.cache import cached
from webref.sources.downloads import UnavailableError
from webref.sources.layout import major_of
from webref.sources.programs import ProgramError, output_of
from webref.tools.finding import cache_folder, installed_tool, on_path, tool_major, tool_version
from webref.tools.libclc import Libclc

TBLGEN = "llvm-tblgen"
# Evaluates a tree that does not say which LLVM it is for.
DEFAULT_MAJOR = 22
_OLDEST_DEFAULT = 19  # from this one on, a tool on PATH does for such a tree, and spares a download

_CLANG_TBLGEN = "clang-tblgen"
_CLANG = "clang"
_CLANG_PREFIX = "compiler"  # tools/clang-N holds clang-tblgen


@dataclass(frozen=True)
class Tblgen:
    path: Path
    version: str
    suspicion: str = ""  # why its version may be what makes a run fail
    installed: bool = False  # by webref, and not given by the user: so clang may be downloaded too


@dataclass(frozen=True)
class Compiler:
    path: Path
    version: str


@dataclass(frozen=True)
class Compilers:
    llc: Compiler | None = None
    clang: Compiler | None = None
    notices: tuple[str, ...] = ()  # for each that is missing, why
    libclc: Mapping[str, Libclc] = field(default_factory=dict)  # by unit


def find_tool(
    name: str, major: int, report: Report, build_dir: Path | None = None, *, version: str | None = None
) -> Path:
    """`version` is the one to prefer where the tool has to be installed."""
    for path in _candidates(name, major, build_dir):
        if tool_major(path) == major:
            return path
    if name == _CLANG_TBLGEN:
        path, package = _install_clang_tools(major, report) / name, f"Debian's clang-tools-{major}"
    elif name == _CLANG:
        package = f"conda-forge's clang-{major}"
        path = _install_clang(major, version, report) / f"{name}-{major}"
    else:
        package = f"conda-forge's llvm-tools {major}"
        path = _install_llvm_tools(major, version, report) / name
    if not path.exists():
        raise WebrefError(f"{package} has no {name}; put {name} {major} on PATH")
    if tool_major(path) != major:
        raise WebrefError(f"{path} does not run on this machine; put {name} {major} on PATH")
    return path


def check_tools(major: int) -> None:
    """Raises unless llvm-tblgen is at hand or conda-forge offers it. Nothing is installed."""
    if installed_tool(TBLGEN, major) is None:
        try:
            _ask_conda("solve", f"llvm-tools={major}")
        except ProgramError as error:
            raise UnavailableError(
                f"{TBLGEN} {major} is not on PATH, and conda-forge does not give it ({error})",
                "put LLVM's tools on PATH, or give --tblgen or --build-dir",
            ) from error


def choose_tblgen(
    llvm_version: str | None, given: Path | None, build_dir: Path | None, report: Report
) -> Tblgen:
    wanted = major_of(llvm_version) if llvm_version else None
    if given is not None:
        path = Path(shutil.which(given.expanduser()) or given).absolute()
    elif wanted is None:
        majors = range(DEFAULT_MAJOR, _OLDEST_DEFAULT - 1, -1)
        at_hand = dict.fromkeys(path for major in majors for path in _candidates(TBLGEN, major, build_dir))
        recent = (path for path in at_hand if tool_major(path) >= _OLDEST_DEFAULT)
        path = next(recent, None) or find_tool(TBLGEN, DEFAULT_MAJOR, report)
    else:
        path = find_tool(TBLGEN, wanted, report, build_dir, version=llvm_version)
    version = tool_version(path)
    if version is None:
        raise WebrefError(
            f"--tblgen {given} is not an llvm-tblgen that runs; correct the path, or drop --tblgen"
        )
    if wanted is not None and major_of(version) != wanted:
        return Tblgen(path, version, f"{path} is version {version}, but the tree is LLVM {llvm_version}")
    if wanted is None and major_of(version) < _OLDEST_DEFAULT:
        return Tblgen(path, version, f"{path} is version {version}, which may be too old for these files")
    return Tblgen(path, version, installed=given is None and path.is_relative_to(cache_folder()))


def find_compilers(tblgen: Tblgen, build_dir: Path | None, report: Report) -> Compilers:
    """The build's llc and clang, else those beside `tblgen`. One that is missing is a notice, not an error.

    clang is installed only for an llvm-tblgen that webref installed, so other runs need no network.
    """
    major = major_of(tblgen.version)
    folders = _folders_beside(tblgen, build_dir)
    if tblgen.path.is_relative_to(cache_folder()):
        folders.append(cache_folder() / f"tools/{_CLANG_PREFIX}-{major}/bin")
    llc, clang = (_compiler_in(folders, name, major) for name in ("llc", _CLANG))
    absent = f"there is none of version {major} beside {tblgen.path.name}"
    why_no_clang = absent
    if clang is None and tblgen.installed:
        try:
            clang = _compiler_in([_install_clang(major, tblgen.version, report)], _CLANG, major)
            why_no_clang = "the installed one does not run on this machine"
        except WebrefError as error:
            why_no_clang = str(error)
    notices = [
        *([] if llc else [f"Nothing is compiled with llc: {absent}."]),
        *([] if clang else [f"Builtins and C intrinsics are not compiled with clang: {why_no_clang}."]),
    ]
    return Compilers(llc, clang, tuple(notices))


def install_from_conda(key: str, package: str, major: int, version: str | None, report: Report) -> Path:
    """The cache's tools/KEY-MAJOR, with conda-forge's `package` of that version, else of that major."""

    def fill(prefix: Path) -> None:
        report(f"Installing {package} for LLVM {major} from conda-forge")
        exact = [f"{package}=={version}"] if version and re.fullmatch(r"[\d.]+", version) else []
        _ask_conda("install", prefix, *exact, f"{package}={major}")

    return cached(f"tools/{key}-{major}", fill)


def _ask_conda(*arguments: str | Path) -> None:
    output_of(
        sys.executable, "-P", Path(__file__).with_name("conda.py"), cache_folder() / "conda", *arguments
    )


def _candidates(name: str, major: int, build_dir: Path | None) -> Iterator[Path]:
    if build_dir is not None:
        yield build_dir / "bin" / name
    yield from on_path(name, major)


def tool_beside(tblgen: Tblgen, build_dir: Path | None, name: str) -> Path | None:
    """The build's tool, else the one beside `tblgen`, if it is of the same version. Nothing is installed."""
    found = _compiler_in(_folders_beside(tblgen, build_dir), name, major_of(tblgen.version))
    return found.path if found else None


def _folders_beside(tblgen: Tblgen, build_dir: Path | None) -> list[Path]:
    return [*([build_dir / "bin"] if build_dir else []), tblgen.path.parent, tblgen.path.resolve().parent]


def _compiler_in(folders: list[Path], name: str, major: int) -> Compiler | None:
    for path in (folder / spelling for folder in folders for spelling in (name, f"{name}-{major}")):
        version = tool_version(path)
        if version and major_of(version) == major:
            return Compiler(path, version)
    return None


def _install_llvm_tools(major: int, version: str | None, report: Report) -> Path:
    try:
        return install_from_conda("llvm", "llvm-tools", major, version, report) / "bin"
    except ProgramError as error:
        raise WebrefError(
            f"cannot install LLVM {major}'s tools from conda-forge ({error}); "
            "put them on PATH, or give --tblgen or --build-dir"
        ) from error


def _install_clang(major: int, version: str | None, report: Report) -> Path:
    """In a prefix of its own, so that only a run that compiles downloads it. Plain `clang` adds a sysroot."""
    try:
        return install_from_conda(_CLANG_PREFIX, f"clang-{major}", major, version, report) / "bin"
    except ProgramError as error:
        raise WebrefError(f"cannot install clang {major} from conda-forge ({error})") from error


def _install_clang_tools(major: int, report: Report) -> Path:
    def fill(folder: Path) -> None:
        report(f"Downloading clang-tools-{major} with apt")
        with tempfile.TemporaryDirectory(dir=folder) as state:
            try:
                Apt(Path(state), "deb").unpack_package(f"clang-tools-{major}", folder)
            except ProgramError as error:
                raise WebrefError(f"cannot get {_CLANG_TBLGEN} {major} ({error}); put it on PATH") from error

    return cached(f"tools/clang-{major}", fill) / f"usr/lib/llvm-{major}/bin"
