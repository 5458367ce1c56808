"""Lets a server learn that the work in a thread has become costly, whatever kind of work it is.

Every read of a snapshot calls `check`. Outside a server nobody listens, and these functions do nothing.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import monotonic, thread_time
from typing import TypeVar

T = TypeVar("T")


class _Watch(threading.local):
    on_costly: Callable[[], None] | None = None
    cpu_deadline = inf
    # The CPU clock is a system call, so it is not read before the wall clock says that it could be late.
    next_look = inf


_watch = _Watch()


@contextmanager
def watched(cpu_seconds: float, on_costly: Callable[[], None]) -> Iterator[None]:
    """Calls `on_costly` once, from within the work, which it may stop by raising."""
    _watch.on_costly = on_costly
    _watch.cpu_deadline, _watch.next_look = thread_time() + cpu_seconds, monotonic() + cpu_seconds
    try:
        yield
    finally:
        _watch.on_costly, _watch.next_look = None, inf


def check() -> None:
    """A long loop that reads no snapshot calls this itself."""
    if monotonic() > _watch.next_look:
        left = _watch.cpu_deadline - thread_time()
        _watch.next_look = monotonic() + left
        if left <= 0:
            declare_costly()


def declare_costly() -> None:
    """For work that is known to be slow before it starts. The request may start afresh from here."""
    on_costly, _watch.on_costly, _watch.next_look = _watch.on_costly, None, inf
    if on_costly:
        on_costly()


def unhurried(work: Callable[[], T]) -> T:
    """For filling the cache, which serves later requests too and so is not held against this one."""
    next_look = _watch.next_look
    if next_look == inf:
        return work()
    _watch.next_look, started = inf, thread_time()
    try:
        return work()
    finally:
        _watch.cpu_deadline += thread_time() - started
        _watch.next_look = next_look
