"""Runs the programs that fetch things and answer short questions."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path


class ProgramError(Exception):
    """A program is missing or failed. The message is the line of its output that says why."""


def output_of(
    *command: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None, given: str = ""
) -> str:
    """`given` is its standard input."""
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            env={**os.environ, "LC_ALL": "C", **(env or {})},
            input=given.encode(),
            capture_output=True,
        )
    except OSError as error:
        raise ProgramError(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        raise ProgramError(lines[-1] if lines else f"{command[0]} ended with status {done.returncode}")
    return os.fsdecode(done.stdout)
