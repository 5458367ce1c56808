"""An entry's place among the index's snapshots."""

from webref.cli.terminal import print_text
from webref.model.facts import Entry
from webref.model.kinds import UNITLESS_KINDS
from webref.queries.diff.history import history_page
from webref.store.index import Index


def print_history(index: Index, snapshot: str, entry: Entry) -> None:
    if entry.kind in ("file", "symbol"):  # whether a snapshot has those depends on which files it holds
        return
    place = [entry.kind] if entry.kind in UNITLESS_KINDS else [entry.kind, entry.unit]
    if milestones := history_page(index, snapshot, [*place, entry.name]).milestones:
        print_text("\n" + " ".join(each.snapshot.join(each.words()) for each in milestones))
