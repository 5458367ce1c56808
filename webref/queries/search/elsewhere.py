"""The other snapshots that have an answer, where this one has none."""

from contextlib import suppress

from webref.model.errors import WebrefError
from webref.model.urls import Urls
from webref.queries.arguments import Arguments
from webref.queries.search.results import OtherAnswer, SearchPage, search_page
from webref.search.find import find_entries
from webref.search.rules import GOOD, WRAPPING
from webref.search.understand import understand
from webref.store.index import Index
from webref.store.snapshot import Snapshot

MOST_ASKED = 8  # for the exact name, which needs no search index
MOST_SEARCHED = 2


def answers_elsewhere(index: Index, snapshot: Snapshot, urls: Urls, page: SearchPage) -> list[OtherAnswer]:
    """The newest are asked first, and only one of those that have the same version and units."""
    others: dict[object, str] = {}
    for summary in (listed.summary for listed in index.listing()[0]):
        if summary.name != snapshot.name:
            others.setdefault((summary.provenance.llvm_version, *summary.units), summary.name)
    names = list(others.values())[:MOST_ASKED]
    wanted = page.understood.subject or page.query.strip(WRAPPING)
    answering = [name for name in names if _has_entry(index, name, wanted)]
    may_be_unfinished = page.total and " " not in page.query  # so the other indexes are not worth loading
    if not (answering or may_be_unfinished):
        answering = [name for name in names[:MOST_SEARCHED] if _answers(index, name, urls, page)]
    return [OtherAnswer(name, urls.of(name).search(page.query)) for name in answering]


def _has_entry(index: Index, name: str, wanted: str) -> bool:
    with suppress(WebrefError):
        return bool(index.peek(name).entries.named(wanted))
    return False


def _answers(index: Index, name: str, urls: Urls, page: SearchPage) -> bool:
    """Beside what this snapshot has found, only an entry that fits well is worth the detour."""
    with suppress(WebrefError):  # it is damaged, or lacks what a filter names
        other = index.open(name)
        if not page.total:
            answer = search_page(other, urls.of(name), Arguments({"q": [page.query]}))
            return answer.is_answered or bool(answer.total_files and not answer.understood.notes)
        found = find_entries(other, understand(other, page.query), slice(0, 0))
        ranking = found.ranking
        is_as_typed = ranking.grade <= GOOD and not (ranking.corrected or ranking.set_aside)
        return is_as_typed and bool(found.best and not found.best.entry.is_foreign)
    return False
