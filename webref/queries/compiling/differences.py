"""Which instructions one processor's code has and another's lacks."""

import re
from collections.abc import Sequence

from webref.text.alignment import matching_blocks

_RANGE = re.compile(r"\[(\d+):(\d+)\]")
_NUMBERED_NAME = re.compile(r"(?<![\w.])([a-z]{1,3}|\.?L\w*BB)(?:\d+_)?\d+\b")
_X86_REGISTER = re.compile(r"%(?:[re]?[a-d][xlh]|[re]?[sd]il?|[re]?bpl?|r\d+[dwb]?)\b")


def differing(base: Sequence[str], other: Sequence[str]) -> tuple[set[int], set[int]]:
    """The positions in each that the other lacks. Another register of the same kind is no difference."""
    only_base, only_other = set(range(len(base))), set(range(len(other)))
    for first, second, count in matching_blocks(list(map(_shape, base)), list(map(_shape, other))):
        only_base.difference_update(range(first, first + count))
        only_other.difference_update(range(second, second + count))
    return only_base, only_other


def aligned(codes: Sequence[Sequence[str]]) -> list[tuple[int | None, ...]]:
    """Rows of positions, in which each code stands beside the first."""
    base = list(map(_shape, codes[0]))
    # A row is a position in the first code, and a count where others have more before it.
    placed = [{(at + 1, 0): at for at in range(len(base))}]
    for code in codes[1:]:
        rows, next_base, next_own = {}, 0, 0
        for first, second, count in matching_blocks(base, list(map(_shape, code))):
            for step, at in enumerate(range(next_own, second), 1):
                rows[min(next_base + step, first), max(next_base + step - first, 0)] = at
            rows.update({(first + step + 1, 0): second + step for step in range(count)})
            next_base, next_own = first + count, second + count
        placed.append(rows)
    return [tuple(rows.get(key) for rows in placed) for key in sorted(set().union(*placed))]


def _shape(instruction: str) -> str:
    mnemonic, _, operands = instruction.partition(" ")
    operands = _RANGE.sub(lambda found: f"[{int(found[2][:9]) - int(found[1][:9])}]", operands)
    return mnemonic + " " + _NUMBERED_NAME.sub(r"\1", _X86_REGISTER.sub("%r", operands))
