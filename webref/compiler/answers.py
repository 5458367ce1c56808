"""Tells a compiler's own answer from trouble around it, such as a loader's error, a kill or a full disk.

Only an answer may be kept or shown. A run that gives none is tried again, and then counted as missed.
"""

import re
import signal
from collections.abc import Sequence
from dataclasses import dataclass

from webref.sources.tools import Compiler
from webref.tools.runner import Limits, Run, run_tool

_TRIES = 3
_FAULTS = {signal.SIGABRT, signal.SIGFPE, signal.SIGILL, signal.SIGSEGV, signal.SIGTRAP, signal.SIGBUS}
_REFUSING_STATUSES = (1, 70)  # clang ends with 70 after an error in its back end
_SIGNAL_STATUS = 128  # clang's driver, like a shell, adds the signal's number to this

_DIAGNOSIS = re.compile(r"(?:^|: )(?:fatal )?error: |^LLVM ERROR: ", re.MULTILINE)
_FATAL_DIAGNOSIS = re.compile(r"^LLVM ERROR: |: Assertion .* failed|^UNREACHABLE executed", re.MULTILINE)
_STACK = re.compile(r"^\d+\.\t.*", re.MULTILINE)
_MACHINE_TROUBLE = re.compile(
    r"out of memory|bad_alloc|Cannot allocate memory|No space left on device|Too many open files"
    r"|Input/output error|IO failure on output stream|Resource temporarily unavailable|Permission denied"
    r"|error while loading shared libraries|symbol lookup error"
    r"|unable to execute command(?!: (?:Segmentation|Abort|Illegal|Trace))"
)


class NoAnswerError(Exception):
    """The message says what happened instead, and holds no path of this machine."""


@dataclass
class Tally:
    """How one job's compilations went."""

    asked: int = 0
    crashed: int = 0
    cause: str = ""  # why the last that was missed got no answer; empty where none was


def answer_of(tool: Compiler, arguments: Sequence[str], source: str, limits: Limits) -> Run:
    """A crash without a diagnosis counts once it repeats in the same place, as anyone can send its signal."""
    stacks: list[list[str]] = []
    for _ in range(_TRIES):
        try:
            run = run_tool(tool.path, arguments, source, limits)
        except OSError as error:
            trouble = f"{tool.path.name} could not be started: {error.strerror}"
            continue
        if run.stopped and len(run.stdout) + len(run.stderr) <= limits.output:
            raise NoAnswerError(run.stopped)  # waiting as long again is not worth it
        if run.status == 0 or run.stopped or run.ran_out_of_cpu:
            return run
        if not _MACHINE_TROUBLE.search(run.stderr):
            stack = _STACK.findall(run.stderr) if _signal_of(run) in (*_FAULTS, signal.SIGXCPU) else []
            if _is_diagnosed(run) or (stack and stack in stacks):
                return run
            stacks.append(stack)
        trouble = f"{tool.path.name} {_ending(run)}"
    raise NoAnswerError(trouble)


def _signal_of(run: Run) -> int:
    return -run.status if run.status < 0 else max(run.status - _SIGNAL_STATUS, 0)


def _is_diagnosed(run: Run) -> bool:
    if run.status in _REFUSING_STATUSES:
        return _DIAGNOSIS.search(run.stderr) is not None
    return _signal_of(run) in _FAULTS and _FATAL_DIAGNOSIS.search(run.stderr) is not None


def _ending(run: Run) -> str:
    number, trouble = _signal_of(run), _MACHINE_TROUBLE.search(run.stderr)
    if number in _FAULTS:
        ending = f"crashed with {signal.Signals(number).name}"
    else:
        ending = f"was killed by signal {number}" if run.status < 0 else f"ended with status {run.status}"
    return f"{ending} ({trouble[0]})" if trouble else ending
