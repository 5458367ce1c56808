"""Worker processes that end with their parent, however that ends."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection, wait
from multiprocessing.context import SpawnContext, SpawnProcess

SPAWNING = multiprocessing.get_context("spawn")


class Worker(SpawnProcess):
    """Starts with Ctrl-C held back, which would else end its imports with a traceback."""

    def start(self) -> None:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            super().start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Workers(SpawnContext):
    Process = Worker


@contextmanager
def lifeline() -> Iterator[Connection]:
    """The workers' end of a pipe that closes when the block is left, or the process dies."""
    workers_end, held_end = multiprocessing.Pipe(duplex=False)
    with workers_end, held_end:
        yield workers_end


def follow(line: Connection, start: Callable[[], None]) -> None:
    """A worker's first call. When the line closes, the worker ends with the tools that it started."""

    def watch() -> None:
        wait([line])
        os.killpg(0, signal.SIGKILL)

    os.setpgrp()  # which also leaves Ctrl-C to the parent
    threading.Thread(target=watch, daemon=True).start()
    start()


@contextmanager
def worker_pool(count: int, start: Callable[[], None]) -> Iterator[ProcessPoolExecutor]:
    """Leaving the block ends the workers even in the middle of a job, and waits until they are gone."""
    with ExitStack() as last, lifeline() as line:
        yield last.enter_context(ProcessPoolExecutor(count, _Workers(), follow, (line, start)))
