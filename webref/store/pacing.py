"""Keeps a server's threads free for ordinary requests: only a few may be costly, and those take turns.

A query says that it is costly with `declare_costly`, or finds out by calling `check` in its long loops. There
it waits for its turn, or ends with `BusyError`. Outside a server these functions do nothing.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack
from time import monotonic, thread_time
from typing import TypeVar

T = TypeVar("T")

ORDINARY_SECONDS = 0.3
_MOST_WAITING_SECONDS = 60


class BusyError(Exception):
    """Status 503. It is no `WebrefError`, which a query may take for a failure of one of its parts."""

    def __init__(self) -> None:
        super().__init__("the server is busy with other costly requests; try again in a few seconds")


class CostlyQueue:
    """A costly request holds one of the places. While it computes, it also holds the one turn."""

    def __init__(self, threads: int) -> None:
        self.places = threading.Semaphore(max(threads * 3 // 4, 1))
        self.turn = threading.Semaphore(1)

    def begin_request(self) -> None:
        _thread.request = _Request(self)

    def end_request(self, _error: object = None) -> None:
        request, _thread.request = _thread.request, None
        if request:
            request.held.close()


class _Request:
    def __init__(self, queue: CostlyQueue) -> None:
        self.queue, self.held = queue, ExitStack()
        self.has_place = False
        self.cpu_deadline = thread_time() + ORDINARY_SECONDS
        # The CPU clock is a system call, so it is not read before the wall clock says that it could be late.
        self.next_look = monotonic() + ORDINARY_SECONDS
        self.waiting_left = ORDINARY_SECONDS
        self.is_watched = True
        self.ended = threading.Event()
        self.held.callback(self.ended.set)

    def take_place(self) -> None:
        if not self.has_place:
            self._take(self.queue.places, 0)
            self.has_place = True

    def take_turn(self) -> None:
        self.take_place()
        self._take(self.queue.turn, _MOST_WAITING_SECONDS)
        self.is_watched = False

    def _take(self, semaphore: threading.Semaphore, seconds: float) -> None:
        if not semaphore.acquire(timeout=seconds):
            raise BusyError
        self.held.callback(semaphore.release)


class _Thread(threading.local):
    request: _Request | None = None


_thread = _Thread()


def check() -> None:
    """The request is costly once it has used its share of CPU time. The caller must hold no lock."""
    request = _thread.request
    if request and request.is_watched and monotonic() > request.next_look:
        left = request.cpu_deadline - thread_time()
        request.next_look = monotonic() + left
        if left <= 0:
            request.take_turn()


def declare_costly() -> None:
    """For work that is known to be slow before it starts."""
    if (request := _thread.request) and request.is_watched:
        request.take_turn()


def awaited(future: Future[T]) -> T:
    """The result of a tool. A long wait holds a thread too, but it slows nobody, and so needs no turn."""
    if (request := _thread.request) and request.is_watched and not request.has_place:
        started = monotonic()
        if wait([future], max(request.waiting_left, 0)).not_done:
            request.take_place()
        request.waiting_left -= monotonic() - started
    return future.result()


def ending() -> threading.Event:
    """It is set once the request is over, so that what it began in other threads can stop."""
    return _thread.request.ended if _thread.request else threading.Event()


def unhurried(work: Callable[[], T]) -> T:
    """For filling the cache, which serves later requests too and so is not held against this one."""
    request = _thread.request
    if not (request and request.is_watched):
        return work()
    request.is_watched, started = False, thread_time()
    try:
        return work()
    finally:
        request.is_watched = True
        request.cpu_deadline += thread_time() - started
