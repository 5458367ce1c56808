"""A Clang builtin's type and attributes, from the codes that Builtins.def documents or a .td prototype."""

import re
from collections.abc import Sequence
from itertools import starmap, zip_longest

from msgspec import Struct

_BASES = {
    "v": "void",
    "b": "bool",
    "c": "char",
    "s": "short",
    "i": "int",
    "h": "__fp16",
    "x": "_Float16",
    "y": "__bf16",
    "f": "float",
    "d": "double",
    "z": "size_t",
    "w": "wchar_t",
    "a": "__builtin_va_list",
    "A": "__builtin_va_list &",
    "Y": "ptrdiff_t",
    "P": "FILE",
    "J": "jmp_buf",
    "Qa": "svcount_t",
    "Qb": "__amdgpu_buffer_rsrc_t",
    "Qc": "__amdgpu_feature_predicate_t",
    "Qr": "__hlsl_resource_t",
    "Qt": "__amdgpu_texture_t",
}
_SIZED = {
    "Li": "long",
    "LLi": "long long",
    "LLLi": "__int128",
    "Oi": "long long",
    "Ni": "long",
    "Zi": "int32_t",
    "Wi": "int64_t",
    "Ld": "long double",
    "LLd": "__float128",
}
_CONTAINERS = {"V": "_Vector", "E": "_ExtVector", "q": "_ScalableVector"}
_QUALIFIERS = {"C": "const", "D": "volatile", "R": "restrict"}
_TYPE = re.compile(
    r"(?P<outer>[ISULZWNO]*)(?:(?P<container>[VEqX])(?P<count>\d*)(?P<inner>[ISULZWNO]*))?"
    r"(?P<base>Q.|[^*&\d])(?P<after>(?:[*&]\d*|[CDR])*)"
)
_ATTRIBUTE = re.compile(r"[pPsSV]:\d+:|C<[^>]*>|.")
_ATTRIBUTES = {
    "n": "does not throw",
    "r": "does not return",
    "U": "pure: only reads memory",
    "c": "const: does not touch memory",
    "e": "const without errno and floating-point exceptions",
    "g": "const without floating-point exceptions",
    "t": "Clang checks its argument types in C++, so the listed type says little",
    "h": "needs its header or a declaration",
    "j": "can return twice",
    "u": "does not evaluate its arguments",
    "F": "also a C library function, without the prefix",
    "E": "usable in constant expressions",
}
# Clang's .td files write a pointer to a vector as `_Vector<4, float const *>`.
_POINTER_INSIDE = re.compile(r"(Vector<\d+, *[\w ]+?)((?: const)? ?\*)>")
_CONSTANT = "_Constant "


class BuiltinPrototype(Struct):
    result: str
    parameters: list[str]  # one that must be a constant starts with _Constant, as in Clang's .td files

    def text(self, name: str, argument_names: Sequence[str] = ()) -> str:
        types = (parameter.removeprefix(_CONSTANT) for parameter in self.parameters)
        parameters = ", ".join(starmap(_declared, zip_longest(types, argument_names, fillvalue="")))
        return f"{_declared(self.result, name)}({parameters or 'void'})"

    def constants(self) -> tuple[int, ...]:
        return tuple(at for at, parameter in enumerate(self.parameters) if parameter.startswith(_CONSTANT))


def _declared(type_name: str, name: str) -> str:
    return type_name + " " * bool(name and not type_name.endswith(" *")) + name


def decode_type(code: str) -> BuiltinPrototype | None:
    """None where the code has a letter that is not known here."""
    types, at = [], 0
    fixed = code.removesuffix(".")
    while at < len(fixed):
        match = _TYPE.match(fixed, at)
        if match is None or (text := _type_text(match)) is None:
            return None
        types.append(text)
        at = match.end()
    return BuiltinPrototype(types[0], types[1:] + ["..."] * (fixed != code)) if types else None


def split_prototype(prototype: str) -> BuiltinPrototype | None:
    result, bracket, rest = _POINTER_INSIDE.sub(r"\1>\2", prototype).partition("(")
    parameters = re.findall(r"(?:<[^>]*>|[^,])+", rest.rstrip().removesuffix(")"))
    # Clang also takes the mark after a modifier, as in `unsigned _Constant char`.
    marked = (_CONSTANT * (_CONSTANT in text) + text.replace(_CONSTANT, "").strip() for text in parameters)
    return BuiltinPrototype(result.strip(), list(filter(None, marked))) if bracket else None


def attribute_words(code: str) -> tuple[str, ...]:
    return tuple(_ATTRIBUTES[letter] for letter in _ATTRIBUTE.findall(code) if letter in _ATTRIBUTES)


def _type_text(match: re.Match[str]) -> str | None:
    modifiers = match["outer"] + (match["inner"] or "")
    size = re.sub("[ISU]", "", modifiers)
    text = _SIZED.get(size + match["base"]) if size else _BASES.get(match["base"])
    if text is None:
        return None
    if "U" in modifiers:
        text = f"u{text}" if text.endswith("_t") else f"unsigned {text}"
    elif "S" in modifiers and text == "char":
        text = "signed char"
    if match["container"] == "X":
        text = f"_Complex {text}"
    elif match["container"]:
        text = f"{_CONTAINERS[match['container']]}<{match['count']}, {text}>"
    for mark, space in re.findall(r"(\D)(\d*)", match["after"]):
        text += f" address_space<{space}>" * bool(space) + " " * (not text.endswith("*") or bool(space))
        text += _QUALIFIERS.get(mark, mark)
    return _CONSTANT * ("I" in modifiers) + text
