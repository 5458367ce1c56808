"""Settings of the interpreter and the C library for a process that serves from several threads."""

import ctypes
import platform
import sys

# A page gives up the GIL for each row that it reads. Beside a costly one it would wait 5 ms to get it back.
_SWITCH_SECONDS = 0.0002
_M_ARENA_MAX = -8  # see mallopt(3)


def prepare_for_threads() -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    if platform.libc_ver()[0] == "glibc":
        # With a heap for each thread, none reuses what the others have freed: 260 MB in a crawl.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
