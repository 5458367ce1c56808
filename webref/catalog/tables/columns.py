"""A field of a table's records as a column, printed and ordered as `--gen-searchable-tables` does it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from webref.catalog.context import Context
from webref.catalog.instructions.records import Instructions
from webref.catalog.intrinsics.names import ir_name
from webref.model.errors import RecordShapeError
from webref.model.records.record import Record
from webref.model.records.tables import Cell, CellKind, Column
from webref.model.records.values import Bits, Ref, parse_value

_SIGN_BIT = 1 << 63


class Member(NamedTuple):
    record: str
    name: str
    value: int


class Reading(NamedTuple):
    kind: CellKind
    key: Any  # comparable within its kind
    cell: Cell


@dataclass
class Draft:
    """A column whose rows are not in order yet."""

    name: str
    readings: list[Reading]  # one for each record, shared where the values are equal
    enum: str = ""

    def keys(self) -> list[Any]:
        return [reading.key for reading in self.readings]

    def in_order(self, order: list[int]) -> Column:
        distinct = sorted(dict.fromkeys(self.readings), key=lambda reading: reading.key)
        position = {reading: at for at, reading in enumerate(distinct)}
        cells = [position[self.readings[row]] for row in order]
        kind = distinct[0].kind if distinct else "text"
        return Column(self.name, kind, [reading.cell for reading in distinct], cells, self.enum)


def as_signed(number: int) -> int:
    """llvm-tblgen computes in 64 signed bits."""
    return (number + _SIGN_BIT) % (2 * _SIGN_BIT) - _SIGN_BIT


def read_column(
    context: Context, rows: list[Record], name: str, type_of: str, members: dict[str, Member]
) -> Draft:
    """`type_of` is the table's `TypeOf_NAME`: `code`, or the enum that has the members, or empty."""
    if lacking := next((row for row in rows if name not in row.layout), None):
        raise RecordShapeError(f"{lacking.name} has no field {name}")
    ids = [row.field_ids[row.layout[name]] for row in rows]
    fields = {field_id: context.records.table[field_id] for field_id in set(ids)}
    readings = {
        field_id: _read(context, field.name, field.type, field.value, type_of == "code", members)
        for field_id, field in fields.items()
    }
    if len(kinds := {reading.kind for reading in readings.values()}) > 1:
        raise RecordShapeError(f"its column {name} mixes values of the kinds {' and '.join(sorted(kinds))}")
    return Draft(name, [readings[field_id] for field_id in ids], type_of if members else "")


def _read(
    context: Context, name: str, type_name: str, text: str, is_code: bool, members: dict[str, Member]
) -> Reading:
    value = parse_value(type_name, text)
    if isinstance(value, str):
        written = value if is_code or text.startswith("[{") else f'"{value}"'
        return Reading("text", written.encode().upper(), Cell(written))
    if isinstance(value, Bits) and (number := value.number()) is not None:
        return Reading("number", as_signed(number), Cell(f"0x{number:X}"))
    if isinstance(value, int):
        is_bit = type_name == "bit"
        return Reading(
            "bit" if is_bit else "number", value, Cell(str(bool(value) if is_bit else value).lower())
        )
    if isinstance(value, Ref) and (record := context.records.get(value.name)):
        return _read_record(context, record, members.get(record.name))
    raise RecordShapeError(f"a row's {name} is {text[:60]}, which no table can hold")


def _read_record(context: Context, record: Record, member: Member | None) -> Reading:
    name = record.name
    if "Intrinsic" in record.classes:
        cell = Cell(f"Intrinsic::{name.removeprefix('int_')}", name, ir_name(record))
        return Reading("intrinsic", (record.string("TargetPrefix"), cell.entry), cell)
    if "Instruction" in record.classes:
        instruction = context.shared(Instructions)[name]
        return Reading(
            "instruction", (not instruction.is_pseudo, name), Cell(name, name, instruction.mnemonic or "")
        )
    if member:
        return Reading("enum", member.value, Cell(member.name, name))
    return Reading("record", name, Cell(record.label or name, name))
