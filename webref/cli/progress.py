"""Progress on standard error: a live display in a terminal, else a line for each step."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    DownloadColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeElapsedColumn,
)

from webref.cli.terminal import printable

_FEWEST_REPORTED = 32_000_000  # bytes


class Steps:
    def __init__(self, display: Progress) -> None:
        self._display = display
        self._task = display.add_task("", total=None)
        self._started: dict[str, float] = {}

    def say(self, text: str) -> None:
        self._display.console.print(printable(text), markup=False, highlight=False, soft_wrap=True)

    def plan(self, job_count: int) -> None:
        self._display.update(self._task, total=job_count)

    def start(self, title: str) -> None:
        self._started[title] = time.monotonic()
        self._describe()

    def finish(self, title: str) -> None:
        self.say(f"{title}: {time.monotonic() - self._started.pop(title):.1f} s")
        self.advance()
        self._describe()

    def advance(self) -> None:
        self._display.advance(self._task)

    def _describe(self) -> None:
        self._display.update(self._task, description=printable(", ".join(self._started)))


@contextmanager
def showing_steps() -> Iterator[Steps]:
    console = Console(stderr=True)
    columns = (
        BarColumn(20),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as display:
        yield Steps(display)


class Bytes:
    """Steps that each get through some bytes. Outside a terminal, a long one reports every quarter."""

    def __init__(self, display: Progress) -> None:
        self._display = display
        self._task = display.add_task("", visible=False)
        self._title, self._done, self._total = "", 0, 0

    def say(self, text: str) -> None:
        self._display.console.print(printable(text), markup=False, highlight=False, soft_wrap=True)

    def begin(self, title: str, total_bytes: int | None = None) -> None:
        self.say(title)
        self._title, self._done, self._total = title, 0, total_bytes or 0
        self._display.remove_task(self._task)
        self._task = self._display.add_task("", total=total_bytes)

    def advance(self, count: int) -> None:
        self._display.advance(self._task, count)
        before, self._done = self._done, self._done + count
        quarter = max(self._total // 4, _FEWEST_REPORTED)
        if self._display.disable and before // quarter < self._done // quarter:
            whole = f" of {self._total / 1e6:,.0f}" if self._total else ""
            self.say(f"{self._title}: {self._done / 1e6:,.0f}{whole} MB")


@contextmanager
def showing_bytes() -> Iterator[Bytes]:
    console = Console(stderr=True)
    columns = (BarColumn(20), DownloadColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as display:
        yield Bytes(display)
