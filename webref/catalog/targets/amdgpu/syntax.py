"""How a person writes AMDGPU's operands and modifiers."""

import re
from collections.abc import Mapping

from webref.model.records.record import Record, RecordSet

_PARSER = re.compile(r'\b(parse\w+)\((?:Operands, )?"(\w+)"')
_VALUES = {"parseNamedBit": "", "parseIntWithPrefix": ":N", "parseOperandArrayWithPrefix": ":[…]"}
# Those that a function of their own parses. `swz` is never written.
_MODIFIERS = {
    "omod": "mul:2|mul:4|div:2",
    "cpol": "cache policy",
    "swz": "",
    "blgp": "blgp:N",
    "dim": "dim:…",
    "dst_unused": "dst_unused:…",
}
_FILES = {
    "VGPR": "vgpr",
    "VReg": "vgpr",
    "AV": "vgpr",
    "AGPR": "agpr",
    "AReg": "agpr",
    "SGPR": "sgpr",
    "SReg": "sgpr",
}
_CLASS = re.compile(r"([A-Za-z]+)(?:_LdSt)?_(\d+)")  # VReg_64, AV_LdSt_64_AlignTarget
_PROFILE_FIELDS = {"vdst": "DstVT", "src0": "Src0VT", "src1": "Src1VT", "src2": "Src2VT"}


def modifier_words(records: RecordSet, name: str, kind: Record) -> str:
    parser = records.get(kind.ref("ParserMatchClass"))
    method = parser.string("ParserMethod") if parser else ""
    if found := _PARSER.search(method):
        return found[2] + _VALUES.get(found[1], ":…")
    if method == "parseFlatOffset":  # a scalar load's `offset` is written without its name
        return "offset:N"
    if name.startswith("index_key"):
        return "index_key:N"
    return _MODIFIERS.get(name, name)


def operand_words(
    records: RecordSet, name: str, types: Mapping[str, Record | None], pseudo: Record
) -> tuple[str, str]:
    """An ALU's operands take a type, and the others registers. A matrix operand takes both."""
    name = name.removesuffix("_modifiers")
    kind, profile = types.get(name), records.get(pseudo.ref("Pfl"))
    registers = _CLASS.match(kind.ref("RegClass") or kind.name) if kind else None
    file = _FILES.get(registers[1], "") if registers else ""
    value_type = profile.ref(_PROFILE_FIELDS.get(name, "")) if profile else None
    if value_type and value_type != "untyped":
        is_accumulator = pseudo.flag("IsMAI") and name in ("vdst", "src2") and file
        return name, f"{file}<{value_type}>" if is_accumulator else value_type
    if not kind or not registers or not file:
        return name, ""
    if registers[2] == "1":
        return name, "mask"
    if "Src" in kind.name:  # a constant will do too
        return name, f"b{registers[2]}"
    if "MIMG" in pseudo.classes and file == "vgpr":
        return name, "vgprs"  # it has a record for every number of them
    count = int(registers[2]) // 32
    return name, f"{file}[{count}]" if count > 1 else file
