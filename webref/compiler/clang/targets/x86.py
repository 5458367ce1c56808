"""X86's builtins, and x86intrin.h."""

import re
from collections.abc import Mapping
from typing import ClassVar

from msgspec.structs import replace

from webref.compiler.clang.headers.header import Header, kin_by_parts
from webref.compiler.clang.targets.language import CLanguage
from webref.model.intrinsics.c_intrinsics import Kin

# Whether 512-bit vectors are allowed follows from the other features.
_VECTOR_LENGTH = re.compile(r",(?:no-)?evex512\b|\b(?:no-)?evex512,?")
_UMBRELLA = re.compile(r"Never use <[\w.]+> directly; +(?:include|use) <([\w.]+)>")
_NAME = re.compile(r"(?:_mm(256|512)?|_+m?)_(?:(mask[23z]?)_)?(\w+)")
_ELEMENT = r"(?:e?p|s)?[iu]\d+x?|[ps](?:[sdh]|bh)|ps1|pd1|pch|sch|mask\d+"
_FLOAT_TYPES = {"s": "f32", "d": "f64", "h": "f16", "bh": "bf16", "ch": "f16"}
# Such as `__v8hi` in a cast, or `_Vector<8, short>` in a builtin's type.
_PRIVATE_VECTOR = re.compile(r"__v(\d+)([qhsdb][iufs])\b|_Vector<(\d+), *(?:unsigned )?([\w ]+)>")
_BITS = {"q": 8, "h": 16, "b": 16, "s": 32, "d": 64}
_MODES = {
    "char": "qi",
    "short": "hi",
    "int": "si",
    "float": "sf",
    "double": "df",
    "_Float16": "hf",
    "__bf16": "bf",
}
_VECTOR_SUFFIXES = {"sf": "", "df": "d", "hf": "h", "bf": "bh"}


class X86Intrin(Header):
    name = "x86intrin.h"
    has_widths = True
    private = re.compile(r"__builtin_|\w+_internal$|__DEFAULT|__RAOINT|__SSC|__has_")

    def included_for(self, file: str, text: str) -> str:
        """Those of MMX and SSE can be included alone. The others refuse that, and name their umbrella."""
        if umbrella := _UMBRELLA.search(text):
            return umbrella[1].replace("x86gprintrin", "immintrin")
        return file if file.endswith("mmintrin.h") else "immintrin.h"

    def public_type(self, type_name: str) -> str:
        def public(vector: re.Match[str]) -> str:
            mode = vector[2] or _MODES.get(vector[4], "di")
            bits = int(vector[1] or vector[3]) * _BITS[mode[0]]
            return f"__m{bits}{_VECTOR_SUFFIXES.get(mode, 'i' * (bits > 64))}"

        return _PRIVATE_VECTOR.sub(public, type_name)

    def kin(self, name: str) -> tuple[str, Kin]:
        parsed = _NAME.fullmatch(name) if name.startswith("_m") else None
        family, *parts = (parsed[3] if parsed else name.lstrip("_")).split("_")
        kin = kin_by_parts(name, parts, _ELEMENT, "")
        if not parsed:
            return name.removesuffix(f"_{kin.element}"), replace(kin, form="")
        is_mmx = name.startswith("_m_") or re.match(r"p[iu]\d", kin.element)
        return family, replace(kin, width=parsed[1] or ("64" if is_mmx else "128"), policy=parsed[2] or "")

    def element_type(self, element: str) -> str:
        if integer := re.match(r"(?:e?p|s(?=[iu](?:32|64)))?([iu]\d+)", element):
            return integer[1]
        return _FLOAT_TYPES.get(element[1:].removesuffix("1"), "")


class X86(CLanguage):
    headers = (X86Intrin(),)
    cpu_option = "-march"
    microsoft_triple = "{}-windows-msvc"
    # With 1, these would become simpler instructions than their own.
    values: ClassVar[Mapping[str, Mapping[int, str]]] = {
        r"permute2[fx]128|vperm2f128|permti": {-1: "0x21"},
        r"shuffle(?:_ps|_epi32|hi_epi16|lo_epi16|_[if]32x4)|_permute_ps|permute4x64|_permutex_": {-1: "0x1b"},
        r"_pshuf(?:d|[hl]w)|_shufps|_vpermilps|_permd[if]": {-1: "0x1b"},
        r"(?<!mask)_blend_(?:ps|epi16|epi32)$|ia32_p?blend(?:ps|[wd])\d*$": {2: "5"},
        r"ia32_prefetchi$": {1: "3"},
        # LLVM selects these with no other rounding than the control register's.
        r"ia32_vfmsubs[sdh]3_mask3$|ia32_vfc?maddcsh_maskz$": {-1: "4"},
        r"_mask3_fn?msub_round_s[sdh]$|_maskz_fc?madd_round_sch$": {-1: "4"},
    }

    def requirement(self, text: str) -> str:
        return _VECTOR_LENGTH.sub("", text)
