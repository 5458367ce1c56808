"""AMDGPU's image instructions, whose register counts follow from `dmask`, `dim` and other fields."""

from collections.abc import Sequence

from webref.decode.match import Match
from webref.decode.targets.amdgpu.features import G16, GFX10, GFX11, UNPACKED_D16
from webref.model.encodings.formats import Row

_LARGEST_EXACT_TUPLE = 12
_REGISTERS = 256


def trailing_addresses(match: Match) -> list[str]:
    """The address registers that are listed, a byte each, after the instruction's `Size`."""
    if not match.traits.get("isNSA"):
        return []
    return [name for name in match.signature.types if name.startswith("vaddr") and name not in match.values]


def sized_variant(match: Match, rivals: Sequence[Row]) -> Row:
    """One record of each operation is in LLVM's decoder table; C++ then swaps it for the right size."""
    traits = match.traits
    if "BVH" in traits:
        return match.row
    wanted = {**traits, "VDataDwords": _data_size(match), "VAddrDwords": _address_size(match)}
    own = match.row
    if match.values.get("vdata", 0) % _REGISTERS + wanted["VDataDwords"] > _REGISTERS:
        return own
    alike = (
        row for row in rivals if (row.mnemonic, row.gate, row.size) == (own.mnemonic, own.gate, own.size)
    )
    return next((row for row in alike if match.table.traits[row.traits] == wanted), own)


def _data_size(match: Match) -> int:
    values = match.values
    if "vdata" not in values:
        return match.traits["VDataDwords"]
    size = 4 if "Gather4" in match.traits else max(values.get("dmask", 0).bit_count(), 1)
    if values.get("d16") and UNPACKED_D16 not in match.features:
        size = _halved(size)
    return size + values.get("tfe", 0)


def _address_size(match: Match) -> int:
    """Before gfx10 the bits do not tell."""
    traits, dimension = match.traits, match.table.symbols["dim"].get(match.values.get("dim", -1))
    if GFX10 not in match.features or dimension is None:
        return traits["VAddrDwords"]
    is_16_bit = match.values.get("a16")
    coordinates = int(dimension[1]) * traits.get("Coordinates", 0) + traits.get("LodOrClampOrMip", 0)
    gradients = int(dimension[2]) * traits.get("Gradients", 0)
    if "G16" in traits or (is_16_bit and G16 not in match.features):
        gradients = 2 * _halved(gradients // 2)  # each direction's are packed apart
    size = traits.get("NumExtraArgs", 0) + gradients + (_halved(coordinates) if is_16_bit else coordinates)
    if not traits["isNSA"]:
        return 16 if size > _LARGEST_EXACT_TUPLE and "VSAMPLE" not in traits else size
    return size if GFX11 in match.features else min(size, traits["VAddrDwords"])


def _halved(count: int) -> int:
    return (count + 1) // 2
