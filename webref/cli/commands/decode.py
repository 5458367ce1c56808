from typing import TYPE_CHECKING

import click

from webref.cli.machine_code import given_texts, machine_options, print_machine_code
from webref.cli.terminal import print_json
from webref.pastes.text import MAX_PASTED_SIZE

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
    from webref.model.errors import BadInputError
    from webref.queries.arguments import Window
    from webref.queries.encodings.decode import decode_page
    from webref.queries.encodings.requests import DecodeRequest, Detail

    request = DecodeRequest(*given_texts(words, cpu, mode, features, syntax))
    page = decode_page(
        index.open(snapshot_name),
        target,
        request,
        Window(0, MAX_PASTED_SIZE),
        Detail(folds_padding=not as_json),
    )
    if not page.instructions:
        cause = (
            f"line {page.errors[0].line}: {page.errors[0].message}"
            if page.errors
            else "give them as in `0a 00 cd d3`"
        )
        raise BadInputError(f"there are no bytes to decode; {cause}")
    (print_json if as_json else print_machine_code)(page)
