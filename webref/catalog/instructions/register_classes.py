"""Register classes: their width, their value types, and their members by TableGen's set operators."""

import re
from collections.abc import Iterator
from itertools import chain, zip_longest

from webref.catalog.context import Context
from webref.model.errors import RecordShapeError
from webref.model.instructions.registers import RegisterClassFact
from webref.model.records.record import Record, RecordSet
from webref.model.records.values import Dag, Ref, Value

MAX_SEQUENCE_LENGTH = 100_000

_BY_MODE = "RegClassByHwMode"  # from LLVM 22
_NUMBER_FORMAT = re.compile(r"%[diu]")


def derive(context: Context) -> Iterator[RegisterClassFact]:
    sets = context.shared(RegisterSets)
    for record in chain(*map(context.records.of_class, ("RegisterClass", _BY_MODE))):
        classes = classes_by_mode(context.records, record)
        try:
            members = tuple((name, sets.assembly_name(name)) for name in sets.members(record.name))
        except RecordShapeError:
            members = None
        yield RegisterClassFact(
            unit=context.unit.name,
            name=record.name,
            widths=tuple(sorted({width for each in classes for width in _widths(context.records, each)})),
            value_types=tuple(dict.fromkeys(name for each in classes for name in each.refs("RegTypes"))),
            members=members,
        )


def is_register_class(record: Record) -> bool:
    return "RegisterClass" in record.classes or _BY_MODE in record.classes


def classes_by_mode(records: RecordSet, record: Record) -> list[Record]:
    """The register classes that it stands for in the hardware modes; for a plain one, itself."""
    return [records[name] for name in record.refs("Objects")] if _BY_MODE in record.classes else [record]


def _widths(records: RecordSet, register_class: Record) -> list[int]:
    if by_mode := records.get(register_class.ref("RegInfos")):
        sizes = [records[name].integer("RegSize") for name in by_mode.refs("Objects")]
    elif size := register_class.integer("Size"):
        sizes = [size]
    else:
        types = [name for name in register_class.refs("RegTypes")[:1] if name != "untyped"]
        sizes = [records[name].integer("Size") for name in types]
    return [size for size in sizes if size]


class RegisterSets:
    """Get it with `context.shared`. Raises RecordShapeError for a set that it cannot work out."""

    def __init__(self, context: Context) -> None:
        self._records = context.records
        self._members: dict[str, list[str]] = {}
        self._tuple_names: dict[str, str] = {}

    def members(self, name: str) -> list[str]:
        if name not in self._members:
            self._members[name] = self._expand(self._records.get(name), name)
        return self._members[name]

    def assembly_name(self, register: str) -> str:
        record = self._records.get(register)
        return record.string("AsmName") if record else self._tuple_names[register]

    def tuple_parts(self, tuples: Record) -> Iterator[tuple[str, ...]]:
        return zip(*map(self.evaluate, tuples.items("SubRegs")), strict=False)

    def _expand(self, record: Record | None, name: str) -> list[str]:
        if record is None:
            raise RecordShapeError(f"there is no register {name}")
        if "RegisterClass" in record.classes:
            return self.evaluate(record.value("MemberList"))
        if "CalleeSavedRegs" in record.classes:
            return self.evaluate(record.value("SaveList"))
        if _BY_MODE in record.classes:
            return self.evaluate(record.value("Objects"))
        if "RegisterTuples" not in record.classes:
            return [name]
        # Tuples are no records: tblgen makes them, and names each after its parts.
        names = list(map("_".join, self.tuple_parts(record)))
        spelled = chain(record.strings("RegAsmNames"), [""] * len(names))
        self._tuple_names.update(zip(names, spelled, strict=False))
        return names

    def evaluate(self, value: Value) -> list[str]:
        if isinstance(value, Ref):
            return self.members(value.name)
        if isinstance(value, tuple):
            return list(dict.fromkeys(chain.from_iterable(map(self.evaluate, value))))
        if isinstance(value, Dag) and isinstance(value.operator, Ref):
            return self._apply(value.operator.name, value.args)
        raise RecordShapeError(f"{value} is no set")

    def _apply(self, operator: str, args: tuple[Value, ...]) -> list[str]:
        match operator, args:
            case "add", _:
                return self.evaluate(args)
            case (("sub" | "and"), (first, *rest)):
                others = set(self.evaluate(tuple(rest)))
                return [name for name in self.evaluate(first) if (name in others) == (operator == "and")]
            case "interleave", _:
                rows = zip_longest(*map(self.evaluate, args))
                return list(dict.fromkeys(filter(None, chain.from_iterable(rows))))
            case "sequence", (str(pattern), int(first), int(last)):
                return self._sequence(pattern, first, last, 1)
            case "sequence", (str(pattern), int(first), int(last), int(step)):
                return self._sequence(pattern, first, last, step)
            case _, (first, int(count)):
                return _sliced(operator, self.evaluate(first), count)
        raise RecordShapeError(f"{operator} is no set operator")

    def _sequence(self, pattern: str, first: int, last: int, step: int) -> list[str]:
        numbers = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
        if len(numbers) > MAX_SEQUENCE_LENGTH:
            raise RecordShapeError("the sequence is too long")
        names = (_NUMBER_FORMAT.sub(str(number), pattern) for number in numbers)
        return self.evaluate(tuple(map(Ref, names)))


def _sliced(operator: str, names: list[str], count: int) -> list[str]:
    if operator in ("rotl", "rotr"):
        start = (count if operator == "rotl" else -count) % (len(names) or 1)
        return names[start:] + names[:start]
    slices = {"shl": slice(count, None), "trunc": slice(count), "decimate": slice(None, None, count)}
    if operator not in slices:
        raise RecordShapeError(f"{operator} is no set operator")
    return names[slices[operator]]
