"""Printing, such that text from a source file is never taken for markup or a control sequence."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import click
import msgspec

from webref.text.invisible import INVISIBLE, escape_of

if TYPE_CHECKING:
    from rich.table import Table

_CONTROL = re.compile(rf"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]|{INVISIBLE.pattern}")
_PIPED_WIDTH = 10_000  # a script reads each row as one line


def printable(text: str) -> str:
    return _CONTROL.sub(escape_of, text)


def print_json(data: object) -> None:
    """JSON's own escapes keep the values exact."""
    text = msgspec.json.format(msgspec.json.encode(data), indent=2).decode()
    click.echo(text if text.isascii() else _CONTROL.sub(lambda found: json.dumps(found[0])[1:-1], text))


def print_heading(text: str) -> None:
    click.secho(printable(text), bold=True)


def print_text(text: str = "") -> None:
    click.echo(printable(text))


def print_table(rows: Iterable[Sequence[object]], headers: Sequence[str] = (), title: str = "") -> None:
    """Prints nothing where there are no rows."""
    from rich.console import Console

    table = _table(rows, headers)
    if not table.row_count:
        return
    if title:
        print_heading(f"\n{title}")
    console = Console()
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    with console.capture() as capture:
        console.print(table)
    for line in capture.get().split("\n")[:-1]:
        click.echo(line.rstrip())


def _table(rows: Iterable[Sequence[object]], headers: Sequence[str]) -> "Table":
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, show_header=bool(headers), header_style="dim", pad_edge=False)
    for header in headers:
        table.add_column(Text(printable(header)))
    for row in rows:
        table.add_row(*(Text(printable("" if cell is None else str(cell))) for cell in row))
    for column in table.columns:
        column.overflow = "fold"
    return table
