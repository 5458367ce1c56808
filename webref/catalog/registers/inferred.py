"""The classes that llvm-tblgen infers, and which class is a subclass of which."""

import re
from collections.abc import Iterator, Mapping, Sequence

from webref.catalog.registers.register_file import class_entry
from webref.model.errors import RecordShapeError
from webref.model.facts import Finding
from webref.model.registers.register_file import InferredClasses, RegisterClass, RegisterFile, as_runs
from webref.sources.register_info import Block

_JOINT = re.compile(r"_(?:with|and)_")


def inferred_classes(file: RegisterFile, blocks: Sequence[Block]) -> Iterator[Finding]:
    numbers = {register.name: number for number, register in enumerate(file.registers)}
    declared = {each.name: each for each in file.classes}
    positions = {block.name: at for at, block in enumerate(blocks)}
    known = dict(declared)
    for block in blocks:
        if block.name in declared:
            continue
        base, members = _base(block.name, declared), block.words("Regs")
        if unknown := [name for name in members if name not in numbers]:
            raise RecordShapeError(f"{block.name} holds {unknown[0]}, which no record makes")
        # As in tblgen, it has the types of its nearest superclass, and better of an allocatable one.
        above = [known[name] for name in reversed(block.words("SuperClasses")) if name in known] or [base]
        known[block.name] = RegisterClass(
            name=block.name,
            members=as_runs(sorted(map(numbers.__getitem__, members))),
            sizes=base.sizes,
            value_types=max(above, key=lambda each: each.is_allocatable).value_types,
            is_allocatable=block.words("Allocatable") != ["0"],
            place=base.place,
            inferred_from=base.name,
        )
    inferred = [each for each in known.values() if each.inferred_from]
    subclasses = [as_runs(positions[name] for name in block.words("SubClasses")) for block in blocks]
    yield InferredClasses(
        unit=file.unit, name="", classes=inferred, names=[*positions], subclasses=subclasses
    )
    yield from (class_entry(file.unit, each) for each in inferred)


def _base(name: str, declared: Mapping[str, RegisterClass]) -> RegisterClass:
    """tblgen names a class after the one whose sizes it gets: `A_with_sub0_in_B`, `A_and_B`."""
    starts = [name[: joint.start()] for joint in _JOINT.finditer(name)]
    found = next((declared[start] for start in reversed(starts) if start in declared), None)
    if found is None:
        raise RecordShapeError(f"the class {name} is named after no record")
    return found
