"""An intrinsic's IntrinsicProperty records, in plain words."""

from collections import defaultdict
from dataclasses import dataclass

from webref.model.intrinsics import Attribute
from webref.model.records import Record, RecordSet

_OF_FUNCTION = {
    "Commutative": ("commutative", "its first two arguments can be swapped"),
    "IntrCold": ("cold", "rarely called"),
    "IntrConvergent": (
        "convergent",
        "threads run it together, so it cannot be moved where a different set of them would",
    ),
    "IntrHasSideEffects": ("side effects", "has effects other than on memory, so it stays even if unused"),
    "IntrNoCallback": ("nocallback", "never calls back into the module"),
    "IntrNoDuplicate": ("noduplicate", "a call cannot be duplicated"),
    "IntrNoFree": ("nofree", "frees no memory"),
    "IntrNoMerge": ("nomerge", "calls cannot be merged"),
    "IntrNoReturn": ("noreturn", "never returns"),
    "IntrNoSync": ("nosync", "does not synchronise with other threads"),
    "IntrSpeculatable": ("speculatable", "safe to run even where its result is not needed"),
    "IntrStrictFP": ("strictfp", "depends on the floating-point environment"),
    "IntrWillReturn": ("willreturn", "always returns"),
    "Throws": ("throws", "may throw an exception"),
}
_OF_ARGUMENT = {
    "Align": ("align", "aligned to {Align} bytes"),
    "Dereferenceable": ("dereferenceable", "{Bytes} bytes can be read there"),
    "ImmArg": ("immarg", "must be a constant"),
    "NoAlias": ("noalias", "aliases no other pointer"),
    "NoCapture": ("nocapture", "the pointer is not kept"),
    "NonNull": ("nonnull", "never null"),
    "NoUndef": ("noundef", "never undef or poison"),
    "Range": ("range", "at least {Lower} and below {Upper}"),
    "ReadNone": ("readnone", "not dereferenced"),
    "ReadOnly": ("readonly", "only read through"),
    "Returned": ("returned", "is also the result"),
    "WriteOnly": ("writeonly", "only written through"),
}
_ACCESS = {"IntrNoMem": "none", "IntrReadMem": "reads", "IntrWriteMem": "writes"}
_REGIONS = {
    "IntrArgMemOnly": "only memory that its pointer arguments point to",
    "IntrInaccessibleMemOnly": "only memory that the module cannot reach",
    "IntrInaccessibleMemOrArgMemOnly": "only memory that its arguments point to or the module cannot reach",
}
_ANY_ACCESS = "reads and writes"
RESULT = -1  # stands for an argument's position


@dataclass(frozen=True)
class Properties:
    access: str  # none, reads, writes, or both
    memory: str  # a sentence
    of_function: tuple[Attribute, ...]
    of_argument: dict[int, tuple[Attribute, ...]]  # by position, from 0

    def is_constant(self, position: int) -> bool:
        return any(attribute.name == "immarg" for attribute in self.of_argument.get(position, ()))


def read_properties(records: RecordSet, intrinsic: Record) -> Properties:
    listed = dict.fromkeys(intrinsic.refs("IntrProperties"))
    of_function: list[Attribute] = []
    of_argument: dict[int, tuple[Attribute, ...]] = defaultdict(tuple)
    for name in listed:
        record = records[name]
        if (number := record.integer("ArgNo")) is not None:
            of_argument[number - 1] += (_of_argument(record),)
        elif name not in _ACCESS and name not in _REGIONS:
            of_function.append(Attribute(*_OF_FUNCTION.get(name, (record.label or name, ""))))
    if intrinsic.integer("DisableDefaultAttributes") == 0:
        defaults = (
            record.name for record in records.of_class("IntrinsicProperty") if record.flag("IsDefault")
        )
        added = (_OF_FUNCTION.get(name, (name, "")) for name in defaults if name not in listed)
        of_function += (Attribute(name, meaning, is_default=True) for name, meaning in added)
    access = next((words for name, words in _ACCESS.items() if name in listed), _ANY_ACCESS)
    region = next((words for name, words in _REGIONS.items() if name in listed), "memory")
    return Properties(
        access, _memory(access, region, "IntrHasSideEffects" in listed), tuple(of_function), dict(of_argument)
    )


def _memory(access: str, region: str, has_side_effects: bool) -> str:
    if access == "none":
        also = ", but for its side effects the optimiser assumes that it may" if has_side_effects else ""
        return f"Does not access memory{also}."
    if access == _ANY_ACCESS:
        return f"May read and write {'any memory' if region == 'memory' else region}."
    return f"{access.capitalize()} {region}, and never {'writes' if access == 'reads' else 'reads'}."


def _of_argument(record: Record) -> Attribute:
    kind = record.classes[-1]
    name, meaning = _OF_ARGUMENT.get(kind, (kind, ""))
    return Attribute(
        name, meaning.format_map(defaultdict(str, {field.name: field.value for field in record.fields()}))
    )
