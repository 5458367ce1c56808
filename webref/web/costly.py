"""Keeps threads free for ordinary requests: costly ones run one at a time, and only a few may wait."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import TypeVar

from werkzeug.exceptions import ServiceUnavailable

from webref.store import pacing

T = TypeVar("T")

ORDINARY_CPU_SECONDS = 0.3
_MOST_WAITING_SECONDS = 60
_RETRY_AFTER_SECONDS = 5


class _Postponed(BaseException):
    """Unwinds a request, so that it waits without any lock. No handler of errors may take it for one."""


class CostlyRequests:
    def __init__(self, threads: int) -> None:
        self._places = threading.Semaphore(max(threads * 3 // 4, 1))
        self._running = threading.Lock()

    def answer(self, work: Callable[[], T]) -> T:
        """Work that turns out to be costly while another runs is started again once that is done."""
        with ExitStack() as held:

            def on_costly() -> None:
                if not self._places.acquire(blocking=False):
                    raise _Postponed(False)
                held.callback(self._places.release)
                if not self._running.acquire(blocking=False):
                    raise _Postponed(True)
                held.callback(self._running.release)

            try:
                with pacing.watched(ORDINARY_CPU_SECONDS, on_costly):
                    return work()
            except _Postponed as postponed:
                (has_place,) = postponed.args
            if not (has_place and self._running.acquire(timeout=_MOST_WAITING_SECONDS)):
                raise ServiceUnavailable(
                    "the server is busy with other costly requests; try again in a few seconds",
                    retry_after=_RETRY_AFTER_SECONDS,
                )
            held.callback(self._running.release)
            return work()
