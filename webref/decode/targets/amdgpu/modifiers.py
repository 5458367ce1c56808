"""AMDGPU's operands that are no sources: offsets, cache policies, lane controls and counters.

A modifier that can be left out brings its own leading space.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from webref.decode.match import Match, sign_extended
from webref.decode.targets.amdgpu import scalar_controls as controls
from webref.decode.targets.amdgpu.features import GFX9, GFX10, GFX12, GFX90A, GFX940, R128_IS_A16

Printer: TypeAlias = Callable[[Match, int], str | None]

_SELECTIONS = ("BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD")
_ROW_CONTROLS = {0x10: "row_shl", 0x11: "row_shr", 0x12: "row_ror", 0x15: "row_share", 0x16: "row_xmask"}
_LANE_CONTROLS = {
    0x130: "wave_shl:1",
    0x134: "wave_rol:1",
    0x138: "wave_shr:1",
    0x13C: "wave_ror:1",
    0x140: "row_mirror",
    0x141: "row_half_mirror",
    0x142: "row_bcast:15",
    0x143: "row_bcast:31",
}
_SCOPES = ("", " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS")
_LOAD_HINTS = ("", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT")
_STORE_HINTS = ("", "NT", "HT", "RT_WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB")
_ONLY_READS = re.compile("_load|_prefetch")  # though LLVM says that they may store
_SHORT_WB_SINCE = 21
_NOT_VOLATILE, _SCALED = 1 << 5, 1 << 11
_ATOMIC_HINTS = ("", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "CASCADE_RT", "CASCADE_NT", "CASCADE_NT")
_EXPORT_TARGETS = {
    **{number: f"mrt{number}" for number in range(8)},
    **{12 + number: f"pos{number}" for number in range(5)},
    **{32 + number: f"param{number}" for number in range(32)},
    8: "mrtz",
    9: "null",
    20: "prim",
    21: "dual_src_blend0",
    22: "dual_src_blend1",
}
_NEGATED_LOW, _NEGATED_HIGH, _SELECT_LOW, _SELECT_HIGH = range(4)  # bits of a source's modifiers


def printer_of(match: Match, operand: str) -> Printer | None:
    """Operands' names have changed less between LLVM's versions than their print methods."""
    return _BY_METHOD.get(match.type(operand).print_method) or _BY_NAME.get(operand)


def _flag(word: str) -> Printer:
    return lambda _, value: f" {word}" if value else ""


def _unless_zero(label: str, form: str = "d") -> Printer:
    return lambda _, value: f" {label}:{value:{form}}" if value else ""


def _always(prefix: str, form: str = "d") -> Printer:
    return lambda _, value: f"{prefix}{value:{form}}"


def _one_of(prefix: str, words: Sequence[str]) -> Printer:
    return lambda _, value: prefix + words[value] if value < len(words) else None


def _list(label: str, numbers: Sequence[int]) -> str:
    return f"{label}:[{','.join(map(str, numbers))}]"


def _offset(match: Match, value: int) -> str:
    is_buffer = "MUBUF" in match.traits or "MTBUF" in match.traits
    value = sign_extended(value, 24) if is_buffer and GFX12 in match.features else value
    return f" offset:{value}" if value else ""


def _flat_offset(match: Match, value: int) -> str:
    if GFX12 in match.features or "FlatGlobal" in match.traits or "FlatScratch" in match.traits:
        value = match.signed("offset") if value else 0
    return f" offset:{value}" if value else ""


def _scalar_offset(match: Match, value: int) -> str:
    return hex(match.signed("offset") if GFX9 in match.features and value else value & 0xFFFFF)


def _cache_policy(match: Match, value: int) -> str | None:
    value |= "IsAtomicRet" in match.traits and "VDataDwords" not in match.traits
    if GFX12 in match.features:
        hint = _temporal_hint(match, value & 7, value >> 3 & 3)
        before, after = " scale_offset" * bool(value & _SCALED), " nv" * bool(value & _NOT_VOLATILE)
        return None if hint is None else before + hint + _SCOPES[value >> 3 & 3] + after
    words = {1: "glc", 2: "slc", 4: "dlc" * (GFX10 in match.features), 16: "scc" * (GFX90A in match.features)}
    if GFX940 in match.features:
        words |= {1: "glc" if "SMRD" in match.traits else "sc0", 2: "nt", 16: "sc1"}
    return "".join(f" {word}" for bit, word in words.items() if word and value & bit)


def _temporal_hint(match: Match, hint: int, scope: int) -> str | None:
    if not hint:
        return ""
    if "IsAtomicRet" in match.traits or "IsAtomicNoRet" in match.traits:
        return f" th:TH_ATOMIC_{_ATOMIC_HINTS[hint]}" if hint < 4 or scope >= 2 else None
    is_store = "mayStore" in match.traits and not _ONLY_READS.search(match.row.mnemonic or "")
    kind, words = ("STORE", _STORE_HINTS) if is_store else ("LOAD", _LOAD_HINTS)
    if hint >= len(words):
        return None
    word = "WB" if words[hint] == "RT_WB" and match.release >= _SHORT_WB_SINCE else words[hint]
    return f" th:TH_{kind}_{'BYPASS' if hint == scope == 3 else word}"


def _dimension(match: Match, value: int) -> str | None:
    dimension = match.table.symbols["dim"].get(value)
    return f" dim:SQ_RSRC_IMG_{dimension[0]}" if dimension else None


def _lane_control(match: Match, value: int) -> str | None:
    if value <= 0xFF:
        return _list("quad_perm", [value >> at & 3 for at in range(0, 8, 2)])
    if word := _ROW_CONTROLS.get(value >> 4):
        is_broadcast = word == "row_share" and GFX90A in match.features
        return f"{'row_newbcast' if is_broadcast else word}:{value & 0xF}"
    return _LANE_CONTROLS.get(value)


def _packed(label: str, bit: int, match: Match, _: int) -> str:
    """A list such as `op_sel:[1,0]`, which gathers one bit of each source's modifiers."""
    values, mnemonic = match.values, match.row.mnemonic or ""
    is_matrix = "IsWMMA" in match.traits or "IsSWMMAC" in match.traits
    operands = match.signature.types
    count = max((at + 1 for at in range(3) if is_matrix or f"src{at}" in operands), default=0)
    fields = (f"src{at}_modifiers" for at in range(count))
    bits = [values.get(field, 0) >> bit & 1 if field in operands else 0 for field in fields]
    first = values.get("src0_modifiers", 0)
    if bit == _SELECT_LOW and mnemonic.startswith(("v_permlane16", "v_permlanex16")):
        bits = bits[:2]
    elif bit == _SELECT_LOW and "VOP3_OPSEL" in match.traits and operands.keys() & {"vdst", "sdst"}:
        bits.append(first >> _SELECT_HIGH & 1)
    usual = bit == _SELECT_HIGH and "IsPacked" in match.traits
    return "" if all(each == usual for each in bits) else " " + _list(label, bits)


