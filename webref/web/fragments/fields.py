"""The rows of a record's fields."""

from collections.abc import Iterable
from html import escape

from markupsafe import Markup

from webref.model.urls import Urls
from webref.queries.records.record import FieldValue
from webref.queries.records.values import Mentions, value_parts
from webref.store.snapshot import Snapshot
from webref.web.fragments.links import Links

_MOST_ROWS = 20_000


def field_rows(
    snapshot: Snapshot, urls: Urls, unit: str, fields: Iterable[tuple[str, FieldValue]], mentions: Mentions
) -> Markup:
    rows, links = snapshot.cached(_Rows, urls, unit), Links(urls)
    if len(rows.drawn) > _MOST_ROWS:
        rows.drawn = {}
    drawn = rows.drawn
    html = [drawn.get(field) or drawn.setdefault(field, _row(links, *field, mentions)) for field in fields]
    return Markup("\n".join(html))


class _Rows:
    """A row is drawn once for all of a unit's records that have it: under 3% of the fields are distinct."""

    def __init__(self, _snapshot: Snapshot, _urls: Urls, _unit: str) -> None:
        self.drawn: dict[tuple[str, FieldValue], str] = {}


def _row(links: Links, name: str, field: FieldValue, mentions: Mentions) -> str:
    head = f'<code title="{escape(field.type)}">{escape(name)}</code> {links.anchor(f"field-{name}")}'
    places = ' <span class="muted">→</span> '.join([*map(links.place, field.via), links.place(field)])
    return (
        f'<tr id="field-{escape(name)}" data-row><th scope="row">{head}</th>'
        f"<td>{_value(links, field, mentions)}</td><td>{places}</td></tr>"
    )


def _value(links: Links, field: FieldValue, mentions: Mentions) -> str:
    text = links.value(value_parts(field, mentions))
    if not field.number:
        return text
    number = f"<code><b>{field.number}</b></code>"
    if field.parts:
        bits = f'<details class="inline"><summary>Bit by bit</summary>{text}</details>'
        return f"{number} {links.named_lines(field.parts)}{bits}"
    return f'{number} <span class="muted">{text}</span>'
