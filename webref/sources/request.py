"""What the user asked `webref index` to read."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Request:
    source: str  # a release number, a tarball or a folder
    targets: tuple[str, ...] = ()
    td: tuple[str, ...] = ()  # each `[UNIT=]FILE`
    include_dirs: tuple[str, ...] = ()
    rev: str | None = None
    build_dir: Path | None = None
    tblgen: Path | None = None
    quick: bool = False  # records, navigation and search of the targets' own files; nothing is compiled
    cpus: tuple[str, ...] = ()  # processors to compile for, beside the usual ones
    manuals: tuple[str, ...] = ()  # each the name of a vendor's manual, or a path
    usual_manuals: bool = False  # a release gets its targets' manuals, and a failed download is only a notice
    all_files: bool = False


def listed_names(options: Iterable[str]) -> list[str]:
    """A repeatable option also takes several names at once, apart by commas or spaces."""
    return " ".join(options).replace(",", " ").split()
