"""X86's builtins."""

import re
from collections.abc import Mapping
from typing import ClassVar

from webref.compiler.clang.targets.dialect import Dialect

# Whether 512-bit vectors are allowed follows from the other features.
_VECTOR_LENGTH = re.compile(r",(?:no-)?evex512\b|\b(?:no-)?evex512,?")


class X86(Dialect):
    cpu_option = "-march"
    microsoft_triple = "{}-windows-msvc"
    # With 1, these would become simpler instructions than their own.
    values: ClassVar[Mapping[str, Mapping[int, str]]] = {
        r"permute2[fx]128|vperm2f128|permti": {-1: "0x21"},
        r"shuffle(?:_ps|_epi32|hi_epi16|lo_epi16|_[if]32x4)|_permute_ps|permute4x64|_permutex_": {-1: "0x1b"},
        r"_pshuf(?:d|[hl]w)|_shufps|_vpermilps|_permd[if]": {-1: "0x1b"},
        r"(?<!mask)_blend_(?:ps|epi16|epi32)$|ia32_p?blend(?:ps|[wd])\d*$": {2: "5"},
        r"ia32_prefetchi$": {1: "3"},
        r"ia32_vfmsubs[sdh]3_mask3$|ia32_vfc?maddcsh_maskz$": {-1: "4"},  # no other rounding is selected
    }

    def requirement(self, text: str) -> str:
        return _VECTOR_LENGTH.sub("", text)
