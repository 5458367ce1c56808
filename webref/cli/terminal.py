"""Printing, such that text from a source file is never taken for markup or a control sequence."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import zip_longest

import click
import msgspec

from webref.cli.transcript import Heading, Note, Rows, Section, Words, current_transcript
from webref.text.invisible import INVISIBLE, escape_of

_CONTROL = re.compile(rf"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]|{INVISIBLE.pattern}")
_WIDEST_COLUMN = 64


def printable(text: str) -> str:
    return _CONTROL.sub(escape_of, text)


def print_json(data: object) -> None:
    """JSON's own escapes keep the values exact."""
    text = msgspec.json.format(msgspec.json.encode(data), indent=2).decode()
    click.echo(text if text.isascii() else _CONTROL.sub(lambda found: json.dumps(found[0])[1:-1], text))


def start_section(name: str, title: str = "") -> None:
    """What follows is what `show --section NAME` prints, or `--section` with words of the title."""
    if transcript := current_transcript():
        transcript.start(name, title)


def print_heading(text: str, section: str = "") -> None:
    """One that starts with an empty line begins a section, which is named after it unless `section` is."""
    if transcript := current_transcript():
        if section or text.startswith("\n"):
            transcript.start(section, text.strip())
        transcript.add(Heading(printable(text)))
    else:
        click.secho(printable(text), bold=True)


def print_text(text: str = "") -> None:
    if transcript := current_transcript():
        transcript.add(Words(printable(text)))
    else:
        click.echo(printable(text))


def print_note(text: str) -> None:
    """A remark beside the answer, which a terminal gets on standard error."""
    if transcript := current_transcript():
        transcript.add(Note(printable(text)))
    else:
        click.echo(printable(text), err=True)


def print_table(
    rows: Iterable[Sequence[object]], headers: Sequence[str] = (), title: str = "", section: str = ""
) -> None:
    """Prints nothing where there are no rows. A title begins a section."""
    cells = [tuple(printable("" if cell is None else str(cell)) for cell in row) for row in rows]
    if not cells:
        return
    if title:
        print_heading(f"\n{title}", section)
    table = Rows(cells, tuple(map(printable, headers)))
    if transcript := current_transcript():
        transcript.add(table)
    else:
        _draw(table)


def print_columns(rows: Iterable[Sequence[object]]) -> None:
    """As `print_table`, which takes minutes over a long listing in a terminal, and would fold its lines."""
    cells = [tuple(printable(str(cell or "")) for cell in row) for row in rows]
    if transcript := current_transcript():
        transcript.add(Rows(cells))
    else:
        _draw_columns(cells, _WIDEST_COLUMN)


def print_match(path: str, line: int, pieces: Iterable[tuple[str, str]]) -> None:
    """As grep does. Each piece is plain text, and then text that matched."""
    parts = [(printable(plain), printable(marked)) for plain, marked in pieces]
    if transcript := current_transcript():
        transcript.add(Words(f"{printable(path)}:{line}:{''.join(map(''.join, parts))}"))
    else:
        text = "".join(plain + click.style(marked, bold=True, fg="red") for plain, marked in parts)
        click.echo(f"{click.style(printable(path), fg='magenta')}:{line}:{text}")


def print_sections(sections: Iterable[Section]) -> None:
    """Prints what a transcript has kept."""
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, Rows):
            _draw(block)
        else:
            click.secho(block.text, bold=isinstance(block, Heading) or None, err=isinstance(block, Note))


def _draw(rows: Rows) -> None:
    """A terminal gets cells folded to its width. A script reads each row as one line."""
    if sys.stdout.isatty():
        _draw_folded(rows)
    else:
        _draw_columns([rows.headers, *rows.cells] if rows.headers else rows.cells)


def _draw_columns(rows: Sequence[Sequence[str]], widest: int = sys.maxsize) -> None:
    widths = [min(max(map(len, column)), widest) for column in zip_longest(*rows, fillvalue="")]
    for row in rows:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=False)).rstrip())


def _draw_folded(rows: Rows) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, show_header=bool(rows.headers), header_style="dim", pad_edge=False)
    for header in rows.headers:
        table.add_column(Text(header))
    for row in rows.cells:
        table.add_row(*map(Text, row))
    for column in table.columns:
        column.overflow = "fold"
    console = Console()
    with console.capture() as capture:
        console.print(table)
    for line in capture.get().split("\n")[:-1]:
        click.echo(line.rstrip())
