"""The types of Clang's builtin lists, such as `_Vector<4, float>`, as C that compiles."""

import re

from webref.catalog.builtins.signatures import BuiltinPrototype, split_prototype
from webref.model.intrinsics.intrinsic import Builtin

_VECTOR = re.compile(r"_(Ext)?Vector<(\d+), *([^<>]+)>")
_SCALABLE = re.compile(r"_ScalableVector<(\d+), *([^<>]+)>")
_SPACE = re.compile(r"address_space<(\d+)>")
_STANDARD_TYPES = {
    "stdbool.h": r"\bbool\b",
    "stddef.h": r"\b(?:size|ptrdiff|wchar)_t\b",
    "stdint.h": r"\bu?int\d+_t\b",
}
_OWN_NAMES = re.compile(r"__(size|signed_size|ptrdiff)_t\b")
_SHORT_WORDS = {"unsigned": "u", "signed": "s", "__fp16": "half", "_Float16": "float16_", "__bf16": "bfloat"}
_SCALABLE_KINDS = {"__bf16": "Bfloat", "__fp16": "Float", "float": "Float", "double": "Float"}
_SCALABLE_GRANULE_BITS = 128


def prototype_of(builtin: Builtin) -> BuiltinPrototype | None:
    written = builtin.signature.replace(builtin.name, "", 1).replace("(void)", "()")
    return split_prototype(written)


def c_type(text: str, typedefs: dict[str, None]) -> str:
    """Adds the lines that define its vector types to `typedefs`."""

    def named(vector: re.Match[str]) -> str:
        is_extended, count, element = vector.groups()
        words = (_SHORT_WORDS.get(word) or re.sub("(?<=_)t$", "", word) for word in element.split())
        name = f"{''.join(words)}{count}{'e' if is_extended else ''}"
        size = f"ext_vector_type({count})" if is_extended else f"vector_size({count} * sizeof({element}))"
        typedefs[f"typedef {element} {name} __attribute__(({size}));"] = None
        return name

    if text == "__fp16":  # which C can store, but not pass
        return "_Float16"
    text = _SCALABLE.sub(_scalable, _VECTOR.sub(named, text))
    text = _SPACE.sub(r"__attribute__((address_space(\1)))", text)
    return text.replace("&", "*").replace("msuint32_t", "unsigned long").replace("msint32_t", "long")


def with_standard_names(printed: str) -> str:
    """From 22, clang prints the type of `sizeof` and its like under names that it does not read."""
    return _OWN_NAMES.sub(lambda name: "ptrdiff_t" if name[1] == "signed_size" else f"{name[1]}_t", printed)


def standard_includes(text: str) -> list[str]:
    return [f"#include <{header}>" for header, names in _STANDARD_TYPES.items() if re.search(names, text)]


def _scalable(vector: re.Match[str]) -> str:
    kind = _SCALABLE_KINDS.get(vector[2]) or ("Uint" if vector[2].startswith("u") else "Int")
    return f"__SV{kind}{_SCALABLE_GRANULE_BITS // int(vector[1])}_t"
