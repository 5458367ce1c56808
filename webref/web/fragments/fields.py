"""The rows of a record's fields."""

from collections.abc import Iterable
from html import escape

from markupsafe import Markup

from webref.queries.records.record import FieldValue
from webref.queries.records.values import Mentions, mentions, value_parts
from webref.store.snapshot import Snapshot
from webref.web.fragments.links import Links


def field_rows(
    snapshot: Snapshot, links: Links, unit: str, fields: Iterable[tuple[str, FieldValue]]
) -> Markup:
    """A row is drawn once for all of a unit's records that have it."""
    return Markup("\n".join(map(snapshot.memo(_row, links, unit).__getitem__, fields)))


def _row(snapshot: Snapshot, links: Links, unit: str, named: tuple[str, FieldValue]) -> str:
    name, field = named
    mentioned = {} if field.is_default else mentions(snapshot, unit, [field])
    head = f'<code title="{escape(field.type)}">{escape(name)}</code> {links.anchor(f"field-{name}")}'
    places = ' <span class="muted">→</span> '.join([*map(links.place, field.via), links.place(field)])
    return (
        f'<tr id="field-{escape(name)}" data-row><th scope="row">{head}</th>'
        f"<td>{_value(links, field, mentioned)}</td><td>{places}</td></tr>"
    )


def _value(links: Links, field: FieldValue, mentioned: Mentions) -> str:
    text = links.value(value_parts(field, mentioned))
    if not field.number:
        return text
    number = f"<code><b>{field.number}</b></code>"
    if field.parts:
        bits = f'<details class="inline"><summary>Bit by bit</summary>{text}</details>'
        return f"{number} {links.named_lines(field.parts)}{bits}"
    return f'{number} <span class="muted">{text}</span>'
