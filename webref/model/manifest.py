"""What a snapshot says about itself."""

from typing import Annotated

from msgspec import Meta, Struct

from webref.model.facts import Notice
from webref.model.source.corpus import Provenance, Unit

# Both become parts of paths, and a manifest may come from anyone.
BuildId = Annotated[str, Meta(pattern=r"^\w+\Z")]
SearchFile = Annotated[str, Meta(pattern=r"^\w[\w.-]*(/\w[\w.-]*)*\Z")]


class FileDigest(Struct, frozen=True, array_like=True):
    size: int
    sha256: str


class Manifest(Struct, frozen=True, kw_only=True):
    name: str
    build_id: BuildId  # new with each publication; the ETag
    created: str  # ISO 8601, in UTC
    fingerprint: str  # of all the input, so that the same input again is a no-op
    provenance: Provenance
    units: tuple[Unit, ...]
    counts: dict[str, dict[str, int]]  # by unit, then by kind of entry
    file_count: int
    line_count: int
    notices: tuple[Notice, ...] = ()
    incomplete_chains: tuple[str, ...] = ()  # units whose records' origins may lack steps
    quick: bool = True  # it lacks compiled code, the common code and the tests
    cpus: tuple[str, ...] = ()  # those that --cpu added
    search_files: dict[SearchFile, FileDigest] = {}  # by path in the search folder; its version 1 has none
    all_files: bool = False
    # The files that a quick snapshot would lack, as runs of ids: the first, and the one after the last.
    wider_files: tuple[tuple[int, int], ...] = ()

    def is_wider(self, file: int) -> bool:
        return any(first <= file < end for first, end in self.wider_files)
