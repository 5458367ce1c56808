"""Turns the values of --manual into manuals. Only a name downloads, and then a pinned version."""

import hashlib
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from webref.manuals import amd, opencl, riscv
from webref.manuals.files import content_digest, manual_files
from webref.model.descriptions.passages import VendorManual
from webref.model.errors import WebrefError
from webref.model.source.corpus import Report
from webref.sources.cache import cached
from webref.sources.downloads import download

_CURE = "try again, or get the manual yourself and give its path to --manual"


@dataclass(frozen=True)
class Pinned:
    url: str
    digest: str
    digest_of: Callable[[Path], str]


PINNED = {
    "amd": Pinned(
        "https://gpuopen.com/download/AMD_GPU_MR_ISA_XML_2026_08_06.zip",
        "82404f1126761b7877595b622afa7e1f311f2f41e89a3abe9aaf8ad045c082e2",
        lambda path: hashlib.sha256(path.read_bytes()).hexdigest(),
    ),
    # GitHub does not promise the same bytes for a commit's archive, so this digest is of what it holds.
    "riscv": Pinned(
        f"{riscv.REPOSITORY}/archive/{riscv.COMMIT}.tar.gz",
        riscv.DIGEST,
        lambda path: content_digest(riscv.instruction_files(manual_files(path))),
    ),
    "opencl": Pinned(
        f"https://raw.githubusercontent.com/KhronosGroup/OpenCL-Docs/{opencl.COMMIT}/OpenCL_C.txt",
        opencl.DIGEST,
        lambda path: content_digest(manual_files(path)),
    ),
}


def load_manuals(options: Iterable[str], report: Report) -> list[VendorManual]:
    return [manual for option in options for path in _paths(option, report) for manual in _read(path, report)]


def _paths(option: str, report: Report) -> list[Path]:
    names = option.lower().replace(",", " ").split()
    if names and set(names) <= {*PINNED, "all"}:
        return [_downloaded(name, report) for name in PINNED if name in names or "all" in names]
    if not option.strip() or not (path := Path(option).expanduser()).exists():
        raise WebrefError(
            f"--manual {option} is neither a path nor one of {', '.join(PINNED)} and all; correct it"
        )
    return [path]


def _downloaded(name: str, report: Report) -> Path:
    pinned, mirror = PINNED[name], os.environ.get("WEBREF_MANUALS_URL")
    file = pinned.url.rpartition("/")[2]
    url = f"{mirror.rstrip('/')}/{file}" if mirror else pinned.url

    def fill(folder: Path) -> None:
        download(url, folder / file, lambda progress: report(f"Downloading {file}{progress}"), _CURE)
        if pinned.digest_of(folder / file) != pinned.digest:
            raise WebrefError(f"{url} is not the pinned version, as its digest differs; {_CURE}")

    return cached(f"manuals/{name}-{pinned.digest[:16]}", fill) / file


def _read(path: Path, report: Report) -> list[VendorManual]:
    report(f"Reading the manual {path.name}")
    files = manual_files(path)
    manuals: dict[tuple[str, str], VendorManual] = {}
    for manual in (*amd.read(files), *riscv.read(files), *opencl.read(files)):
        manuals.setdefault((manual.unit, manual.name), manual)
    if not manuals:
        raise WebrefError(
            f"{path} is no manual that webref knows; give AMD's ISA in XML, RISC-V's unified database, "
            "or OpenCL_C.txt"
        )
    return list(manuals.values())
