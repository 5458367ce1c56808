"""The types in the names of RISC-V's vector intrinsics, from the codes that riscv_vector.td writes."""

import re
from collections.abc import Iterator

from webref.model.records.record import Record

_ELEMENTS = {
    "c": ("i", 8),
    "s": ("i", 16),
    "i": ("i", 32),
    "l": ("i", 64),
    "x": ("f", 16),
    "f": ("f", 32),
    "d": ("f", 64),
    "y": ("bf", 16),
}
_CODE = re.compile(r"(?:\((\w+):(-?\d+)\))?([A-Z]*)([a-z0])")
_WIDENING = {"w": 1, "q": 2, "o": 3}  # as powers of two
_KINDS = {"U": "u", "I": "i", "F": "f", "Y": "bf"}
_LARGEST_GROUP = 3  # eight registers, as a power of two
_WIDEST_ELEMENT = 64


def suffixes(record: Record) -> Iterator[tuple[str, str]]:
    """For each type that it is made for, what follows its name, and what follows its overloaded name."""
    codes = [_CODE.findall(record.string(field)) for field in ("Suffix", "OverloadedSuffix")]
    groups = [group for group in record.items("Log2LMUL") if isinstance(group, int)]
    for kind, bits in filter(None, map(_ELEMENTS.get, record.string("TypeRange"))):
        for group in groups:
            own, overloaded = ([_spelled(kind, bits, group, *code) for code in each] for each in codes)
            if all(own):
                yield "".join(f"_{text}" for text in own), "".join(f"_{text}" for text in overloaded)


def _spelled(kind: str, bits: int, group: int, change: str, amount: str, modifiers: str, base: str) -> str:
    """Such as `i32m1`; empty where no such type exists. `group` is LMUL as a power of two."""
    bits, group = bits << _WIDENING.get(base, 0), group + _WIDENING.get(base, 0)
    kind = "f" if kind == "bf" and base in _WIDENING else kind
    if change == "Log2EEW":
        kind, bits, group = "i", 1 << int(amount), group + int(amount) - (bits.bit_length() - 1)
    elif change == "FixedSEW":
        bits = int(amount)
    elif change.endswith("FixedLog2LMUL"):
        group = int(amount)
    kind = next((_KINDS[letter] for letter in modifiers if letter in _KINDS), kind)
    group = 0 if "S" in modifiers else group
    ratio = int(bits / 2**group)
    if max(bits, ratio) > _WIDEST_ELEMENT or group > _LARGEST_GROUP:
        return ""
    if base in "em":
        return f"b{ratio}" if base == "m" else f"{kind}{bits}"
    count = int(amount) if change == "Tuple" else 1
    if count * 2 ** max(group, 0) > 2**_LARGEST_GROUP:
        return ""
    return f"{kind}{bits}m{2**group if group >= 0 else f'f{2**-group}'}{f'x{count}' * (count > 1)}"
