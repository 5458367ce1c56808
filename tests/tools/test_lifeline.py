"""Ctrl-C is the parent's to handle, from the moment that a worker is started."""

import os
import signal

from webref.tools.lifeline import worker_pool


class InterruptedWhileLoading:
    """A worker unpickles this before its first call, as it does the modules that it imports."""

    def __reduce__(self):
        return eval, ("__import__('signal').raise_signal(2) or int",)


def test_a_worker_that_is_still_loading_ignores_an_interrupt(capfd):
    with worker_pool(1, InterruptedWhileLoading()) as pool:
        assert pool.submit(os.getpid).result() != os.getpid()
    assert "Traceback" not in capfd.readouterr().err
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
