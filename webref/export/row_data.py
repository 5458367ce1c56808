"""All the rows of a list or a table, drawn by its template, for static/offline/rows.js to filter and page."""

from collections import defaultdict

from webref.export import packs
from webref.export.pages import PageWriter
from webref.queries.arguments import MAX_COUNT
from webref.queries.listing import ListPage, filter_text, listed_entries, meaning_text
from webref.queries.tables.page import TablePage, load_table, row_texts
from webref.search.rules import ENDING
from webref.store.snapshot import Snapshot


def write_rows(writer: PageWriter, path: str, name: str) -> None:
    first = writer.renderer.answer(path, {})
    row = writer.renderer.draw(first, framed=False).macros["row"]
    html: list[str] = []
    for start in range(0, first.page.total, MAX_COUNT):
        part = writer.renderer.answer(path, {"start": start, "n": MAX_COUNT}).page
        rows = zip(part.rows, part.sources, strict=True) if isinstance(part, TablePage) else zip(part.items)
        html += map(writer.linker.without_dead_links, writer.renderer.draw_each(row, rows))
    describe = _of_table if isinstance(first.page, TablePage) else _of_list
    data = {"html": html, "page_size": first.page.window.n, **describe(writer.snapshot, first.page)}
    packs.write_json(writer.root, name, data)


def _of_list(snapshot: Snapshot, page: ListPage) -> dict[str, object]:
    entries = listed_entries(snapshot, page.kind, page.unit)
    facets: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for position, entry in enumerate(entries):
        for facet, values in entry.facets.items():
            for value in dict.fromkeys(values):
                facets[facet][value].append(position)
    texts, meanings = list(map(filter_text, entries)), list(map(meaning_text, entries))
    return {"texts": texts, "meanings": meanings, "ending": ENDING.pattern, "facets": facets}


def _of_table(snapshot: Snapshot, page: TablePage) -> dict[str, object]:
    columns = [
        {
            "name": column.name,
            "is_numeric": column.kind in ("number", "bit"),
            "values": [(cell.text.lower().strip('"'), cell.entry) for cell in column.values],
            "cells": column.cells,
        }
        for column in load_table(snapshot, page.unit, page.name).columns
    ]
    texts = row_texts(snapshot, page.unit, page.name)
    return {"texts": texts, "columns": columns, "noun": "member" if page.is_enum else "row"}
