"""Finds the tools that this machine already has: on PATH, or in webref's cache."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from webref.tools.runner import Limits, run_tool

_VERSION = re.compile(r"(?:LLVM|clang) version (\d+\.\d+\.\d+\w*)")
_ASKING = Limits(seconds=60, output=1 << 20)


def cache_folder() -> Path:
    chosen = os.environ.get("WEBREF_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("webref")


def tool_version(path: Path) -> str | None:
    """None where it does not run, or is no tool of LLVM's."""
    try:
        version = _VERSION.search(run_tool(path, ["--version"], limits=_ASKING).stdout)
    except OSError:
        return None
    return version[1] if version else None


def tool_major(path: Path) -> int:
    """0 where it does not run."""
    return int((tool_version(path) or "0").partition(".")[0])


def on_path(name: str, major: int) -> Iterator[Path]:
    """The programs that may be this tool, under the names that distributions give it."""
    for found in map(shutil.which, (name, f"{name}-{major}", f"/usr/lib/llvm-{major}/bin/{name}")):
        if found:
            yield Path(found).absolute()


def candidates(name: str, major: int) -> list[Path]:
    """conda-forge's clang has only the name with its version."""
    folders = sorted(cache_folder().glob(f"tools/[!.]*-{major}/bin"))
    cached = (path for folder in folders for path in (folder / name, folder / f"{name}-{major}"))
    return [*on_path(name, major), *filter(Path.exists, cached)]


def installed_tool(name: str, major: int) -> Path | None:
    """From PATH, else from the cache. This runs each candidate, so keep the answer."""
    return next((path for path in candidates(name, major) if tool_major(path) == major), None)
