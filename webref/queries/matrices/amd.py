"""The layouts of AMD's matrix instructions, with all modifiers at their defaults.

Only what AMD states is here. Its matrix instruction calculator covers CDNA1 to CDNA3, RDNA3 and RDNA4. CDNA4
and CDNA5 are from the tables of their ISA manuals, and CDNA4's FP8 from Composable Kernel's tests.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from webref.queries.matrices.layout import Digit, Index, Layout
from webref.queries.matrices.shapes import Shape, shape_of

_CALCULATOR = "AMD's matrix instruction calculator"
_INDEX_BITS = 2


class Architecture(NamedTuple):
    name: str
    processors: re.Pattern[str]
    lanes: tuple[int, ...]  # the wave sizes, the default first
    source: Callable[[Shape, int, Index, Index], Layout]  # takes the index that is not k, then k's
    result: Callable[[Shape, int, int], Layout]  # takes the lanes, then an element's bits
    stated_by: str = _CALCULATOR
    states_sparse_a: Callable[[Shape], bool] = lambda _: True
    states: Callable[[Shape], bool] = lambda _: True

    def layouts(self, shape: Shape, lanes: int) -> dict[str, Layout]:
        """K holds a sparse A's indices. Both are left out where their layout is not known."""
        a, b = self.source(shape, lanes, "row", "column"), self.source(shape, lanes, "column", "row")
        c, d = (self.result(shape, lanes, bits) for bits in (shape.addend_bits, shape.output_bits))
        if not shape.is_sparse:
            return {"A": a, "B": b, "C": c, "D": d}
        if not self.states_sparse_a(shape):
            return {"B": b, "C": c, "D": d}
        return {"A": a.in_pairs(shape.input_bits), "B": b, "C": c, "D": d, "K": a.in_pairs(_INDEX_BITS)}


def architecture_of(processor: str, mnemonic: str) -> Architecture | None:
    """None where the instruction's layout on that processor is not known."""
    shape = shape_of(mnemonic)
    own = (each for each in _ARCHITECTURES if each.processors.fullmatch(processor))
    return next((each for each in own if shape and each.states(shape)), None)


def _source(shape: Shape, k: Index, lane: list[Digit], position: list[Digit], copies: int = 1) -> Layout:
    rows, columns = (shape.m, shape.k) if k == "column" else (shape.k, shape.n)
    return Layout(shape.blocks, rows, columns, shape.input_bits, lane, position, copies)


def _result(
    shape: Shape, bits: int, lane: list[Digit], position: list[Digit], *, is_padded: bool = False
) -> Layout:
    lane = [Digit("column", shape.n), *lane]
    return Layout(shape.blocks, shape.m, shape.n, bits, lane, position, is_padded=is_padded)