def _lane_pattern(match: Match, value: int) -> str:
    if value and GFX940 in match.features and (match.row.mnemonic or "").startswith("v_mfma_f64"):
        return " " + _list("neg", [value >> at & 1 for at in range(3)])
    return f" blgp:{value}" if value else ""


def _export_source(position: int, match: Match, _: int) -> str:
    field = f"src{position // 2 if match.values.get('compr') else position}"
    return f"v{match.values[field]}" if match.values.get("en", 0) >> position & 1 else "off"


def _buffer_format(match: Match, value: int) -> str | None:
    """The formats' names are in C++. The default one is left out."""
    return "" if value == 1 else None


_BY_METHOD: dict[str, Printer] = {
    "printOffset": _offset,
    "printFlatOffset": _flat_offset,
    "printSMEMOffset": _scalar_offset,
    "printSMEMOffsetMod": lambda match, value: f" offset:{_scalar_offset(match, value)}",
    "printSwizzle": lambda _, value: None if value else "",
    "printOpSel": partial(_packed, "op_sel", _SELECT_LOW),
    "printOpSelHi": partial(_packed, "op_sel_hi", _SELECT_HIGH),
    "printEndpgm": lambda _, value: f" {value}" if value else "",
    "printInterpSlot": _one_of("", ("p10", "p20", "p0")),
    "printExpTgt": lambda _, value: f" {_EXPORT_TARGETS[value]}" if value in _EXPORT_TARGETS else None,
    **{f"printExpSrc{position}": partial(_export_source, position) for position in range(4)},
    **dict.fromkeys(("printSMRDOffset8", "printSMRDLiteralOffset"), _always("", "#x")),
    **dict.fromkeys(("printU16ImmOperand", "printU32ImmOperand"), _always("", "#x")),
    **dict.fromkeys(("printSWaitCnt", "printWaitFlag"), controls.wait_counts),
    **dict.fromkeys(("printSDelayALU", "printDelayFlag"), controls.delay),
    **dict.fromkeys(("printGPRIdxMode", "printVGPRIndexMode"), controls.index_mode),
}
_BY_NAME: dict[str, Printer] = {
    **{name: _flag(name) for name in ("clamp", "gds", "high", "vm", "compr")},
    **{name: _flag(name) for name in ("tfe", "lwe", "unorm", "da", "d16")},
    **{name: _unless_zero(name) for name in ("offset0", "offset1", "cbsz", "abid", "bound_ctrl", "byte_sel")},
    **{name: _one_of(f"{name}:", _SELECTIONS) for name in ("dst_sel", "src0_sel", "src1_sel")},
    **{name: _always(f" {name}:", "#x") for name in ("row_mask", "bank_mask")},
    **dict.fromkeys(("index_key_8bit", "index_key_16bit"), _unless_zero("index_key")),
    "dst_unused": _one_of("dst_unused:UNUSED_", ("PAD", "SEXT", "PRESERVE")),
    "omod": _one_of("", ("", " mul:2", " mul:4", " div:2")),
    "a16": lambda match, value: " a16" if value or "_a16" in match.row.name else "",  # a ray's is fixed
    "cpol": _cache_policy,
    "format": _buffer_format,
    "swz": lambda _, value: "",
    "dmask": _unless_zero("dmask", "#x"),
    "dim": _dimension,
    "r128": lambda match, value: _flag("a16" if R128_IS_A16 in match.features else "r128")(match, value),
    "dpp_ctrl": _lane_control,
    "dpp8": lambda _, value: _list("dpp8", [value >> at & 7 for at in range(0, 24, 3)]),
    "fi": lambda _, value: " fi:1" if value in (1, 0xEA) else "",
    "neg_lo": partial(_packed, "neg_lo", _NEGATED_LOW),
    "neg_hi": partial(_packed, "neg_hi", _NEGATED_HIGH),
    "blgp": _lane_pattern,
    "attr": _always("attr"),
    "attrchan": _one_of(".", "xyzw"),
    "waitexp": _always(" wait_exp:"),
    "waitvsrc": _always(" wait_vm_vsrc:"),
    "waitvdst": lambda match, value: f" wait_{'va_vdst' if GFX12 in match.features else 'vdst'}:{value}",
}
