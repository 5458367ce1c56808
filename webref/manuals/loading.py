"""Turns the values of --manual into manuals. A name downloads a pinned version."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from webref.manuals import amd, opencl, riscv
from webref.manuals.files import content_digest, manual_files
from webref.model.descriptions.passages import VendorManual
from webref.model.errors import WebrefError
from webref.model.source.corpus import OPENCL, Report
from webref.sources.cache import cached
from webref.sources.downloads import TIMEOUT_SECONDS, download
from webref.tools.finding import cache_folder

NONE = "none"

_IMPATIENT_SECONDS = 5
_CURE = "try again, or get the manual yourself and give its path to --manual"


@dataclass(frozen=True)
class Pinned:
    unit: str  # the one that it describes
    url: str
    digest: str
    digest_of: Callable[[Path], str]


PINNED = {
    "amd": Pinned(
        "AMDGPU",
        "https://gpuopen.com/download/AMD_GPU_MR_ISA_XML_2026_08_06.zip",
        "82404f1126761b7877595b622afa7e1f311f2f41e89a3abe9aaf8ad045c082e2",
        lambda path: hashlib.sha256(path.read_bytes()).hexdigest(),
    ),
    # GitHub does not promise the same bytes for a commit's archive, so this digest is of what it holds.
    "riscv": Pinned(
        "RISCV",
        f"{riscv.REPOSITORY}/archive/{riscv.COMMIT}.tar.gz",
        riscv.DIGEST,
        lambda path: content_digest(riscv.instruction_files(manual_files(path))),
    ),
    "opencl": Pinned(
        OPENCL,
        f"https://raw.githubusercontent.com/KhronosGroup/OpenCL-Docs/{opencl.COMMIT}/OpenCL_C.txt",
        opencl.DIGEST,
        lambda path: content_digest(manual_files(path)),
    ),
}


def load_manuals(options: Iterable[str], report: Report) -> list[VendorManual]:
    return [manual for option in options for path in _paths(option, report) for manual in _read(path, report)]


def names_in(option: str) -> set[str]:
    """The manuals to download that one value of --manual names, and `none`. Empty for a path."""
    names = set(option.lower().replace(",", " ").split())
    if not names <= {*PINNED, "all", NONE}:
        return set()
    return names - {"all"} | set(PINNED) if "all" in names else names


def try_manual(name: str, report: Report, *, is_asked_for: bool) -> list[VendorManual] | str:
    """The manual, or why it cannot be had. After one failure, only a run that asks for it tries again."""
    entry = cache_folder() / _key(name)
    failure = entry.with_suffix(".failed")
    if not is_asked_for and not entry.is_dir() and failure.is_file():
        return failure.read_text(encoding="utf-8")
    try:
        return _read(
            _downloaded(name, report, TIMEOUT_SECONDS if is_asked_for else _IMPATIENT_SECONDS), report
        )
    except WebrefError as error:
        # The cause goes on the home page, where a mirror's address or a local path must not.
        cause = getattr(error, "answer", "") or "it did not arrive intact"
        with suppress(OSError):
            failure.write_text(cause, encoding="utf-8")
        report(f"Going on without the manual {name}: {error}")
        return cause


def _paths(option: str, report: Report) -> list[Path]:
    if names := names_in(option):
        return [_downloaded(name, report, TIMEOUT_SECONDS) for name in PINNED if name in names]
    if not option.strip() or not (path := Path(option).expanduser()).exists():
        raise WebrefError(
            f"--manual {option} is neither a path nor one of {', '.join(PINNED)}, all and none; correct it"
        )
    return [path]


def _key(name: str) -> str:
    return f"manuals/{name}-{PINNED[name].digest[:16]}"


def _downloaded(name: str, report: Report, timeout: float) -> Path:
    pinned, mirror = PINNED[name], os.environ.get("WEBREF_MANUALS_URL")
    file = pinned.url.rpartition("/")[2]
    url = f"{mirror.rstrip('/')}/{file}" if mirror else pinned.url

    def fill(folder: Path) -> None:
        download(url, folder / file, lambda progress: report(f"Downloading {file}{progress}"), _CURE, timeout)
        if pinned.digest_of(folder / file) != pinned.digest:
            raise WebrefError(f"{url} is not the pinned version, as its digest differs; {_CURE}")

    return cached(_key(name), fill) / file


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
