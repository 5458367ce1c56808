import os
import signal
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from webref.cli.commands.index import publish, request_options
from webref.cli.options import host_option, index_option, port_option
from webref.model.errors import WebrefError

if TYPE_CHECKING:
    from pathlib import Path

    from webref.sources.request import Request
    from webref.store.index import Index

_WORKERS = 2
_NICENESS = 5  # so that pages stay quick while the indexer takes both cores


@click.command("run")
@request_options
@host_option
@port_option
@index_option
def command(name: str | None, host: str, port: int, index: "Index", **options: Any) -> None:
    """Publish a quick snapshot of SOURCE, serve it, and go on to the full one under the same name."""
    from webref.sources.request import Request
    from webref.tools.lifeline import Worker
    from webref.web.server import serve

    def announce(url: str) -> None:
        click.echo(f"Serving at {url}")
        if not request.quick:
            indexer.start()

    request = Request(**options)
    if request.quick:
        publish(index, request, name)
    else:
        publish(
            index, replace(request, quick=True, cpus=(), manuals=(), all_files=False), name, is_stopgap=True
        )
    indexer = Worker(target=_index_in_full, args=(index.folder, request, name))
    try:
        serve(index.folder, host, port, announce, workers=_WORKERS)
    finally:
        if indexer.is_alive():
            click.echo("Stopping the indexer. What is published stays as it is.", err=True)
            indexer.terminate()
            indexer.join()


def _index_in_full(folder: "Path", request: "Request", name: str | None) -> None:
    """In a process group of its own, so that Ctrl-C reaches it once, through its parent."""
    from webref.cli.terminal import printable
    from webref.store.index import Index

    os.setpgrp()
    os.nice(_NICENESS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the work folder is cleared away
    with suppress(KeyboardInterrupt):
        try:
            click.echo("Meanwhile, bringing the full snapshot up to date.", err=True)
            publish(Index(folder), request, name)
        except (WebrefError, OSError) as error:
            click.echo(f"webref: {printable(str(error))}\nThe server goes on with what it has.", err=True)
