"""AMDGPU's register and constant operands, by the ISA's one numbering of sources."""

import re

from webref.decode.match import Match
from webref.decode.targets.amdgpu import constants
from webref.decode.targets.amdgpu import images as amdgpu_images
from webref.decode.targets.amdgpu.features import (
    GFX7,
    GFX8,
    GFX9,
    GFX10,
    GFX11,
    GFX90A,
    GFX1250,
    WAVE64,
    WIDE_LITERALS,
)

_VECTOR = 0x100
_ACCUMULATOR = 0x200
_WIDE_LITERAL, _LITERAL = 0xFE, 0xFF
_VCC = 106
_LANE_MASK = re.compile(r"SReg_1(?:_|$)")  # a bit for each lane
_WIDE_NULL_SINCE, _TUPLES_WITH_VCC_SINCE = 20, 23
_ZERO, _LAST_POSITIVE, _LAST_NEGATIVE = 128, 192, 208
_GFX6_PAIRS = {_VCC: "vcc", 108: "tba", 110: "tma", 126: "exec"}
_PAIRS = {102: "flat_scratch", 104: "xnack_mask", **_GFX6_PAIRS}
_GFX6_SPECIAL = {251: "src_vccz", 252: "src_execz", 253: "src_scc", 254: "src_lds_direct"}
_SPECIAL = {
    235: "src_shared_base",
    236: "src_shared_limit",
    237: "src_private_base",
    238: "src_private_limit",
    239: "src_pops_exiting_wave_id",
    **_GFX6_SPECIAL,
}
_GFX1250_SPECIAL = {230: "src_flat_scratch_base_lo", 231: "src_flat_scratch_base_hi"}
# Fields in which an instruction holds its own literal.
LITERAL_FIELDS = ("imm", "immDeferred", "immX")
_NEGATED, _ABSOLUTE, _HIGH_HALF, _RESULT_HIGH_HALF = 1, 2, 4, 8
_EXTENDED, _OWN_BIT_SINCE = 16, 22  # before, it shared the bit of negation


def are_known(match: Match) -> bool:
    numbers = ((name, _number(match, name)) for name in match.values if match.type(name).register_class)
    return all(n is None or n == _LITERAL or n & _VECTOR or source(match, name) for name, n in numbers)


def has_trailing_literal(match: Match) -> bool:
    if any(name in match.values for name in LITERAL_FIELDS):
        return False
    holders = (name for name, value in match.values.items() if value & 0x1FF == _LITERAL)
    return any(match.type(name).register_class and _number(match, name) == _LITERAL for name in holders)


def wide_literal(match: Match) -> int | None:
    """Where literals can have 64 bits, the number that once meant `lds_direct` asks for one."""
    has_one = WIDE_LITERALS in match.features and any(
        _number(match, n) == _WIDE_LITERAL for n in match.values
    )
    return int.from_bytes(match.following[:8], "little") if has_one else None


def literal(match: Match) -> int | None:
    """None where the bytes end before it."""
    for name in LITERAL_FIELDS:
        if name in match.values:
            return match.values[name]
    return int.from_bytes(match.following[:4], "little") if len(match.following) >= 4 else None


def with_modifiers(match: Match, modifiers: str) -> str | None:
    name = modifiers.removesuffix("_modifiers")
    text, bits = source(match, name), match.values.get(modifiers, 0)
    if text is None:
        return None
    if "IntInputMods" in match.type(modifiers).print_method:
        return f"sext({text})" if bits & (_EXTENDED | _NEGATED * (match.release < _OWN_BIT_SINCE)) else text
    if bits & _ABSOLUTE:
        return f"-|{text}|" if bits & _NEGATED else f"|{text}|"
    if bits & _NEGATED:
        return f"-{text}" if text[0].isalpha() else f"neg({text})"
    return text


