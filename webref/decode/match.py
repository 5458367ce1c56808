"""Bytes read as one instruction."""

from dataclasses import dataclass
from functools import cached_property

from webref.model.encodings.bits import Piece, field_values, stored_bits
from webref.model.encodings.formats import DecodingTable, OperandType, OperandTypes, Row

_NO_TYPE = OperandType("", "", "", "", "", "")


@dataclass(eq=False)
class Match:
    table: DecodingTable
    row: Row
    word: int  # `Inst`
    following: bytes  # the next few bytes, where a literal can be
    features: frozenset[str]  # those of the processor's that the dialect looks at
    release: int  # LLVM's major version, whose way of printing the text follows

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return self.table.pieces[self.row.pieces]

    @property
    def signature(self) -> OperandTypes:
        return self.table.signatures[self.row.signature]

    @property
    def traits(self) -> dict[str, int]:
        return self.table.traits[self.row.traits]

    @cached_property
    def values(self) -> dict[str, int]:
        return field_values(self.pieces, self.word)

    @cached_property
    def stored(self) -> dict[str, int]:
        return stored_bits(self.pieces)

    @property
    def has_fixed_bits(self) -> bool:
        return self.word & int(self.row.mask, 16) == int(self.row.bits, 16)

    @property
    def stray_bits(self) -> int:
        """Bits that are 1 although the record leaves them unset. An assembler writes none."""
        return self.word & ~int(self.row.mask, 16) & ~sum(piece.mask for piece in self.pieces)

    def type(self, operand: str) -> OperandType:
        position = self.signature.types.get(operand)
        return _NO_TYPE if position is None else self.table.types[position]

    def holder(self, operand: str) -> str:
        """The field that has an operand's value: its own, or that of the operand that it is tied to."""
        return operand if operand in self.values else self.signature.ties.get(operand, operand)

    def signed(self, field: str) -> int:
        return sign_extended(self.values[field], self.stored[field].bit_length())


def sign_extended(value: int, width: int) -> int:
    value &= (1 << width) - 1
    return value - (value >> (width - 1) << width)
