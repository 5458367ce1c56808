"""Which snapshots a command line means, by their names and their age."""

import time
from collections.abc import Sequence
from datetime import datetime
from fnmatch import fnmatchcase

from webref.store.index import Index

_SECONDS_A_DAY = 24 * 60 * 60


def choose_snapshots(
    index: Index, patterns: Sequence[str], older_than_days: float | None = None
) -> list[str]:
    """A pattern with `*` may fit nothing, but a plain name has to be there."""
    chosen = {name: None for pattern in patterns for name in _fitting(index, pattern.strip())}
    if older_than_days is None:
        return list(chosen)
    summaries = (listed.summary for listed in index.listing()[0])
    indexed = {found.name: datetime.fromisoformat(found.created).timestamp() for found in summaries}
    limit = time.time() - older_than_days * _SECONDS_A_DAY
    # One that cannot be read is as old as its folder's last change.
    return [name for name in chosen if (indexed.get(name) or (index.folder / name).stat().st_mtime) < limit]


def _fitting(index: Index, pattern: str) -> list[str]:
    if "*" not in pattern:
        return [index.known_name(pattern)]
    only_stars = pattern.lower().replace("[", "[[]").replace("?", "[?]")
    return [name for name in index.names() if fnmatchcase(name.lower(), only_stars)]
