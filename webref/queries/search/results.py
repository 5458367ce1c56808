"""Search results: entries, then files with their first matching lines."""

from msgspec import Struct, field

from webref.model.kinds import EntryKind
from webref.model.urls import Urls
from webref.queries.arguments import Arguments, Window
from webref.queries.home import Example
from webref.queries.other_targets import TargetHint, hint_for_search
from webref.queries.search.decoding import DecoderOffer, decoder_offers, likeliest_offers
from webref.queries.search.files import (
    DEFINITIONS,
    FileSearch,
    FoundFile,
    FoundFiles,
    FoundGroup,
    chosen_group,
    files_by_path,
)
from webref.queries.search.lines import query_of
from webref.queries.search.understanding import Understanding, understanding
from webref.queries.source.locations import Location, left_out_by_path, location_in
from webref.search.entries.matching import EntrySearch
from webref.search.filters import Filters
from webref.search.index.name_rows import reading_of
from webref.search.rules import (
    DESCRIPTION_CHARACTERS,
    EXACT,
    NOTES,
    OF_OTHER_KINDS,
    OF_THE_BEST_KIND,
    ROWS_ON_A_PAGE,
)
from webref.search.syntax import FILTER_FIELDS, Query, parse, quoted, without_fields
from webref.store.snapshot import Snapshot

_MOST_ALTERNATIVES = 5


class FoundEntry(Struct):
    kind: EntryKind
    name: str
    unit: str
    url: str
    summary: str
    description: str | None  # its start
    other_units: list[str]  # that have a class or a record of the same name
    reading: str | None = None  # its name, spelled out; for a record, that of its opcode


class OtherAnswer(Struct):
    snapshot: str
    url: str


class SearchPage(Struct, kw_only=True):
    query: str
    entries: list[FoundEntry] = []  # best first
    counts: dict[EntryKind, int] = {}
    total_entries: int = 0
    decoders: list[DecoderOffer] = []
    files: list[FoundFile] = []
    total_files: int = 0
    total_lines: int = 0
    groups: list[FoundGroup] = []
    counts_files: bool = False  # `total_files` is exact, but only the lines of some files were counted
    location: Location | None = None
    group: str | None = None  # the one that is chosen
    lists_paths: bool = False  # the files were found by their paths alone
    total: int = 0  # of the longer list; `start` and `n` page through both
    window: Window
    truncated: bool = False
    is_listing: bool = False  # the entries are a window of all, not the best few of each kind
    is_glance: bool = False  # only the first files were read, as the entries are the answer
    as_phrase: str | None = None  # the query that finds several words of code as one text
    alternatives: list[Example] = []  # wider queries, where this one finds nothing
    target_hint: TargetHint | None = None
    understood: Understanding = field(default_factory=Understanding)
    wants_entries: bool = False  # the query is a name, some words or pasted text, and no search for text
    is_foreign: bool = False  # the best entry only resembles the query, and its target is not indexed
    elsewhere: list[OtherAnswer] = []  # see elsewhere.py

    @property
    def is_answered(self) -> bool:
        """As it was typed. Lines that only share words with a query for entries are no answer to it."""
        if not self.query or self.decoders or (self.location and self.location.places):
            return True
        read = self.understood
        is_found = self.total_entries if self.wants_entries else self.total
        is_doubtful = read.corrected or read.set_aside or read.has_other_registers or self.is_foreign
        return bool(is_found) and not is_doubtful

    def narrowed_to(self, kind: str) -> str:
        return f"{without_fields(self.query, 'kind')} kind:{kind}".strip()


