"""A unit's records as plain data, for the cache. What records share is written once, and is shared again."""

from array import array
from collections.abc import Hashable, Iterable
from sys import intern
from typing import TypeVar

from msgspec import Struct, msgpack

from webref.model.places import Place, Step
from webref.model.records.record import Field, Record, RecordSet

_Shared = TypeVar("_Shared", bound=Hashable)


class _Field(Struct, array_like=True, gc=False):
    name: str
    type: str
    value: str
    path: str
    line: int
    via: int
    bit_lets: int


class _Record(Struct, array_like=True, gc=False):
    name: str
    classes: int
    parents: int
    origin: tuple[int, ...]
    field_ids: bytes
    layout: int
    is_inline: bool
    label: str
    digest: bytes
    class_digest: bytes


class _Packed(Struct):
    """The numbers in a `_Field` or a `_Record` are positions in the last five lists."""

    table: list[_Field]
    records: list[_Record]
    classes: list[_Record]
    template_args: dict[str, tuple[Field, ...]]
    notices: list[str]
    chains_complete: bool
    class_lists: list[tuple[str, ...]]
    steps: list[Step]
    layouts: list[dict[str, int]]
    vias: list[tuple[Place, ...]]
    bit_lets: list[tuple[tuple[int, int, Place], ...]]


def pack_records(records: RecordSet) -> bytes:
    class_lists: dict[tuple[str, ...], int] = {}
    steps: dict[Step, int] = {}
    vias: dict[tuple[Place, ...], int] = {}
    bit_lets: dict[tuple[tuple[int, int, Place], ...], int] = {}
    layouts = {id(record.layout): record.layout for record in (*records, *records.classes.values())}
    layout_numbers = {key: number for number, key in enumerate(layouts)}

    def packed(record: Record) -> _Record:
        return _Record(
            record.name,
            _number(class_lists, record.classes),
            _number(class_lists, record.parents),
            tuple(_number(steps, step) for step in record.origin),
            array("I", record.field_ids).tobytes(),
            layout_numbers[id(record.layout)],
            record.is_inline,
            record.label,
            record.digest,
            record.class_digest,
        )

    table = [
        _Field(f.name, f.type, f.value, f.path, f.line, _number(vias, f.via), _number(bit_lets, f.bit_lets))
        for f in records.table
    ]
    return msgpack.encode(
        _Packed(
            table=table,
            records=list(map(packed, records)),
            classes=list(map(packed, records.classes.values())),
            template_args=records.template_args,
            notices=records.notices,
            chains_complete=records.chains_complete,
            class_lists=list(class_lists),
            steps=list(steps),
            layouts=list(map(dict, layouts.values())),
            vias=list(vias),
            bit_lets=list(bit_lets),
        )
    )


def unpack_records(data: bytes) -> RecordSet:
    packed = msgpack.decode(data, type=_Packed)
    vias, lets = packed.vias, packed.bit_lets
    table = [
        Field(intern(f.name), intern(f.type), f.value, intern(f.path), f.line, vias[f.via], lets[f.bit_lets])
        for f in packed.table
    ]
    class_lists = [tuple(map(intern, names)) for names in packed.class_lists]

    def unpacked(rows: Iterable[_Record]) -> dict[str, Record]:
        return {
            row.name: Record(
                row.name,
                class_lists[row.classes],
                class_lists[row.parents],
                tuple(map(packed.steps.__getitem__, row.origin)),
                table,
                array("I", row.field_ids),
                packed.layouts[row.layout],
                row.is_inline,
                row.label,
                row.digest,
                row.class_digest,
            )
            for row in rows
        }

    records, classes = unpacked(packed.records), unpacked(packed.classes)
    return RecordSet(table, records, classes, packed.template_args, packed.notices, packed.chains_complete)


def _number(numbers: dict[_Shared, int], value: _Shared) -> int:
    return numbers.setdefault(value, len(numbers))
