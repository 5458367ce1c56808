"""A register's place among its parts, and among the tuples that hold it, as the rows of two tables.

As in an encoding's diagram, the highest bits are on the left.
"""

from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import TypeAlias

from msgspec import Struct

from webref.queries.registers.spans import Spelled, spelled
from webref.queries.registers.table import RegisterTable

_MOST_BARS = 9
_MOST_COLUMNS = 12
_MOST_DIVIDED = 4  # parts of a tuple that are drawn with their own parts
_DEEPEST = 6


class Cell(Struct, kw_only=True, omit_defaults=True):
    """With bits and no register, it is a gap between parts. With neither, it is blank."""

    register: Spelled | None = None
    index: str = ""  # in the register above
    bits: tuple[int, int] | None = None  # its highest and lowest in the outermost, where records tell
    columns: int = 1
    is_own: bool = False  # the page's register, or a part of it


Drawing: TypeAlias = list[list[Cell]]


@dataclass
class _Node:
    cell: Cell
    parts: list["_Node"] = field(default_factory=list)


def nesting(table: RegisterTable, own: int) -> Drawing:
    """From the largest register that it is simply a part of, as RAX for AL. Empty where it stands alone."""
    number = own
    for _ in range(_DEEPEST):
        wholes = [each for each in table.wholes(number) if not table.registers[each].tuples]
        if len(wholes) != 1:
            break
        number = wholes[0]
    register, ranges = table.registers[number], _ranges(table, number)
    extent = max([0 if register.is_covered else table.widths[number], *map(sum, ranges)])
    level = [_node(table, number, "", (0, extent) if ranges else None, _DEEPEST)]
    rows = [[level[0].cell]]
    while any(node.parts for node in level):
        level = [part for node in level for part in node.parts or [_Node(Cell())]]
        rows.append([node.cell for node in level])
    named = [(cell, cell.register) for row in rows for cell in row if cell.register]
    is_ambiguous = len({each.text for _, each in named}) < len(named)  # RISC-V spells a pair as its half
    for cell, each in named:
        cell.is_own = each.name == table.registers[own].name
        cell.register = Spelled(each.name, each.name) if is_ambiguous else each
    return rows if register.parts else []


def overlapping(table: RegisterTable, own: int, supers: set[int]) -> Drawing:
    """The narrowest tuples that hold it, under the registers that they are made of."""
    registers, shown = table.registers, list[int]()
    tuples = sorted((len(registers[n].parts), registers[n].parts, n) for n in supers if registers[n].tuples)
    for _, group in groupby(tuples, lambda each: each[0]):
        # Tuples that skip or wrap around would not be bars. Those of other parts, as AArch64 has of D0 and
        # of Q0, would need columns of their own.
        bars = [n for _, parts, n in group if parts == tuple(range(parts[0], parts[-1] + 1))]
        wider = [*shown, *bars]
        wider = [each for each in wider if set(registers[each].parts) & set(registers[wider[0]].parts)]
        columns = {part for each in wider for part in registers[each].parts}
        if len(wider) > _MOST_BARS or len(columns) > _MOST_COLUMNS:
            break
        shown = wider
    order = sorted({part for each in shown for part in registers[each].parts}, reverse=True)
    rows = [[Cell(register=spelled(registers[n]), is_own=n in (own, *registers[own].parts)) for n in order]]
    for register in table.named(shown):
        before, length = order.index(register.parts[-1]), len(register.parts)
        cells = Cell(columns=before), Cell(register=spelled(register), columns=length)
        rows.append([cell for cell in cells if cell.columns])
    return rows if shown else []


def _ranges(table: RegisterTable, number: int) -> list[tuple[int, int]]:
    """None where an index has no fixed place. An offset is 0 unless given, so overlapping ones are false."""
    indices = table.file.index_lists[table.registers[number].indices]
    ranges = [table.file.index_ranges[index] for index in indices if index in table.file.index_ranges]
    are_apart = all(sum(low) <= high[0] for low, high in pairwise(sorted(ranges)))
    return ranges if are_apart and len(ranges) == len(indices) else []


def _node(table: RegisterTable, number: int, index: str, place: tuple[int, int] | None, depth: int) -> _Node:
    """`place` is its offset in the outermost, and its size."""
    register, ranges = table.registers[number], _ranges(table, number)
    node = _Node(Cell(register=spelled(register), index=index, bits=place and (sum(place) - 1, place[0])))
    listed = (
        list(zip(table.file.index_lists[register.indices], register.parts, strict=False)) if depth else []
    )
    depth = 0 if len(listed) > _MOST_DIVIDED else depth - 1
    if place and ranges and listed and sum(max(ranges)) <= place[1]:
        start, end = place[0], sum(place)
        for (offset, size), (name, part) in sorted(zip(ranges, listed, strict=True), reverse=True):
            node.parts += _gap(start + offset + size, end)
            node.parts.append(_node(table, part, name, (start + offset, size), depth))
            end = start + offset
        node.parts += _gap(start, end)
    else:
        node.parts = [_node(table, part, name, None, depth) for name, part in reversed(listed)]
    node.cell.columns = sum(part.cell.columns for part in node.parts) or 1
    return node


def _gap(start: int, end: int) -> list[_Node]:
    return [_Node(Cell(bits=(end - 1, start)))] if end > start else []
