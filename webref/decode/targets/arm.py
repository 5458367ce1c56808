"""Arm: the A32 and Thumb instruction sets, which share the records of their vector instructions."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from webref.decode.dialect import Dialect
from webref.decode.match import Match
from webref.decode.modes import BIG, HIGH_HALF_FIRST, Mode
from webref.decode.toolchain import Toolchain
from webref.model.encodings.formats import Row

CONDITIONS = ("eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al", "nv")
_ALWAYS, _UNCONDITIONAL = 14, 15
_THUMB = frozenset({"thumb-mode"})
_FIRST_LONG_HALF = 0xE800
# A NEON record has its A32 bits. In Thumb, the top byte differs.
_NEON_TOP_BYTES = {0xEF: 0xF2, 0xFF: 0xF3, 0xF9: 0xF4}
_IS_THUMB = r"^thumb|^armv[\w.]*m\b|\+thumb-mode"
_A32 = Mode(
    "arm", off=_THUMB, barred_by="noarm", skips="Thumb|MVE", triple="arm", listed_as="littlearm$|-arm$"
)
_T32 = replace(
    _A32,
    name="thumb",
    order=HIGH_HALF_FIRST,
    on=_THUMB,
    off=frozenset(),
    barred_by="",
    skips="ARM|CoProc",
    invoked_by=_IS_THUMB,
    triple="thumb",
)
# Each profile lacks something of another's, as Armv8 does `swp`.
_PROFILES = (
    "+armv8.6-a,+fullfp16,+fp16fml,+sha2,+aes,+sb",
    "+armv7-a,+vfp4,+mp,+virtualization,+trustzone",
    "+armv8.1-m.main,+mve.fp,+fp64,+pacbti",
)


class _Toolchain(Toolchain):
    elf_machine = 40
    comment = "@"
    endings = re.compile(f"s?(?:{'|'.join(CONDITIONS)}|cs|cc)?")

    def directives_in(self, mode: Mode) -> Sequence[tuple[int, str]]:
        return ((4, ".inst.w"), (2, ".inst.n"), (1, ".byte")) if mode.on else ((4, ".inst"), (1, ".byte"))

    def assumed_for_reading(self, given: Collection[str]) -> str:
        return self.assumed_for_writing(given)[0]

    def assumed_for_writing(self, given: Collection[str]) -> Sequence[str]:
        """Features such as `neon` say nothing of the architecture, and the triple's is Armv4."""
        return ("", *_PROFILES) if "v4t" in given else _PROFILES

    def can_combine(self, features: Collection[str]) -> bool:
        """With MVE on, llvm-mc numbers NEON's registers as MVE does."""
        return not ("neon" in features and "mve" in features)

    def disassembler_features(self, mode: Mode) -> str:
        return "+big-endian-instructions" if mode.order.is_big_endian else ""

    def switch_to(self, cpu: str, features: Collection[str]) -> Sequence[str]:
        # The nops take up an IT block that the lines before left open.
        return *["nop"] * 4, f".cpu {cpu}", ".thumb" if _THUMB.issubset(features) else ".arm"


class Arm(Dialect):
    modes = (
        _A32,
        _T32,
        replace(_A32, name="arm-big-endian", order=BIG, triple="armeb", listed_as="bigarm$"),
        replace(
            _T32, name="thumb-big-endian", order=BIG, triple="thumbeb", listed_as="bigarm$", invoked_by=""
        ),
    )
    toolchain = _Toolchain()
    example, example_line = "e92d4800 e0800001", "add r0, r0, r1, lsl #2"
    recoded_namespaces = frozenset({"NEONData", "NEONLoadStore", "v8NEON", "v8Crypto"})
    number_prefix = None

    def word(self, number: int, size: int, mode: Mode, is_recoded: bool) -> int | None:
        if not mode.on:
            return number if size == 4 else None
        if (size == 4) != (number >> 8 * (size - 2) >= _FIRST_LONG_HALF):
            return None
        if not is_recoded:
            return number
        top = _NEON_TOP_BYTES.get(number >> 24)
        return None if top is None else top << 24 | number & 0xFFFFFF

    def unknown_size(self, data: bytes, mode: Mode, smallest: int) -> int:
        is_long = not mode.on or int.from_bytes(mode.order.read_instruction(data[:2])) >= _FIRST_LONG_HALF
        return 4 if is_long else 2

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
