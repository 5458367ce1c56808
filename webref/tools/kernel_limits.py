"""The limits that the kernel holds a tool to: no core file, and bounds on its memory and its CPU time."""

import logging
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

if sys.platform != "win32":
    import resource

# SIGXCPU comes again each second until then, as LLVM's handler returns from the first.
_SECONDS_UNTIL_KILLED = 5
_TRIAL_MEMORY = 4 << 30
_TRIAL = f"import mmap\ntry: mmap.mmap(-1, {_TRIAL_MEMORY})\nexcept OSError: print('refused')"


def before_start(memory: int | None, cpu_seconds: int | None) -> Callable[[], None] | None:
    """Popen's `preexec_fn`, on a system where a process can only limit itself."""
    if sys.platform == "win32":
        _report_missing("memory and CPU time")
        return None
    if hasattr(resource, "prlimit"):
        return None
    if memory is not None and not _can_limit_memory():
        _report_missing("memory")
    return partial(_apply, resource.setrlimit, memory, cpu_seconds)


def after_start(pid: int, memory: int | None, cpu_seconds: int | None) -> None:
    """Before the tool has any input. This way spares a `preexec_fn`, which makes each start a slow fork."""
    if sys.platform != "win32" and hasattr(resource, "prlimit"):
        _apply(partial(resource.prlimit, pid), memory, cpu_seconds)


def _apply(limit: Callable[[int, tuple[int, int]], object], memory: int | None, seconds: int | None) -> None:
    wanted = ((resource.RLIMIT_CORE, 0, 0), (resource.RLIMIT_AS, memory, 0))
    for kind, most, grace in (*wanted, (resource.RLIMIT_CPU, seconds, _SECONDS_UNTIL_KILLED)):
        if most is not None:
            with suppress(OSError, ValueError):  # the tool has ended, or has inherited a lower limit
                limit(kind, (most, most + grace))


@cache
def _can_limit_memory() -> bool:
    """Some systems refuse this limit, and some accept it to no effect."""
    restrict = partial(_apply, resource.setrlimit, _TRIAL_MEMORY, None)
    trial = subprocess.run([sys.executable, "-Ic", _TRIAL], preexec_fn=restrict, capture_output=True)
    return b"refused" in trial.stdout


@cache
def _report_missing(limits: str) -> None:
    logging.getLogger(__name__).warning(
        "webref: this system cannot limit the %s of LLVM's tools; their time and output are still limited",
        limits,
    )
