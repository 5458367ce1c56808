"""X86's builtins, and x86intrin.h."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from msgspec import structs

from webref.compiler.clang.calls import Call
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
_TILES = "char tiles[][1024]"
_LOADED_TILE = {
    "__tile1024i": "({ __tile1024i loaded = {16, 64}; __tile_loadd(&loaded, WHERE, 64); loaded; })",
    "int256": "__builtin_ia32_tileloadd64_internal(16, 64, WHERE, 64)",
}
_STORING_TILE = {"int256": "__builtin_ia32_tilestored64_internal(16, 64, tiles, 64, {});"}
_UPDATING_TILE = (
    "__tile1024i tile = {{16, 64}}; __tile_loadd(&tile, tiles, 64);\n  {};\n  __tile_stored(tiles, 64, tile);"
)
_SIZED_VECTOR = re.compile(r"__attribute__\(\(__vector_size__\((\d+) \* sizeof\(([\w ]+)\)\)\)\) \2")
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

        return _PRIVATE_VECTOR.sub(public, _SIZED_VECTOR.sub(r"_Vector<\1, \2>", type_name))

    def kin(self, name: str) -> tuple[str, Kin]:
        parsed = _NAME.fullmatch(name) if name.startswith("_m") else None
        family, *parts = (parsed[3] if parsed else name.lstrip("_")).split("_")
        kin = kin_by_parts(name, parts, _ELEMENT, "")
        if not parsed:
            return name.removesuffix(f"_{kin.element}"), structs.replace(kin, form="")
        is_mmx = name.startswith("_m_") or re.match(r"p[iu]\d", kin.element)
        return family, structs.replace(
            kin, width=parsed[1] or ("64" if is_mmx else "128"), policy=parsed[2] or ""
        )

    def element_type(self, element: str) -> str:
        if integer := re.match(r"(?:e?p|s(?=[iu](?:32|64)))?([iu]\d+)", element):
            return integer[1]
        return _FLOAT_TYPES.get(element[1:].removesuffix("1"), "")


class X86(CLanguage):
    headers = (X86Intrin(),)
    cpu_option = "-march"
    microsoft_triple = "{}-windows-msvc"
    general_constants = ("0x1b", "0x60", "0x31", "5", "6", "2", "3")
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

    def prepared(self, call: Call) -> Call:
        """A tile is loaded and stored, as one that is passed or returned goes through the stack."""
        call, declaration = super().prepared(call), call.declaration
        tiles = [at for at, name in enumerate(declaration.types) if name in _LOADED_TILE]
        values = {at: _LOADED_TILE[declaration.types[at]].replace("WHERE", f"tiles[{at}]") for at in tiles}
        body = _STORING_TILE.get(declaration.returns, "")
        if values and declaration.types[0] == "__tile1024i *":
            values[0], body = "&tile", _UPDATING_TILE
        return replace(call.passing(values), body=body, further=(_TILES,)) if values or body else call

    def is_named_after(self, builtin: str, mnemonic: str) -> bool:
        stem = builtin.removeprefix("__builtin_ia32_").replace("_", "").removeprefix("v")
        return stem.startswith(mnemonic.removeprefix("v"))

    def requirement(self, text: str) -> str:
        return _VECTOR_LENGTH.sub("", text)
