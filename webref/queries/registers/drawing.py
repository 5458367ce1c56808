"""A register's place among its parts and among the tuples that hold it, ready to draw."""

from itertools import groupby, pairwise

from msgspec import Struct

from webref.queries.registers.spans import Spelled, spelled
from webref.queries.registers.table import RegisterTable

_MOST_BARS = 9
_MOST_COLUMNS = 12
_DEEPEST = 6


class Box(Struct, kw_only=True):
    """A register over its parts, the highest bits first. One with no register is a gap between them."""

    register: Spelled | None
    index: str = ""  # in the box above
    bits: tuple[int, int] | None = None  # its highest and lowest in the outermost, where records tell
    weight: int = 1  # its share of the width
    parts: list["Box"] = []


class Bar(Struct):
    register: Spelled
    start: int  # a column
    length: int


class Chart(Struct):
    """Overlapping tuples, over the registers that they are made of."""

    columns: list[Spelled]
    bars: list[Bar]
    own: list[int]  # the columns of the page's register


def nesting(table: RegisterTable, number: int) -> Box | None:
    """From the largest register that it is simply a part of, as RAX for AL. None where it stands alone."""
    for _ in range(_DEEPEST):
        wholes = [each for each in table.wholes(number) if not table.registers[each].tuples]
        if len(wholes) != 1:
            break
        number = wholes[0]
    if not table.registers[number].parts:
        return None
    ranges = _ranges(table, number)
    extent = max((offset + size for offset, size in ranges), default=0)
    if not table.registers[number].is_covered:
        extent = max([extent, *(width for each in table.classes_of(number) for width in each.widths)])
    return _box(table, number, "", (0, extent) if ranges else None, _DEEPEST)


def chart(table: RegisterTable, number: int, supers: set[int]) -> Chart | None:
    """The narrowest tuples that hold it, as far as their parts follow each other."""
    registers = table.registers
    tuples = sorted((len(registers[n].parts), registers[n].parts, n) for n in supers if registers[n].tuples)
    shown: list[int] = []
    for _, group in groupby(tuples, lambda each: each[0]):
        wider = [*shown, *(n for _, parts, n in group if parts == tuple(range(parts[0], parts[-1] + 1)))]
        columns = {part for each in wider for part in registers[each].parts}
        if len(wider) > _MOST_BARS or len(columns) > _MOST_COLUMNS:
            break
        shown = wider
    if not shown:
        return None
    # Tuples of other registers, as AArch64 has of D0 and of Q0, would need columns of their own.
    shown = [each for each in shown if set(registers[each].parts) & set(registers[shown[0]].parts)]
    order = sorted({part for each in shown for part in registers[each].parts})
    bars = [
        Bar(spelled(registers[n]), order.index(registers[n].parts[0]), len(registers[n].parts)) for n in shown
    ]
    own = [at for at, part in enumerate(order) if part == number or part in registers[number].parts]
    return Chart(list(map(spelled, table.named(order))), bars, own)


def _ranges(table: RegisterTable, number: int) -> list[tuple[int, int]]:
    """None where an index has no fixed place. An offset is 0 unless given, so overlapping ones are false."""
    indices = table.file.index_lists[table.registers[number].indices]
    ranges = [table.file.index_ranges[index] for index in indices if index in table.file.index_ranges]
    are_apart = all(sum(low) <= high[0] for low, high in pairwise(sorted(ranges)))
    return ranges if are_apart and len(ranges) == len(indices) else []


def _box(table: RegisterTable, number: int, index: str, place: tuple[int, int] | None, depth: int) -> Box:
    """`place` is its offset in the outermost, and its size."""
    register, ranges = table.registers[number], _ranges(table, number)
    box = _placed(Box(register=spelled(register), index=index), place)
    listed = (
        list(zip(table.file.index_lists[register.indices], register.parts, strict=False)) if depth else []
    )
    # A tuple's halves of halves would crowd out its parts.
    depth = 0 if register.tuples and len(listed) > 4 else depth - 1
    if not (place and ranges and listed and sum(max(ranges)) <= place[1]):
        box.parts = [_box(table, part, name, None, depth) for name, part in reversed(listed)]
        return box
    start, end = place[0], sum(place)
    for (offset, size), (name, part) in sorted(zip(ranges, listed, strict=True), reverse=True):
        if (top := start + offset + size) < end:
            box.parts.append(_placed(Box(register=None), (top, end - top)))
        box.parts.append(_box(table, part, name, (start + offset, size), depth))
        end = start + offset
    if end > start:
        box.parts.append(_placed(Box(register=None), (start, end - start)))
    return box


def _placed(box: Box, place: tuple[int, int] | None) -> Box:
    if place:
        box.bits, box.weight = (sum(place) - 1, place[0]), place[1]
    return box
