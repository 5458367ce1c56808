"""What a user is told of a failure, by a command or by one of the servers."""

from webref.model.errors import WebrefError


def cause_and_cure(error: WebrefError) -> str:
    """With the snapshot that has what this one lacks."""
    if not error.lack:
        return str(error)
    from webref.queries.search.elsewhere import snapshots_having
    from webref.store.index import Index

    having = snapshots_having(Index(error.lack.folder.parent), error.lack)
    if not having:
        return str(error)
    cause = str(error).partition("; ")[0]  # its own cure, such as to index again, is not needed
    return f"{cause}. Snapshot {having[0]} has it: add --snapshot {having[0]}"
