"""The lines of a file that use a name."""

from html import escape

from markupsafe import Markup

from webref.queries.source.references import FileRows, Row
from webref.web.fragments.links import Links


def file_uses(links: Links, file: FileRows, rest_url: str = "") -> Markup:
    """`rest_url` leads to the lines that are not shown."""
    target, (folder, slash, name) = links.file(file.path), escape(file.path).rpartition("/")
    rows, unshown = "\n".join([_row(row, target) for row in file.rows]), file.total - len(file.rows)
    rest = f'<a class="rest" href="{escape(rest_url)}">{unshown:,} more</a>' if rest_url and unshown else ""
    return Markup(
        f'<div class="uses">\n<p> <a href="{target}"><span class="folder">{folder}{slash}</span>{name}</a>\n'
        f"<small>{file.total:,} line{'s' * (file.total != 1)}</small> </p>\n{rows}\n{rest}</div>"
    )


def _row(row: Row, target: str) -> str:
    text = f"{escape(row.before)}<mark>{escape(row.match)}</mark>{escape(row.after)}"
    scope = row.scope and f"<small>{escape(row.scope)}</small>"
    return f'<a class="use" href="{target}#L{row.line}"><b>{row.line}</b><code>{text}</code>{scope}</a>'
