"""Encoding formats, the table that the decoder works from, and the lines of LLVM's MC tests."""

from typing import ClassVar

from msgspec import Struct

from webref.model.encodings.bits import Layout, Piece
from webref.model.facts import Fact
from webref.model.places import Place

# The trait of an instruction that a C++ function decodes as a whole.
OWN_DECODER = "own decoder"


class MachineCode(Fact, kw_only=True):
    """How a unit with instructions encodes them, under the empty name."""

    kind: ClassVar[str] = "machine code"
    is_reversed: bool  # isLittleEndianEncoding: `Inst{0}` is the most significant bit
    is_decodable: bool


class StoredLayout(Struct, frozen=True, array_like=True):
    """A `Layout` with its masks in hexadecimal: they can be wider than the store's 64-bit numbers."""

    width: int
    masks: tuple[str, ...]
    pieces: tuple[Piece, ...]

    @classmethod
    def of(cls, layout: Layout) -> "StoredLayout":
        masks = layout.mask, layout.bits, layout.soft, layout.computed
        return cls(layout.width, tuple(f"{mask:x}" for mask in masks), layout.pieces)

    def layout(self) -> Layout:
        mask, bits, soft, computed = (int(text, 16) for text in self.masks)
        return Layout(self.width, mask, bits, self.pieces, soft, computed)


class EncodingFormat(Fact, kw_only=True):
    """A class that places bits of `Inst`."""

    kind: ClassVar[str] = "encoding"
    place: Place
    stored: StoredLayout
    opcode: tuple[Piece, ...]  # the bits that tell its instructions apart, the leading field first
    lets: tuple[tuple[int, int, Place], ...]  # as in `Field.bit_lets`
    bases: tuple[str, ...]  # the formats that it builds on
    derived: tuple[str, ...]
    record_count: int


class OperandType(Struct, frozen=True, array_like=True, gc=False):
    """An `Operand`, a `RegisterOperand` or a register class. The methods are C++."""

    name: str
    print_method: str
    decoder_method: str
    encoder_method: str
    operand_type: str
    register_class: str


class Registers(Struct, frozen=True, array_like=True, gc=False):
    """A register class."""

    width: int
    members: tuple[tuple[int, str, str], ...]  # HWEncoding, the assembler's name, and another or ""


class OperandTypes(Struct, array_like=True, gc=False):
    """An instruction's operands by name, with the named parts of the complex ones."""

    types: dict[str, int]  # positions in `DecodingTable.types`
    parts: dict[str, tuple[str, ...]]
    ties: dict[str, str]  # both ways


class Row(Struct, frozen=True, array_like=True, gc=False):
    """An instruction. The numbers after `size` are positions in its table's lists."""

    name: str
    mnemonic: str | None
    mask: str  # hexadecimal, as are `bits`
    bits: str
    is_parser_only: bool
    size: int
    namespace: int
    syntax: int
    pieces: int
    signature: int
    gate: int
    traits: int
    formats: int


class DecodingTable(Fact, kw_only=True):
    """Every real instruction of a unit that has `Inst` bits and a `Size`, under the empty name."""

    kind: ClassVar[str] = "decoding"
    rows: list[Row]
    namespaces: list[str]  # DecoderNamespace
    syntaxes: list[str]
    pieces: list[tuple[Piece, ...]]
    signatures: list[OperandTypes]
    gates: list[tuple[str, ...]]  # predicates
    traits: list[dict[str, int]]  # what a target's own module needs to know of an instruction
    formats: list[tuple[str, ...]]
    types: list[OperandType]
    registers: dict[str, Registers]
    symbols: dict[str, dict[int, tuple[str, ...]]]  # tables of names that a target's own module needs

    @classmethod
    def empty(cls, unit: str) -> "DecodingTable":
        lists = (
            "rows",
            "namespaces",
            "syntaxes",
            "pieces",
            "signatures",
            "gates",
            "traits",
            "formats",
            "types",
        )
        return cls(unit=unit, name="", registers={}, symbols={}, **{name: [] for name in lists})


class Invocation(Struct, frozen=True, order=True, array_like=True, gc=False):
    """What a test's RUN line tells llvm-mc."""

    triple: str
    cpu: str
    attributes: str

    def options(self) -> list[str]:
        return [f"--triple={self.triple}", f"--mcpu={self.cpu}", f"--mattr={self.attributes}"]


class TestLine(Struct, frozen=True, array_like=True, gc=False):
    text: str
    place: Place
    data: bytes
    invocation: Invocation


class OpcodeExamples(Fact, kw_only=True):
    kind: ClassVar[str] = "opcode examples"
    lines: tuple[TestLine, ...]


class ByteSamples(Fact, kw_only=True):
    """A seeded sample of the byte strings in a target's MC tests, for `verify`; under the empty name."""

    kind: ClassVar[str] = "byte samples"
    groups: list[tuple[Invocation, list[bytes]]]
