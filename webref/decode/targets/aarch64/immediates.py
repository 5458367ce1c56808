"""The immediates, shifts and conditions of AArch64's common instructions."""

import re

from webref.decode.match import Match
from webref.decode.targets.arm import CONDITIONS

_SHIFTS = ("lsl", "lsr", "asr", "ror")
_EXTENSIONS = ("uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx")
_SCALED = re.compile(r"print(?:UImm12Offset|ImmScale)<(\d+)>")
_INDEX_EXTENSION = re.compile(r"printMemExtend<'(\w)', ?(\d+)>")
_RIGHT_SHIFT = re.compile(r"DecodeVecShiftR(\d+)Imm(Narrow)?")
_UNSIGNED_TYPE = re.compile(r"(?:t?imm|uimm|i32_imm|i64_imm|timm32_)\d+(?:_\d+)?(?:_64b)?|movimm32_imm")


def immediate(match: Match, name: str) -> str | None:
    kind, value = match.type(name), match.values.get(name)
    method, decoder = kind.print_method, kind.decoder_method
    if value is None:
        return None
    if scaled := _SCALED.fullmatch(method):
        is_signed = kind.name.startswith("simm")
        return f"#{(match.signed(name) if is_signed else value) * int(scaled[1])}"
    if extension := _INDEX_EXTENSION.fullmatch(method):
        return _index_extension(value, extension[1], int(extension[2]))
    if method in ("printOperand", "printImm"):
        return _plain(match, name, value)
    match method:
        case "printCondCode":
            return CONDITIONS[value]
        case "printAlignedLabel" if "pauth" not in kind.name:
            return f"#{match.signed(name) * 4}"
        case "printAdrAdrpLabel" | "printAdrpLabel":
            return f"#{match.signed(name) * (4096 if match.row.mnemonic == 'adrp' else 1)}"
        case "printAddSubImm":
            return f"#{value & 0xFFF}{', lsl #12' if value >> 12 else ''}"
        case "printShifter" if kind.name.startswith("movimm"):
            return f", lsl #{value}" if value else ""
        case "printImmHex":
            return f"#{value:#x}" if value else "#0"
        case "printVectorIndex" if not decoder:
            return f"[{value}]"
        case "printLogicalImm<int32_t>" | "printLogicalImm<int64_t>":
            return _bit_mask(value, 32 if "32" in method else 64)
    return None


def shifted_register(match: Match, register: str | None) -> str | None:
    """`x2, lsl #3` or `w2, sxtw #2`."""
    values = match.values
    if register and "shift" in values:
        kind, amount = _SHIFTS[values["shift"] >> 6], values["shift"] & 0x3F
        return f"{register}, {kind} #{amount}" if values["shift"] else register
    if (
        register and "extend" in values and 31 not in (values.get("Rd"), values.get("Rn"))
    ):  # sp makes it `lsl`
        amount = values["extend"] & 7
        return f"{register}, {_EXTENSIONS[values['extend'] >> 3]}{f' #{amount}' if amount else ''}"
    return None


def _plain(match: Match, name: str, value: int) -> str | None:
    kind = match.type(name)
    if kind.decoder_method.startswith("DecodeSImm"):
        return f"#{match.signed(name)}"
    if kind.decoder_method.startswith("DecodeVecShiftL"):
        return f"#{value}"
    if shift := _RIGHT_SHIFT.fullmatch(kind.decoder_method):
        return f"#{(int(shift[1]) >> bool(shift[2])) - value}"
    if kind.name.startswith("tbz_imm"):
        return f"#{value | match.word >> 31 << 5}"
    return f"#{value}" if not kind.decoder_method and _UNSIGNED_TYPE.fullmatch(kind.name) else None


def _index_extension(value: int, register: str, access_width: int) -> str:
    is_signed, is_scaled = value >> 1, value & 1
    amount = f" #{(access_width // 8).bit_length() - 1 if is_scaled else 0}"
    if register == "x" and not is_signed:
        return f"lsl{amount}"
    return f"{'s' if is_signed else 'u'}xt{register}{amount if is_scaled else ''}"


def _bit_mask(value: int, width: int) -> str | None:
    """N:immr:imms is a run of ones, rotated within an element that repeats across the register."""
    ones, rotation = value & 0x3F, value >> 6 & 0x3F
    size = 1 << ((value >> 12 << 6) | (~ones & 0x3F)).bit_length() >> 1
    if not 2 <= size <= width:
        return None
    run, rotation = (2 << ones % size) - 1, rotation % size
    element = (run >> rotation | run << (size - rotation)) & (1 << size) - 1
    return f"#{sum(element << at for at in range(0, width, size)):#x}"
