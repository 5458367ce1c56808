"""Worker processes that end with their parent, however that ends, and tools that end with their worker."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any

from webref.tools.interrupts import interrupt_once


class Worker(SpawnProcess):
    """Starts with Ctrl-C held back, which would else end its imports with a traceback."""

    def start(self) -> None:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            super().start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Workers(SpawnContext):
    def __init__(self) -> None:
        self.made: list[Worker] = []

    def Process(self, **options: Any) -> Worker:  # type: ignore[override]
        self.made.append(Worker(**options))
        return self.made[-1]

    def kill_groups(self) -> None:
        """A worker that was killed could not end its tools, but they are still in its process group."""
        for group in filter(None, (worker.pid for worker in self.made)):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, signal.SIGKILL)


@contextmanager
def lifeline() -> Iterator[Connection]:
    """The workers' end of a pipe that closes when the block is left, or the process dies."""
    workers_end, held_end = multiprocessing.Pipe(duplex=False)
    with workers_end, held_end:
        yield workers_end


def follow(line: Connection, start: Callable[[], None], ending: int = signal.SIGKILL) -> None:
    """A worker's first call. When the line closes, the worker and the tools that it started get `ending`."""

    def watch() -> None:
        wait([line])
        os.killpg(0, ending)

    os.setpgrp()  # which also leaves Ctrl-C to the parent
    threading.Thread(target=watch, daemon=True).start()
    start()


@contextmanager
def worker_pool(count: int, start: Callable[[], None]) -> Iterator[ProcessPoolExecutor]:
    """Leaving the block ends the workers even in the middle of a job, and waits until they are gone."""
    workers = _Workers()
    with ExitStack() as last, lifeline() as line:
        pool = last.enter_context(ProcessPoolExecutor(count, workers, follow, (line, start)))
        last.callback(workers.kill_groups)
        yield pool


@contextmanager
def in_background(work: Callable[[], None]) -> Iterator[Worker]:
    """A worker for the caller to start. The end of the block, or of this process, interrupts its work."""

    def join() -> None:
        if worker.pid:
            worker.join()

    with ExitStack() as last, lifeline() as line:
        worker = Worker(target=_until_interrupted, args=(line, work))
        last.callback(join)
        yield worker


def _until_interrupted(line: Connection, work: Callable[[], None]) -> None:
    interrupt_once()
    with suppress(KeyboardInterrupt):
        follow(line, work, signal.SIGTERM)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
