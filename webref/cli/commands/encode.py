from typing import TYPE_CHECKING

import click

from webref.cli.machine_code import given_texts, machine_options, print_machine_code, read_lines
from webref.cli.terminal import print_json

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("encode")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--target", required=True, metavar="UNIT", help="The target, such as AMDGPU.")
@machine_options
@click.pass_context
def command(
    context: click.Context,
    words: tuple[str, ...],
    target: str,
    cpu: str,
    mode: str,
    features: str,
    syntax: str,
    snapshot_name: str,
    as_json: bool,
    index: "Index",
) -> None:
    """Turn lines of assembly into bytes. TEXT of `-` reads the input. Exits 1 if a line is refused."""
    from webref.queries.encodings.requests import EncodeRequest

    request = EncodeRequest(*given_texts(words, cpu, mode, features, syntax))
    page = read_lines(index.open(snapshot_name), target, request)
    (print_json if as_json else print_machine_code)(page)
    context.exit(1 if page.errors else 0)
