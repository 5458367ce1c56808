"""What the decoder needs of AMDGPU's records: flags, image shapes, and the text that the printer adds."""

import re
from functools import cache

from webref.model.records.record import Record, RecordSet
from webref.model.records.values import Bits, Ref, parse_value

_ENCODING_FLAGS = (
    "VOP1",
    "VOP2",
    "VOPC",
    "VOP3",
    "VINTRP",
    "SDWA",
    "DPP",
    "MUBUF",
    "MTBUF",
    "SMRD",
    "VSAMPLE",
)
_MEMORY_FLAGS = ("FlatGlobal", "FlatScratch", "Gather4", "IsAtomicRet", "IsAtomicNoRet")
_FLAGS = frozenset({*_ENCODING_FLAGS, *_MEMORY_FLAGS, "VOP3_OPSEL", "IsPacked", "IsWMMA", "IsSWMMAC"})
_IMAGE_FIELDS = ("VDataDwords", "VAddrDwords")
_IMAGE_BASE_FIELDS = ("NumExtraArgs", "Gradients", "G16", "Coordinates", "LodOrClampOrMip", "BVH")
_GLUED_RESULT = re.compile(r"(\w+)(\$(?:vdstX?|sdst)\b.*)")
_SECOND_SOURCE = re.compile(r"\$src1(?:_modifiers)?\b")
_LISTS_ADDRESSES = re.compile(r"(?:NSA|Gfx1[2-9])$")
_CARRY_MNEMONIC = re.compile(r"v_\w+_co_ci_u32")


class Reader:
    def __init__(self, records: RecordSet) -> None:
        self._records = records
        # Real instructions copy TSFlags whole from their pseudos, and not the fields that it is made of.
        flags = records.classes["InstSI"].value("TSFlags")
        bits = enumerate(flags.bits if isinstance(flags, Bits) else ())
        self._positions = {bit.name: at for at, bit in bits if isinstance(bit, Ref) and bit.name in _FLAGS}
        self._flags, self._image_base = cache(self._read_flags), cache(self._read_image_base)

    def traits(self, record: Record) -> dict[str, int]:
        field = record.field("TSFlags")
        traits = dict(self._flags(field.value)) if field else {}
        if record.flag("mayStore"):
            traits["mayStore"] = 1
        if base := record.ref("BaseOpcode"):
            traits.update(self._image_base(base))
            traits.update((name, record.integer(name) or 0) for name in _IMAGE_FIELDS)
            traits["isNSA"] = int(bool(_LISTS_ADDRESSES.search(record.ref("MIMGEncoding") or "")))
        return traits

    def symbols(self) -> dict[str, dict[int, tuple[str, ...]]]:
        """Each image dimension's name, and its numbers of coordinates and gradients."""
        dimensions: dict[int, tuple[str, ...]] = {
            dimension.integer("Encoding") or 0: (
                dimension.string("AsmSuffix"),
                str(dimension.integer("NumCoords")),
                str(dimension.integer("NumGradients")),
            )
            for dimension in self._records.of_class("AMDGPUDimProps")
        }
        return {"dim": dimensions}

    def _read_flags(self, text: str) -> dict[str, int]:
        value = parse_value("bits<64>", text)
        bits = value.bits if isinstance(value, Bits) else ()
        return {name: 1 for name, at in self._positions.items() if bits[at : at + 1] == (1,)}

    def _read_image_base(self, name: str) -> dict[str, int]:
        base = self._records[name]
        return {field: value for field in _IMAGE_BASE_FIELDS if (value := base.integer(field))}


def completed_syntax(record: Record, traits: dict[str, int], syntax: str) -> str:
    """`$vcc` stands for the register that the wave size selects."""
    if glued := _GLUED_RESULT.fullmatch(syntax):
        syntax = f"{glued[1]}{_suffix(record, traits)} {glued[2]}"
    if "VOP3" in traits and " " not in syntax and record.string("DecoderNamespace") == "GFX6GFX7":
        return f"{syntax}_e64"  # no disassembler prints these, and the bare name would be the short form
    if "MTBUF" in traits:
        return syntax.replace("$format $soffset", " ${soffset}${format}")
    return syntax if "vcc" in syntax or "VOP3" in traits else _with_vcc(record, traits, syntax)


def _suffix(record: Record, traits: dict[str, int]) -> str:
    if "DPP" in traits:
        return "_e64_dpp" if "VOP3" in traits else "_dpp"
    if "SDWA" in traits:
        return "_sdwa"
    if record.flag("IsSingle"):
        return ""
    if "VOP3" in traits:
        return "_e64"
    is_short_interpolation = "VINTRP" in traits and not record.name.endswith("_si")
    return "_e32" if "VOP1" in traits or "VOP2" in traits or is_short_interpolation else ""


def _with_vcc(record: Record, traits: dict[str, int], syntax: str) -> str:
    mnemonic, _, operands = syntax.partition(" ")
    if "VOPC" in traits and "$sdst" not in operands and {"VCC", "VCC_LO"} & set(record.refs("Defs")):
        return f"{mnemonic} $vcc, {operands}"
    is_carry = _CARRY_MNEMONIC.match(mnemonic)
    if is_carry or mnemonic.startswith("v_cndmask_b32"):
        syntax = _SECOND_SOURCE.sub(r"\g<0>, ${vcc}", syntax)
    return syntax.replace("$vdst", "$vdst, $vcc") if is_carry else syntax
