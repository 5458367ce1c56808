"""What `webref decode` and `webref encode` share: their options, their input and their output."""

import sys
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

import click

from webref.cli.options import index_option, json_option, snapshot_option
from webref.cli.terminal import print_columns, print_heading, print_note, print_table, print_text
from webref.model.errors import BadInputError
from webref.pastes.text import MAX_PASTED_SIZE
from webref.text.lines import decode_text

if TYPE_CHECKING:
    from webref.decode.packed import PackedField
    from webref.queries.encodings.answers import Compared, Decoded, DecodePage, Encoding, Nearest, Refusal
    from webref.queries.encodings.requests import DecodeRequest, EncodeRequest
    from webref.store.snapshot import Snapshot

F = TypeVar("F", bound=Callable[..., None])

_OPTIONS = (
    click.option("--cpu", default="", metavar="NAME", help="The processor. Default: show how they differ."),
    click.option(
        "--mode", default="", metavar="NAME", help="Such as wave64, thumb, rv32, 32-bit or big-endian."
    ),
    click.option("--features", default="", metavar="LIST", help="Features to turn on or off, as in -mattr."),
    click.option("--syntax", default="", metavar="NAME", help="For X86: att or intel."),
    snapshot_option,
    json_option,
    index_option,
)


def machine_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def given_texts(words: tuple[str, ...], *options: str) -> list[str]:
    """The paste, then the options. Of the input, only enough is read to tell that it is past the limit."""
    is_input = words == ("-",)
    text = decode_text(sys.stdin.buffer.read(4 * MAX_PASTED_SIZE + 4)) if is_input else " ".join(words)
    # An argument's bytes that are not UTF-8 arrive as surrogates, which JSON cannot hold.
    return [part.encode(errors="replace").decode() for part in (text.rstrip(), *options)]


def read_bytes(
    snapshot: "Snapshot", unit: str, request: "DecodeRequest", *, folds_padding: bool = True
) -> "DecodePage":
    from webref.queries.arguments import Window
    from webref.queries.encodings.decode import decode_page
    from webref.queries.encodings.requests import Detail

    page = decode_page(snapshot, unit, request, Window(0, MAX_PASTED_SIZE), Detail(folds_padding))
    if not page.instructions:
        causes = (f"line {error.line}: {error.message}" for error in page.errors)
        raise BadInputError(f"there are no bytes to decode; {next(causes, 'give them as in `0a 00 cd d3`')}")
    return page


def read_lines(snapshot: "Snapshot", unit: str, request: "EncodeRequest") -> "DecodePage":
    from webref.queries.arguments import Window
    from webref.queries.encodings.encode import encode_page

    page = encode_page(snapshot, unit, request, Window(0, MAX_PASTED_SIZE))
    if not page.read_as:
        raise BadInputError("there is no text to encode; give a line of assembly")
    return page


def print_machine_code(page: "DecodePage") -> None:
    setting = " ".join(filter(None, (page.cpu, page.mode, page.syntax)))
    print_text(f"Read as {page.read_as}{f' ({setting})' if setting else ''}.")
    for notice in page.notices:
        print_text(notice)
    if page.fits_explain:
        print_text("This is a compiler's output. `webref explain` reads its directives too.")
    if page.enabled:
        print_text(f"Turned on {', '.join(page.enabled)}, which the text needs.")
    runs = [list(own) for _, own in groupby(page.instructions, key=lambda decoded: decoded.run)]
    for number, own in enumerate(runs, 1):
        if len(runs) > 1:
            print_heading(f"\nRun {number}")
        print_columns(row for decoded in own for row in _rows(decoded, page))
    if any(decoded.raw_operands and not decoded.assembly for decoded in page.instructions):
        print_text("Where LLVM prints an operand with C++, <field=value> gives its raw field instead.")
    if page.other_way:
        print_text(
            f"It can also be read as {page.other_way.read_as}: {' '.join(page.other_way.bytes.split())}"
        )
    if page.total == len(page.instructions) == 1:
        _print_fields(page.instructions[0])
        if copies := page.copies:
            ways = ("Bytes", copies.bytes), ("Words", copies.words), ("Source", copies.directives)
            print_table((way for way in ways if way[1]), title="To copy")
    for compared in page.compared:
        _print_compared(compared)
    for error in page.errors:
        print_note(f"line {error.line}: {error.message}")


def _rows(decoded: "Decoded", page: "DecodePage") -> Iterator[tuple[object, ...]]:
    first, others = (decoded.readings[:1], decoded.readings[1:]) if decoded.record else ([], decoded.readings)
    notes = (
        decoded.target is not None and f"-> {decoded.target:#x}",
        decoded.repeats > 1 and f"({decoded.repeats:,} times)",
        decoded.is_marked and "<== marked",
        decoded.text and not decoded.assembly and "(by the records alone)",
        decoded.cpu != page.cpu and decoded.cpu and f"on {decoded.cpu}",
        *(reading.summary for reading in first),
        decoded.warning,
    )
    lead = decoded.headline or "(matches nothing)"
    yield (
        f"{decoded.address:04x}",
        decoded.bytes,
        lead,
        decoded.record,
        " ".join(note for note in notes if note),
    )
    if decoded.text and decoded.text != lead and not decoded.fixups:
        yield "", "by its record", decoded.text
    for fixup in decoded.fixups:
        yield "", "fixup", fixup.value, fixup.kind, f"[{fixup.pattern}]"
    if near := decoded.nearest:
        yield "", "nearest", near.text, near.record, _off_bits(near)
    if decoded.other_modes:
        yield "", "an instruction in", ", ".join(decoded.other_modes)
    for other in others:
        yield "", "or" if decoded.record else "elsewhere", other.text, other.record, other.summary


def _off_bits(near: "Nearest") -> str:
    bits = ", ".join(map(str, near.off_bits))
    return (
        f"stray bits {bits} in the unused {', '.join(near.unused_fields)}"
        if near.unused_fields
        else f"bits off: {bits}"
    )


def _print_fields(decoded: "Decoded") -> None:
    if decoded.needs:
        print_text(f"It needs {decoded.needs}.")
    parts = [
        (
            part.bytes,
            part.title,
            part.meaning or " ".join(f"{f.name}={f.bits}" for f in part.fields if f.name),
        )
        for part in decoded.byte_parts
    ]
    print_table(parts, title="Bytes")
    fields = {} if parts else decoded.fields | decoded.trailing
    print_table(((name, value, hex(value)) for name, value in fields.items()), title="Fields")
    for packed in decoded.packed:
        rows = ((part.name, part.value, f"bits {part.bits}") for part in packed.parts)
        print_table(rows, title=f"{_packed(packed)} holds {packed.holds}")


def _print_compared(compared: "Compared") -> None:
    print_heading(f"\nLine {compared.line}: {compared.text}")
    encodings = (
        (each.bytes, " ".join([each.text, *map(_packed, each.packed)]), each.syntax, _processors(each))
        for each in compared.encodings
    )
    print_columns(
        [*encodings, *(("refused", each.message, "", _processors(each)) for each in compared.refusals)]
    )


def _processors(group: "Encoding | Refusal") -> str:
    """By name, where the summary gives only their number."""
    return " ".join(group.processors) if " of " in group.summary else group.summary


def _packed(packed: "PackedField") -> str:
    return f"{packed.field} = {packed.value:#x}"
