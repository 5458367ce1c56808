"""A bit layout as a drawing: rows of 32 bits, cut into cells."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from webref.decode.text import Part, syntax_parts
from webref.model.encodings.bits import Layout, Piece, bit_owners, layout_of, stored_bits
from webref.model.places import Place
from webref.model.records.record import Record

ROW_WIDTH = 32

# `soft` bits should have their value, but another one is still this instruction.
CellKind: TypeAlias = Literal["fixed", "soft", "opcode", "field", "computed", "unset"]


class Cell(Struct, gc=False):
    kind: CellKind
    first: int  # the numbers of its leftmost and rightmost bits, as the source numbers them
    last: int
    width: int
    name: str
    span: str  # which of the field's bits, as in `{7-5}`; empty for all of them
    bits: str  # empty where they are not known
    operand: str  # the one in the syntax that this field belongs to
    place: Place | None  # the `let`


class Diagram(Struct):
    width: int
    syntax: list[Part]
    rows: list[list[Cell]]


def diagram_of(
    record: Record,
    is_reversed: bool = False,
    syntax: Sequence[Part] | None = None,
    opcode: Sequence[Piece] = (),
    word: int | None = None,
) -> Diagram | None:
    """A record is enough; the other arguments add what its snapshot or the decoder knows."""
    layout, inst = layout_of(record, is_reversed), record.field("Inst")
    if layout is None or inst is None or not (layout.pieces or (layout.mask and record.integer("Size"))):
        return None
    if syntax is None:
        syntax = list(syntax_parts(" ".join(record.string("AsmString").split())))
    return Drawing(layout, inst.bit_lets, is_reversed, opcode, word).diagram(syntax)


def with_bits(diagram: Diagram, word: int, is_reversed: bool, syntax: Sequence[Part]) -> Diagram:
    """The same cells for another instruction of its record, at a fraction of the cost of cutting them."""
    digits, top = f"{word:0{diagram.width}b}", diagram.width - 1
    rows = [
        [
            replace(cell, bits=digits[start : start + cell.width])
            for cell in row
            for start in [cell.first if is_reversed else top - cell.first]
        ]
        for row in diagram.rows
    ]
    return Diagram(diagram.width, list(syntax), rows)


class Drawing:
    def __init__(
        self,
        layout: Layout,
        lets: Sequence[tuple[int, int, Place]],
        is_reversed: bool,
        opcode: Sequence[Piece] = (),
        word: int | None = None,
    ) -> None:
        self._layout, self._is_reversed, self._word = layout, is_reversed, word
        self._opcode = bit_owners(opcode)
        self._owners = self._opcode | bit_owners(layout.pieces)
        self._stored = stored_bits((*opcode, *layout.pieces))
        self._places = {number: place for low, high, place in lets for number in range(low, high + 1)}

    def diagram(self, syntax: Sequence[Part] = ()) -> Diagram:
        operands = [part.operand for part in syntax if part.operand]
        rows = [list(self._cells(positions, operands)) for positions in self._rows()]
        return Diagram(self._layout.width, list(syntax), rows)

    def _rows(self) -> list[range]:
        """Whole words come lowest first, as llvm-objdump lists them. Other lengths read from the top."""
        width = self._layout.width
        rows = [range(top, max(top - ROW_WIDTH, -1), -1) for top in range(width - 1, -1, -ROW_WIDTH)]
        return rows if self._is_reversed or width % ROW_WIDTH else rows[::-1]

    def _cells(self, positions: range, operands: Sequence[str]) -> Iterator[Cell]:
        for (kind, name, shift, place), run in groupby(positions, self._describe):
            high, *rest = run
            low, width = high - len(rest), len(rest) + 1
            known = self._layout.bits if self._word is None else self._word
            has_bits = self._word is not None or (self._layout.mask | self._layout.soft) >> low & 1
            yield Cell(
                kind=kind,
                first=self._number(high),
                last=self._number(low),
                width=width,
                name=name,
                span=self._span(name, low + shift, width) if name else "",
                bits=f"{known >> low & (1 << width) - 1:0{width}b}" if has_bits else "",
                operand=_operand_of(name, operands) if kind == "field" else "",
                place=place,
            )

    def _describe(self, at: int) -> tuple[CellKind, str, int, Place | None]:
        """Equal for the bits of one cell."""
        layout, place = self._layout, self._places.get(self._number(at))
        name, index = self._owners.get(at, ("", at))
        if self._opcode.get(at) == (name, index):
            return "opcode", name, index - at, place
        if name:
            return "field", name, index - at, place
        masks: dict[CellKind, int] = {"fixed": layout.mask, "soft": layout.soft, "computed": layout.computed}
        return next((kind for kind, mask in masks.items() if mask >> at & 1), "unset"), "", 0, place

    def _span(self, name: str, first: int, width: int) -> str:
        if first == 0 and self._stored[name] == (1 << width) - 1:
            return ""
        return f"{{{first}}}" if width == 1 else f"{{{first + width - 1}-{first}}}"

    def _number(self, at: int) -> int:
        return self._layout.width - 1 - at if self._is_reversed else at


def _operand_of(field: str, operands: Sequence[str]) -> str:
    """`$src0_modifiers` prints `src0` too."""
    return field if field in operands else next((o for o in operands if field in o.split("_")), field)