def source(match: Match, name: str) -> str | None:
    number = _number(match, name)
    if number is None:
        return None
    register_class = match.type(name).register_class
    count = max(match.table.registers[register_class].width // 32, 1)
    if _LANE_MASK.match(register_class):
        count = 2 if WAVE64 in match.features else 1
    if number & _VECTOR:
        return _vector(match, name, number, count)
    if number == _LITERAL:
        return None if (value := literal(match)) is None else constants.literal_text(match, name, value)
    if number == _WIDE_LITERAL and (wide := wide_literal(match)) is not None:
        return constants.wide_literal_text(match, name, wide)
    if integer := inline_integer(number):
        return integer
    if number in constants.FLOATS and not (number == constants.INVERSE_TWO_PI and _is_before_gfx8(match)):
        return constants.inline_float(match, name, number)
    return _scalar(match, number, count)


def inline_integer(number: int) -> str | None:
    if _ZERO <= number <= _LAST_NEGATIVE:
        return str(number - _ZERO if number <= _LAST_POSITIVE else _LAST_POSITIVE - number)
    return None


def _number(match: Match, name: str) -> int | None:
    """The operand as a 10-bit source, however few bits its own field has."""
    kind, holder = match.type(name), match.holder(name)
    if not kind.register_class:
        return None
    if holder not in match.values:
        addresses = dict(zip(amdgpu_images.trailing_addresses(match), match.following, strict=False))
        return addresses[name] | _VECTOR if name in addresses else None
    value, stored = match.values[holder], match.stored[holder]
    if kind.name == "SDWAVopcDst":
        return value & 0x7F if value & 0x80 else _VCC
    if "SDWA" in match.traits and stored & _VECTOR:
        return value ^ _VECTOR
    if name == "vdstY" and not stored & 1:
        value |= ~match.values["vdstX"] & 1
    if not stored & _VECTOR and not kind.register_class.startswith(("S", "Pseudo_S", "M0")):
        value |= _VECTOR
    if kind.register_class.startswith(("AGPR", "AReg")) or _shares_accumulator_bit(match, name):
        value |= _ACCUMULATOR
    return value & ~_ACCUMULATOR if "AVLdSt" in kind.name and GFX90A not in match.features else value


def _shares_accumulator_bit(match: Match, name: str) -> bool:
    """One bit of a memory instruction moves all its data operands to the accumulators."""
    if "AVLdSt" not in match.type(name).name:
        return False
    return any(
        value & _ACCUMULATOR for other, value in match.values.items() if "AVLdSt" in match.type(other).name
    )


def _vector(match: Match, name: str, number: int, count: int) -> str:
    kind, index = match.type(name), number & 0xFF
    if not kind.register_class.startswith(("VGPR_16", "VS_16")):
        return _registers("a" if number & _ACCUMULATOR else "v", index, count)
    if kind.register_class.endswith("Lo128"):
        return f"v{index & 0x7F}.{'lh'[index >> 7]}"
    modifiers, bit = ("src0", _RESULT_HIGH_HALF) if name == "vdst" else (name, _HIGH_HALF)
    is_high = number & _ACCUMULATOR or match.values.get(f"{modifiers}_modifiers", 0) & bit
    return f"v{index}.{'h' if is_high else 'l'}"


def _scalar(match: Match, number: int, count: int) -> str | None:
    first_trap = 108 if GFX9 in match.features else 112
    null, m0 = (124, 125) if GFX11 in match.features else (125, 124)
    alignment = min(1 << (count - 1).bit_length(), 4)
    if number <= (105 if GFX10 in match.features else 103 if _is_before_gfx8(match) else 101):
        first = number - number % alignment
        if first + count == _VCC + 2 and match.release >= _TUPLES_WITH_VCC_SINCE:
            return f"[{''.join(f's{each},' for each in range(first, _VCC))}vcc_lo,vcc_hi]"
        return _registers("s", first, count)
    if first_trap <= number <= 123:
        index = number - first_trap
        return _registers("ttmp", index - index % alignment, count)
    if count > 2:
        return "null" if number == null and match.release >= _WIDE_NULL_SINCE else None
    if number == m0:
        return "m0" if count == 1 else None
    pairs, special = _PAIRS, {null: "null", **_SPECIAL}
    if GFX1250 in match.features:
        special |= _GFX1250_SPECIAL
    if _is_before_gfx8(match):
        pairs, special = (
            _GFX6_PAIRS | ({104: "flat_scratch"} if GFX7 in match.features else {}),
            _GFX6_SPECIAL,
        )
    if count == 1 and number & ~1 in pairs:
        return pairs[number & ~1] + ("_hi" if number & 1 else "_lo")
    return pairs.get(number) or special.get(number)


def _is_before_gfx8(match: Match) -> bool:
    return GFX8 not in match.features


def _registers(prefix: str, first: int, count: int) -> str:
    return f"{prefix}{first}" if count == 1 else f"{prefix}[{first}:{first + count - 1}]"
