from typing import TYPE_CHECKING, BinaryIO

import click

from webref.cli.listing import print_listing
from webref.cli.options import index_option, json_option, snapshot_option
from webref.cli.terminal import print_json

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("explain")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--target", default="", metavar="UNIT", help="The target. Default: the one that the file tells."
)
@click.option(
    "--cpu", default="", metavar="NAME", help="The processor. Default: the one that the file names."
)
@click.option(
    "--loop", default="", metavar="LOOP", help="Ask llvm-mca about this loop: its label, its line, or all."
)
@snapshot_option
@json_option
@index_option
def command(
    file: BinaryIO, target: str, cpu: str, loop: str, snapshot_name: str, as_json: bool, index: "Index"
) -> None:
    """Annotate a compiler's assembly, a disassembly or an object file. FILE of `-` reads the input."""
    from webref.listings.objects import MAX_OBJECT_SIZE
    from webref.model.errors import BadInputError
    from webref.queries.explain.answers import ExplainRequest
    from webref.queries.explain.page import explain_page

    data = file.read(MAX_OBJECT_SIZE + 1)
    if not data.strip():
        raise BadInputError("the file is empty; give assembly, a disassembly or an object file")
    page = explain_page(
        index.open(snapshot_name), target, ExplainRequest(cpu=cpu, loop=loop), data, must_confine=False
    )
    (print_json if as_json else print_listing)(page)
