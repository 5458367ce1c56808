"""The layouts of AMD's dense MFMA and WMMA instructions, with all modifiers at their defaults.

Only the processors that AMD's matrix instruction calculator covers are listed, as each layout was compared
with it. gfx950 and gfx1250 lay some operands out differently.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from webref.queries.matrices.layout import Digit, Index, Layout

_MNEMONIC = re.compile(
    r"v_(?:mfma|wmma)_[a-z]+(?P<out>\d+)_(?P<m>\d+)x(?P<n>\d+)x(?P<k>\d+)(?:_(?P<blocks>\d+)b(?=_))?"
    r"(?P<joint>_?)(?P<type>[a-z]+(?P<bits>\d+))(?:_?(?:fp8|bf8))?(?P<doubled>_1k)?"
)


class Shape(NamedTuple):
    """D = A × B + C, where A has m rows and k columns, and B has k rows and n columns."""

    m: int
    n: int
    k: int
    blocks: int  # independent products
    input_bits: int
    output_bits: int


class Architecture(NamedTuple):
    name: str
    processors: re.Pattern[str]
    lanes: tuple[int, ...]  # the wave sizes, the default first
    source: Callable[[Shape, int, Index, Index], Layout]  # takes the index that is not k, then k's
    result: Callable[[Shape, int], Layout]

    def layouts(self, shape: Shape, lanes: int) -> dict[str, Layout]:
        result = self.result(shape, lanes)
        a, b = self.source(shape, lanes, "row", "column"), self.source(shape, lanes, "column", "row")
        return {"A": a, "B": b, "C": result, "D": result}


def shape_of(mnemonic: str) -> Shape | None:
    """None for what is no dense matrix instruction."""
    if not (parts := _MNEMONIC.fullmatch(mnemonic)):
        return None
    m, n, k, bits = (int(parts[name]) for name in ("m", "n", "k", "bits"))
    blocks = int(parts["blocks"] or 1)
    if not parts["joint"]:  # Before gfx940 a name has no count: as many blocks as fill the 64 lanes.
        per_lane = 1 if bits >= 32 else 2 if parts["type"] == "bf16" and not parts["doubled"] else 4
        blocks = max(1, 64 * per_lane // (m * k))
    return Shape(m, n, k, blocks, bits, int(parts["out"]))


def architecture_of(processor: str) -> Architecture | None:
    return next((each for each in _ARCHITECTURES if each.processors.fullmatch(processor)), None)


def _source(shape: Shape, k: Index, lane: list[Digit], position: list[Digit], copies: int = 1) -> Layout:
    rows, columns = (shape.m, shape.k) if k == "column" else (shape.k, shape.n)
    return Layout(shape.blocks, rows, columns, shape.input_bits, lane, position, copies)


def _result(shape: Shape, lane: list[Digit], position: list[Digit], *, is_padded: bool = False) -> Layout:
    lane = [Digit("column", shape.n), *lane]
    return Layout(shape.blocks, shape.m, shape.n, shape.output_bits, lane, position, is_padded=is_padded)


def _cdna_source(shape: Shape, lanes: int, other: Index, k: Index) -> Layout:
    """Each lane holds a run of neighbours along k."""
    runs = lanes // (shape.m * shape.blocks)
    run = shape.k // runs
    lane = [Digit(other, shape.m), Digit("block", shape.blocks), Digit(k, runs, run)]
    return _source(shape, k, lane, [Digit(k, run)])


def _cdna_result(shape: Shape, lanes: int) -> Layout:
    """A lane holds runs of four rows. The lanes take further rows, and then further blocks."""
    groups = lanes // shape.n
    if shape.output_bits == 64:
        rows = groups if shape.blocks == 1 else shape.m
        return _result(
            shape, [Digit("block", shape.blocks), Digit("row", rows)], [Digit("row", shape.m // rows, rows)]
        )
    runs = min(groups, shape.m // 4)
    blocks = groups // runs
    lane = [Digit("row", runs, 4), Digit("block", blocks)]
    later_rows = Digit("row", shape.m // (4 * runs), 4 * runs)
    return _result(shape, lane, [Digit("row", 4), later_rows, Digit("block", shape.blocks // blocks, blocks)])


def _rdna3_source(shape: Shape, lanes: int, other: Index, k: Index) -> Layout:
    """Every 16 lanes hold the whole matrix."""
    copies = lanes // shape.m
    return _source(shape, k, [Digit(other, shape.m), Digit("copy", copies)], [Digit(k, shape.k)], copies)


def _rdna3_result(shape: Shape, lanes: int) -> Layout:
    groups = lanes // shape.n
    return _result(shape, [Digit("row", groups)], [Digit("row", shape.m // groups, groups)], is_padded=True)


def _rdna4_source(shape: Shape, lanes: int, other: Index, k: Index) -> Layout:
    lane, position = _rdna4_split(
        k, shape.k, 4 if shape.input_bits == 16 else shape.k // 2, lanes, shape.input_bits
    )
    return _source(shape, k, [Digit(other, shape.m), *lane], position)


def _rdna4_result(shape: Shape, lanes: int) -> Layout:
    return _result(shape, *_rdna4_split("row", shape.m, shape.m // 2, lanes, shape.output_bits))


def _rdna4_split(index: Index, size: int, run: int, lanes: int, bits: int) -> tuple[list[Digit], list[Digit]]:
    """Runs go to the two halves of 32 lanes in turn. In wave64 the upper 32 lanes take the second half of
    what a lane holds in wave32, unless that is just one register."""
    lane, held = [Digit(index, 2, run)], size // 2
    if lanes == 32 or held * bits == 32:
        return lane, [Digit(index, run), Digit(index, held // run, 2 * run)]
    return [*lane, Digit(index, 2, 2 * run if run < held else run // 2)], [Digit(index, held // 2)]


_ARCHITECTURES = (
    Architecture("CDNA1", re.compile("gfx908"), (64,), _cdna_source, _cdna_result),
    Architecture("CDNA2", re.compile("gfx90a"), (64,), _cdna_source, _cdna_result),
    Architecture("CDNA3", re.compile("gfx94[012]"), (64,), _cdna_source, _cdna_result),
    Architecture("RDNA3", re.compile(r"gfx11([05]\d|-generic)"), (32, 64), _rdna3_source, _rdna3_result),
    Architecture("RDNA4", re.compile(r"gfx12(0\d|-generic)"), (32, 64), _rdna4_source, _rdna4_result),
)
