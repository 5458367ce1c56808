"""One type of an intrinsic's signature, before the caller's types are filled in."""

from msgspec import Struct

from webref.catalog.intrinsics.ir_types import IrType

ANY_TYPES = {
    "Any": "any type",
    "iAny": "any integer type, or a vector of one",
    "fAny": "any floating-point type, or a vector of one",
    "vAny": "any vector type",
    "iPTRAny": "a pointer in any address space",
}
_NARROWED_ANY_TYPES = {
    ("iAny", "Scalar"): "any integer type, but no vector",
    ("iAny", "Vector"): "any vector of integers",
    ("fAny", "Scalar"): "any floating-point type, but no vector",
    ("fAny", "Vector"): "any vector of a floating-point type",
    ("iPTRAny", "Vector"): "any vector of pointers",
}


class Slot(Struct, frozen=True, cache_hash=True):
    """One type of a signature: `fixed`, or chosen by the caller (`any`), or made by `rule` from another."""

    fixed: IrType | None = None  # beside a rule, the element type that it takes
    any: str = ""
    rule: str = ""
    number: int = 0  # which of the caller's types the rule starts from
    space: int = 0  # of a pointer that the rule makes
    parts: int = 0  # that the rule cuts a vector into
    shape: str = ""  # Scalar or Vector, where `any` takes only the one
    unknown: str = ""  # the class or the value type, where webref does not know it
    dropped: str = ""  # the value type, where IR has none for it and LLVM leaves it out of the signature

    @property
    def accepts(self) -> str:
        return _NARROWED_ANY_TYPES.get((self.any, self.shape)) or ANY_TYPES[self.any]
