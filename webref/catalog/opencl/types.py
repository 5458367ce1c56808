"""The concrete OpenCL C types that a type record of OpenCLBuiltins.td stands for."""

from typing import NamedTuple

from webref.model.intrinsics.opencl import GenericType
from webref.model.records.record import Record, RecordSet

_ACCESS = {"RO": "__read_only", "WO": "__write_only", "RW": "__read_write"}
_ADDRESS_SPACES = ("global", "local", "constant", "generic")


class Concrete(NamedTuple):
    spelling: str
    extensions: tuple[str, ...]


class Expansion(NamedTuple):
    written: str  # with the generic type's name, if it has one
    generic: GenericType | None
    choices: list[Concrete]  # element types vary fastest


def extensions_of(records: RecordSet, record: Record) -> tuple[str, ...]:
    extension = records.get(record.ref("Extension"))
    return tuple(extension.string("ExtName").split()) if extension else ()


def expand_type(records: RecordSet, record: Record) -> Expansion:
    """A pointer to a generic type, or a qualified one, keeps no more of it than its name."""
    name = record.string("Name")
    generic = record if "GenericType" in record.classes else records.get(name)
    if generic is None or "GenericType" not in generic.classes:
        spelling = _spell(record, name, record.integer("VecWidth") or 1)
        return Expansion(spelling, None, [Concrete(spelling, extensions_of(records, record))])
    elements = [records[element] for element in records[generic.ref("TypeList") or ""].refs("List")]
    widths = tuple(w for w in records[generic.ref("VectorList") or ""].items("List") if isinstance(w, int))
    choices = [
        Concrete(_spell(record, element.string("Name"), width), extensions_of(records, element))
        for width in widths
        for element in elements
    ]
    names = tuple(element.string("Name") for element in elements)
    return Expansion(_spell(record, name, 1), GenericType(name, names, widths, generic.place), choices)


def _spell(qualified: Record, name: str, width: int) -> str:
    is_pointer = qualified.flag("IsPointer")
    space = qualified.string("AddrSpace").rpartition("_")[2]
    words = (
        qualified.flag("IsConst") and "const",
        qualified.flag("IsVolatile") and "volatile",
        is_pointer and f"__{space if space in _ADDRESS_SPACES else 'private'}",
        _ACCESS.get(qualified.string("AccessQualifier")),
        f"{name}{width}" if width > 1 else name,
        is_pointer and "*",
    )
    return " ".join(word for word in words if word)
