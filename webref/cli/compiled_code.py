"""Prints what a reader's own code compiles to."""

from webref.cli.terminal import print_heading, print_text
from webref.queries.compiling.page import CompilePage


def print_compiled(page: CompilePage) -> None:
    for column in page.columns:
        print_heading(f"\n{column.cpu} {column.mode}".rstrip())
        for each in column.diagnostics:
            print_text(f"{f'line {each.line}: ' * bool(each.line)}{each.severity}: {each.message}")
        print_text(column.assembly)
