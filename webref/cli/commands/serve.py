import os
from typing import TYPE_CHECKING

import click

from webref.cli.options import host_option, index_option, port_option

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("serve")
@host_option
@port_option
@click.option("--behind-proxy", is_flag=True, help="Make links from the X-Forwarded headers of one proxy.")
@click.option("--workers", default=2, type=click.IntRange(1, 64), show_default=True, help="Processes to run.")
@click.option(
    "--no-tools", is_flag=True, help="Never run LLVM's tools, so that nothing is encoded or compiled."
)
@index_option
def command(host: str, port: int, behind_proxy: bool, workers: int, no_tools: bool, index: "Index") -> None:
    """Serve every snapshot in the index."""
    from webref.decode.llvm.tools import NO_TOOLS
    from webref.web.server import serve

    if no_tools:
        os.environ[NO_TOOLS] = "1"  # the workers inherit it

    def announce(url: str) -> None:
        click.echo(f"Serving at {url}")

    serve(index.folder, host, port, announce, behind_proxy=behind_proxy, workers=workers)
