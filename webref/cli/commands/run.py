import os
from dataclasses import replace
from functools import partial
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
    from webref.tools.lifeline import in_background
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
    with in_background(partial(_index_in_full, index.folder, request, name)) as indexer:
        try:
            serve(index.folder, host, port, announce, workers=_WORKERS)
        finally:
            if indexer.is_alive():
                click.echo("Stopping the indexer. What is published stays as it is.", err=True)


def _index_in_full(folder: "Path", request: "Request", name: str | None) -> None:
    from webref.cli.terminal import printable
    from webref.store.index import Index

    os.nice(_NICENESS)
    try:
        click.echo("Meanwhile, bringing the full snapshot up to date.", err=True)
        publish(Index(folder), request, name)
    except (WebrefError, OSError) as error:
        click.echo(f"webref: {printable(str(error))}\nThe server goes on with what it has.", err=True)
