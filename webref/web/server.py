"""The built-in server: waitress processes that share one listening socket."""

import gc
import logging
import socket
from collections.abc import Callable
from functools import partial
from multiprocessing.synchronize import Semaphore
from pathlib import Path

from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from webref.model.errors import WebrefError
from webref.tools.lifeline import SPAWNING, Worker, follow, lifeline
from webref.web.app import create_app
from webref.web.forms import MAX_BODY_SIZE

# A page makes thousands of objects that die with it, so Python's default of 700 collects for nothing.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_THREADS = 8
_LARGEST_ANSWER = 1 << 30
_START_SECONDS = 20


def serve(
    index: Path,
    host: str,
    port: int,
    announce: Callable[[str], None],
    *,
    behind_proxy: bool = False,
    workers: int = 1,
) -> None:
    """Runs until interrupted. `announce` gets the URL once it takes connections."""
    with _listen(host, port) as listener, lifeline() as line:
        started = SPAWNING.Semaphore(0)
        assist = partial(_assist, listener, index, behind_proxy, started)
        for _ in range(workers - 1):
            Worker(target=follow, args=(line, assist), daemon=True).start()
        server = _server(listener, index, behind_proxy)
        # A browser keeps its connections, so those made before the others listen would all stay here.
        for _ in range(workers - 1):
            started.acquire(timeout=_START_SECONDS)
        announce(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        server.run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, ValueError) as error:
        raise WebrefError(
            f"cannot listen on {host}:{port}: {str(error).rstrip('.')}; choose another --host or --port"
        ) from error


def _server(listener: socket.socket, index: Path, behind_proxy: bool) -> BaseWSGIServer | MultiSocketServer:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
    app = create_app(index, behind_proxy=behind_proxy, threads=_THREADS)
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    return create_server(
        app,
        sockets=[listener],
        threads=_THREADS,
        asyncore_use_poll=True,  # select() fails on a descriptor past 1023
        ident="webref",
        clear_untrusted_proxy_headers=False,  # whether to trust them is the application's choice
        # Past an overflow, waitress would spool to disk. A body somewhat too large gets our message.
        max_request_body_size=2 * MAX_BODY_SIZE,
        inbuf_overflow=2 * MAX_BODY_SIZE,
        outbuf_overflow=_LARGEST_ANSWER,
    )


def _assist(listener: socket.socket, index: Path, behind_proxy: bool, started: Semaphore) -> None:
    server = _server(listener, index, behind_proxy)
    started.release()
    server.run()
