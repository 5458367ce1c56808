from webref.cli.show.code import print_uses
from webref.cli.terminal import print_heading, print_note, print_table, print_text
from webref.queries.source.files import FilePage
from webref.queries.source.passage import SourcePassage
from webref.queries.source.symbol import SymbolPage
from webref.queries.source.symbol_sections import Relative, Section


def print_symbol(page: SymbolPage) -> None:
    for section in page.symbols:
        _print_section(section)
    if page.total > len(page.references):
        print_text(f"These are the first {len(page.references):,} of {page.total:,} references.")


def _print_section(section: Section) -> None:
    place = f", {section.path}:{section.line}" if section.path else ""
    print_heading(f"{_qualified(section)}  ({section.kind}{place})")
    for line in section.source.lines if section.source else ():
        print_text(f"{line.line:>6}  {line.text}")
    is_method = section.kind == "method"
    for title, relatives in (
        ("Overrides" if is_method else "Bases", section.bases),
        ("Overridden by" if is_method else "Derived classes", section.heirs),
    ):
        print_table(((_qualified(r), r.path and f"{r.path}:{r.line}") for r in relatives), title=title)
    for group in section.groups:
        print_uses(group.files, f"{group.role.capitalize()} ({group.total:,})")
    print_text()


def _qualified(symbol: Section | Relative) -> str:
    return f"{symbol.scope}::{symbol.name}" if symbol.scope else symbol.name


def print_file(page: FilePage) -> None:
    print_heading(f"{page.path}  ({page.total:,} lines)")
    for problem in page.diagnostics:
        print_text(f"{page.path}:{problem.line}:{problem.column}: {problem.message}")
    print_text(f"For some of its lines, show {page.path}:FIRST-LAST.")
    for line in page.lines:
        print_text(f"{line.line:>6}  {line.text}")
    if page.total > len(page.lines):
        print_text(f"These are the first {len(page.lines):,} lines.")


def print_passage(passage: SourcePassage) -> None:
    span = f"lines {passage.lines[0].line}-{passage.lines[-1].line} of " if passage.lines else ""
    print_heading(f"{passage.path}  ({span}{passage.total:,})")
    if passage.note:
        print_text(passage.note)
    for line in passage.lines:
        print_text(f"{line.line:>6}{'>' if line.line == passage.line else ' '} {line.text}")
    for path in passage.namesakes:
        print_note(f"Also: {path}:{passage.line or 1}")
