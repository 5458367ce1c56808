"""AMDGPU's inline constants and literals, as LLVM prints them for each type of operand."""

import struct

from webref.decode.match import Match, sign_extended
from webref.decode.targets.amdgpu.features import GFX8, GFX11

# By their numbers as sources.
FLOATS = dict(enumerate(("0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"), 240))
INVERSE_TWO_PI = 248

_LONG_INVERSE_TWO_PI = "0.15915494309189532"
_SINGLES = {int.from_bytes(struct.pack(">f", float(text))): text for text in FLOATS.values()}
_HALVES = {int.from_bytes(struct.pack(">e", float(text))): text for text in FLOATS.values()}
_BRAIN_HALVES = {single >> 16: text for single, text in _SINGLES.items()}
_DOUBLES = {
    int.from_bytes(struct.pack(">d", float(text))): text
    for text in (*list(FLOATS.values())[:-1], _LONG_INVERSE_TWO_PI)
}
# From these releases, a literal that an inline constant could have replaced is written `lit(…)`.
_MARKS_LITERALS, _MARKS_DOUBLES = 22, 23
_HALF_CONSTANTS_UNTIL = 22  # a 16-bit integer took the constants of half precision


def constant(value: int) -> str:
    """A 32-bit number."""
    return _small_integer(sign_extended(value, 32)) or _SINGLES.get(value) or hex(value)


def inline_float(match: Match, name: str, number: int) -> str:
    text, operand_type = FLOATS[number], match.type(name).operand_type
    if operand_type.endswith("_INT16") and match.release <= _HALF_CONSTANTS_UNTIL:
        return hex(int.from_bytes(struct.pack(">e", float(text))))
    return _LONG_INVERSE_TWO_PI if number == INVERSE_TWO_PI and operand_type.endswith("64") else text


def literal_text(match: Match, name: str, value: int) -> str:
    operand_type = match.type(name).operand_type.removesuffix("_DEFERRED")
    since = _MARKS_DOUBLES if operand_type.endswith("FP64") else _MARKS_LITERALS
    if "NOINLINE" in operand_type:
        return _small_integer(sign_extended(value, 32)) or hex(value)
    if inline := _as_inline(match, operand_type, value):
        if match.release >= since:
            return f"lit({value:#x})"
        if inline != FLOATS[INVERSE_TWO_PI] or GFX8 in match.features:
            return inline
    return hex(value & 0xFFFF if operand_type.endswith(("_INT16", "_FP16", "_BF16")) else value)


def wide_literal_text(match: Match, name: str, value: int) -> str:
    inline = _small_integer(sign_extended(value, 64)) or _DOUBLES.get(value)
    if not value >> 32 or (inline and match.release >= _MARKS_DOUBLES):
        return f"lit64({value:#x})"
    is_short = match.type(name).operand_type.endswith("FP64") and not value & 0xFFFFFFFF
    return inline or hex(value >> 32 if is_short else value)


def _as_inline(match: Match, operand_type: str, value: int) -> str | None:
    """The inline constant that has a literal's value."""
    if operand_type.endswith("_SPLAT") and GFX11 in match.features:  # the constant goes into both halves
        half = _HALVES.get(value >> 16) if value >> 16 == value & 0xFFFF else None
        return _small_integer(sign_extended(value, 32)) or half
    if "FP16" in operand_type or "BF16" in operand_type:
        width = 32 if "_V2" in operand_type else 16  # a packed pair takes the whole literal
        halves = _HALVES if "FP16" in operand_type else _BRAIN_HALVES
        return _small_integer(sign_extended(value, width)) or halves.get(value & (1 << width) - 1)
    if operand_type.endswith("FP64"):
        return _DOUBLES.get(value << 32) if value else "0"
    if operand_type.endswith("INT64"):
        return _small_integer(value)
    return _small_integer(sign_extended(value, 32)) or _SINGLES.get(value)


def _small_integer(value: int) -> str | None:
    return str(value) if -16 <= value <= 64 else None
