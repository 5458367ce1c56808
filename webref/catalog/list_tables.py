"""The `list-table`s of a manual, cut into cells by their indentation. A parser would not keep their lines."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

_OPENING = re.compile(r" *(?::{3,}|`{3,})\{list-table\}(.*)")
_ROW = re.compile(r"( *)\* -(?: |$)")


class Cell(NamedTuple):
    line: int  # of its start, counted from 0
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()


class ListTable(NamedTuple):
    title: str
    rows: list[list[Cell]]  # the heading comes first


def list_tables(text: str) -> Iterator[ListTable]:
    lines = text.split("\n")
    for at, line in enumerate(lines):
        if opening := _OPENING.fullmatch(line):
            yield ListTable(opening[1].strip(), _rows(lines, at + 1))


def _rows(lines: list[str], start: int) -> list[list[Cell]]:
    options = takewhile(lambda at: re.match(r" *(?::\w|$)", lines[at]), range(start, len(lines)))
    start += len(list(options))
    first = _ROW.match(lines[start]) if start < len(lines) else None
    if first is None:
        return []
    rows: list[list[Cell]] = []
    column = len(first[1]) + len("* - ")
    for at in range(start, len(lines)):
        marks, content = lines[at][:column].strip(), lines[at][column:]
        if marks == "* -":
            rows.append([Cell(at, [content])])
        elif marks == "-":
            rows[-1].append(Cell(at, [content]))
        elif marks:
            break
        else:
            rows[-1][-1].lines.append(content)
    return rows
