"""An intrinsic's signature from its LLVMType records: in general, and with its overloaded types filled in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec import Struct

from webref.catalog.intrinsics import ir_types
from webref.catalog.intrinsics.ir_types import IrType
from webref.model.records import Record, RecordSet

ANY_TYPES = {
    "Any": "any type",
    "iAny": "any integer type, or a vector of one",
    "fAny": "any floating-point type, or a vector of one",
    "vAny": "any vector type",
    "iPTRAny": "a pointer in any address space",
}
_ANY_TYPES_BY_NEWER_NAME = {"pAny": "iPTRAny"}
_REFERENCE_SPACES = {"externref": 10, "funcref": 20}
_POINTER_SPACE_CODE_LENGTH = 2  # a Sig of [IIT_ANYPTR, space]


class Slot(Struct, frozen=True, cache_hash=True):
    """One type of a signature: `fixed`, or chosen by the caller (`any`), or made by `rule` from another."""

    fixed: IrType | None = None  # beside a rule, the element type that it takes
    any: str = ""
    rule: str = ""
    number: int = 0  # which of the caller's types the rule starts from
    space: int = 0  # of a pointer that the rule makes


def _scaled(base: IrType, times: int, over: int) -> IrType | None:
    scalar = ir_types.resized(base.scalar, base.scalar.bits * times // over)
    return scalar and base.with_scalar(scalar)


def _recounted(base: IrType | None, times: int, over: int) -> IrType | None:
    if base is None or base.element is None or base.count * times % over:
        return None
    return ir_types.vector(base.element, base.count * times // over, base.is_scalable)


@dataclass(frozen=True)
class _Rule:
    words: str
    apply: Callable[[IrType, Slot, bool], IrType | None]  # takes the base, the slot and typed_pointers
    is_mangled: bool = False  # the caller chooses its address space, so the name has a suffix for it


def _pointer_to(pointee: IrType, typed_pointers: bool) -> IrType:
    return ir_types.pointer(0, pointee if typed_pointers else None)


_RULES = {
    "LLVMMatchType": _Rule("{T}", lambda base, _, __: base),
    "LLVMExtendedType": _Rule("{T} with elements twice as wide", lambda base, _, __: _scaled(base, 2, 1)),
    "LLVMTruncatedType": _Rule("{T} with elements half as wide", lambda base, _, __: _scaled(base, 1, 2)),
    "LLVMScalarOrSameVectorWidth": _Rule(
        "{E} for each element of {T}", lambda base, slot, _: base.with_scalar(slot.fixed or base.scalar)
    ),
    "LLVMVectorElementType": _Rule("element of {T}", lambda base, _, __: base.element),
    "LLVMHalfElementsVectorType": _Rule("half of {T}", lambda base, _, __: _recounted(base, 1, 2)),
    "LLVMSubdivide2VectorType": _Rule(
        "{T} with each element split in 2", lambda base, _, __: _recounted(_scaled(base, 1, 2), 2, 1)
    ),
    "LLVMSubdivide4VectorType": _Rule(
        "{T} with each element split in 4", lambda base, _, __: _recounted(_scaled(base, 1, 4), 4, 1)
    ),
    "LLVMVectorOfBitcastsToInt": _Rule(
        "{T} as integers",
        lambda base, _, __: (
            base.with_scalar(ir_types.integer(base.scalar.bits)) if base.scalar.bits else None
        ),
    ),
    "LLVMPointerTo": _Rule(
        "pointer to {T}", lambda base, slot, typed: ir_types.pointer(slot.space, base if typed else None)
    ),
    "LLVMPointerToElt": _Rule(
        "pointer to an element of {T}", lambda b, _, typed: _pointer_to(b.scalar, typed)
    ),
    "LLVMAnyPointerToElt": _Rule(
        "pointer in any address space to an element of {T}",
        lambda base, _, typed: _pointer_to(base.scalar, typed),
        is_mangled=True,
    ),
    "LLVMVectorOfAnyPointersToElt": _Rule(
        "pointer for each element of {T}",
        lambda base, _, typed: base.with_scalar(_pointer_to(base.scalar, typed)),
        is_mangled=True,
    ),
}


class Instance(Struct, frozen=True):
    types: tuple[IrType, ...]  # the results', then the arguments'
    suffix: str  # of the name, with its dots
    chosen: tuple[IrType, ...]


class TypeReader:
    def __init__(self, records: RecordSet, typed_pointers: bool) -> None:
        self._records = records
        self.typed_pointers = typed_pointers
        self._slots: dict[str, Slot] = {}

    def slots(self, intrinsic: Record, field: str) -> tuple[Slot, ...]:
        return tuple(self._slots.get(name) or self._slot(name) for name in intrinsic.refs(field))

    def _slot(self, name: str) -> Slot:
        record = self._records[name]
        value_type = record.ref("VT") or ""
        value_type = _ANY_TYPES_BY_NEWER_NAME.get(value_type, value_type)
        if "LLVMMatchType" in record.classes:
            slot = Slot(self._element(record), rule=record.classes[-1], number=record.integer("Number") or 0)
        elif value_type in ANY_TYPES:
            slot = Slot(any=value_type)
        elif value_type == "iPTR":
            slot = self._pointer(record)
        elif value_type in _REFERENCE_SPACES:
            slot = Slot(ir_types.named(f"p{_REFERENCE_SPACES[value_type]}", self.typed_pointers))
        else:
            slot = Slot(ir_types.named(value_type))
        self._slots[name] = slot
        return slot

    def _pointer(self, record: Record) -> Slot:
        name, space = record.ref("ElTy"), _address_space(record)
        pointee = self._slot(name) if name and self.typed_pointers else Slot()
        if pointee.rule:
            return Slot(rule="LLVMPointerTo", number=pointee.number, space=space)
        return Slot(ir_types.pointer(space, pointee.fixed))

    def _element(self, record: Record) -> IrType | None:
        """From LLVM 17 the record keeps its element type only as the tail of its encoded signature."""
        if name := record.ref("ElTy"):
            return ir_types.named(name)
        code = record.items("Sig")[2:]
        if not code or "LLVMScalarOrSameVectorWidth" not in record.classes:
            return None
        plain = (other for other in self._records.of_class("LLVMType") if other.items("Sig") == code)
        return next((self._slot(other.name).fixed for other in plain), None)


def _address_space(record: Record) -> int:
    code = record.items("Sig")
    if len(code) == _POINTER_SPACE_CODE_LENGTH and isinstance(code[1], int):
        return code[1]
    return record.integer("AddrSpace") or 0


def is_mangled(slot: Slot) -> bool:
    return bool(slot.any) or (slot.rule in _RULES and _RULES[slot.rule].is_mangled)


def describe(slots: Sequence[Slot]) -> list[str]:
    """Each type in general, where those that the caller chooses are T0, T1 and so on."""
    words, chosen = [], 0
    for slot in slots:
        if slot.any:
            words.append(f"T{chosen}")
            chosen += 1
        elif slot.rule:
            template = _RULES[slot.rule].words if slot.rule in _RULES else f"{slot.rule}<{{T}}>"
            words.append(template.format(T=f"T{slot.number}", E=slot.fixed.text if slot.fixed else "one"))
        else:
            words.append(slot.fixed.text if slot.fixed else "?")
    return words


def instantiate(slots: Sequence[Slot], chosen: Sequence[IrType], typed_pointers: bool) -> Instance | None:
    """None where the chosen types do not fit the signature, or it has a type that is not known here."""
    types, remaining = [], iter(chosen)
    for slot in slots:
        found = slot.fixed
        if slot.any:
            found = next(remaining, None)
            found = found if found and _accepts(slot.any, found) else None
        elif slot.rule:
            if slot.rule not in _RULES or slot.number >= len(chosen):
                return None
            base = chosen[slot.number]
            found = _RULES[slot.rule].apply(base, slot, typed_pointers)
        if found is None:
            return None
        types.append(found)
    suffix = "".join(f".{found.suffix}" for slot, found in zip(slots, types, strict=True) if is_mangled(slot))
    return Instance(tuple(types), suffix, tuple(chosen))


def _accepts(any_type: str, found: IrType) -> bool:
    return {
        "iAny": found.scalar.kind == "integer",
        "fAny": found.scalar.kind == "float",
        "vAny": found.kind == "vector",
        "iPTRAny": found.kind == "pointer",
    }.get(any_type, found.kind != "other")
