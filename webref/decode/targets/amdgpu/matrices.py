"""AMDGPU's matrix instructions of mixed formats, whose register counts follow from two fields."""

from collections.abc import Sequence

from webref.decode.match import Match
from webref.model.encodings.formats import Row

_WIDEST = "_f8_f8"
_FORMAT_FIELDS = ("cbsz", "blgp", "matrix_a_fmt", "matrix_b_fmt")
_WIDTHS = {2: "f6", 3: "f6", 4: "f4"}


def sized_variant(match: Match, rivals: Sequence[Row]) -> Row:
    """The record for the widest formats is in LLVM's decoder table; C++ then swaps it for the right one."""
    if _WIDEST not in match.row.name:
        return match.row
    formats = (match.values[name] for name in _FORMAT_FIELDS if name in match.values)
    wanted = match.row.name.replace(_WIDEST, "".join(f"_{_WIDTHS.get(each, 'f8')}" for each in formats))
    return next((row for row in rivals if row.name == wanted), match.row)
