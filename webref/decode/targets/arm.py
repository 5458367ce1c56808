"""Arm: the A32 and Thumb instruction sets, which share the records of their vector instructions."""

from webref.decode.dialect import Dialect
from webref.decode.match import Match
from webref.decode.modes import HIGH_HALF_FIRST, Mode
from webref.model.encodings import Row

CONDITIONS = ("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al", "nv")
_ALWAYS, _UNCONDITIONAL = 14, 15
_THUMB = frozenset({"thumb-mode"})
_FIRST_LONG_HALF = 0xE800
# A NEON record has its A32 bits. In Thumb, the top byte differs.
_NEON_TOP_BYTES = {0xEF: 0xF2, 0xFF: 0xF3, 0xF9: 0xF4}


class Arm(Dialect):
    modes = (
        Mode("arm", off=_THUMB, barred_by="noarm", skips="Thumb|MVE"),
        Mode(
            "thumb",
            HIGH_HALF_FIRST,
            on=_THUMB,
            skips="ARM|CoProc",
            invoked_by=r"^thumb|^armv[\w.]*m\b|\+thumb-mode",
        ),
    )
    recoded_namespaces = frozenset({"NEONData", "NEONLoadStore", "v8NEON", "v8Crypto"})
    number_prefix = None

    def word(self, number: int, size: int, mode: Mode, is_recoded: bool) -> int | None:
        if mode.name == "arm":
            return number if size == 4 else None
        if (size == 4) != (number >> 8 * (size - 2) >= _FIRST_LONG_HALF):
            return None
        if not is_recoded:
            return number
        top = _NEON_TOP_BYTES.get(number >> 24)
        return None if top is None else top << 24 | number & 0xFFFFFF

    def unknown_size(self, data: bytes, mode: Mode, smallest: int) -> int:
        return 4 if mode.name == "arm" or int.from_bytes(data[:2], "little") >= _FIRST_LONG_HALF else 2

    def precedence(self, row: Row, knows_features: bool) -> tuple[int, ...]:
        return (-int(row.mask, 16).bit_count(),)

    def accepts(self, match: Match) -> bool:
        return match.values.get("p") != _UNCONDITIONAL and super().accepts(match)

    def register_names(self, match: Match, field: str) -> dict[int, str | None]:
        names = super().register_names(match, field)
        if match.type(field).register_class.startswith("QPR"):  # numbered by their first D register
            return {2 * value: name for value, name in names.items()}
        return names

    def operand(self, match: Match, name: str) -> str | None:
        match match.type(name).print_method:
            case "printPredicateOperand":
                condition = match.values.get(name, _ALWAYS)  # in Thumb, as outside an IT block
                return "" if condition == _ALWAYS else CONDITIONS[condition]
            case "printVPTPredicateOperand":
                return ""
            case "printSBitModifierOperand":
                return "s" if match.values.get(name, match.row.size == 2) else ""
        return super().operand(match, name)


DIALECTS = {"ARM": Arm}
