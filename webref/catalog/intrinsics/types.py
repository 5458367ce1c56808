"""An intrinsic's signature from its LLVMType records: in general, and with its overloaded types filled in."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from webref.catalog.intrinsics import ir_types
from webref.catalog.intrinsics.dependent_types import DEPENDENT_TYPES
from webref.catalog.intrinsics.ir_types import IrType
from webref.catalog.intrinsics.slots import ANY_TYPES, Slot
from webref.model.records.record import Record, RecordSet

# From LLVM 23, by the constraints on the elements and on the shape. The VT no longer tells.
_CONSTRAINED = {
    ("None", "None"): ("Any", ""),
    ("None", "Vector"): ("vAny", ""),
    ("Integer", "None"): ("iAny", ""),
    ("Integer", "Scalar"): ("iAny", "Scalar"),
    ("Integer", "Vector"): ("iAny", "Vector"),
    ("Float", "None"): ("fAny", ""),
    ("Float", "Scalar"): ("fAny", "Scalar"),
    ("Float", "Vector"): ("fAny", "Vector"),
    ("Pointer", "Scalar"): ("iPTRAny", ""),
    ("Pointer", "Vector"): ("iPTRAny", "Vector"),
}
_ANY_TYPES_BY_NEWER_NAME = {"pAny": "iPTRAny"}
_ANY_CLASSES = {"LLVMType", "LLVMAnyType", "LLVMAnyPointerType"}
_PLAIN_CLASSES = ("LLVMType", "LLVMQualPointerType")
_REFERENCE_SPACES = {"externref": 10, "funcref": 20}
_POINTER_SPACE_CODE_LENGTH = 2  # a Sig of [IIT_ANYPTR, space]
_FIRST_WITHOUT_MMX = 20
_FIRST_WITH_REFERENCE_TYPES = 23


class Instance(Struct, frozen=True):
    types: tuple[IrType, ...]  # the results', then the arguments'
    suffix: str  # of the name, with its dots
    chosen: tuple[IrType, ...]


class TypeReader:
    def __init__(self, records: RecordSet, typed_pointers: bool, major: int) -> None:
        self._records = records
        self.typed_pointers = typed_pointers
        self._major = major
        self._slots: dict[str, Slot] = {}

    def slots(self, intrinsic: Record, field: str) -> tuple[Slot, ...]:
        slots = tuple(map(self._slot, intrinsic.refs(field)))
        if "LLVMDependentType" not in self._records.classes:
            return slots
        # An OverloadIndex also counts the dependent types that have a suffix in the name.
        every = map(self._slot, (*intrinsic.refs("RetTypes"), *intrinsic.refs("ParamTypes")))
        chosen = [bool(slot.any) for slot in every if is_mangled(slot)]
        return tuple(replace(slot, number=sum(chosen[: slot.number])) for slot in slots)

    def _slot(self, name: str) -> Slot:
        if name not in self._slots:
            record = self._records[name]
            self._slots[name] = self._read(record) or Slot(unknown=_called(record))
        return self._slots[name]

    def _read(self, record: Record) -> Slot | None:
        value_type = record.ref("VT") or ""
        value_type = _ANY_TYPES_BY_NEWER_NAME.get(value_type, value_type)
        if value_type == "OtherVT" and len(record.classes) > 1:
            return self._dependent(record)
        if value_type in ANY_TYPES:
            return self._overloaded(record, value_type) if _ANY_CLASSES.issuperset(record.classes) else None
        if not self._has_plain_encoding(record):
            return None
        if value_type == "iPTR":
            return self._pointer(record)
        if value_type == "exnref" and record.value("Sig") == ():
            return Slot(dropped=value_type)
        fixed = self._fixed(value_type)
        return Slot(fixed) if fixed else None

    def _has_plain_encoding(self, record: Record) -> bool:
        code = record.field("Sig")
        bases = (self._records.classes[name] for name in _PLAIN_CLASSES if name in record.classes)
        return code is None or any((own := base.field("Sig")) and own.place == code.place for base in bases)

    def _fixed(self, value_type: str) -> IrType | None:
        if value_type == "x86mmx" and self._major >= _FIRST_WITHOUT_MMX:
            return ir_types.named("v1i64")
        if value_type not in _REFERENCE_SPACES:
            return ir_types.named(value_type)
        if self._major >= _FIRST_WITH_REFERENCE_TYPES:
            return IrType("other", f'target("wasm.{value_type}")', value_type)
        return ir_types.named(f"p{_REFERENCE_SPACES[value_type]}", self.typed_pointers)

    def _overloaded(self, record: Record, value_type: str) -> Slot | None:
        elements, shapes = (self._records.get(f"AnyKind{each}Constraint") for each in ("Element", "Vector"))
        if elements is None or shapes is None:
            return Slot(any=value_type)
        match record.items("Sig"):
            case (_, _, int(packed)):
                found = _CONSTRAINED.get((_member(elements, packed & 0xF), _member(shapes, packed >> 4)))
                return Slot(any=found[0], shape=found[1]) if found else None
        return None

    def _dependent(self, record: Record) -> Slot | None:
        rule = record.classes[-1]
        number = record.integer("OverloadIndex" if "OverloadIndex" in record.layout else "Number")
        if rule not in DEPENDENT_TYPES or number is None:
            return None
        match rule, record.items("Sig"):
            case "LLVMOneNthElementsVectorType", code:
                parts = code[2] if len(code) == 3 else None
                return (
                    Slot(rule=rule, number=number, parts=parts) if isinstance(parts, int) and parts else None
                )
            case "LLVMScalarOrSameVectorWidth", code:
                element = self._element(record.ref("ElTy"), code[2:])
                if element == Slot(rule="LLVMVectorElementType", number=number):
                    return Slot(rule="LLVMMatchType", number=number)
                return Slot(element.fixed, rule=rule, number=number) if element.fixed else None
        return Slot(rule=rule, number=number)

    def _element(self, value_type: str | None, code: tuple[object, ...]) -> Slot:
        """From LLVM 17 the record keeps its element type only as the tail of its encoded signature."""
        if value_type:
            return Slot(ir_types.named(value_type))
        plain = (other for other in self._records.of_class("LLVMType") if code and other.items("Sig") == code)
        return next((self._slot(other.name) for other in plain), Slot())

    def _pointer(self, record: Record) -> Slot:
        name, space = record.ref("ElTy"), _address_space(record)
        pointee = self._slot(name) if name and self.typed_pointers else Slot()
        if pointee.rule:
            return Slot(rule="LLVMPointerTo", number=pointee.number, space=space)
        return Slot(ir_types.pointer(space, pointee.fixed))


def _called(record: Record) -> str:
    return record.classes[-1] if len(record.classes) > 1 else record.ref("VT") or record.name


def _member(enumeration: Record, number: int) -> str:
    return next((name for name in enumeration.layout if enumeration.integer(name) == number), "")


def _address_space(record: Record) -> int:
    code = record.items("Sig")
    if len(code) == _POINTER_SPACE_CODE_LENGTH and isinstance(code[1], int):
        return code[1]
    return record.integer("AddrSpace") or 0


def is_mangled(slot: Slot) -> bool:
    return bool(slot.any) or (bool(slot.rule) and DEPENDENT_TYPES[slot.rule].is_mangled)


def describe(slots: Sequence[Slot]) -> list[str]:
    """Each type in general, where those that the caller chooses are T0, T1 and so on."""
    words, chosen = [], 0
    # A type that is not known may be one of the caller's, so that the others cannot be numbered.
    is_numbered = not any(slot.unknown for slot in slots)
    for slot in slots:
        if slot.fixed and not slot.rule:
            words.append(slot.fixed.text)
        elif slot.dropped or not is_numbered:
            words.append(slot.dropped or "?")
        elif slot.any:
            words.append(f"T{chosen}")
            chosen += 1
        else:
            element = slot.fixed.text if slot.fixed else ""
            words.append(
                DEPENDENT_TYPES[slot.rule].words.format(T=f"T{slot.number}", E=element, N=slot.parts)
            )
    return words


def instantiate(slots: Sequence[Slot], chosen: Sequence[IrType], typed_pointers: bool) -> Instance | None:
    """None where the chosen types do not fit the signature, or it has a type that is not known here."""
    types, remaining = [], iter(chosen)
    for slot in slots:
        found = slot.fixed
        if slot.any:
            found = next(remaining, None)
            found = found if found and _accepts(slot, found) else None
        elif slot.rule:
            if slot.number >= len(chosen):
                return None
            found = DEPENDENT_TYPES[slot.rule].apply(chosen[slot.number], slot, typed_pointers)
        if found is None:
            return None
        types.append(found)
    suffix = "".join(f".{found.suffix}" for slot, found in zip(slots, types, strict=True) if is_mangled(slot))
    return Instance(tuple(types), suffix, tuple(chosen))


def _accepts(slot: Slot, found: IrType) -> bool:
    if slot.shape and (found.kind == "vector") != (slot.shape == "Vector"):
        return False
    return {
        "iAny": found.scalar.kind == "integer",
        "fAny": found.scalar.kind == "float",
        "vAny": found.kind == "vector",
        "iPTRAny": (found.scalar if slot.shape else found).kind == "pointer",
    }.get(slot.any, found.kind != "other")
