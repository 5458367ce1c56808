"""The rows of a record's fields."""

from collections.abc import Iterable
from html import escape

from markupsafe import Markup

from webref.model.urls import Urls
from webref.queries.records.record import FieldValue
from webref.queries.records.values import Mentions, value_parts
from webref.store.records import RecordName
from webref.store.snapshot import Snapshot
from webref.web.fragments.links import Links


def field_rows(
    snapshot: Snapshot, urls: Urls, fields: Iterable[tuple[str, FieldValue]], mentions: Mentions
) -> Markup:
    """A row is drawn once for all the records that have it: under 3% of AMDGPU's fields are distinct."""
    rows = [
        snapshot.cached(_row, urls, name, field, *(value_parts(field, mentions) if mentions else ()))
        for name, field in fields
    ]
    return Markup("\n".join(rows))


def _row(_: Snapshot, urls: Urls, name: str, field: FieldValue, *pieces: str | RecordName) -> str:
    links, title = Links(urls), escape(name)
    anchor = links.anchor(f"field-{name}")
    places = ' <span class="muted">→</span> '.join([*map(links.place, field.via), links.place(field)])
    return (
        f'<tr id="field-{title}" data-row>'
        f'<th scope="row"><code title="{escape(field.type)}">{title}</code> {anchor}</th>'
        f"<td>{links.value(pieces or [field.value])}</td><td>{places}</td></tr>"
    )
