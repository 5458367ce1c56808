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
@click.argument("source", required=False)
@request_options
@host_option
@port_option
@index_option
def command(
    source: str | None, name: str | None, host: str, port: int, index: "Index", **options: Any
) -> None:
    """Publish a quick snapshot of SOURCE, serve it, and go on to the full one under the same name.

    Without SOURCE, it takes the newest verified release whose source and tools can both be had. A release
    gets the vendors' manuals for its targets, unless you give --manual none.
    """
    from webref.cli.progress import showing_steps
    from webref.sources.default_release import default_release
    from webref.sources.request import Request
    from webref.tools.lifeline import in_background
    from webref.web.server import serve

    def announce(url: str) -> None:
        click.echo(f"Serving at {url}")
        if not request.quick:
            indexer.start()

    request = Request(source or "", usual_manuals=True, **options)
    if source is None:
        with showing_steps() as steps:
            request = replace(request, source=default_release(request, steps.say))
    if request.quick:
        publish(index, request, name)
    else:
        stopgap = replace(request, quick=True, cpus=(), manuals=(), usual_manuals=False, all_files=False)
        publish(index, stopgap, name, is_stopgap=True)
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
