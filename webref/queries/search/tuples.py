"""A wide register tuple has no entry, so search finds its first register. This puts the tuple there."""

from webref.queries.registers.register import registers_called
from webref.search.entries.matching import FoundEntries, Hit
from webref.search.pasted.shapes import A_REGISTER
from webref.store.snapshot import Snapshot


def name_wide_tuple(snapshot: Snapshot, entries: FoundEntries) -> None:
    subject, best = entries.ranking.subject, entries.best
    if not (subject and best and subject.what == A_REGISTER and best.entry.kind == "register"):
        return
    meant = registers_called(snapshot, subject.name, best.entry.unit)
    if meant and meant[0].name != best.entry.name and not snapshot.entries.named(meant[0].name):
        entries.replace_best(Hit(meant[0], [], None))
    # As for s[1:2], which no processor can name. Its first register is still worth showing.
    subject.is_known = bool(meant) or ":" not in subject.name
