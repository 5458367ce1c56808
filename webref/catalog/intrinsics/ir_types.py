"""Concrete IR types: how each is written, and how it is mangled into an overloaded intrinsic's name."""

import re
from functools import cache
from typing import Literal

from msgspec import Struct

_FLOATS = {
    "f16": "half",
    "bf16": "bfloat",
    "f32": "float",
    "f64": "double",
    "f80": "x86_fp80",
    "f128": "fp128",
    "ppcf128": "ppc_fp128",
}
_FLOAT_BITS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64, "f80": 80, "f128": 128, "ppcf128": 128}
_OTHERS = {
    "MetadataVT": "metadata",
    "token": "token",
    "x86mmx": "x86_mmx",
    "x86amx": "x86_amx",
    "OtherVT": "{}",
    "isVoid": "...",
    "aarch64svcount": 'target("aarch64.svcount")',
}
_RISCV_TUPLE = re.compile(r"triscv\.vector\.tuple_nxv(\d+)i8_(\d)t")
_MANGLED = re.compile(r"(?:(nx)?v([1-9]\d*)(.+))|i([1-9]\d*)|p(\d+)(.*)")


class IrType(Struct, frozen=True, cache_hash=True):
    kind: Literal["integer", "float", "pointer", "vector", "tuple", "other"]
    text: str
    suffix: str
    bits: int = 0
    element: "IrType | None" = None  # of a vector
    count: int = 0
    is_scalable: bool = False

    @property
    def scalar(self) -> "IrType":
        return self.element or self

    def with_scalar(self, scalar: "IrType") -> "IrType":
        """The same shape, filled with another type."""
        return vector(scalar, self.count, self.is_scalable) if self.element else scalar


def integer(bits: int) -> IrType:
    return IrType("integer", f"i{bits}", f"i{bits}", bits)


def vector(element: IrType, count: int, is_scalable: bool = False) -> IrType:
    text = f"<{'vscale x ' * is_scalable}{count} x {element.text}>"
    return IrType(
        "vector", text, f"{'nx' * is_scalable}v{count}{element.suffix}", 0, element, count, is_scalable
    )


def pointer(space: int, pointee: IrType | None) -> IrType:
    """Without a pointee, an opaque pointer."""
    qualifier = f" addrspace({space})" if space else ""
    if pointee is None:
        return IrType("pointer", f"ptr{qualifier}", f"p{space}")
    return IrType("pointer", f"{pointee.text}{qualifier}*", f"p{space}{pointee.suffix}")


def resized(scalar: IrType, bits: int) -> IrType | None:
    """The integer or floating-point type of another width."""
    if scalar.kind == "integer" and bits:
        return integer(bits)
    return named(f"f{bits}") if scalar.kind == "float" else None


@cache
def named(name: str, typed_pointers: bool = False) -> IrType | None:
    """The type that a ValueType's name or a mangled suffix stands for: `v4f32`, `nxv2i64`, `p3`."""
    if name in _FLOATS:
        return IrType("float", _FLOATS[name], name, _FLOAT_BITS[name])
    if name in _OTHERS:
        return IrType("other", _OTHERS[name], name)
    if parts := _RISCV_TUPLE.fullmatch(name):
        return IrType("tuple", f'target("riscv.vector.tuple", <vscale x {parts[1]} x i8>, {parts[2]})', name)
    match = _MANGLED.fullmatch(name)
    if match is None:
        return None
    scalable, count, element_name, bits, space, pointee = match.groups()
    if bits:
        return integer(int(bits))
    if space:
        return pointer(int(space), (named(pointee, True) or integer(8)) if typed_pointers else None)
    element = named(element_name, typed_pointers)
    is_element = element is not None and element.kind in ("integer", "float", "pointer")
    return vector(element, int(count), bool(scalable)) if element and is_element else None
