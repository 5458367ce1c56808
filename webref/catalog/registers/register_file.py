"""The registers, with the tuples that tblgen makes, and the classes that records hold."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, chain

from webref.catalog.context import Context
from webref.catalog.instructions.register_classes import RegisterSets, classes_by_mode
from webref.catalog.processors.availability import Availability
from webref.catalog.registers.remarks import Remarks
from webref.model.errors import RecordShapeError
from webref.model.facts import Entry, Finding
from webref.model.records.record import Record, RecordSet
from webref.model.registers.register_file import (
    Mode,
    Register,
    RegisterClass,
    RegisterFile,
    Size,
    as_runs,
    in_runs,
    name_shape,
)

# The narrowest tuples get entries, up to this many. Search reaches the others through their first register.
MOST_TUPLE_ENTRIES = 4_500

_DEFAULTS = "/Target.td"


def derive(context: Context) -> Iterator[Finding]:
    if not context.records.of_class("Register"):
        return
    file = _Reader(context).file()
    yield file
    yield from _register_entries(file)
    yield from (class_entry(file.unit, each) for each in file.classes)


def class_entry(unit: str, register_class: RegisterClass) -> Entry:
    name, widths, count = register_class.name, register_class.widths, len([*in_runs(register_class.members)])
    sized = f" of {' or '.join(map(str, widths))} bit{'s' * (widths != (1,))}" if widths else ""
    choices = dict.fromkeys(mode.register_class for mode in register_class.modes)
    return Entry(
        kind="register-class",
        unit=unit,
        name=name,
        summary=" or ".join(choices) or f"{count:,} register{'s' * (count != 1)}{sized}",
        description=register_class.comment.text if register_class.comment else "",
        variants=() if register_class.inferred_from else (name,),
        facets={"bits": tuple(map(str, widths))},
        part_of=register_class.inferred_from,
    )


class _Reader:
    def __init__(self, context: Context) -> None:
        self._context, self._records = context, context.records
        self._sets = context.shared(RegisterSets)
        self._index_lists: dict[tuple[str, ...], int] = {(): 0}
        # VGPR0 stays next to VGPR1, and not to VGPR0_LO16, so that a class is a few runs of numbers.
        self._own = sorted(self._records.of_class("Register"), key=lambda record: name_shape(record.name))
        self._tuples = self._records.of_class("RegisterTuples")
        names = chain((r.name for r in self._own), *(self._sets.members(r.name) for r in self._tuples))
        self._numbers = {name: number for number, name in enumerate(names)}

    def file(self) -> RegisterFile:
        registers = list(map(self._register, self._own))
        for record in self._tuples:
            registers += self._made_by(record, registers)
        classes = []
        for record in chain(*map(self._records.of_class, ("RegisterClass", "RegClassByHwMode"))):
            with suppress(RecordShapeError):  # its record's page says that its members are not known
                classes.append(self._class(record))
        return RegisterFile(
            unit=self._context.unit.name,
            name="",
            registers=registers,
            index_lists=list(self._index_lists),
            index_ranges=dict(_index_ranges(self._records)),
            classes=classes,
        )

    def _register(self, record: Record) -> Register:
        encoding, numbered = record.field("HWEncoding"), self._records.get(record.ref("DwarfAlias")) or record
        is_set = encoding is not None and not encoding.path.endswith(_DEFAULTS)
        spellings = (record.string("AsmName"), *record.strings("AltNames"))
        return Register(
            name=record.name,
            spellings=tuple(dict.fromkeys(filter(None, spellings))),
            encoding=record.integer("HWEncoding") if is_set else None,
            dwarf=tuple(number for number in numbered.items("DwarfNumbers") if isinstance(number, int)),
            parts=tuple(map(self._number, record.refs("SubRegs"))),
            indices=self._indices(record),
            is_covered=record.flag("CoveredBySubRegs"),
            is_artificial=record.flag("isArtificial"),
            overlaps=tuple(record.refs("Aliases")),
        )

    def _made_by(self, tuples: Record, known: list[Register]) -> list[Register]:
        """As in tblgen, a tuple has the encoding of its first register."""
        indices, made = self._indices(tuples), []
        for name, names in zip(self._sets.members(tuples.name), self._sets.tuple_parts(tuples), strict=True):
            parts, spelling = tuple(map(self._number, names)), self._sets.assembly_name(name)
            encoding = known[parts[0]].encoding if parts[0] < len(known) else None
            spellings = (spelling,) if spelling else ()
            made.append(Register(name, spellings, encoding, (), parts, indices, True, tuples=tuples.name))
        return made

    def _number(self, name: str) -> int:
        if name not in self._numbers:
            raise RecordShapeError(f"{name} is no register")
        return self._numbers[name]

    def _indices(self, record: Record) -> int:
        return self._index_lists.setdefault(tuple(record.refs("SubRegIndices")), len(self._index_lists))

    def _class(self, record: Record) -> RegisterClass:
        meant = classes_by_mode(self._records, record)
        return RegisterClass(
            name=record.name,
            members=as_runs(self._number(name) for name in self._sets.members(record.name)),
            sizes=tuple(dict.fromkeys(size for each in meant for size in _sizes(self._records, each))),
            value_types=tuple(dict.fromkeys(name for each in meant for name in each.refs("RegTypes"))),
            is_allocatable=any(each.integer("isAllocatable") != 0 for each in meant),
            place=record.place,
            comment=self._context.shared(Remarks).on(record),
            modes=tuple(self._modes(record)),
        )

    def _modes(self, record: Record) -> Iterator[Mode]:
        availability = self._context.shared(Availability)
        for mode, name in zip(record.refs("Modes"), record.refs("Objects"), strict=False):
            predicates = tuple(self._records[mode].refs("Predicates"))
            sure = availability.surely_allowed_by(predicates) if predicates else ()
            yield Mode(name, predicates, availability.in_order(sure))


def _index_ranges(records: RecordSet) -> Iterator[tuple[str, tuple[int, int]]]:
    for index in records.of_class("SubRegIndex"):
        offset, size = index.integer("Offset") or 0, index.integer("Size") or 0
        if offset >= 0 and size > 0 and not index.ref("SubRegRanges"):
            yield index.name, (offset, size)


def _sizes(records: RecordSet, register_class: Record) -> list[Size]:
    by_mode = records.get(register_class.ref("RegInfos"))
    infos = dict(zip(by_mode.refs("Modes"), by_mode.refs("Objects"), strict=False)) if by_mode else {}
    sizes = [
        Size(
            *(records[infos[mode]].integer(name) or 0 for name in ("RegSize", "SpillSize", "SpillAlignment"))
        )
        for mode in sorted(infos, key=lambda mode: mode != "DefaultMode")
    ]
    if "DefaultMode" in infos:
        return sizes
    first = next(map(records.get, register_class.refs("RegTypes")), None)
    first = first and (records.get(first.string("LLVMName")) or first)  # tblgen sizes it by that name
    stated = register_class.integer("Size")
    bits = stated or (first and first.integer("Size")) or 0
    is_nominal = not stated and first is not None and first.name == "untyped"
    return [Size(0 if is_nominal else bits, bits, register_class.integer("Alignment") or 0), *sizes]


def _register_entries(file: RegisterFile) -> Iterator[Entry]:
    registers = file.registers
    counts = sorted(Counter(len(each.parts) for each in registers if each.tuples).items())
    totals = zip(counts, accumulate(count for _, count in counts), strict=True)
    most_parts = max((parts for (parts, _), total in totals if total <= MOST_TUPLE_ENTRIES), default=0)
    # A half that is only named after its index, as VGPR0_LO16 is, stays out of lists.
    owners = {
        registers[part].name: whole.name
        for whole in registers
        if not whole.tuples
        for index, part in zip(file.index_lists[whole.indices], whole.parts, strict=False)
        if registers[part].name == f"{whole.name}_{index.upper()}"
    }
    spelled = {spelling for each in registers for spelling in each.spellings}
    for register in registers:
        if register.tuples and len(register.parts) > most_parts:
            continue
        owner = registers[register.parts[0]].name if register.tuples else register.name
        # MIR's $eflags is EFLAGS, though assembly spells another register so.
        in_mir = [register.name.lower()] if register.name.lower() in spelled else []
        yield Entry(
            kind="register",
            unit=file.unit,
            name=register.name,
            summary=", ".join(register.spellings),
            aliases=tuple(
                each for each in dict.fromkeys((*register.spellings, *in_mir)) if not each.isdigit()
            ),
            variants=() if register.tuples or register.name in owners else (register.name,),
            part_of=owners.get(owner, owner if register.tuples else ""),
        )
