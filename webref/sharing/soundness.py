"""Whether a snapshot is what it says of itself."""

import hashlib
from datetime import datetime

from webref.search.index.folder import name_table, text_shards
from webref.sharing.archive import MOST_BYTES
from webref.store.database import damaged, damaged_search
from webref.store.digests import digest_folder
from webref.store.order import newest_first
from webref.store.snapshot import Snapshot


def check_sound(snapshot: Snapshot) -> None:
    """Raises `DamagedSnapshotError`. A name is held to its files' digests, so those are worked out again."""
    manifest = snapshot.manifest
    snapshot.database.check_pages()
    try:
        newest_first([manifest])  # a list of the index must never fail on it
        is_dated = datetime.fromisoformat(manifest.created).tzinfo is not None
    except ValueError:
        is_dated = False
    if not is_dated:
        raise damaged(snapshot.name, "its date or its version cannot be read")
    if manifest.search_files and digest_folder(snapshot.search_folder) != manifest.search_files:
        raise damaged_search(snapshot.name)
    text_shards(snapshot)
    name_table(snapshot)
    files = list(snapshot.files)
    if sum(max(file.size, 0) for file in files) > 4 * MOST_BYTES:
        raise damaged(snapshot.name, "its files are larger than any tree's")
    for file in files:
        digest = hashlib.sha256()
        for chunk in snapshot.files.checked_chunks(file):
            digest.update(chunk)
        if digest.hexdigest() != file.sha256:
            raise damaged(snapshot.name, f"{file.path[:200]} does not have its digest")
