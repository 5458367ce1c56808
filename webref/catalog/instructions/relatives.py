"""An instruction's twins: the rows of the `InstrMapping`s, worked out as `--gen-instr-info` does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from webref.catalog.targets.hooks import TargetHooks
from webref.model.records.record import Record, RecordSet

Twins = dict[str, list[tuple[str, str]]]


def twins(records: RecordSet, hooks: TargetHooks) -> Twins:
    """By record: each mapping that it is a key of, with the record that the mapping gives."""
    found: Twins = defaultdict(list)
    for mapping in records.of_class("InstrMapping"):
        if mapping.string("FilterClass") != hooks.pseudo_mapping_class:
            for key, value in _pairs(records, mapping):
                found[key].append((mapping.name, value))
    return found


def mapping_titles(records: RecordSet, hooks: TargetHooks) -> dict[str, str]:
    return {m.name: hooks.mapping_titles.get(m.name, m.name) for m in records.of_class("InstrMapping")}


def _pairs(records: RecordSet, mapping: Record) -> Iterator[tuple[str, str]]:
    row_fields, column_fields = mapping.strings("RowFields"), mapping.strings("ColFields")
    key_column, value_columns = tuple(mapping.strings("KeyCol")), mapping.items("ValueCols")
    wanted = {key_column, *value_columns}
    rows: dict[tuple[str, ...], dict[object, list[str]]] = defaultdict(dict)
    for record in records.of_class(mapping.string("FilterClass")):
        column = _texts(record, column_fields)
        if column in wanted and "Instruction" in record.classes:
            rows[_texts(record, row_fields)].setdefault(column, []).append(record.name)
    for row in rows.values():
        for key in row.get(key_column, ()):
            for value_column in value_columns:
                yield from ((key, value) for value in row.get(value_column, ()) if value != key)


def _texts(record: Record, names: Sequence[str]) -> tuple[str, ...]:
    return tuple([field.value.strip('"') if (field := record.field(name)) else "?" for name in names])
