"""Which of a builtin's overloads are the common ones, and how each is called."""

import re
from collections.abc import Sequence

from webref.compiler.clang.calls import Call
from webref.model.intrinsics.calls import Declaration, Parameter
from webref.model.intrinsics.opencl import OpenclBuiltin, Overload

_VERSION = "2.0"  # the last whose features are not optional
OPENCL_C = ("-xcl", f"-cl-std=CL{_VERSION}")

_ELEMENTS = ("float", "int", "uint", "double", "half", "long")  # the most usual first
_SPACES = ("__global", "__local", "__generic")
_TYPE = re.compile(r"(?:atomic_|__)?([a-z_]+?)(2|3|4|8|16)?(?: \*)?$")
_FOR_VECTORS = re.compile(r"(?:fast_)?(?:dot|cross|length|distance|normalize)$|shuffle2?$|a(?:ll|ny)$")
_FOR_INTEGERS = re.compile(r"atom|a(?:ll|ny)$|(?:bit)?select$")
_ONE_OF_MANY = re.compile(r"(?:convert_|vload|vstore).*(?:\d|_rt[enpz])")
_HALVES = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable"
# As variables, these would compile to a switch over all their values.
_CONSTANTS = {
    "cl_mem_fence_flags": "CLK_LOCAL_MEM_FENCE",
    "memory_order": "memory_order_relaxed",
    "memory_scope": "memory_scope_device",
}


def is_one_of_many(name: str) -> bool:
    """Such as convert_uchar16_sat_rtp. Two thirds of the builtins differ only in a width or a rounding."""
    return _ONE_OF_MANY.match(name) is not None


def common_overloads(builtin: OpenclBuiltin) -> list[Overload]:
    """The plainest for each usual type, the most usual first."""
    name = builtin.name
    order = ("int", *_ELEMENTS) if _FOR_INTEGERS.match(name) else _ELEMENTS
    width = 4 if _FOR_VECTORS.match(name) else 1
    by_element: dict[str, Overload] = {}
    for overload in sorted(builtin.overloads, key=lambda each: _oddness(each, width)):
        is_idle = name.startswith("convert_") and overload.parameters == (overload.returns,)
        if _VERSION in overload.versions and not is_idle:
            by_element.setdefault(_element(overload), overload)
    usual = [by_element[element] for element in dict.fromkeys(order) if element in by_element]
    return usual or list(by_element.values())[:1]


def call_of(name: str, overload: Overload) -> Call:
    # OpenCLBuiltins.td has its own name for a half that is only stored.
    returns, *types = (
        re.sub(r"\b__half\b", "half", each) for each in (overload.returns, *overload.parameters)
    )
    constants = {at: _CONSTANTS[each] for at, each in enumerate(types) if each in _CONSTANTS}
    if re.fullmatch(r"get_\w+", name) and types == ["uint"]:
        constants[0] = "0"  # the dimension
    head = (_HALVES,) if "cl_khr_fp16" in overload.extensions else ()
    return Call(name, Declaration(returns, tuple(map(Parameter, types))), head, constants, options=OPENCL_C)


def _types(overload: Overload) -> Sequence[re.Match[str]]:
    return [found for text in (*overload.parameters, overload.returns) if (found := _TYPE.search(text))]


def _element(overload: Overload) -> str:
    """Of the first parameter that is no index."""
    return next((found[1] for found in _types(overload) if found[1] != "size_t"), "")


def _oddness(overload: Overload, width: int) -> tuple[int, ...]:
    types, written = _types(overload), " ".join(overload.parameters)
    space = next((at for at, name in enumerate(_SPACES) if name in written), len(_SPACES))
    widths = [int(found[2] or 1) for found in types]
    return sum(abs(each - width) for each in widths), space, len({found[1] for found in types})
