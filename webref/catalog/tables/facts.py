"""Searchable tables and enums, computed from the records, so that a tree needs no generated file."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from webref.catalog.context import Context
from webref.catalog.tables.columns import Draft, Member, Reading, as_signed, read_column
from webref.catalog.tables.lines import GeneratedLines
from webref.model.errors import RecordShapeError
from webref.model.facts import Entry, Finding, Notice
from webref.model.records.record import Record
from webref.model.records.tables import TABLES_BACK_END, Cell, Column, Lookup, Table
from webref.sources.layout import major_of

_OLDER_CLASS = "SearchableTable"
_OLDER_SETTINGS = ("SearchableFields", "EnumNameField", "EnumValueField")
# From this version, llvm-tblgen lists a class's records with the numbers in their names compared as numbers.
_NUMERIC_ORDER_SINCE = 17
# From this one, it orders the rows that no key tells apart by their values, and not by their records' names.
_VALUE_ORDER_SINCE = 14


def derive(context: Context) -> Iterator[Finding]:
    unit, output = context.unit.name, context.unit.generated_by(TABLES_BACK_END)
    lines = GeneratedLines(output.path, context.text(output.path) or "") if output else None
    tables = []
    for name, compute in _declared(context):
        try:
            table = compute(name)
        except RecordShapeError as error:
            yield Notice(unit, f"The table {name} could not be worked out: {error}")
            continue
        if lines:
            lines.add_to(table)
        tables.append(table)
        yield table
        yield _entry(table)
    if (
        output
        and any(table.records for table in tables)
        and not any(table.generated_lines for table in tables)
    ):
        yield Notice(
            unit, f"Tables have no links to their generated rows: webref finds none in {output.path}."
        )


def _declared(context: Context) -> Iterator[tuple[str, Callable[[str], Table]]]:
    records = context.records
    for record in filter(context.owns, records.of_class("GenericEnum")):
        yield record.name, partial(_generic_enum, context, record)
    for record in filter(context.owns, records.of_class("GenericTable")):
        yield record.name, partial(_generic_table, context, record)
    for record in records.classes.values():
        if record.classes == (_OLDER_CLASS,):
            yield f"{record.name}sList", partial(_older_table, context, record)
            if record.string("EnumNameField"):
                yield f"{record.name}Values", partial(_older_enum, context, record)


def _tblgen_major(context: Context) -> int:
    return major_of(context.provenance.tblgen_version or "0")


def _rows(context: Context, class_name: str) -> list[Record]:
    if class_name not in context.records.classes:
        raise RecordShapeError(f"there is no class {class_name!r}")
    rows = context.records.of_class(class_name)
    if _tblgen_major(context) < _NUMERIC_ORDER_SINCE:
        return rows
    return sorted(rows, key=lambda row: re.sub(r"\d+", lambda run: f"0{len(run[0]):03}{run[0]}", row.name))


def _members(context: Context, class_name: str, name_field: str, value_field: str) -> list[Member]:
    """Without a field for their values, the members are numbered in the order of their names."""
    named = [(row, row.string(name_field) if name_field else row.name) for row in _rows(context, class_name)]
    if not value_field:
        named.sort(key=lambda pair: pair[1])
        return [Member(row.name, name, at) for at, (row, name) in enumerate(named)]
    members = []
    for row, name in named:
        if (value := row.integer(value_field)) is None:
            raise RecordShapeError(f"{row.name} has no number in {value_field}")
        members.append(Member(row.name, name, as_signed(value)))
    return members


def _generic_members(context: Context, enum: Record) -> list[Member]:
    return _members(context, enum.string("FilterClass"), enum.string("NameField"), enum.string("ValueField"))


def _generic_enum(context: Context, record: Record, name: str) -> Table:
    return _enum(context, record, name, record.string("FilterClass"), name, _generic_members(context, record))


def _older_enum(context: Context, base: Record, name: str) -> Table:
    members = _members(context, base.name, base.string("EnumNameField"), base.string("EnumValueField"))
    return _enum(context, base, name, base.name, base.name.upper(), members)


def _enum(
    context: Context, record: Record, name: str, class_name: str, guard: str, members: list[Member]
) -> Table:
    drafts = (
        Draft(
            "Name", [Reading("record", member.name, Cell(member.name, member.record)) for member in members]
        ),
        Draft("Value", [Reading("number", member.value, Cell(str(member.value))) for member in members]),
    )
    return Table(
        unit=context.unit.name,
        name=name,
        is_enum=True,
        place=record.place,
        filter_class=class_name,
        guard=guard,
        columns=[draft.in_order(list(range(len(members)))) for draft in drafts],
        records=[member.record for member in members],
    )


def _generic_table(context: Context, record: Record, name: str) -> Table:
    class_name, filter_field = record.string("FilterClass"), record.string("FilterClassField")
    rows = [row for row in context.records.of_class(class_name) if not filter_field or row.flag(filter_field)]
    drafts = [_generic_column(context, record, rows, field) for field in record.strings("Fields")]
    key = tuple(record.strings("PrimaryKey"))
    lookups = [
        Lookup(index.name, tuple(index.strings("Key")), False, index.place)
        for index in context.records.of_class("SearchIndex")
        if index.ref("Table") == name
    ]
    if key and (stated := record.field("PrimaryKeyName")):
        lookups.insert(0, Lookup(record.string("PrimaryKeyName"), key, True, stated.place))
    columns, records = _sorted(context, drafts, rows, key)
    return Table(
        unit=context.unit.name,
        name=name,
        is_enum=False,
        place=record.place,
        filter_class=class_name,
        filter_field=filter_field,
        cpp_type=record.string("CppTypeName"),
        guard=name,
        columns=columns,
        records=records,
        lookups=lookups,
    )


def _generic_column(context: Context, table: Record, rows: list[Record], field: str) -> Draft:
    type_of = table.string(f"TypeOf_{field}")
    enum = context.records.get(type_of)
    members = _generic_members(context, enum) if enum and "GenericEnum" in enum.classes else []
    return read_column(context, rows, field, type_of, {member.record: member for member in members})


def _older_table(context: Context, base: Record, name: str) -> Table:
    """Its columns are the fields of a class that derives from SearchableTable alone."""
    rows = context.records.of_class(base.name)
    fields = [field.name for field in base.fields() if field.name not in _OLDER_SETTINGS]
    columns, records = _sorted(
        context, [read_column(context, rows, field, "", {}) for field in fields], rows, ()
    )
    place = (base.field("SearchableFields") or base).place
    return Table(
        unit=context.unit.name,
        name=name,
        is_enum=False,
        place=base.place,
        filter_class=base.name,
        cpp_type=base.name,
        guard=base.name.upper(),
        columns=columns,
        records=records,
        lookups=[
            Lookup(f"lookup{base.name}By{key}", (key,), False, place)
            for key in base.strings("SearchableFields")
        ],
    )


def _sorted(
    context: Context, drafts: list[Draft], rows: list[Record], key: tuple[str, ...]
) -> tuple[list[Column], list[str]]:
    """By the primary key, then by every column."""
    by_name = {draft.name: draft for draft in drafts}
    if unknown := [name for name in key if name not in by_name]:
        raise RecordShapeError(f"its key {unknown[0]} is none of its fields")
    deciding = [
        *map(by_name.__getitem__, key),
        *(drafts if _tblgen_major(context) >= _VALUE_ORDER_SINCE else ()),
    ]
    keys = list(zip(*(draft.keys() for draft in deciding), range(len(rows)), strict=True))
    order = sorted(range(len(keys)), key=keys.__getitem__)
    return [draft.in_order(order) for draft in drafts], [rows[at].name for at in order]


def _entry(table: Table) -> Entry:
    names = ", ".join(column.name for column in table.columns)
    count = len(table.records)
    return Entry(
        kind="table",
        unit=table.unit,
        name=table.name,
        summary=f"enum of {count:,} {table.filter_class}" if table.is_enum else f"{count:,} rows of {names}",
        aliases=tuple(lookup.name for lookup in table.lookups),
        facets={
            "form": ("enum" if table.is_enum else "table",),
            "file": (table.place.path.rpartition("/")[2],),
        },
    )
