from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option, snapshot_option
from webref.cli.starting import loading_for_good

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("mcp")
@snapshot_option
@index_option
def command(snapshot_name: str, index: "Index") -> None:
    """Serve the index to a coding agent, by the Model Context Protocol on standard input and output."""
    with loading_for_good():
        from webref.cli.agents.server import make_server

    make_server(index, snapshot_name).run()
