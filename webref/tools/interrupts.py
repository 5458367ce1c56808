"""Turns a request to stop into one KeyboardInterrupt, so that work folders are cleared away."""

import signal
import time

_PATIENCE_SECONDS = 5


def interrupt_once() -> None:
    """Further requests leave the clearing up alone for a few seconds, and then end the process at once."""
    first: float | None = None

    def stop(number: int, _: object) -> None:
        nonlocal first
        if first is None:
            first = time.monotonic()
            raise KeyboardInterrupt
        if time.monotonic() - first > _PATIENCE_SECONDS:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    signal.signal(signal.SIGTERM, stop)
    for number in (signal.SIGINT, getattr(signal, "SIGHUP", None)):
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as `&` and nohup leave them
            signal.signal(number, stop)
