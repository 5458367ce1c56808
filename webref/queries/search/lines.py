"""Lines Matching: one file's lines for a query."""

from msgspec import Struct

from webref.queries.arguments import Arguments, Window
from webref.queries.source.files import find_file
from webref.search.syntax import FIELDS, parse, with_field
from webref.search.text.lines import MatchedLine, matched_lines
from webref.search.text.source import THOROUGH, SourceSearch
from webref.store.snapshot import Snapshot

LINES_ON_A_PAGE = 1_000


class LinesPage(Struct):
    query: str
    path: str
    lines: list[MatchedLine]
    total: int
    window: Window
    truncated: bool


def lines_page(snapshot: Snapshot, path: str, arguments: Arguments) -> LinesPage:
    file, query = find_file(snapshot, path), parse(query_text(arguments))
    window = arguments.window(LINES_ON_A_PAGE)
    search = SourceSearch(snapshot, query, THOROUGH)
    hits = search.hits_in(file)
    lines = matched_lines(search, hits, window.of(hits.lines))
    return LinesPage(query.text, path, lines, len(hits.lines), window, search.is_cut)


def query_text(arguments: Arguments) -> str:
    """`q`, and the fields that are given as parameters of their own."""
    terms = [with_field(name, value) for name in FIELDS for value in arguments.texts(name)]
    return " ".join([*arguments.texts("q"), *terms])
