from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option, snapshot_option
from webref.cli.starting import loading_for_good

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("lsp")
@click.option("--target", default="", metavar="UNIT", help="The target of a file that names none.")
@click.option("--cpu", default="", metavar="NAME", help="The processor of a file that names none.")
@click.option("--stdio", is_flag=True, expose_value=False, help="Changes nothing; some editors pass it.")
@snapshot_option
@index_option
def command(target: str, cpu: str, snapshot_name: str, index: "Index") -> None:
    """Serve hover, definitions and completion to an editor, by the Language Server Protocol."""
    with loading_for_good():
        from webref.cli.editors.server import serve

    serve(index, snapshot_name, target, cpu)
