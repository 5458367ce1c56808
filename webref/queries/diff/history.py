"""When an entry first appears, last changed and is gone. It opens few snapshots, however many there are."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from webref.model.records.record import ANONYMOUS_NAME
from webref.queries.diff.versions import Version, VersionsPage, oldest_first, versions_in
from webref.store.index import Index, SnapshotSummary

NEIGHBOURS = 5  # on each side of the snapshot that is shown

_SENTENCES = {
    "appears": ("First appears in ", "; {} does not have it."),
    "oldest": ("Already in ", ", the oldest snapshot compared."),
    "changed": ("Last changed in ", ", since {}."),
    "unchanged": ("Unchanged up to ", "."),
    "gone": ("Gone in ", "; {} is the last to have it."),
}


class Milestone(Struct):
    event: Literal["appears", "oldest", "changed", "unchanged", "gone"]
    snapshot: str
    since: str | None = None  # the snapshot that it was compared with

    def words(self) -> tuple[str, str]:
        """What stands before the snapshot's name, and what after."""
        before, after = _SENTENCES[self.event]
        return before, after.format(self.since)


class HistoryPage(VersionsPage):
    """`versions` has one snapshot of each version of LLVM, and the neighbours of the current one."""

    milestones: list[Milestone]
    total: int  # of the index's snapshots


def history_page(index: Index, current: str, segments: Sequence[str]) -> HistoryPage:
    """Patches would pass for changes between releases, so they count only where there is but one version."""
    current, summaries = index.open(current).name, oldest_first(index)
    names = [summary.name for summary in summaries]
    at = names.index(current) if current in names else len(names)  # it may have been removed just now
    standing = _one_of_each_version(summaries, current)
    compared = {*standing, *names[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]}
    versions = timeline = versions_in(index, filter(compared.__contains__, names), segments)
    if len(set(standing.values()) - {None}) > 1 and len(standing) < len(compared):
        timeline = versions_in(index, filter(standing.__contains__, names), segments)
    has_lasting_name = not ANONYMOUS_NAME.search(segments[-1])
    milestones = (
        _milestones([version for version in timeline if version.is_indexed]) if has_lasting_name else ()
    )
    return HistoryPage(current, list(segments), versions[::-1], list(milestones), len(names))


def _one_of_each_version(summaries: Sequence[SnapshotSummary], current: str) -> dict[str, str | None]:
    """With its version. It is the release, else the newest, for each choice of targets; and the current."""
    chosen: dict[Hashable, SnapshotSummary] = {}
    for summary in sorted(summaries, key=lambda own: (own.provenance.is_release, own.name == current)):
        if version := summary.provenance.llvm_version:
            chosen[version, frozenset(summary.units)] = summary
    shown = (summary for summary in summaries if summary.name == current)
    return {summary.name: summary.provenance.llvm_version for summary in (*chosen.values(), *shown)}


def _milestones(timeline: Sequence[Version]) -> Iterator[Milestone]:
    having = [at for at, version in enumerate(timeline) if version.status != "missing"]
    if len(timeline) < 2 or not having:
        return
    first, last = timeline[having[0]], timeline[having[-1]]
    if having[0]:
        yield Milestone("appears", first.snapshot, timeline[having[0] - 1].snapshot)
    else:
        yield Milestone("oldest", first.snapshot)
    latest = next(timeline[at] for at in reversed(having) if timeline[at].status != "same")
    if latest.status == "changed":
        yield Milestone("changed", latest.snapshot, latest.since)
    elif latest is first is not last:
        yield Milestone("unchanged", last.snapshot)
    if last is not timeline[-1]:
        yield Milestone("gone", timeline[having[-1] + 1].snapshot, last.snapshot)
