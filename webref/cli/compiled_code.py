"""Prints what a reader's own code compiles to: the messages, a comparison, and each processor's listing."""

from collections.abc import Sequence

from webref.cli.listing import print_listing
from webref.cli.terminal import print_heading, print_table, print_text
from webref.queries.compiled.code import command
from webref.queries.compiling.differences import aligned
from webref.queries.compiling.page import Column, CompilePage, Message


def print_compiled(page: CompilePage) -> None:
    for notice in page.notices:
        print_text(notice)
    for message in page.messages:
        _print_message(message, page)
    listed = [column for column in page.columns if column.listing]
    if len(listed) > 1 and not page.request.shows_ir:
        _print_summary(listed)
        _print_side_by_side(listed)
    for column, code in zip(page.columns, page.compiled, strict=True):
        if column.ir or not code.error:
            print_heading(f"\n{column.cpu} {column.mode * column.mode.startswith('wave')}".rstrip())
            _print_column(column)
            print_text(f"\nFrom {command(code)}")


def _print_message(message: Message, page: CompilePage) -> None:
    place = f"line {message.line}: " if message.line else ""
    cpus = f" (on {', '.join(message.cpus)})" if len(message.cpus) < len(page.columns) else ""
    print_text(f"{place}{message.severity}: {message.message}{cpus}")
    quoted = page.request.source.split("\n")[message.line - 1 : message.line] if message.line else []
    said = [*(f"| {text[:200]}" for text in quoted), *message.details, message.missing]
    if known := message.knowledge:
        said += [f"{entry.kind} {entry.name}: {entry.summary}" for entry in known.entries]
        said += [*known.notes, *(f"Printed at {at.path}:{at.line}" for at in known.emitters)]
    for text in filter(None, said):
        print_text(f"    {text}")


def _print_summary(columns: Sequence[Column]) -> None:
    rows = [
        (function.name, column.cpu, len(function.lines), own.vgprs, own.agprs, own.sgprs, own.occupancy)
        for column in columns
        for function in (column.listing.functions if column.listing else ())
        for own in [function.resources]
    ]
    headers = ("function", "processor", "instructions", "VGPRs", "AGPRs", "SGPRs", "occupancy")
    places = {name: at for at, name in enumerate(dict.fromkeys(row[0] for row in rows))}
    width = len(headers) if any(row[-1] for row in rows) else 3
    print_table((row[:width] for row in sorted(rows, key=lambda row: places[row[0]])), headers[:width])


def _print_side_by_side(columns: Sequence[Column]) -> None:
    lines = [column.lines() for column in columns]
    cells = [
        [f"{'*' if line.line in marked else ' '} {line.text}" for line in own]
        for own, marked in zip(lines, (set(column.differing) for column in columns), strict=True)
    ]
    rows = aligned([[line.text for line in own] for own in lines])
    widths = [max(map(len, own)) for own in cells]
    print_heading("\nSide by side (* differs in more than its registers)")
    print_text(
        "".join(f"  {column.cpu:<{width}}" for column, width in zip(columns, widths, strict=True)).rstrip()
    )
    for row in rows:
        texts = ("" if at is None else own[at] for own, at in zip(cells, row, strict=True))
        print_text("  ".join(map(str.ljust, texts, widths)).rstrip())


def _print_column(column: Column) -> None:
    for note in column.notes:
        print_text(note)
    if column.ir:
        print_text("\n".join(line.text for line in column.ir))
    elif column.listing:
        print_listing(column.listing)
        if column.data:
            print_heading("\nData that the code names")
            print_text("\n".join(column.data).expandtabs())
    else:
        print_text(column.assembly)
