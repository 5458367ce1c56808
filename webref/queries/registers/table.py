"""A unit's registers and classes, with the relations between them. Get it with `register_table`."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce

from webref.model.errors import NotFoundError
from webref.model.registers.register_file import (
    InferredClasses,
    Register,
    RegisterClass,
    RegisterFile,
    Runs,
)
from webref.store.snapshot import Snapshot

REGISTER_KINDS = ("register", "register-class", "calling-convention", "constraint", "modifier")

_SIGILS = "$%"


class RegisterTable:
    def __init__(self, snapshot: Snapshot, unit: str) -> None:
        file, inferred = (
            snapshot.facts.get(RegisterFile, unit, ""),
            snapshot.facts.get(InferredClasses, unit, ""),
        )
        self.unit, self.has_inferred = unit, inferred is not None
        self.file = file or RegisterFile(
            unit=unit, name="", registers=[], index_lists=[], index_ranges={}, classes=[]
        )
        self.registers = self.file.registers
        self.numbers = {register.name: number for number, register in enumerate(self.registers)}
        self.classes = {
            each.name: each for each in (*self.file.classes, *(inferred.classes if inferred else ()))
        }
        self.members = {name: _as_bits(each.members) for name, each in self.classes.items()}
        self.widths = self.file.widths()
        names = inferred.names if inferred else []
        self._positions = {name: at for at, name in enumerate(names)}
        self._subclasses = dict(
            zip(names, map(_as_bits, inferred.subclasses if inferred else ()), strict=True)
        )
        self._class_names = {name.lower(): name for name in reversed(self.classes)}
        # Of registers that are spelled alike, the record of that name is meant, or else the first.
        self._spelled = {
            spelling.lower().lstrip(_SIGILS): number
            for number in reversed(range(len(self.registers)))
            for spelling in self.registers[number].spellings
        } | {name.lower(): number for name, number in self.numbers.items()}
        self._wholes: dict[int, list[int]] = defaultdict(list)
        for number, register in enumerate(self.registers):
            for part in register.parts:
                self._wholes[part].append(number)

    def number_of(self, text: str) -> int | None:
        """By its record's name, or as assembly or MIR spells it."""
        return self.numbers.get(text, self._spelled.get("".join(text.split()).lower().lstrip(_SIGILS)))

    def class_called(self, text: str) -> RegisterClass | None:
        """MIR spells a class in lower case."""
        return self.classes.get(text) or self.classes.get(self._class_names.get(text.strip().lower(), ""))

    def named(self, numbers: Iterable[int]) -> list[Register]:
        return [self.registers[number] for number in numbers]

    def wholes(self, number: int) -> list[int]:
        """The registers whose records list it as a part."""
        return self._wholes.get(number, [])

    def subregisters(self, number: int) -> list[int]:
        """Its parts, and theirs. As in tblgen, if they cover it, also any other that some of them cover."""
        found = dict.fromkeys(self.registers[number].parts)
        pending = list(found)
        for each in pending:
            parts = [part for part in self.registers[each].parts if part not in found]
            found.update(dict.fromkeys(parts))
            pending += parts
        for each in pending if self.registers[number].is_covered else ():
            for other in self.wholes(each):
                parts = list(self.registers[other].parts) if self._is_joined(other) else []
                is_new = parts and other != number and other not in found
                if is_new and parts[-1] in found and all(part in found for part in parts):
                    found[other] = None
                    pending.append(other)
        return list(found)

    def superregisters(self, number: int) -> set[int]:
        found, pending = set[int](), [number]
        for each in pending:
            pending += (whole for whole in self.wholes(each) if whole not in found)
            found.update(self.wholes(each))
        if self._is_joined(number):
            having_all = set.intersection(*map(self.superregisters, self.registers[number].parts))
            found.update(each for each in having_all if self.registers[each].is_covered)
        return found - {number}

    def classes_of(self, number: int) -> list[RegisterClass]:
        """The smallest first. A class that only chooses among others by the hardware mode is none."""
        having = (each for each in self.classes.values() if self.members[each.name] >> number & 1)
        return sorted((each for each in having if not each.modes), key=self.count)

    def count(self, register_class: RegisterClass) -> int:
        return self.members[register_class.name].bit_count()

    def subclasses(self, name: str) -> list[RegisterClass]:
        return [each for each in self._others(name) if self._is_subclass(each.name, name)]

    def superclasses(self, name: str) -> list[RegisterClass]:
        return [each for each in self._others(name) if self._is_subclass(name, each.name)]

    def _others(self, name: str) -> list[RegisterClass]:
        others = (each for each in self.classes.values() if each.name != name and not each.modes)
        return [] if self.classes[name].modes else sorted(others, key=lambda each: -self.count(each))

    def _is_subclass(self, name: str, other: str) -> bool:
        """By tblgen's word or, in a snapshot that has not asked it, by its rule."""
        if self.has_inferred:
            return name in self._positions and bool(
                self._subclasses.get(other, 0) >> self._positions[name] & 1
            )
        if self.members[name] & ~self.members[other]:
            return False
        small, large = self.classes[name].sizes[0], self.classes[other].sizes[0]
        if small == large and self.members[name] == self.members[other]:
            return name > other  # whether the reverse holds too depends on the inferred classes
        is_aligned = large.alignment != 0 and small.alignment % large.alignment == 0
        return is_aligned and large.register <= small.register and large.spill <= small.spill

    def _is_joined(self, number: int) -> bool:
        register = self.registers[number]
        return register.is_covered and len(register.parts) > 1


def register_table(snapshot: Snapshot, unit: str) -> RegisterTable:
    """Empty for a unit that has no registers, and in a snapshot from before they were indexed."""
    return snapshot.cached(RegisterTable, snapshot.unit(unit).name)


def has_registers(snapshot: Snapshot, unit: str) -> bool:
    return "register" in snapshot.manifest.counts.get(unit, {})


def require_registers(snapshot: Snapshot, unit: str) -> None:
    """Says how to get them, where the snapshot is too old to have any."""
    if not has_registers(snapshot, unit) and snapshot.records.of_class(unit, "Register", 0, 1)[1]:
        raise NotFoundError(
            f"snapshot {snapshot.name} was made before webref indexed registers, calling conventions and "
            "inline assembly; index its source again"
        )


def _as_bits(runs: Runs) -> int:
    def bits(start: int, stop: int, step: int) -> int:
        return ((1 << stop - start) - 1) // ((1 << step) - 1) << start

    return reduce(int.__or__, (bits(*run) for run in runs), 0)
