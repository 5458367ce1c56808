"""Writes a snapshot as one file."""

import os
import uuid
from contextlib import ExitStack
from pathlib import Path

from webref.model.errors import WebrefError
from webref.sharing.archive import MOST_BYTES, is_pack, write_pack
from webref.sharing.progress import Meter
from webref.sharing.soundness import check_sound
from webref.store.database import DATABASE_FILE
from webref.store.snapshot import Snapshot
from webref.tools.disk import writing_to


def pack_snapshot(snapshot: Snapshot, target: Path, meter: Meter) -> None:
    """The file appears whole or not at all, and replaces only an earlier pack."""
    if not target.parent.is_dir():
        raise WebrefError(f"there is no folder {target.parent}; create it, or choose another place")
    if target.exists() and not (target.is_file() and (not target.stat().st_size or is_pack(target))):
        raise WebrefError(f"{target} exists and is not a pack; remove it, or choose another name")
    meter.begin(f"Checking {snapshot.name}")
    check_sound(snapshot)
    search = sorted(path for path in snapshot.search_folder.rglob("*") if path.is_file())
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    with ExitStack() as stack, writing_to(target):
        paths = (snapshot.folder / DATABASE_FILE, *search)
        files = {
            path.relative_to(snapshot.folder).as_posix(): stack.enter_context(path.open("rb"))
            for path in paths
        }
        if not snapshot.database.is_current():
            raise WebrefError(f"snapshot {snapshot.name} was replaced just now; pack it again")
        total = sum(os.fstat(file.fileno()).st_size for file in files.values())
        if total > MOST_BYTES:
            raise WebrefError(
                f"snapshot {snapshot.name} has more than {MOST_BYTES / 1e9:g} GB, the limit of a pack; "
                "index fewer targets or files"
            )
        meter.begin(f"Packing {snapshot.name}", total)
        stack.callback(partial.unlink, missing_ok=True)
        with partial.open("xb") as output:
            write_pack(output, snapshot.name, files, meter.advance)
        partial.replace(target)
