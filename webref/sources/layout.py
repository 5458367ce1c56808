"""Where things are in llvm-project, and which of its files webref ever reads."""

import re
from dataclasses import dataclass

from webref.model.source.corpus import Tree
from webref.model.source.extent import TEST_SUITES, WHOLE_FOLDERS
from webref.text.lines import decode_text

TARGETS = "llvm/lib/Target"
INCLUDE = "llvm/include"
INTRINSICS_ROOT = "llvm/include/llvm/IR/Intrinsics.td"
INTRINSICS_CMAKE = "llvm/include/llvm/IR/CMakeLists.txt"
OPENCL_ROOT = "clang/lib/Sema/OpenCLBuiltins.td"
OPENCL_HEADER = "clang/lib/Headers/opencl-c.h"
BUILTIN_LISTS = "clang/include/clang/Basic/Builtins"
BUILTIN_CODEGEN = "clang/lib/CodeGen/TargetBuiltins"
DOCS = "llvm/docs"
MANUAL_SUFFIXES = (".md", ".rst")
TESTS = ("llvm/test/MC", "llvm/test/CodeGen")
VERSION_FILES = ("cmake/Modules/LLVMVersion.cmake", "llvm/CMakeLists.txt")
DEFAULT_ACTIONS = "llvm/lib/CodeGen/TargetLoweringBase.cpp"
COMMON_FILES = (
    f"{BUILTIN_LISTS}.def",
    f"{BUILTIN_LISTS}.td",
    "clang/lib/CodeGen/CGBuiltin.cpp",
    OPENCL_HEADER,
    *(f"{DOCS}/LangRef{suffix}" for suffix in MANUAL_SUFFIXES),
    "llvm/include/llvm/CodeGen/SelectionDAGISel.h",
    "llvm/include/llvm/CodeGen/TargetFrameLowering.h",
    "llvm/include/llvm/CodeGen/TargetInstrInfo.h",
    "llvm/include/llvm/CodeGen/TargetLowering.h",
    "llvm/include/llvm/CodeGen/TargetRegisterInfo.h",
    "llvm/include/llvm/CodeGen/TargetSubtargetInfo.h",
    DEFAULT_ACTIONS,
)
SOURCE_SUFFIXES = (".td", ".h", ".cpp", ".inc")
CLANG_FOLDERS = (
    "clang/include/clang/Basic",
    "clang/lib/Basic",
    "clang/lib/CodeGen",
    "clang/lib/Headers",
    "clang/utils/TableGen",
)

_READ_FILES = frozenset({*COMMON_FILES, *VERSION_FILES, INTRINSICS_CMAKE})
_QUICK_PREFIXES = (*WHOLE_FOLDERS, *(f"{folder}/" for folder in (TARGETS, *TESTS, *CLANG_FOLDERS)))
_VERSION_PART = re.compile(r'set\(LLVM_VERSION_(MAJOR|MINOR|PATCH|SUFFIX)\s*"?([\w.-]*)"?\s*\)')


@dataclass(frozen=True)
class WantedFiles:
    """The files worth unpacking: those of every target, or with `td_folders` those that --td can reach."""

    td_folders: tuple[str, ...] = ()
    all_files: bool = False
    all_tests: bool = True  # else only those that a quick snapshot quotes

    def __contains__(self, path: str) -> bool:
        if self.all_files or path.endswith(".td") or path in VERSION_FILES:
            return True
        if self.td_folders:
            in_folder = any(folder == "." or path.startswith(f"{folder}/") for folder in self.td_folders)
            return in_folder and path.endswith(SOURCE_SUFFIXES)
        return path in _READ_FILES or path.startswith(_QUICK_PREFIXES + TEST_SUITES * self.all_tests)


def llvm_version(tree: Tree) -> str | None:
    """Such as `19.1.7` or `20.0.0git`; None where the tree does not say."""
    for path in VERSION_FILES:
        parts = dict(reversed(_VERSION_PART.findall(decode_text(tree.read(path) or b""))))
        if parts.get("MAJOR", "").isdigit():
            return (
                f"{parts['MAJOR']}.{parts.get('MINOR', 0)}.{parts.get('PATCH', 0)}{parts.get('SUFFIX', '')}"
            )
    return None


def major_of(version: str) -> int:
    return int(version.partition(".")[0])
