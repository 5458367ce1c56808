"""Tidies the cache even while no request comes, so that a removed snapshot's disk space is freed."""

import threading
import time

from webref.store.cache import CACHE

_INTERVAL_SECONDS = 10

_starting = threading.Lock()
_thread: threading.Thread | None = None


def keep_running() -> None:
    """Called for each request, because a thread that was started earlier would not outlive a fork."""
    global _thread
    with _starting:
        if not (_thread and _thread.is_alive()):
            _thread = threading.Thread(target=_tidy, name="housekeeping", daemon=True)
            _thread.start()


def _tidy() -> None:
    while True:
        time.sleep(_INTERVAL_SECONDS)
        CACHE.tidy()
