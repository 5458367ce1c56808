"""A matrix operand's layout as two sums, from which both its cells and its formula follow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal, NamedTuple

from msgspec import Struct

Index = Literal["block", "row", "column", "copy"]

_REGISTER_BITS = 32
_SPARSE_GROUP = 4


class Digit(NamedTuple):
    """`index / divisor % base`."""

    of: Index
    base: int
    divisor: int = 1


class Element(Struct, gc=False):
    block: int
    row: int
    column: int
    lane: int
    register: int  # from the operand's first; bits past 31 are in the next one
    bits: tuple[int, int]  # the highest and the lowest


@dataclass(frozen=True)
class Layout:
    """The lane, and the position among a lane's elements, are numbers given by their digits, lowest first."""

    blocks: int
    rows: int
    columns: int
    bits: int
    lane: Sequence[Digit]
    position: Sequence[Digit]
    copies: int = 1  # the lanes that hold each element
    is_padded: bool = False  # each element has a register of its own
    group: int = 1  # so many neighbours in a row share one place

    def in_pairs(self, bits: int) -> "Layout":
        """The same order for a sparse matrix, which stores two values for each four columns."""
        run, *rest = self.position
        position = [Digit(run.of, run.base // _SPARSE_GROUP, _SPARSE_GROUP), *rest]
        return replace(self, bits=2 * bits, position=position, group=_SPARSE_GROUP)

    def elements(self) -> Iterator[Element]:
        for values in product(*map(range, self._sizes.values())):
            at = dict(zip(self._sizes, values, strict=True))
            register, low = divmod(_number(self.position, at) * self._stride, _REGISTER_BITS)
            block, row, column, _ = values
            yield Element(block, row, column, _number(self.lane, at), register, (low + self.bits - 1, low))

    def formula(self, row: str, column: str) -> str:
        """In C, with these names for the row and the column."""
        names: dict[Index, str] = {"block": "block", "row": row, "column": column, "copy": "copy"}
        position, stride = self._sum(self.position, names), self._stride
        lines = [f"lane = {self._sum(self.lane, names)};"]
        if self.copies > 1:
            lines[0] += f"  // for each copy from 0 to {self.copies - 1}"
        if stride >= _REGISTER_BITS:
            wide = f"{stride // _REGISTER_BITS} * ({position})"
            lines.append(f"reg = {position if stride == _REGISTER_BITS or position == '0' else wide};")
            lines.append(f"low_bit = 0;  // {self.bits} bits")
        elif _REGISTER_BITS % stride:
            lines.append(f"item = {position};")
            lines.append(f"reg = {stride} * item / {_REGISTER_BITS};")
            lines.append(f"low_bit = {stride} * item % {_REGISTER_BITS};  // {self.bits} bits")
        else:
            held = _REGISTER_BITS // stride
            lines.append(f"item = {position};")
            lines.append(f"reg = item / {held};")
            lines.append(f"low_bit = {stride} * (item % {held});  // {self.bits} bits")
        return "\n".join(lines)

    @property
    def _sizes(self) -> dict[Index, int]:
        return {"block": self.blocks, "row": self.rows, "column": self.columns, "copy": self.copies}

    @property
    def _stride(self) -> int:
        return _REGISTER_BITS if self.is_padded else self.bits

    def _sum(self, digits: Sequence[Digit], names: dict[Index, str]) -> str:
        terms, weight = [], 1
        for index, base, divisor in digits:
            if base > 1 and divisor < self._sizes[index]:
                term = names[index] + (f" / {divisor}" if divisor > 1 else "")
                term += f" % {base}" if divisor * base < self._sizes[index] else ""
                terms.append(term if weight == 1 else f"{weight} * {f'({term})' if ' ' in term else term}")
            weight *= base
        return " + ".join(terms) or "0"


def _number(digits: Sequence[Digit], at: dict[Index, int]) -> int:
    number = 0
    for index, base, divisor in reversed(digits):
        number = number * base + at[index] // divisor % base
    return number
