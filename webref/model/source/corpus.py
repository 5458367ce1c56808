"""What is to be indexed: units, and the tree that their files come from."""

from collections.abc import Callable
from typing import Annotated, Protocol

from msgspec import Meta, Struct
from msgspec.structs import replace

from webref.model.markup import WebAddress
from webref.targets.known import TARGETS, UNKNOWN, identify
from webref.targets.schema import KnownTarget

INTRINSICS = "Intrinsics"
OPENCL = "OpenCL"

# Tells the user what a slow step is doing.
Report = Callable[[str], None]

# Checked when a snapshot is read, as `verify` writes a unit's files out under these paths.
TreePath = Annotated[str, Meta(pattern=r"^(?!/)(?!(?s:.*/)?\.\.(?:/|\Z))[^\x00]*\Z")]


class Generated(Struct, frozen=True):
    """A file under gen/, which llvm-tblgen writes when given `flags` and `root`."""

    path: TreePath
    root: TreePath
    flags: tuple[str, ...]


class Unit(Struct, frozen=True, kw_only=True):
    """One llvm-tblgen evaluation. All paths are from the tree's root."""

    name: str
    root: TreePath  # the file that is evaluated
    include_folders: tuple[TreePath, ...]
    files: tuple[TreePath, ...]  # the root, then all that it includes
    target: str | None = None  # its folder in llvm/lib/Target: PowerPC for PPC, AMDGPU for R600
    generated: tuple[Generated, ...] = ()
    known_as: str | None = None  # what `targets.known.identify` made of it; None until it is asked

    @property
    def known_target(self) -> KnownTarget:
        return TARGETS.get(self.known_as or "", UNKNOWN)

    def identified(self, tree: "Tree") -> "Unit":
        if self.known_as is not None:
            return self
        sources = () if self.name in (INTRINSICS, OPENCL) else self.files
        return replace(self, known_as=identify(self.name, map(tree.read, sources)))

    def generated_by(self, flag: str) -> Generated | None:
        """The file that a back end such as `--gen-instr-info` writes for this unit."""
        return next((output for output in self.generated if flag in output.flags), None)


class Provenance(Struct, frozen=True, kw_only=True):
    """Where a snapshot's tree came from."""

    llvm_version: str | None = None  # of the tree; None where it is not LLVM
    is_release: bool = False
    commit: str | None = None  # in full, where the files are exactly a commit's
    upstream: WebAddress | None = None  # a URL that shows a file when its path is appended
    tblgen_version: str = ""
    tblgen_digest: str = ""  # changes when llvm-tblgen is built again


class Tree(Protocol):
    """Read access to a source tree, by paths from its root."""

    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None where there is no such file."""

    def walk(self, folder: str) -> list[str]:
        """Every file in the folder and below, sorted."""
