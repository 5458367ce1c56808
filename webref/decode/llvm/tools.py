"""The tools as one request may use them: a few at a time, and all within one time limit."""

import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from webref.tools.finding import installed_tool, tool_version
from webref.tools.runner import Limits, Run, run_tool

A = TypeVar("A")
B = TypeVar("B")

ASSEMBLER, DISASSEMBLER = "llvm-mc", "llvm-objdump"
NO_TOOLS = "WEBREF_NO_TOOLS"

_SECONDS = 15
_MEMORY, _OUTPUT = 2 << 30, 128 << 20
_AT_ONCE = 4
_SECONDS_BETWEEN_SEARCHES = 30

_slots = threading.BoundedSemaphore(_AT_ONCE)


class Tool(NamedTuple):
    path: Path
    version: str


# By name and major version, with the time of the search: one that was missing may be installed later.
_found: dict[tuple[str, int], tuple[Tool | None, float]] = {}


class Tools:
    def __init__(self, major: int) -> None:
        self._major = major
        self._deadline = time.monotonic() + _SECONDS
        self.fell_short = False  # so that the answer can differ next time

    def find(self, name: str) -> Tool | None:
        tool = None if _is_turned_off() else _installed(name, self._major)
        self.fell_short |= tool is None
        return tool

    def why_missing(self, name: str) -> str:
        if _is_turned_off():
            return f"{name} is turned off here by --no-tools or {NO_TOOLS}"
        return f"{name} of LLVM {self._major} is not installed (`webref verify` installs it)"

    def command(self, name: str, options: Sequence[str]) -> str:
        """For a reader to see what gave an answer."""
        tool = self.find(name)
        return " ".join([name, tool.version if tool else "", *options])

    def run(self, name: str, arguments: Sequence[str], data: str | bytes) -> Run:
        """Only for a tool that `find` has found."""
        tool, stopped = self.find(name), f"{name} did not finish within the limit of {_SECONDS} seconds"
        if tool and (left := self._deadline - time.monotonic()) > 0 and _slots.acquire(timeout=left):
            try:
                limits = Limits(max(self._deadline - time.monotonic(), 0), _MEMORY, _OUTPUT)
                done = run_tool(tool.path, arguments, data, limits)
                if not done.stopped:
                    return done
                stopped = stopped if time.monotonic() >= self._deadline else done.stopped
            except OSError as error:
                _found.clear()
                stopped = f"{name} cannot be started: {error.strerror}"
            finally:
                _slots.release()
        self.fell_short = True
        return Run(-signal.SIGKILL, "", "", stopped)


def side_by_side(work: Callable[[A], B], items: Sequence[A]) -> list[B]:
    if len(items) < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        return list(threads.map(work, items))


def in_background(work: Callable[[], A]) -> Callable[[], A]:
    """Starts the work, and gives a function that waits for its result."""
    threads = ThreadPoolExecutor(1)
    future = threads.submit(work)
    threads.shutdown(wait=False)
    return future.result


def _is_turned_off() -> bool:
    return os.environ.get(NO_TOOLS, "0") not in ("", "0")


def _installed(name: str, major: int) -> Tool | None:
    tool, searched = _found.get((name, major), (None, -float("inf")))
    if tool is None and time.monotonic() > searched + _SECONDS_BETWEEN_SEARCHES:
        path = installed_tool(name, major)
        tool = Tool(path, tool_version(path) or str(major)) if path else None
        _found[name, major] = tool, time.monotonic()
    return tool
