"""How C++, written or generated, spells the names of records."""

import re
from pathlib import PurePosixPath

QUALIFIED_NAME = r"(?<!\w)[A-Za-z_]\w*(?:::[A-Za-z_]\w*)*"

_INTRINSIC_NAMESPACE = "Intrinsic"
# Its members are operands' names, some of which are also those of unrelated records.
_OPERAND_NAMESPACE = "OpName"
_REGISTER_CLASS = re.compile(r"(.+)RegClass(?:ID)?")
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]*")


def record_names(spelling: str) -> tuple[str, ...]:
    """What a name such as `AMDGPU::VGPR_32RegClass` or `Intrinsic::fma` can mean, the likeliest first.
    A bare word of English, such as `not` or `Index`, is taken for no record."""
    qualifier, _, name = spelling.rpartition("::")
    namespace = qualifier.rpartition("::")[2]
    if namespace == _INTRINSIC_NAMESPACE:
        return (f"int_{name}",)
    if namespace == _OPERAND_NAMESPACE or (not qualifier and _PLAIN_WORD.fullmatch(name)):
        return ()
    register_class = _REGISTER_CLASS.fullmatch(name)
    return (name, register_class[1]) if register_class else (name,)


def as_intrinsic(name: str) -> str:
    return f"{_INTRINSIC_NAMESPACE}::{name}"


def lists_intrinsics(generated_path: str) -> bool:
    """Whether the file is an enum in which each line starts with an intrinsic's name."""
    return PurePosixPath(generated_path).name.startswith(_INTRINSIC_NAMESPACE)
