"""An entry for each record that has a name of its own."""

from collections.abc import Iterator

from webref.catalog.context import Context
from webref.model.facts import Entry, Notice


def derive(context: Context) -> Iterator[Entry | Notice]:
    unit = context.unit.name
    for text in context.records.notices:
        yield Notice(unit, text)
    for record in context.records:
        if context.owns(record) and not record.is_anonymous:
            yield Entry(kind="record", unit=unit, name=record.name, summary=", ".join(record.parents))