def _cdna_source(shape: Shape, lanes: int, other: Index, k: Index) -> Layout:
    """Each lane holds a run of neighbours along k. Except in FP6, a second run follows four registers."""
    runs = lanes // (shape.m * shape.blocks)
    held = shape.k // runs
    run = held if shape.input_bits == 6 else min(held, 128 // shape.input_bits)
    lane = [Digit(other, shape.m), Digit("block", shape.blocks), Digit(k, runs, run)]
    return _source(shape, k, lane, [Digit(k, run), Digit(k, held // run, runs * run)])


def _is_from_cdna3(shape: Shape) -> bool:
    """CDNA4 doubled k. Its manual has tables for the new sparse shapes' B, which A need not follow."""
    return shape.k * shape.input_bits * shape.n <= 64 * 128


def _cdna_result(shape: Shape, lanes: int, bits: int) -> Layout:
    """A lane holds runs of four rows. The lanes take further rows, and then further blocks."""
    groups = lanes // shape.n
    if bits == 64:
        rows = groups if shape.blocks == 1 else shape.m
        return _result(
            shape,
            bits,
            [Digit("block", shape.blocks), Digit("row", rows)],
            [Digit("row", shape.m // rows, rows)],
        )
    runs = min(groups, shape.m // 4)
    blocks = groups // runs
    lane = [Digit("row", runs, 4), Digit("block", blocks)]
    later_rows = Digit("row", shape.m // (4 * runs), 4 * runs)
    return _result(
        shape, bits, lane, [Digit("row", 4), later_rows, Digit("block", shape.blocks // blocks, blocks)]
    )


def _rdna3_source(shape: Shape, lanes: int, other: Index, k: Index) -> Layout:
    """Every 16 lanes hold the whole matrix."""
    copies = lanes // shape.m
    return _source(shape, k, [Digit(other, shape.m), Digit("copy", copies)], [Digit(k, shape.k)], copies)


def _rdna3_result(shape: Shape, lanes: int, bits: int) -> Layout:
    groups = lanes // shape.n
    return _result(
        shape, bits, [Digit("row", groups)], [Digit("row", shape.m // groups, groups)], is_padded=True
    )


def _rdna4_source(shape: Shape, lanes: int, other: Index, k: Index) -> Layout:
    run = shape.k // (4 if shape.input_bits == 16 else 2)
    stored_bits = shape.input_bits // (2 if shape.is_sparse and k == "column" else 1)
    lane, position = _rdna4_split(k, shape.k, run, lanes, stored_bits)
    return _source(shape, k, [Digit(other, shape.m), *lane], position)


def _rdna4_result(shape: Shape, lanes: int, bits: int) -> Layout:
    return _result(shape, bits, *_rdna4_split("row", shape.m, shape.m // 2, lanes, bits))


def _rdna4_split(index: Index, size: int, run: int, lanes: int, bits: int) -> tuple[list[Digit], list[Digit]]:
    """Runs go to the two halves of 32 lanes in turn. In wave64 the upper 32 lanes take the second half of
    what a lane holds in wave32, unless that is just one register."""
    lane, held = [Digit(index, 2, run)], size // 2
    if lanes == 32 or held * bits == 32:
        return lane, [Digit(index, run), Digit(index, held // run, 2 * run)]
    return [*lane, Digit(index, 2, 2 * run if run < held else run // 2)], [Digit(index, held // 2)]


def _is_in_cdna5(shape: Shape) -> bool:
    """LLVM 22's assembler also takes RDNA4's narrower shapes for gfx1250, and the manual has none of them."""
    return shape.input_bits == 32 or shape.k * shape.input_bits >= (1024 if shape.is_sparse else 512)


def _cdna5_source(shape: Shape, lanes: int, other: Index, k: Index) -> Layout:
    """Runs go to the two halves of the wave in turn. A's rows past 15 follow in further registers."""
    is_long = shape.is_sparse or shape.is_mixed
    run = 32 if shape.input_bits < 8 else 16 if is_long else min(8, shape.k // 2)
    later = Digit(other, (shape.m if other == "row" else shape.n) // 16, 16)
    position = [Digit(k, run), Digit(k, shape.k // (2 * run), 2 * run), later]
    return _source(shape, k, [Digit(other, 16), Digit(k, lanes // 16, run)], position)


def _cdna5_result(shape: Shape, lanes: int, bits: int) -> Layout:
    position = [Digit("row", 8), Digit("row", shape.m // 16, 16)]
    return _result(shape, bits, [Digit("row", lanes // 16, 8)], position)


_ARCHITECTURES = (
    Architecture("CDNA1", re.compile("gfx908"), (64,), _cdna_source, _cdna_result),
    Architecture("CDNA2", re.compile("gfx90a"), (64,), _cdna_source, _cdna_result),
    Architecture("CDNA3", re.compile("gfx9(4[012]|-4-generic)"), (64,), _cdna_source, _cdna_result),
    Architecture(
        "CDNA4",
        re.compile("gfx950"),
        (64,),
        _cdna_source,
        _cdna_result,
        "AMD's CDNA4 ISA manual, and for FP8 in f8f6f4 its Composable Kernel library",
        _is_from_cdna3,
    ),
    Architecture("RDNA3", re.compile(r"gfx11([05]\d|-generic)"), (32, 64), _rdna3_source, _rdna3_result),
    Architecture("RDNA4", re.compile(r"gfx12(0\d|-generic)"), (32, 64), _rdna4_source, _rdna4_result),
    # The manual's rule for a sparse A contradicts its rule for A's indices.
    Architecture(
        "CDNA5",
        re.compile("gfx12(50|-5-generic)"),
        (32,),
        _cdna5_source,
        _cdna5_result,
        "AMD's CDNA5 ISA manual",
        states_sparse_a=lambda _: False,
        states=_is_in_cdna5,
    ),
)
