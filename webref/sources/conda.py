"""Installs conda-forge's LLVM tools.

`python conda.py CACHE install PREFIX SPEC...` installs the first spec on offer.
`python conda.py CACHE solve SPEC...` only tells by its status whether there is one.

This runs as a process of its own, because py-rattler starts threads that a later fork would not survive.
"""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, RepoDataRecord, VirtualPackage, install, solve
from rattler.exceptions import SolverError


async def _solve(specs: list[str], gateway: Gateway) -> list[RepoDataRecord]:
    try:
        return await solve(["conda-forge"], specs[:1], gateway, virtual_packages=VirtualPackage.detect())
    except SolverError:
        if len(specs) == 1:
            raise
        return await _solve(specs[1:], gateway)


async def _run(cache: Path, action: str, arguments: list[str]) -> None:
    gateway = Gateway(cache_dir=cache / "repodata")
    if action == "solve":
        await _solve(arguments, gateway)
    else:
        records = await _solve(arguments[1:], gateway)
        await install(records, Path(arguments[0]), cache_dir=cache / "packages", show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(_run(Path(sys.argv[1]), sys.argv[2], sys.argv[3:]))
    except Exception as error:  # py-rattler's errors have no common base
        print(" ".join(str(error).split())[:200], file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)  # its threads can crash the interpreter's shutdown