def search_page(snapshot: Snapshot, urls: Urls, arguments: Arguments) -> SearchPage:
    query = query_of(arguments)
    filters = Filters(snapshot, query)
    page = SearchPage(query=query.text, window=arguments.window(ROWS_ON_A_PAGE))
    page.decoders = decoder_offers(snapshot, urls, query, filters)
    page.location, page.group = location_in(snapshot, query.text), chosen_group(arguments)
    is_paged = bool(arguments.text("start") or arguments.text("n") or page.group)
    if _asks_for_entries(query):
        page.is_listing = is_paged or len(filters.kinds[0]) == 1 or (any(filters.paths) and not query.groups)
        entries = EntrySearch(snapshot, query, filters)
        _add_entries(page, entries, urls)
        if page.entries or not page.decoders:
            page.understood = understanding(snapshot, query, filters, entries)
        if subject := entries.ranking.subject:
            page.decoders = likeliest_offers(page.decoders, subject.votes)
        page.wants_entries = bool(page.understood.subject) or (_is_words(query) and not any(filters.paths))
    if _asks_for_lines(query, filters):
        page.is_glance = not is_paged and not any(filters.paths) and _entries_suffice(page, query)
        counts_lines = bool(arguments.text("n"))
        search = FileSearch(snapshot, query, filters, is_glance=page.is_glance, counts_lines=counts_lines)
        _add_files(page, search.find(page.window, page.group))
        page.understood.notes += [NOTES["cpu_and_lines"]] * any(filters.cpus)
    elif filters.paths[0] and not query.groups:
        page.lists_paths = True
        _add_files(page, files_by_path(snapshot, filters, page.window, page.group))
    if page.group not in (None, DEFINITIONS):
        page.entries, page.is_listing = [], False
    page.total = max(page.total_entries if page.group in (None, DEFINITIONS) else 0, page.total_files)
    page.location = page.location or (None if page.total else left_out_by_path(snapshot, filters.paths[0]))
    if len(query.groups) > 1 and not query.filters and not any(term.field for term in query.terms):
        is_code = any(term.form == "plain" and not term.is_name for term in query.terms)
        page.as_phrase = quoted(query.text) if is_code else None
    page.target_hint = hint_for_search(
        snapshot, query.text, [(each.kind, each.name) for each in page.entries]
    )
    if not (page.total or page.decoders):
        wider = _wider_queries(query, page.understood.subject)
        page.alternatives = [own for own in wider if _finds_any(snapshot, parse(own.query))]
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


def _is_words(query: Query) -> bool:
    """It has no field, pattern, alternative or exclusion."""
    is_plain = all(term.form == "plain" and not term.field for term in query.terms)
    return is_plain and len(query.groups) == len(query.terms) and not query.excluded


def _entries_suffice(page: SearchPage, query: Query) -> bool:
    """Words of code, such as `Inst{31-0}`, ask for their lines even if they name an entry."""
    if not (page.entries and page.wants_entries):
        return False
    is_named = page.entries[0].kind == "opcode" or all(term.is_name for term in query.terms)
    return is_named or bool(page.understood.subject)


def _add_entries(page: SearchPage, search: EntrySearch, urls: Urls) -> None:
    if page.is_listing:
        rows = search.window(page.window.start, page.window.n)
    else:
        rows = search.best_of_each_kind(OF_THE_BEST_KIND, OF_OTHER_KINDS)
    for row in rows:
        entry, other_units = search.entry(row)
        url, reading = urls.entry(entry.kind, entry.unit, entry.name), reading_of(search.owner(row) or entry)
        about = (
            entry.summary,
            _start_of(entry.description) or None,
            other_units,
            reading.text if reading else None,
        )
        page.entries.append(FoundEntry(entry.kind, entry.name, entry.unit, url, *about))
    page.counts, page.total_entries = search.counts, sum(search.counts.values())
    page.truncated |= search.is_cut
    is_inexact = search.ranking.grade != EXACT
    page.is_foreign = is_inexact and any(search.entry(row)[0].is_foreign for row in search.window(0, 1))


def _add_files(page: SearchPage, found: FoundFiles) -> None:
    page.files, page.total_files, page.total_lines = found.files, found.total_files, found.total_lines
    page.groups, page.counts_files = found.groups, found.counts_files
    page.truncated |= found.truncated


def _finds_any(snapshot: Snapshot, query: Query) -> bool:
    """A glance at the files can miss some, but never offers a query in vain."""
    filters = Filters(snapshot, query)
    if _asks_for_entries(query) and EntrySearch(snapshot, query, filters).counts:
        return True
    lines = FileSearch(snapshot, query, filters, is_glance=True, counts_lines=False)
    return _asks_for_lines(query, filters) and bool(lines.find(Window(0, 1), None).total_files)


def _wider_queries(query: Query, subject: str | None) -> list[Example]:
    filtered = [name for name in FILTER_FIELDS if any(query.filters_on(name))] if query.groups else []
    wider = [Example(without_fields(query.text, name), f"without {name}:") for name in filtered]
    if subject:
        wider.append(Example(subject, "its subject alone, as any kind of entry or despite a typo"))
    elif any(term.field or term.form == "quoted" for term in query.terms):
        words = " ".join(term.text for term in query.terms if term.form != "regex")
        wider += [Example(words, "in any case, as part of a name, or despite a typo")] if words else []
    elif 1 < len(query.terms) <= _MOST_ALTERNATIVES and all(term.is_name for term in query.terms):
        wider += [Example(term.text, "this word alone") for term in query.terms]
    return wider


def _start_of(description: str) -> str:
    text = " ".join(description[: 2 * DESCRIPTION_CHARACTERS].split())
    if len(text) <= DESCRIPTION_CHARACTERS:
        return text
    return text[:DESCRIPTION_CHARACTERS].rpartition(" ")[0] + " …"
