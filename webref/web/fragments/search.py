"""Draws the source lines that a search found, of which a page can hold a thousand."""

from collections.abc import Iterable
from html import escape

from markupsafe import Markup

from webref.model.urls import Urls
from webref.search.text.files import FoundFile
from webref.search.text.lines import MatchedLine


def found_file(urls: Urls, file: FoundFile, query: str) -> Markup:
    folder, slash, name = escape(file.path).rpartition("/")
    file_url, more_url = urls.source(file.path), urls.more(file.path, query)
    return Markup(
        '<section class="found-file">\n'
        f'<h3><a href="{escape(file_url)}"><span class="muted">{folder}{slash}</span>{name}</a>\n'
        f'<a class="all" href="{escape(more_url)}">{_line_count(file)}</a></h3>\n'
        f"{matched_lines(file_url, file.lines)}\n</section>"
    )


def matched_lines(file_url: str, lines: Iterable[MatchedLine]) -> Markup:
    target = escape(file_url)
    rows = "".join(
        f'<a class="line hit" href="{target}#L{line.line}"><span class="number">{line.line}</span>\n'
        f'<span class="text">{_marked(line.shortened())}</span></a>\n'
        for line in lines
    )
    return Markup(f'<div class="code matches">\n{rows}</div>')


def _line_count(file: FoundFile) -> str:
    if file.truncated:
        return "all lines"
    counted = "1 line" if file.count == 1 else f"{file.count:,} lines"
    return f"all {counted}" if file.count > len(file.lines) else counted


def _marked(line: MatchedLine) -> str:
    pieces = ((escape(plain), escape(match)) for plain, match in line.pieces())
    return "".join([f"{plain}<mark>{match}</mark>" if match else plain for plain, match in pieces])
