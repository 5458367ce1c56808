"""What each bit of an instruction is, worked out from its `Inst` value."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec import Struct

from webref.model.records.record import Record

_NAMED_BIT = re.compile(r"([A-Za-z_][\w:.]*)(?:\{(\d+)\})?")
_LITERALS = frozenset("01?")


class Piece(Struct, frozen=True, array_like=True, gc=False):
    """`width` bits of the instruction from `low` up, which hold a field's bits from `first` up."""

    name: str
    low: int
    width: int
    first: int

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.low


class Layout(Struct, frozen=True, gc=False):
    """Bit 0 is the least significant. A bit that is in no mask and no piece is unset."""

    width: int
    mask: int  # the fixed bits
    bits: int  # their values, and those that the `soft` bits should have
    pieces: tuple[Piece, ...]
    soft: int = 0  # set, but SoftFail says that another value is still this instruction
    computed: int = 0  # left as an expression


def layout_of(record: Record, is_reversed: bool = False) -> Layout | None:
    """None without `Inst` bits. `is_reversed` is the target's `isLittleEndianEncoding`, under which `Inst{0}`
    is the most significant bit. The length is `Size`; `Inst` can be wider."""
    inst, soft_fail = record.field("Inst"), record.field("SoftFail")
    if inst is None or not inst.type.startswith("bits<") or not inst.value.startswith("{ "):
        return None
    soft = soft_fail.value if soft_fail and " 1" in soft_fail.value else ""
    return _layout(inst.value, soft, 8 * (record.integer("Size") or 0), is_reversed)


def field_values(pieces: Iterable[Piece], word: int) -> dict[str, int]:
    """Each field's value in an instruction. A bit of a field that is stored nowhere reads as 0."""
    values: dict[str, int] = {}
    for piece in pieces:
        part = (word >> piece.low & (1 << piece.width) - 1) << piece.first
        values[piece.name] = values.get(piece.name, 0) | part
    return values


def stored_bits(pieces: Iterable[Piece]) -> dict[str, int]:
    """For each field, the mask of its bits that the instruction holds."""
    return field_values(pieces, -1)


def pieces_of(bits: Sequence[tuple[str, int] | None]) -> tuple[Piece, ...]:
    """Joins neighbours, given the field and its bit for each bit of the instruction."""
    pieces: list[Piece] = []
    for position, bit in enumerate(bits):
        if bit is None:
            continue
        last = pieces[-1] if pieces else None
        if last and (last.name, last.first + last.width) == bit and last.low + last.width == position:
            pieces[-1] = Piece(last.name, last.low, last.width + 1, last.first)
        else:
            pieces.append(Piece(bit[0], position, 1, bit[1]))
    return tuple(pieces)


def bit_owners(pieces: Iterable[Piece]) -> dict[int, tuple[str, int]]:
    """The inverse of `pieces_of`."""
    return {p.low + at: (p.name, p.first + at) for p in pieces for at in range(p.width)}


@lru_cache(maxsize=1 << 15)
def _layout(inst: str, soft_fail: str, size: int, is_reversed: bool) -> Layout:
    def read(text: str) -> list[str]:
        bits = _split(text)
        return (bits if is_reversed else bits[::-1])[: size or None]

    bits = read(inst)
    given, pieces, computed = _skeleton(tuple("0" if bit == "1" else bit for bit in bits))
    soft = _ones(read(soft_fail)) & given if soft_fail.startswith("{ ") else 0
    return Layout(size or len(bits), given & ~soft, _ones(bits), pieces, soft, computed)


@lru_cache(maxsize=1 << 13)
def _skeleton(bits: tuple[str, ...]) -> tuple[int, tuple[Piece, ...], int]:
    """The given bits, the pieces and the computed bits, which many opcodes share."""
    named = [_named_bit(bit) for bit in bits]
    given = sum(1 << at for at, bit in enumerate(bits) if bit == "0")
    computed = sum(1 << at for at, bit in enumerate(bits) if bit not in _LITERALS and not named[at])
    return given, pieces_of(named), computed


@lru_cache(maxsize=1 << 13)
def _named_bit(bit: str) -> tuple[str, int] | None:
    match = _NAMED_BIT.fullmatch(bit)
    return (match[1], int(match[2] or 0)) if match else None


def _ones(bits: Sequence[str]) -> int:
    return int("".join(["1" if bit == "1" else "0" for bit in reversed(bits)]) or "0", 2)


def _split(text: str) -> list[str]:
    """Most significant first. An expression stands as its last part, which is no name."""
    parts = text[2:-2].split(", ")
    if "(" not in text:
        return parts
    bits, depth = [], 0
    for part in parts:
        depth += part.count("(") - part.count(")")
        if depth == 0:
            bits.append(part)
    return bits
