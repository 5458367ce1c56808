"""The types that are made from one that the caller chooses, by their class in Intrinsics.td."""

from collections.abc import Callable
from dataclasses import dataclass

from webref.catalog.intrinsics import ir_types
from webref.catalog.intrinsics.ir_types import IrType
from webref.catalog.intrinsics.slots import Slot


def _scaled(base: IrType, times: int, over: int) -> IrType | None:
    scalar = ir_types.resized(base.scalar, base.scalar.bits * times // over)
    return scalar and base.with_scalar(scalar)


def _recounted(base: IrType | None, times: int, over: int) -> IrType | None:
    if base is None or base.element is None or base.count * times % over:
        return None
    return ir_types.vector(base.element, base.count * times // over, base.is_scalable)


@dataclass(frozen=True)
class Dependence:
    words: str  # T is the type that it starts from, E an element type, N a number of parts
    apply: Callable[[IrType, Slot, bool], IrType | None]  # takes the base, the slot and typed_pointers
    is_mangled: bool = False  # the caller chooses its address space, so the name has a suffix for it


def _pointer_to(pointee: IrType, typed_pointers: bool) -> IrType:
    return ir_types.pointer(0, pointee if typed_pointers else None)


DEPENDENT_TYPES = {
    "LLVMMatchType": Dependence("{T}", lambda base, _, __: base),
    "LLVMExtendedType": Dependence(
        "{T} with elements twice as wide", lambda base, _, __: _scaled(base, 2, 1)
    ),
    "LLVMTruncatedType": Dependence(
        "{T} with elements half as wide", lambda base, _, __: _scaled(base, 1, 2)
    ),
    "LLVMScalarOrSameVectorWidth": Dependence(
        "{E} for each element of {T}", lambda base, slot, _: base.with_scalar(slot.fixed or base.scalar)
    ),
    "LLVMVectorElementType": Dependence("element of {T}", lambda base, _, __: base.element),
    "LLVMHalfElementsVectorType": Dependence("half of {T}", lambda base, _, __: _recounted(base, 1, 2)),
    "LLVMOneNthElementsVectorType": Dependence(
        "one of {N} equal parts of {T}", lambda base, slot, _: _recounted(base, 1, slot.parts)
    ),
    "LLVMSubdivide2VectorType": Dependence(
        "{T} with each element split in 2", lambda base, _, __: _recounted(_scaled(base, 1, 2), 2, 1)
    ),
    "LLVMSubdivide4VectorType": Dependence(
        "{T} with each element split in 4", lambda base, _, __: _recounted(_scaled(base, 1, 4), 4, 1)
    ),
    "LLVMVectorOfBitcastsToInt": Dependence(
        "{T} as integers",
        lambda base, _, __: (
            base.with_scalar(ir_types.integer(base.scalar.bits)) if base.scalar.bits else None
        ),
    ),
    "LLVMPointerTo": Dependence(
        "pointer to {T}", lambda base, slot, typed: ir_types.pointer(slot.space, base if typed else None)
    ),
    "LLVMPointerToElt": Dependence(
        "pointer to an element of {T}", lambda b, _, typed: _pointer_to(b.scalar, typed)
    ),
    "LLVMAnyPointerToElt": Dependence(
        "pointer in any address space to an element of {T}",
        lambda base, _, typed: _pointer_to(base.scalar, typed),
        is_mangled=True,
    ),
    "LLVMVectorOfAnyPointersToElt": Dependence(
        "pointer for each element of {T}",
        lambda base, _, typed: base.with_scalar(_pointer_to(base.scalar, typed)),
        is_mangled=True,
    ),
}
