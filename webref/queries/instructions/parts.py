"""What the pages of an opcode and of an instruction's record share: operands, flags and twins."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from webref.model.instructions.instruction import FLAGS, operands_of, ties_of
from webref.model.instructions.registers import RegisterClassFact
from webref.model.places import Place
from webref.model.processors import Condition
from webref.model.records.record import Record
from webref.model.registers.register_file import RegisterClass
from webref.queries.instructions.target import Target, target_of
from webref.queries.records.giving import given_at
from webref.store.records import RecordName
from webref.store.snapshot import Snapshot

_EARLY_CLOBBER = re.compile(r"@earlyclobber\s+\$([\w.]+)")
_OPERAND_IN_SYNTAX = re.compile(r"(\$\w+|\$\{[^}]*\})")
_MOST_ALIKE = 8


class SyntaxRow(Struct):
    text: str
    dialect: str
    place: Place
    processors: str  # a summary
    needs: Condition | None = None  # where an opcode's forms differ in that

    def pieces(self) -> list[str]:
        """Text and operands by turns."""
        return _OPERAND_IN_SYNTAX.split(self.text)


class OtherClass(Struct):
    """The registers that an operand takes in another record of the same shape."""

    register_class: str
    width: str
    record: str
    processors: str  # a summary


class OperandRow(Struct):
    name: str
    is_output: bool
    type: RecordName | None
    register_class: str | None
    widths: tuple[int, ...]
    width: str  # in words
    value_type: str | None  # of an operand that is no register
    tied_to: str | None
    is_early_clobber: bool
    other_classes: list[OtherClass] = []


class Registers(Struct):
    names: list[str]
    place: Place


class OperandList(Struct):
    record: str
    operands: list[OperandRow]
    places: list[Place]  # of the operand lists
    constraints: Place | None
    implicit_uses: Registers | None
    implicit_defs: Registers | None

    def unnamed(self) -> "OperandList":
        """As it is for any record that has the same operands."""
        return replace(self, record="")


class Flag(Struct):
    name: str  # as in MCID
    meaning: str
    field: str
    record: str  # one that has it
    place: Place | None
    is_inferred: bool  # by tblgen, as the record does not set it
    is_common: bool  # to all the records in question


class Twin(Struct):
    title: str
    mapping: str
    record: str


def signature(snapshot: Snapshot, unit: str, record: Record) -> OperandList:
    pseudo = pseudo_of(snapshot, unit, record)

    def place(name: str) -> Place:
        return given_at(snapshot, unit, record, name, pseudo)

    def registers(name: str) -> Registers | None:
        return Registers(record.refs(name), place(name)) if record.refs(name) else None

    return OperandList(
        record=record.name,
        operands=_operand_rows(snapshot, unit, record),
        places=list(dict.fromkeys(map(place, filter(record.field, ("OutOperandList", "InOperandList"))))),
        constraints=place("Constraints") if record.string("Constraints") else None,
        implicit_uses=registers("Uses"),
        implicit_defs=registers("Defs"),
    )


def opcode_signature(
    snapshot: Snapshot, target: Target, record: Record, others: Sequence[str]
) -> OperandList:
    """A pseudo's, with the registers that other pseudos take in its place, as VGPRs in an MFMA."""
    found, own = signature(snapshot, target.unit, record), target.forms[record.name]
    alike = [name for name in others if target.forms[name].reals and target.forms[name].size == own.size]
    for other in snapshot.records.several(target.unit, alike[:_MOST_ALIKE]).values():
        rows = _operand_rows(snapshot, target.unit, other)
        if [row.name for row in rows] != [row.name for row in found.operands]:
            continue
        having = target.set_of(target.gate(target.forms[other.name]).processors)
        for ours, theirs in zip(found.operands, rows, strict=True):
            known = (ours.register_class, *(each.register_class for each in ours.other_classes))
            if theirs.register_class and theirs.register_class not in known:
                summary = "" if target.forms[other.name].gate == own.gate else having.summary
                ours.other_classes.append(
                    OtherClass(theirs.register_class, theirs.width, other.name, summary)
                )
    return found


def pseudo_of(snapshot: Snapshot, unit: str, record: Record) -> Record | None:
    """The one that a real form is made from."""
    form = target_of(snapshot, unit).forms.get(record.name)
    return snapshot.records.get(unit, form.pseudos[0]) if form and form.pseudos else None


def _operand_rows(snapshot: Snapshot, unit: str, record: Record) -> list[OperandRow]:
    ties, early = ties_of(record), _EARLY_CLOBBER.findall(record.string("Constraints"))
    return [
        OperandRow(
            operand.name,
            operand.is_output,
            *snapshot.cached(_operand_type, unit, operand.type),
            tied_to=ties.get(operand.name),
            is_early_clobber=operand.name in early,
        )
        for operand in operands_of(record)
    ]


def _operand_type(
    snapshot: Snapshot, unit: str, name: str
) -> tuple[RecordName | None, str | None, tuple[int, ...], str, str | None]:
    """Its record, its register class with the widths, and its value type."""
    record = snapshot.records.get(unit, name)
    if record is None:
        return None, None, (), "", None
    registers = snapshot.facts.get(RegisterClassFact, unit, record.ref("RegClass") or name)
    named, value_type = RecordName(unit, name, record.label), record.ref("Type")
    if registers is None:
        return named, None, (), "", value_type
    return named, registers.name, registers.widths, width_in_words(registers), value_type


def width_in_words(registers: RegisterClassFact | RegisterClass) -> str:
    """Empty where it is not known. A class of scalable vectors states only its least width."""
    scale = " × vscale" if any(name.startswith("nxv") for name in registers.value_types) else ""
    unit = "bit" if registers.widths == (1,) else "bits"
    return f"{' or '.join(map(str, registers.widths))}{scale} {unit}" if registers.widths else ""


def flag_holders(target: Target, names: Sequence[str]) -> dict[str, str]:
    """For each flag, the first of the records that has it."""
    return {flag: name for name in reversed(names) for flag in target.flags(target.forms[name])}


def flags(target: Target, names: Sequence[str], records: Mapping[str, Record]) -> list[Flag]:
    """`records` has at least the `flag_holders`."""
    holders = flag_holders(target, names)
    flag_sets = {target.flags(target.forms[name]) for name in names}
    rows = []
    for flag in (*(known for known in FLAGS if known in holders), *sorted(holders.keys() - FLAGS.keys())):
        field_name, meaning = FLAGS.get(flag, ("", flag))
        record, path = records[holders[flag]], target.table.info_path
        field = record.field(field_name)
        is_inferred = field is None or field.value in ("?", "0")
        generated = Place(path, target.forms[record.name].info_line) if path else None
        place = generated if is_inferred or field is None else field.place
        is_common = all(flag in others for others in flag_sets)
        if flag != "Pseudo":  # the page says so in its own words
            rows.append(Flag(flag, meaning, field_name, record.name, place, is_inferred, is_common))
    return rows


def twins(target: Target, names: Sequence[str]) -> list[Twin]:
    pairs = dict.fromkeys(pair for name in names for pair in target.forms[name].twins)
    return [Twin(target.table.mapping_titles[mapping], mapping, record) for mapping, record in pairs]
