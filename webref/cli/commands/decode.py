from typing import TYPE_CHECKING

import click

from webref.cli.machine_code import given_texts, machine_options, print_machine_code, read_bytes
from webref.cli.terminal import print_json

if TYPE_CHECKING:
    from webref.store.index import Index


@click.command("decode")
@click.argument("words", metavar="BYTES", nargs=-1, required=True)
@click.option(
    "--target", default="", metavar="UNIT", help="The target, such as AMDGPU. Default: a listing's own."
)
@machine_options
def command(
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
    """Read machine code: bytes, words, a listing, a dump or a message. BYTES of `-` reads the input."""
    from webref.queries.encodings.requests import DecodeRequest

    request = DecodeRequest(*given_texts(words, cpu, mode, features, syntax))
    page = read_bytes(index.open(snapshot_name), target, request, folds_padding=not as_json)
    (print_json if as_json else print_machine_code)(page)
