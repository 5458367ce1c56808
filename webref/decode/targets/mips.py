"""MIPS and microMIPS, in either byte order."""

import re
from collections.abc import Collection, Sequence
from functools import partial

from webref.decode.dialect import Dialect
from webref.decode.modes import BIG, HIGH_HALF_FIRST, LITTLE, Mode
from webref.decode.toolchain import Toolchain

_MICRO = frozenset({"micromips"})
_NOT_PLAIN = "MicroMips|$"  # MIPS16 has the empty namespace, and llvm-mc does not decode it either
_IS_LITTLE, _IS_MICRO = r"^mips\w*el\b", r"(?<!-)\bmicromips"
_BRANCH = re.compile(r"b(?!add|align|clr|ins|it|m|neg|reak|se)|j(?:al[sx]?)?\s")
# llvm-objdump calls both byte orders elf32-mips.
_big = partial(Mode, triple="mips", listed_as="(big|-)mips$")
_little = partial(Mode, triple="mipsel", listed_as="(little|-)mips$")


class _Toolchain(Toolchain):
    elf_machine = 8
    reading_features = "+mips32r2"
    preamble = (".set noreorder",)  # or a nop would follow each branch

    def triple(self, mode: Mode, features: Collection[str]) -> str:
        return mode.triple.replace("mips", "mips64") if "gp64" in features else mode.triple

    def can_have_target(self, instruction: str) -> bool:
        return _BRANCH.match(instruction) is not None

    def assumed_for_writing(self, given: Collection[str]) -> Sequence[str]:
        later = "+mips32r2", "+mips64r2", "+mips32r6", "+mips64r6"
        return ("", *later) if "mips1" in given else later


class Mips(Dialect):
    modes = (
        _big("big-endian", BIG, off=_MICRO, skips=_NOT_PLAIN),
        _little("little-endian", LITTLE, off=_MICRO, skips=_NOT_PLAIN, invoked_by=_IS_LITTLE),
        _big("micromips", BIG, on=_MICRO, skips="(?!MicroMips)", invoked_by=_IS_MICRO),
        _little(
            "micromips-little-endian",
            HIGH_HALF_FIRST,
            on=_MICRO,
            skips="(?!MicroMips)",
            invoked_by=f"{_IS_LITTLE}.*{_IS_MICRO}",
        ),
    )
    toolchain = _Toolchain()
    register_prefix = "$"
    number_prefix = None

    def unknown_size(self, data: bytes, mode: Mode, smallest: int) -> int:
        return smallest if mode.on else 4


DIALECTS = {"Mips": Mips}
