"""Finds an option or a pass by what someone typed."""

from typing import NoReturn

from webref.model.errors import NotFoundError
from webref.model.facts import Entry
from webref.model.kinds import EntryKind
from webref.queries.page import nearest
from webref.store.snapshot import Snapshot

_LONGEST_QUOTED = 200


def entry_called(snapshot: Snapshot, kind: EntryKind, name: str) -> Entry:
    """With or without dashes and a value, in any case, or by another of its names."""
    wanted = name.strip().lstrip("-").partition("=")[0]
    own = [entry for entry in snapshot.entries.named(wanted) if entry.kind == kind]
    if own:
        return min(own, key=lambda entry: entry.name != wanted)
    entries = snapshot.entries.all(kind)
    meant = (entry for entry in entries if wanted.lower() in map(str.lower, entry.aliases))
    return next(meant, None) or _unknown(snapshot, kind, name, [entry.name for entry in entries])


def _unknown(snapshot: Snapshot, kind: EntryKind, name: str, names: list[str]) -> NoReturn:
    similar = nearest(name, names)
    cure = f"the nearest names are {', '.join(similar)}" if similar else "try `webref search`"
    if not names:
        cure = "it has none at all, and indexing an LLVM tree again adds them"
    elif snapshot.manifest.quick and not similar:
        cure = "it has only its targets' own, and indexing without --quick adds the others"
    message = f"snapshot {snapshot.name} has no {kind} {name[:_LONGEST_QUOTED]!r}; {cure}"
    raise NotFoundError(message, name, [(kind, "", other) for other in similar])
