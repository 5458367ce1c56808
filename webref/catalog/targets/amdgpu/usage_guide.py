"""AMDGPUUsage's table of processors and its list of documents, in reStructuredText or in Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from webref.catalog.list_tables import list_tables
from webref.model.descriptions.passages import Cited
from webref.model.places import Place

TABLE = "AMDGPU Processors"

_RULER = re.compile(r"\s*=+(?: +=+){3,}\s*")
_NAME = re.compile(r"`([\w-]+)`")
_LABEL = re.compile(r"\[(?:\{ref\}`)?([\w.-]+)")
_CITATIONS = (
    re.compile(r"\.\. \[([\w.-]+)\] `([^`<]+?) <(https?://[^<>\s]+)>`_"),
    re.compile(r"\[([\w.-]+)\] \[([^\]]+)\]\((https?://[^()\s]+)\)"),
)
_SAME_PROCESSOR = "\\"


@dataclass
class Row:
    names: list[str]
    labels: list[str]  # of the documents that the heading of its group cites
    products: list[Cited] = field(default_factory=list)


class _Line(NamedTuple):
    """What one line of the table has in the columns that matter."""

    number: int
    processor: str = ""  # or the heading of a group
    other_names: str = ""
    product: str = ""


def documents(path: str, text: str) -> dict[str, Cited]:
    """By their labels."""
    return {
        cited[1]: Cited(cited[2], Place(path, number), cited[3])
        for number, line in enumerate(text.split("\n"), 1)
        for form in _CITATIONS
        if (cited := form.match(line.strip()))
    }


def processor_rows(path: str, text: str) -> list[Row]:
    rows: list[Row] = []
    labels: list[str] = []
    for line in (*_simple_table(text), *_list_table(text)):
        if line.processor.startswith("**"):
            labels = _LABEL.findall(line.processor)
            continue
        if names := _NAME.findall(line.processor):
            rows.append(Row(names, labels))
        elif line.processor == _SAME_PROCESSOR and rows:
            rows.append(Row(rows[-1].names[:1], labels))
        if rows:
            rows[-1].names += _NAME.findall(line.other_names)
            _add_product(rows[-1].products, line, Place(path, line.number))
    return rows


def _simple_table(text: str) -> Iterator[_Line]:
    lines = text.split("\n")
    start = next((at for at, line in enumerate(lines) if line.strip() == f".. table:: {TABLE}"), len(lines))
    rulers = [at for at in range(start, len(lines)) if _RULER.fullmatch(lines[at])][:3]
    if len(rulers) < 3:
        return
    starts = [column.start() for column in re.finditer("=+", lines[rulers[0]])]
    for at in range(rulers[1] + 1, rulers[2]):
        first, other, *_, product = (lines[at][a:b].strip() for a, b in pairwise([*starts, None]))
        yield _Line(at + 1, lines[at].strip() if first.startswith("**") else first, other, product)


def _list_table(text: str) -> Iterator[_Line]:
    rows = next((table.rows[1:] for table in list_tables(text) if table.title == TABLE), [])
    for first, other, *_, products in (row for row in rows if len(row) > 2):
        yield _Line(products.line + 1, first.text or _SAME_PROCESSOR, other.text, products.lines[0].strip())
        for number, product in enumerate(products.lines[1:], products.line + 2):
            yield _Line(number, product=product.strip())


def _add_product(products: list[Cited], line: _Line, place: Place) -> None:
    """A lone product has no bullet, and any can run on in the next line."""
    is_name = re.match(r"(?!TBA)\w", line.product)
    if line.product.startswith("- ") or (is_name and line.processor):
        products.append(Cited(line.product.removeprefix("- "), place))
    elif is_name and products and (last := products[-1]).place and place.line == last.place.line + 1:
        products[-1] = Cited(f"{last.name} {line.product}", last.place)
