"""A snapshot's database again under a new build id, which is how a rebuilt search index is switched in."""

import shutil
import uuid
from pathlib import Path

import msgspec

from webref.model.manifest import Manifest
from webref.store.database import DATABASE_FILE, writing
from webref.store.snapshot import Snapshot, write_manifest


def reissue(snapshot: Snapshot, folder: Path) -> Snapshot:
    """The copy, in a new folder. It lacks its search index."""
    snapshot.database.check_pages()
    folder.mkdir()
    shutil.copyfile(snapshot.folder / DATABASE_FILE, folder / DATABASE_FILE)
    amend_manifest(folder, snapshot.manifest, name=snapshot.name, build_id=uuid.uuid4().hex[:16])
    return Snapshot(folder)


def amend_manifest(folder: Path, manifest: Manifest, **changes: object) -> None:
    """Only for a snapshot that is not yet published."""
    with writing(folder / DATABASE_FILE) as writer:
        writer.clear("manifest")
        write_manifest(writer, msgspec.structs.replace(manifest, **changes))
