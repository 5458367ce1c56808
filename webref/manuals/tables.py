"""An AsciiDoc table as lines that read without a grid: each value stands beside its column's heading."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_COLUMNS = re.compile(r'\bcols="([^"]*)"')
# What can stand before a separator: the span, the alignment and the style, as in `2.3+^h|`.
_CELL_FORMAT = r"(?:(\d{1,3})?(?:\.(\d{1,3}))?\+)?[<^>]?(?:\.[<^>])?[ah]?"
_MAX_SPAN = 64


class _Cell(NamedTuple):
    text: str
    columns: int
    rows: int


def cell_texts(body: str, separator: str) -> list[str]:
    """Still in AsciiDoc."""
    return [cell.text for cell in _cells(body, separator)]


def table_lines(attributes: str, body: str, separator: str, plain: Callable[[str], str]) -> list[str]:
    """`plain` turns a cell's markup into text."""
    cells = [cell._replace(text=plain(cell.text)) for cell in _cells(body, separator)]
    rows = list(_rows(cells, _width(attributes, body, separator)))
    if not rows:
        return []
    # A heading that spans columns has a second row of headings below it.
    depth = 2 if len(rows) > 2 and any(cell.columns > 1 for cell in rows[0]) else 1
    groups = list(dict.fromkeys(cell.text for cell in rows[0] if cell.columns > 1))
    shared = groups if depth == 2 and len(groups) == 1 else []
    headings = [
        " ".join(dict.fromkeys(cell.text for cell in column if cell.text not in shared))
        for column in zip(*rows[:depth], strict=False)
    ]
    lines = [_line(headings, row) for row in rows[depth:]] if len(rows) > depth else ["; ".join(headings)]
    return [*(f"{group}:" for group in shared), *filter(None, lines)]


def _line(headings: list[str], row: list[_Cell]) -> str:
    if len(row) > 1 and row[0].columns >= len(headings):  # a note across the whole table
        return row[0].text
    values = [
        (heading, cell.text)
        for at, (heading, cell) in enumerate(zip(headings, row, strict=False))
        if cell.text and not (at and cell is row[at - 1])
    ]
    if len(headings) == len(values) == 2 and (not headings[0] or row[1].text.endswith(".")):
        return f"{headings[0]} {row[0].text}: {row[1].text}".lstrip()  # a term, and what it means
    return "; ".join(f"{heading}: {text}" if heading else text for heading, text in values)


def _cells(body: str, separator: str) -> list[_Cell]:
    pieces = re.split(rf"(?:(?<!\S){_CELL_FORMAT})?(?<!\\){re.escape(separator)}", body)
    return [
        _Cell(text.strip(), min(int(columns or 1), _MAX_SPAN) or 1, min(int(rows or 1), _MAX_SPAN))
        for columns, rows, text in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True)
    ]


def _width(attributes: str, body: str, separator: str) -> int:
    """What `cols` says, and otherwise what the first line has."""
    if stated := _COLUMNS.search(attributes):
        return sum(
            int(count[1]) if (count := re.match(r" *(\d\d?)\*", one)) else 1 for one in stated[1].split(",")
        )
    return sum(cell.columns for cell in _cells(body.strip().partition("\n")[0], separator))


def _rows(cells: list[_Cell], width: int) -> Iterator[list[_Cell]]:
    """A cell is repeated in each place that it spans."""
    unplaced = cells[::-1]
    above: dict[int, _Cell] = {}
    while unplaced and width:
        row: list[_Cell] = []
        while len(row) < width and (len(row) in above or unplaced):
            if len(row) in above:
                row.append(above[len(row)])
            else:
                row += [unplaced[-1]] * unplaced.pop().columns
        above = {at: cell._replace(rows=cell.rows - 1) for at, cell in enumerate(row) if cell.rows > 1}
        yield row
