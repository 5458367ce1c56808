"""The tools as one request may use them: a few at a time, and all within one time limit."""

import os
import re
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from webref.model.errors import ToolError
from webref.store import pacing
from webref.tools.confinement import Confinement
from webref.tools.finding import candidates, installed_tool, tool_version
from webref.tools.runner import Limits, Run, run_tool

A = TypeVar("A")
B = TypeVar("B")

ASSEMBLER, DISASSEMBLER = "llvm-mc", "llvm-objdump"
NO_TOOLS = "WEBREF_NO_TOOLS"

_SECONDS = 15
_MEMORY, _OUTPUT = 2 << 30, 128 << 20
_AT_ONCE = 4
_SECONDS_BETWEEN_SEARCHES = 30
# Any other signal comes from outside, and says nothing about the input.
_CRASHES = frozenset({-signal.SIGSEGV, -signal.SIGABRT, -signal.SIGILL, -signal.SIGFPE, -signal.SIGTRAP})
_FATAL = re.compile(r"LLVM ERROR: (?!out of memory|IO failure)(.*)")

_slots = threading.BoundedSemaphore(_AT_ONCE)


class Tool(NamedTuple):
    path: Path
    version: str


# By name and major version, with the time of the search: one that was missing may be installed later.
_found: dict[tuple[str, int], tuple[Tool | None, float]] = {}


class _Allowance:
    """Time that passes only while a tool runs or waits for its turn, and not while webref itself works."""

    def __init__(self, seconds: float) -> None:
        self._left, self._users, self._deadline, self._lock = seconds, 0, 0.0, threading.Lock()

    @contextmanager
    def spending(self) -> Iterator[float]:
        """Gives the moment at which it is used up."""
        with self._lock:
            if not self._users:
                self._deadline = time.monotonic() + self._left
            self._users += 1
        try:
            yield self._deadline
        finally:
            with self._lock:
                self._users -= 1
                self._left = self._deadline - time.monotonic()


class Tools:
    def __init__(self, major: int) -> None:
        self._major = major
        self._allowance = _Allowance(_SECONDS)
        self._ended = pacing.ending()
        self.fell_short = False  # so that the answer can differ next time

    def find(self, name: str) -> Tool | None:
        tool = None if _is_turned_off() else _installed(name, self._major)
        self.fell_short |= tool is None
        return tool

    def why_missing(self, name: str) -> str:
        if _is_turned_off():
            return f"{name} is turned off here by --no-tools or {NO_TOOLS}"
        for path in candidates(name, self._major):
            done = _attempt(path, ["--version"], "", Limits(_SECONDS))
            if done.status:
                return str(failure(name, done))
        return f"{name} of LLVM {self._major} is not installed (`webref tools {self._major}` installs it)"

    def command(self, name: str, options: Sequence[str]) -> str:
        """For a reader to see what gave an answer."""
        tool = self.find(name)
        return " ".join([name, tool.version if tool else "", *options])

    def run(
        self, name: str, arguments: Sequence[str], data: str | bytes, rules: Confinement | None = None
    ) -> Run:
        """Only for a tool that `find` has found. It has ended with 0 or 1, crashed, or met a limit."""
        return in_background(partial(self._run, name, arguments, data, rules))()

    def _run(self, name: str, arguments: Sequence[str], data: str | bytes, rules: Confinement | None) -> Run:
        tool, stopped = self.find(name), f"{name} did not finish within the limit of {_SECONDS} seconds"
        with self._allowance.spending() as deadline:
            if tool and (left := deadline - time.monotonic()) > 0 and _slots.acquire(timeout=left):
                try:
                    if self._ended.is_set():
                        raise CancelledError
                    limits = Limits(max(deadline - time.monotonic(), 0), _MEMORY, _OUTPUT)
                    done = _attempt(tool.path, arguments, data, limits, rules)
                finally:
                    _slots.release()
                if done.status in (0, 1) or done.status in _CRASHES:
                    return done
                if not done.stopped:
                    _found.clear()  # another copy may work
                    raise failure(name, done)
                stopped = stopped if time.monotonic() >= deadline else done.stopped
        self.fell_short = True
        return Run(-signal.SIGKILL, "", "", stopped)


def fatal_error(done: Run) -> str:
    """What the tool said when it gave up on its input or its options."""
    found = _FATAL.search(done.stderr)
    return found[1] if found else ""


def failure(name: str, done: Run) -> ToolError:
    """For a run that gave neither an answer nor a reason that lies in its input."""
    said = next((line for line in done.stderr.splitlines() if line.strip() and "PLEASE" not in line), "")
    said = re.sub(rf"^\S*{name}\S*: ", "", said.strip())[:300]
    ended = f"exited with status {done.status}"
    if done.status < 0:
        ended = f"was ended by signal {-done.status} ({signal.strsignal(-done.status)})"
    return ToolError(done.stopped or f"{name} does not work: it {ended}: {said or 'it gave no reason'}")


def _attempt(
    path: Path, arguments: Sequence[str], data: str | bytes, limits: Limits, rules: Confinement | None = None
) -> Run:
    try:
        return run_tool(path, arguments, data, limits, confinement=rules)
    except OSError as error:
        return Run(126, "", error.strerror or "")  # as a shell has it


def side_by_side(work: Callable[[A], B], items: Sequence[A]) -> list[B]:
    if len(items) < 2:
        return list(map(work, items))
    threads = ThreadPoolExecutor(_AT_ONCE)
    try:
        return list(map(pacing.awaited, [threads.submit(work, item) for item in items]))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def in_background(work: Callable[[], A]) -> Callable[[], A]:
    """Starts the work, and gives a function that waits for its result."""
    threads = ThreadPoolExecutor(1)
    future = threads.submit(work)
    threads.shutdown(wait=False)
    return partial(pacing.awaited, future)


def _is_turned_off() -> bool:
    return os.environ.get(NO_TOOLS, "0") not in ("", "0")


def _installed(name: str, major: int) -> Tool | None:
    tool, searched = _found.get((name, major), (None, -float("inf")))
    if tool is None and time.monotonic() > searched + _SECONDS_BETWEEN_SEARCHES:
        path = installed_tool(name, major)
        tool = Tool(path, tool_version(path) or str(major)) if path else None
        _found[name, major] = tool, time.monotonic()
    return tool
