"""The kinds of entry, and how each is addressed, ranked and exported.

Snapshots store a kind by its name, so a row can go anywhere. Lists, and ties in search, follow this order.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

EntryKind: TypeAlias = Literal[
    "intrinsic",
    "opcode",
    "opencl",
    "builtin",
    "c-intrinsic",
    "ir",
    "encoding",
    "processor",
    "feature",
    "table",
    "node",
    "term",
    "pass",
    "option",
    "register-class",
    "calling-convention",
    "constraint",
    "modifier",
    "register",
    "class",
    "multiclass",
    "record",
    "symbol",
    "file",
]


@dataclass(frozen=True)
class Kind:
    title: str
    # Search puts operations first, then the other reference pages, then what those are made from.
    standing: Literal["operation", "reference", "material"]
    has_unit: bool = True  # in its URL; without one, its names are unique in a snapshot
    has_list: bool = True
    is_shared: bool = False  # one search result stands for its copies in all units
    # People land on these. The other kinds are too many for a file each, and an export packs them.
    is_exported_as_file: bool = False

    @property
    def is_reference(self) -> bool:
        return self.standing != "material"


KINDS: dict[EntryKind, Kind] = {
    "intrinsic": Kind("Intrinsics", "operation", has_unit=False, is_exported_as_file=True),
    "opcode": Kind("Opcodes", "operation"),
    "opencl": Kind("OpenCL builtins", "operation", has_unit=False, is_exported_as_file=True),
    "builtin": Kind("Clang builtins", "operation", has_unit=False, is_shared=True, is_exported_as_file=True),
    "ir": Kind("IR instructions", "operation", has_unit=False, is_exported_as_file=True),
    "c-intrinsic": Kind("C intrinsics", "operation", has_unit=False, is_shared=True),
    "encoding": Kind("Encodings", "reference", is_exported_as_file=True),
    "processor": Kind("Processors", "reference", is_exported_as_file=True),
    "feature": Kind("Features", "reference", is_exported_as_file=True),
    "table": Kind("Tables", "reference", is_exported_as_file=True),
    "node": Kind("DAG nodes and generic opcodes", "reference", is_shared=True),
    "term": Kind("Terms of the manuals", "reference", has_unit=False),
    "pass": Kind("Passes", "reference", has_unit=False),
    "option": Kind("Options of llc", "reference", has_unit=False),
    "register-class": Kind("Register classes", "reference"),
    "calling-convention": Kind("Calling conventions", "reference"),
    "constraint": Kind("Constraints of inline assembly", "reference"),
    "modifier": Kind("Modifiers of inline assembly", "reference"),
    "register": Kind("Registers", "material"),  # thousands, which would bury what merely starts alike
    "class": Kind("Classes", "material", is_shared=True),
    "multiclass": Kind("Multiclasses", "material", is_shared=True),
    "record": Kind("Records", "material", is_shared=True),
    "symbol": Kind("Symbols", "material", has_unit=False, has_list=False),
    "file": Kind("Files", "material", has_unit=False, has_list=False),
}

ENTRY_KINDS = tuple(KINDS)
KIND_TITLES = {name: kind.title for name, kind in KINDS.items()}
LISTED_KINDS = tuple(name for name, kind in KINDS.items() if kind.has_list)
REFERENCE_KINDS = frozenset(name for name, kind in KINDS.items() if kind.is_reference)
UNITLESS_KINDS = frozenset(name for name, kind in KINDS.items() if not kind.has_unit)
