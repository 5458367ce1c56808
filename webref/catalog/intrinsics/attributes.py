"""An intrinsic's IntrinsicProperty records, in plain words."""

from collections import defaultdict
from dataclasses import dataclass, field

from webref.model.intrinsics.intrinsic import Attribute
from webref.model.records.record import Record, RecordSet

_OF_FUNCTION = {
    "Commutative": ("commutative", "its first two arguments can be swapped"),
    "IntrCold": ("cold", "rarely called"),
    "IntrConvergent": (
        "convergent",
        "threads run it together, so it cannot be moved where a different set of them would",
    ),
    "IntrHasSideEffects": ("side effects", "has effects other than on memory, so it stays even if unused"),
    "IntrNoCallback": ("nocallback", "never calls back into the module"),
    "IntrNoCreateUndefOrPoison": ("nocreateundeforpoison", "gives undef or poison only if it is given one"),
    "IntrNoDuplicate": ("noduplicate", "a call cannot be duplicated"),
    "IntrNoFree": ("nofree", "frees no memory"),
    "IntrNoMerge": ("nomerge", "calls cannot be merged"),
    "IntrNoReturn": ("noreturn", "never returns"),
    "IntrNoSync": ("nosync", "does not synchronise with other threads"),
    "IntrSpeculatable": ("speculatable", "safe to run even where its result is not needed"),
    "IntrStrictFP": ("strictfp", "depends on the floating-point environment"),
    "IntrTriviallyScalarizable": ("scalarizable", "on vectors, it works on each element alone"),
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
# From LLVM 22 these classes list all that an intrinsic may read, or write.
_LIMITS = {"IntrRead": "reads", "IntrWrite": "writes"}
_LOCATIONS = {
    "ArgMem": "memory that its pointer arguments point to",
    "InaccessibleMem": "memory that the module cannot reach",
}
_ANY_ACCESS = "reads and writes"
RESULT = -1  # stands for an argument's position


@dataclass(frozen=True)
class Properties:
    access: str  # none, reads, writes, or both
    memory: str  # a sentence
    of_function: tuple[Attribute, ...]
    of_argument: dict[int, tuple[Attribute, ...]]  # by position, from 0
    names: dict[int, str] = field(default_factory=dict)  # of the arguments that an ArgInfo names
    least: dict[int, int] = field(default_factory=dict)  # of the arguments whose Range leaves out 0
    unknown: tuple[str, ...] = ()  # the properties, or their classes, that webref does not know

    def is_constant(self, position: int) -> bool:
        return any(attribute.name == "immarg" for attribute in self.of_argument.get(position, ()))


def read_properties(records: RecordSet, intrinsic: Record) -> Properties:
    listed = [records[name] for name in dict.fromkeys(intrinsic.refs("IntrProperties"))]
    by_position = [(number - 1, each) for each in listed if (number := each.integer("ArgNo")) is not None]
    of_argument: dict[int, tuple[Attribute, ...]] = defaultdict(tuple)
    for position, record in by_position:
        of_argument[position] += () if _kind(record) == "ArgInfo" else (_of_argument(record),)
    whole = [record for record in listed if "ArgNo" not in record.layout]
    others = [record for record in whole if _kind(record) not in _ACCESS | _REGIONS | _LIMITS]
    unknown = tuple(_kind(record) for record in others if record.name not in _OF_FUNCTION)
    unknown_of_arguments = {_kind(record) for _, record in by_position} - {*_OF_ARGUMENT, "ArgInfo"}
    return Properties(
        *_memory_effects(whole, unknown),
        of_function=(
            *(Attribute(*_OF_FUNCTION.get(each.name, (each.label or each.name, ""))) for each in others),
            *_defaults(records, intrinsic),
        ),
        of_argument=dict(of_argument),
        names={at: name for at, record in by_position if (name := _stated_name(records, record))},
        least={at: least for at, record in by_position if (least := _least(record))},
        unknown=(*unknown, *sorted(unknown_of_arguments)),
    )


def _kind(record: Record) -> str:
    return record.classes[-1] if len(record.classes) > 1 else record.name


def _defaults(records: RecordSet, intrinsic: Record) -> list[Attribute]:
    if intrinsic.integer("DisableDefaultAttributes") != 0:
        return []
    listed = intrinsic.refs("IntrProperties")
    defaults = (record.name for record in records.of_class("IntrinsicProperty") if record.flag("IsDefault"))
    added = (_OF_FUNCTION.get(name, (name, "")) for name in defaults if name not in listed)
    return [Attribute(name, meaning, is_default=True) for name, meaning in added]


def _stated_name(records: RecordSet, record: Record) -> str:
    parts = (records[name] for name in record.refs("Properties"))
    return next((part.string("Name") for part in parts if "ArgName" in part.classes), "")


def _least(record: Record) -> int:
    lower, upper = record.integer("Lower") or 0, record.integer("Upper") or 0
    return 0 if lower <= 0 < upper else lower


def _memory_effects(listed: list[Record], unknown: tuple[str, ...]) -> tuple[str, str]:
    """The kind of access, and all that is known of it in sentences."""
    kinds = {_kind(record): record for record in listed}
    access = next((words for name, words in _ACCESS.items() if name in kinds), _ANY_ACCESS)
    region = next((words for name, words in _REGIONS.items() if name in kinds), "memory")
    limits = {verb: kinds[name].refs("MemLoc") for name, verb in _LIMITS.items() if name in kinds}
    is_unlimited = access == _ANY_ACCESS and region == "memory"
    if is_unlimited and unknown and not limits:
        return "unknown", f"Its use of memory is unknown, as webref cannot read {unknown[0]}."
    verbs = [verb for verb in _LIMITS.values() if verb in access and limits.get(verb) != []]
    access = " and ".join(verbs) or "none"
    sentences = [
        f"It {verb} only {' or '.join(_LOCATIONS.get(name, name) for name in limits[verb])}."
        for verb in verbs
        if verb in limits
    ]
    return access, " ".join(
        [_memory(access, region, "IntrHasSideEffects" in kinds, bool(sentences)), *sentences]
    )


def _memory(access: str, region: str, has_side_effects: bool, is_limited: bool) -> str:
    if access == "none":
        also = ", but for its side effects the optimiser assumes that it may" if has_side_effects else ""
        return f"Does not access memory{also}."
    if access == _ANY_ACCESS:
        return f"May read and write {'any memory' if region == 'memory' and not is_limited else region}."
    return f"{access.capitalize()} {region}, and never {'writes' if access == 'reads' else 'reads'}."


def _of_argument(record: Record) -> Attribute:
    kind = _kind(record)
    name, meaning = _OF_ARGUMENT.get(kind, (kind, ""))
    return Attribute(
        name, meaning.format_map(defaultdict(str, {each.name: each.value for each in record.fields()}))
    )
