"""Search results: entries, then files with their first matching lines."""

from msgspec import Struct

from webref.model.kinds import EntryKind
from webref.model.urls import Urls
from webref.queries.arguments import Arguments, Window
from webref.queries.home import Example
from webref.queries.search.decoding import DecoderOffer, decoder_offers
from webref.queries.search.lines import MatchedLine, matched_lines, query_of, source_search
from webref.search.entries import EntrySearch
from webref.search.filters import Filters
from webref.search.source import GLANCE, THOROUGH
from webref.search.syntax import FILTER_FIELDS, Query, quoted, without_fields
from webref.store.snapshot import Snapshot

ROWS_ON_A_PAGE = 50  # files, or the entries of one kind
_OF_THE_BEST_KIND = 8
_OF_OTHER_KINDS = 4
_FILES_AT_A_GLANCE = 5
_PREVIEW_LINES = 30  # shared among the files, though each shows at least _FEWEST_LINES
_FEWEST_LINES = 3
_DESCRIPTION_CHARACTERS = 240
_MOST_ALTERNATIVES = 5


class FoundEntry(Struct):
    kind: EntryKind
    name: str
    unit: str
    url: str
    summary: str
    description: str | None  # its start
    other_units: list[str]  # that have a class or a record of the same name


class FoundFile(Struct):
    path: str
    count: int
    lines: list[MatchedLine]
    truncated: bool = False  # the count is a lower bound


class SearchPage(Struct, kw_only=True):
    query: str
    entries: list[FoundEntry] = []  # best first
    counts: dict[EntryKind, int] = {}
    total_entries: int = 0
    decoders: list[DecoderOffer] = []
    files: list[FoundFile] = []
    total_files: int = 0
    total_lines: int = 0
    total: int = 0  # of the longer list; `start` and `n` page through both
    window: Window
    truncated: bool = False
    is_listing: bool = False  # the entries are a window of all, not the best few of each kind
    is_glance: bool = False  # only the first files were read, as the entries are the answer
    as_phrase: str | None = None  # the query that finds several words of code as one text
    alternatives: list[Example] = []  # wider queries, where this one finds nothing

    def narrowed_to(self, kind: str) -> str:
        return f"{without_fields(self.query, 'kind')} kind:{kind}".strip()


def search_page(snapshot: Snapshot, urls: Urls, arguments: Arguments) -> SearchPage:
    query = query_of(arguments)
    filters = Filters(snapshot, query)
    page = SearchPage(query=query.text, window=arguments.window(ROWS_ON_A_PAGE))
    page.decoders = decoder_offers(snapshot, urls, query, filters)
    is_paged = bool(arguments.text("start") or arguments.text("n"))
    if _asks_for_entries(query):
        page.is_listing = is_paged or len(filters.kinds[0]) == 1 or (any(filters.paths) and not query.groups)
        _add_entries(page, EntrySearch(snapshot, query, filters), urls)
    if _asks_for_lines(query, filters):
        page.is_glance = not is_paged and _is_answered_by(page.entries, query, filters)
        _add_files(page, snapshot, query, filters)
    elif filters.paths[0] and not query.groups:
        files = filters.files()
        page.files = [FoundFile(file.path, 0, []) for file in page.window.of(files)]
        page.total_files = len(files)
    page.total = max(page.total_entries, page.total_files)
    if len(query.groups) > 1 and not query.filters and not any(term.field for term in query.terms):
        is_code = any(term.form == "plain" and not term.is_name for term in query.terms)
        page.as_phrase = quoted(query.text) if is_code else None
    if not page.total:
        page.alternatives = _wider_queries(query)
    return page


def suggestions(snapshot: Snapshot, arguments: Arguments, count: int) -> list[str]:
    """The names that the text typed so far may become."""
    query = query_of(arguments)
    if not _asks_for_entries(query):
        return []
    search = EntrySearch(snapshot, query, Filters(snapshot, query))
    names = (search.entry(row)[0].name for row in search.window(0, count))
    return list(dict.fromkeys(names))


def _asks_for_entries(query: Query) -> bool:
    if not query.groups:
        return bool(query.filters or query.excluding_filters)
    return any(term.field in ("", "defs") for term in query.terms)


def _asks_for_lines(query: Query, filters: Filters) -> bool:
    """No line has a kind or a processor, so those filters ask for entries alone."""
    is_for_entries = bool(filters.kinds[0] or filters.cpus[0])
    return bool(query.groups) and (not is_for_entries or any(term.field for term in query.terms))


def _is_answered_by(entries: list[FoundEntry], query: Query, filters: Filters) -> bool:
    """Whether the query is a name, some words or a line of assembly, and no search for text."""
    is_plain = all(term.form == "plain" and not term.field for term in query.terms)
    is_simple = is_plain and len(query.groups) == len(query.terms) and not query.excluded
    if not entries or not is_simple or any(filters.paths):
        return False
    return entries[0].kind == "opcode" or all(term.is_name for term in query.terms)


def _add_entries(page: SearchPage, search: EntrySearch, urls: Urls) -> None:
    if page.is_listing:
        rows = search.window(page.window.start, page.window.n)
    else:
        rows = search.best_of_each_kind(_OF_THE_BEST_KIND, _OF_OTHER_KINDS)
    for entry, other_units in map(search.entry, rows):
        url = urls.entry(entry.kind, entry.unit, entry.name)
        description = _start_of(entry.description) or None
        page.entries.append(
            FoundEntry(entry.kind, entry.name, entry.unit, url, entry.summary, description, other_units)
        )
    page.counts, page.total_entries = search.counts, sum(search.counts.values())
    page.truncated |= search.is_cut


def _add_files(page: SearchPage, snapshot: Snapshot, query: Query, filters: Filters) -> None:
    search = source_search(snapshot, query, GLANCE if page.is_glance else THOROUGH)
    found = search.search(filters.files())
    # For a pasted line or a few words, the lines that have them all are the ones that were meant.
    is_plain = not any(term.field for term in query.terms)
    found.sort(key=lambda hits: is_plain and not hits.with_every_term)
    shown = found[:_FILES_AT_A_GLANCE] if page.is_glance else page.window.of(found)
    room = max(_FEWEST_LINES, 0 if page.is_glance else _PREVIEW_LINES // max(len(shown), 1))
    for hits in shown:
        numbers = (hits.with_every_term if is_plain else []) or hits.lines
        lines = matched_lines(search, hits, numbers[:room])
        page.files.append(FoundFile(hits.file.path, len(hits.lines), lines, hits.is_cut))
    page.total_files, page.total_lines = len(found), sum(len(hits.lines) for hits in found)
    page.truncated |= search.is_cut


def _wider_queries(query: Query) -> list[Example]:
    filtered = [name for name in FILTER_FIELDS if any(query.filters_on(name))] if query.groups else []
    wider = [Example(without_fields(query.text, name), f"without {name}:") for name in filtered]
    if any(term.field or term.form == "quoted" for term in query.terms):
        words = " ".join(term.text for term in query.terms if term.form != "regex")
        wider += [Example(words, "in any case, as part of a name, or despite a typo")] if words else []
    elif 1 < len(query.terms) <= _MOST_ALTERNATIVES and all(term.is_name for term in query.terms):
        wider += [Example(term.text, "this word alone") for term in query.terms]
    return wider


def _start_of(description: str) -> str:
    text = " ".join(description[: 2 * _DESCRIPTION_CHARACTERS].split())
    if len(text) <= _DESCRIPTION_CHARACTERS:
        return text
    return text[:_DESCRIPTION_CHARACTERS].rpartition(" ")[0] + " …"
