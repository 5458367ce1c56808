"""The prefixes that come before an X86 opcode, bit by bit. A `~` marks bits that are stored inverted."""

from collections.abc import Sequence

from webref.decode.dialect import BitField, BytePart
from webref.decode.targets.x86_registers import register_name

LEGACY = {
    0xF0: "lock",
    0xF2: "repne, or part of the opcode",
    0xF3: "rep, or part of the opcode",
    0x66: "operand size, or part of the opcode",
    0x67: "address size",
    0x2E: "segment cs, or a branch hint",
    0x3E: "segment ds, a branch hint, or notrack",
    0x26: "segment es",
    0x36: "segment ss",
    0x64: "segment fs",
    0x65: "segment gs",
}
_IMPLIED = ("no prefix", "66", "F3", "F2")
_MAPS = {1: "0F", 2: "0F 38", 3: "0F 3A"}
_ROUNDINGS = ("to nearest", "down", "up", "toward zero")

Widths = Sequence[tuple[str, int]]

REX: Widths = (("", 4), ("W", 1), ("R", 1), ("X", 1), ("B", 1))
REX2: Widths = (("", 8), *((name, 1) for name in ("M0", "R4", "X4", "B4", "W", "R", "X", "B")))
_VEX_TAIL: Widths = (("~vvvv", 4), ("L", 1), ("pp", 2))
SHORT_VEX: Widths = (("", 8), ("~R", 1), *_VEX_TAIL)
LONG_VEX: Widths = (("", 8), ("~R", 1), ("~X", 1), ("~B", 1), ("map", 5), ("W", 1), *_VEX_TAIL)
_EVEX_HEAD: Widths = (("", 8), ("~R", 1), ("~X", 1), ("~B", 1), ("~R4", 1), ("B4", 1), ("map", 3), ("W", 1))
_EVEX_MIDDLE: Widths = (*_EVEX_HEAD, ("~vvvv", 4), ("~X4", 1), ("pp", 2))
EVEX: Widths = (*_EVEX_MIDDLE, ("z", 1), ("L'L", 2), ("b", 1), ("~V4", 1), ("aaa", 3))
# APX gives the last byte other meanings, and the conditional compares others again.
APX_EVEX: Widths = (*_EVEX_MIDDLE, ("", 2), ("L", 1), ("ND", 1), ("~V4", 1), ("NF", 1), ("", 2))
COMPARING_EVEX: Widths = (*_EVEX_HEAD, ("dfv", 4), ("~X4", 1), ("pp", 2), ("", 3), ("ND", 1), ("scc", 4))


def cut(title: str, data: bytes, widths: Widths, meaning: str = "") -> BytePart:
    bits, fields = f"{int.from_bytes(data):0{8 * len(data)}b}", []
    for name, width in widths:
        fields.append(BitField(name, bits[:width]))
        bits = bits[width:]
    return BytePart(title, data.hex(" "), fields, meaning)


def plain_values(part: BytePart) -> dict[str, int]:
    """With the inversions undone."""
    return {
        field.name.lstrip("~"): int(field.bits, 2) ^ ((1 << len(field.bits)) - 1) * field.name.startswith("~")
        for field in part.fields
    }


def explain(prefix: BytePart, has_memory: bool, has_rounding: bool, text: str) -> None:
    """Fills in the fields' meanings, of which some depend on the rest of the instruction."""
    values = plain_values(prefix)
    length = values.get("L'L", values.get("L", 0))
    is_rounding = bool(values.get("b")) and not has_memory
    meanings = {
        "~vvvv": f"{register_name(values.get('vvvv', 0) | values.get('V4', 0) << 4, text)}, if any",
        "L": "256 bits" if length else "128 bits or scalar",
        "L'L": f"{128 << length} bits" if not is_rounding else f"round {_ROUNDINGS[length]}" * has_rounding,
        "pp": _IMPLIED[values.get("pp", 0)],
        "map": _MAPS.get(values.get("map", 0), f"map {values.get('map')}"),
        "M0": "0F" if values.get("M0") else "",
        "z": "zeroing" if values.get("z") else "",
        "b": ("broadcast" if has_memory else "no exceptions") if values.get("b") else "",
        "aaa": f"k{values['aaa']}" if values.get("aaa") else "no mask",
        "ND": "new destination" if values.get("ND") else "",
        "NF": "no flags" if values.get("NF") else "",
    }
    for field in prefix.fields:
        field.meaning = meanings.get(field.name, "")
