"""Finds the bitcode of libclc, LLVM's library of OpenCL's builtins, where this machine already has it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from webref.tools.finding import cache_folder

# By the architecture that a triple starts with. LLVM 23 gives each triple a folder.
_FILES = {
    "amdgcn": ("amdgcn*-amdhsa.bc", "amdgcn-amd-amdhsa*/libclc.bc"),
    "nvptx64": ("nvptx64--nvidiacl.bc", "nvptx64-nvidia-cuda/libclc.bc", "nvptx64--nvidiacl/libclc.bc"),
}
_FOLDERS = ("lib/clc", "lib64/clc", "share/clc", "lib/clang/{0}/lib/libclc", "lib/clang/{0}/lib")
_BUILT_BY = re.compile(rb"clang version ((\d+)\.\d+\.\d+)")
LINKING = ("-Xclang", "-mlink-builtin-bitcode", "-Xclang")  # the file follows


@dataclass(frozen=True)
class Libclc:
    path: Path
    version: str  # of the clang that built it, as no older one can read it

    @property
    def options(self) -> tuple[str, ...]:
        """For clang, to link what the code calls."""
        return *LINKING, str(self.path)

    def located(self, arguments: Sequence[str]) -> list[str]:
        """A stored command names the file without its folder."""
        return [str(self.path) if each == self.path.name else each for each in arguments]


def is_built_for(triple: str) -> bool:
    return triple in _FILES


def libclc_key(major: int) -> str:
    """Its entry in webref's cache."""
    return f"tools/libclc-{major}"


def installed_libclc(triple: str, major: int, clang: Path | None = None) -> Libclc | None:
    """`triple` is a target's own, such as `amdgcn`. This reads each candidate, so keep the answer."""
    for path in _candidates(triple, major, clang):
        built_by = _BUILT_BY.search(path.read_bytes())
        if built_by and int(built_by[2]) == major:
            return Libclc(path, built_by[1].decode())
    return None


def _candidates(triple: str, major: int, clang: Path | None) -> Iterator[Path]:
    """Those that came with clang, then the cache's, then the system's."""
    unpacked = cache_folder() / libclc_key(major) / "usr"
    prefixes = [*([clang.resolve().parent.parent] if clang else []), unpacked, Path("/usr")]
    for prefix in (each for own in prefixes for each in (own, own / f"lib/llvm-{major}")):
        for pattern in (
            f"{folder.format(major)}/{file}" for folder in _FOLDERS for file in _FILES.get(triple, ())
        ):
            yield from filter(Path.is_file, sorted(prefix.glob(pattern)))
