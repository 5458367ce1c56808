"""The lines of a file that use a name."""

from html import escape

from markupsafe import Markup

from webref.queries.source.references import FileRows, Row


def use_rows(file: FileRows, file_url: str) -> Markup:
    target = escape(file_url)
    return Markup("\n".join(_row(row, target) for row in file.rows))


def _row(row: Row, target: str) -> str:
    text = f"{escape(row.before)}<mark>{escape(row.match)}</mark>{escape(row.after)}"
    scope = row.scope and f"<small>{escape(row.scope)}</small>"
    return f'<a class="use" href="{target}#L{row.line}"><b>{row.line}</b><code>{text}</code>{scope}</a>'
