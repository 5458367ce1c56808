"""Immediates that hold several settings in one number."""

from collections.abc import Sequence

from msgspec import Struct

from webref.model.encodings.bits import Piece, field_values


class PackedPart(Struct, gc=False):
    name: str
    bits: str  # where it lies in its field, as in `15-14, 3-0`
    value: int


class PackedField(Struct, gc=False):
    field: str
    value: int
    holds: str
    parts: list[PackedPart]


class PackedArgument(Struct, gc=False):
    """An argument whose value the assembler works out from a line like `example`."""

    position: int
    holds: str
    field: str  # the one that has the value
    example: str
    unit: str
    called: str = ""  # as the subject of a sentence
    cpu: str = ""  # where the example was chosen for one


def unpacked(field: str, value: int, holds: str, pieces: Sequence[Piece]) -> PackedField:
    parts = [
        PackedPart(name, ", ".join(_span(piece) for piece in reversed(pieces) if piece.name == name), part)
        for name, part in field_values(pieces, value).items()
    ]
    return PackedField(field, value, holds, parts)


def in_a_row(*widths: tuple[str, int]) -> list[Piece]:
    """Parts that follow each other from bit 0 up. One without a name is a gap."""
    pieces, low = [], 0
    for name, width in widths:
        pieces += [Piece(name, low, width, 0)] if name else []
        low += width
    return pieces


def _span(piece: Piece) -> str:
    return f"{piece.low + piece.width - 1}-{piece.low}" if piece.width > 1 else str(piece.low)
