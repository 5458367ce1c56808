"""What the mnemonic of one of AMD's matrix instructions says of its operands."""

import re
from typing import NamedTuple

# The element formats that an `f8f6f4` instruction can be given, the default first, with their bits.
FORMATS = {"fp8": 8, "fp6": 6, "fp4": 4}

_MNEMONIC = re.compile(
    r"v_(?:mfma|wmma|(?P<sparse>smfmac|swmmac))(?:_scale(?:16)?)?_[a-z]+(?P<out>\d+)(?:f(?P<addend>\d+))?"
    r"_(?P<m>\d+)x(?P<n>\d+)x(?P<k>\d+)(?:_(?P<blocks>\d+)b(?=_))?(?P<joint>_?)"
    r"(?:(?P<mixed>f8f6f4)|(?P<type>[a-z]+(?P<bits>\d+))(?:_?(?:fp8|bf8))?(?P<doubled>_1k)?)"
)


class Shape(NamedTuple):
    """D = A × B + C, where A has m rows and k columns, and B has k rows and n columns."""

    m: int
    n: int
    k: int
    blocks: int  # independent products
    input_bits: int
    addend_bits: int
    output_bits: int
    is_sparse: bool  # two of every four elements in a row of A are zero, and are not stored
    is_mixed: bool  # modifiers choose the format of A and of B


def shape_of(mnemonic: str, element_format: str = "fp8") -> Shape | None:
    """None for what multiplies no matrices. The format matters only where the instruction has a choice."""
    if not (parts := _MNEMONIC.fullmatch(mnemonic)):
        return None
    m, n, k = (int(parts[name]) for name in "mnk")
    bits, blocks = int(parts["bits"] or FORMATS[element_format]), int(parts["blocks"] or 1)
    if not parts["joint"]:  # Before gfx940 a name has no count: as many blocks as fill the 64 lanes.
        per_lane = 1 if bits >= 32 else 2 if parts["type"] == "bf16" and not parts["doubled"] else 4
        blocks = max(1, 64 * per_lane // (m * k))
    addend = int(parts["addend"] or parts["out"])
    output = addend if parts["sparse"] else int(parts["out"])  # a sparse instruction accumulates in place
    return Shape(m, n, k, blocks, bits, addend, output, bool(parts["sparse"]), bool(parts["mixed"]))
