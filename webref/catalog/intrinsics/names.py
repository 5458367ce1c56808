"""Which records are intrinsics, what each is called in IR, and which target it belongs to."""

from collections import Counter
from collections.abc import Collection, Sequence

from webref.catalog.context import Context
from webref.model.intrinsics.intrinsic import Quote
from webref.model.places import Place
from webref.model.records.record import Record
from webref.model.source.corpus import Unit

_SMALLEST_FAMILY = 2


def ir_name(record: Record) -> str:
    return record.string("LLVMName") or "llvm." + record.name.removeprefix("int_").replace("_", ".")


def ir_names(context: Context) -> dict[str, str]:
    """Each intrinsic's name in IR, by its record's. Use it through `context.shared`."""
    return {record.name: ir_name(record) for record in context.records.of_class("Intrinsic")}


def unit_of(prefix: str, units: Sequence[Unit]) -> Unit | None:
    """The indexed unit that a TargetPrefix stands for."""
    targets = sorted((unit for unit in units if unit.target), key=lambda unit: unit.name != unit.known_as)
    owners = (unit for unit in targets if prefix in (unit.known_target.intrinsic_prefix, unit.name.lower()))
    return next(owners, None) if prefix else None


def host_unit(context: Context) -> Unit:
    """The unit that its target's folder is named after, as AMDGPU is for R600; or else itself."""
    return next((unit for unit in context.units if unit.name == context.unit.target), context.unit)


def named_builtin(record: Record) -> Quote | None:
    """What its ClangBuiltin says, which was GCCBuiltin before LLVM 15, or else its MSBuiltin."""
    names = (record.string(f"{kind}BuiltinName") for kind in ("Clang", "GCC", "MS"))
    first = record.origin[0]
    return next((Quote(name, Place(first.path, first.line)) for name in names if name), None)


def some_of(names: Sequence[str]) -> str:
    """For a notice."""
    return names[0] + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")


def families(prefixes: dict[str, str]) -> dict[str, str]:
    """Takes each name's TargetPrefix. A family is the first two words after it, or else the first one,
    that another intrinsic shares."""
    stems = {name: _stems(name, prefix) for name, prefix in prefixes.items()}
    sizes = Counter(stem for own in stems.values() for stem in own)
    return {
        name: next((stem for stem in own if sizes[stem] >= _SMALLEST_FAMILY), "")
        for name, own in stems.items()
    }


def _stems(name: str, prefix: str) -> Collection[str]:
    words, start = name.split("."), 2 if prefix else 1
    return dict.fromkeys(".".join(words[: start + length]) for length in (2, 1))
