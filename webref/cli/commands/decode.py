import sys
from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option, json_option, snapshot_option
from webref.cli.terminal import print_json, print_table, print_text
from webref.model.pasted_bytes import MAX_PASTED_SIZE
from webref.model.text import decode_text

if TYPE_CHECKING:
    from webref.queries.encodings.decode import Decoded, DecodePage
    from webref.store.index import Index


@click.command("decode")
@click.argument("words", metavar="BYTES", nargs=-1, required=True)
@click.option("--target", required=True, metavar="UNIT", help="The target, such as AMDGPU.")
@click.option("--cpu", default="", metavar="NAME", help="The processor. Default: list each one's reading.")
@click.option("--mode", default="", metavar="NAME", help="Such as wave64, thumb, rv32 or big-endian.")
@click.option("--features", default="", metavar="LIST", help="Features to turn on or off, as in -mattr.")
@snapshot_option
@json_option
@index_option
def command(
    words: tuple[str, ...],
    target: str,
    cpu: str,
    mode: str,
    features: str,
    snapshot_name: str,
    as_json: bool,
    index: "Index",
) -> None:
    """Read machine code: bytes, words, or lines of llvm-objdump or llvm-mc. BYTES of `-` reads the input."""
    from webref.model.errors import BadInputError
    from webref.queries.arguments import Window
    from webref.queries.encodings.decode import DecodeRequest, decode_page

    text = _standard_input() if words == ("-",) else " ".join(words)
    # An argument's bytes that are not UTF-8 arrive as surrogates, which JSON cannot hold.
    given = (part.encode(errors="replace").decode() for part in (text.strip(), cpu, mode, features))
    request = DecodeRequest(*given)
    page = decode_page(index.open(snapshot_name), target, request, Window(0, MAX_PASTED_SIZE))
    if not page.instructions:
        raise BadInputError("there are no bytes to decode; give them as in `0a 00 cd d3`")
    (print_json if as_json else _print)(page)


def _standard_input() -> str:
    """Enough to tell that it is past the limit, and no more."""
    return decode_text(sys.stdin.buffer.read(4 * MAX_PASTED_SIZE + 4))


def _print(page: "DecodePage") -> None:
    setting = " ".join(filter(None, (page.cpu, page.mode)))
    print_text(f"Read as {page.read_as}{f' ({setting})' if setting else ''}.")
    print_table(row for decoded in page.instructions for row in _rows(decoded))
    if any(decoded.raw_operands for decoded in page.instructions):
        print_text("Where LLVM prints an operand with C++, <field=value> gives its raw field instead.")
    if len(page.instructions) == 1:
        fields = page.instructions[0].fields | page.instructions[0].trailing
        print_table(((name, value, hex(value)) for name, value in fields.items()), title="Fields")


def _rows(decoded: "Decoded") -> list[tuple[object, ...]]:
    first, others = (decoded.readings[:1], decoded.readings[1:]) if decoded.record else ([], decoded.readings)
    note = " ".join(filter(None, (*(reading.summary for reading in first), decoded.warning)))
    head = f"{decoded.offset:04x}", decoded.bytes, decoded.text or "(matches nothing)", decoded.record, note
    word = "or" if decoded.record else "elsewhere"
    return [head, *(("", word, other.text, other.record, other.summary) for other in others)]
