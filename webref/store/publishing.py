"""Changes to the index folder. Each is one rename, so a reader or a crash sees the old state or the new."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from webref.model.errors import DamagedSnapshotError, NotFoundError, WebrefError
from webref.model.source.corpus import Report
from webref.store.database import DATABASE_FILE
from webref.store.digests import digest_folder
from webref.store.index import Index
from webref.store.reissue import amend_manifest
from webref.store.snapshot import Snapshot
from webref.tools.disk import writing_to

_WORK_PREFIX = ".work-"


@contextmanager
def changing(index: Index, report: Report) -> Iterator["Publisher"]:
    """Waits for other writers, and clears away what a killed one left."""
    with writing_to(index.folder, "--index"), _locked(index, report) as publisher:
        yield publisher


@contextmanager
def _locked(index: Index, report: Report) -> Iterator["Publisher"]:
    index.folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(index.folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        report("Waiting for another webref to finish with this index")
        lock.acquire()
    work = index.folder / f"{_WORK_PREFIX}{uuid.uuid4().hex}"
    try:
        _clear_leftovers(index)
        work.mkdir()
        yield Publisher(index, work)
    finally:
        shutil.rmtree(work, ignore_errors=True)
        lock.release()


class Publisher:
    """`work` is scratch space on the index's own file system."""

    def __init__(self, index: Index, work: Path) -> None:
        self._index = index
        self.work = work

    def check_claim(self, name: str, digests: Mapping[str, str], *, force: bool) -> None:
        """Refuses a name under which a link would come to show other bytes."""
        held_name, held = self._held(name)
        existing = self._index.spelling(name)
        if (spelling := existing or (name if force else held_name)) != name:
            raise WebrefError(f"the name {name} differs only in case from {spelling}; use that or another")
        if existing is None and (self._index.folder / name).exists():
            raise WebrefError(
                f"{self._index.folder / name} is not a snapshot; move it, or use another --name"
            )
        changed = [path for path, digest in digests.items() if held.get(path, digest) != digest]
        if changed and not force:
            others = f" and {len(changed) - 1} more" if len(changed) > 1 else ""
            raise WebrefError(
                f"the name {name} already stands for other contents of {changed[0]}{others}; "
                "choose another with --name, or pass --force to let its links change"
            )

    def publish(self, built: Path, *, force: bool) -> None:
        """Moves a whole snapshot into the index, with the digests of its search folder."""
        snapshot = Snapshot(built)
        name, search = snapshot.manifest.name, snapshot.search_folder
        digests = {file.path: file.sha256 for file in snapshot.files}
        self.check_claim(name, digests, force=force)
        amend_manifest(built, snapshot.manifest, search_files=digest_folder(search))
        claim = self.work / "claim.json"
        claim.write_text(json.dumps({"name": name, "files": self._held(name)[1] | digests}), encoding="utf-8")
        for path in (claim, *built.rglob("*")):
            _flush(path)
        self._claim_file(name).parent.mkdir(exist_ok=True)
        claim.replace(self._claim_file(name))
        folder = self._index.folder / name
        if folder.exists():
            # The database names its search folder, so replacing the database switches both.
            search.rename(folder / search.name)
            (built / DATABASE_FILE).replace(folder / DATABASE_FILE)
            _clear_leftovers(self._index, keep=self.work)
        else:
            built.rename(folder)

    def remove(self, name: str) -> str:
        """The name stays claimed. Returns it as the snapshot spelled it."""
        known = self._index.known_name(name)
        (self._index.folder / known).rename(self.work / known)
        return known

    def held_files(self, name: str) -> Mapping[str, str]:
        """The digest of every file that the name has held."""
        return self._held(name)[1]

    def _claim_file(self, name: str) -> Path:
        return self._index.folder / ".names" / f"{name.lower()}.json"

    def _held(self, name: str) -> tuple[str, dict[str, str]]:
        """The name as it was first spelled, and the digest of every file that it has held."""
        try:
            claim = json.loads(self._claim_file(name).read_bytes())
            return claim["name"], claim["files"]
        except FileNotFoundError:
            # A snapshot copied in from another index comes without its claim.
            with suppress(NotFoundError, DamagedSnapshotError):
                if (copied := self._index.peek(name)).name == name:
                    return name, {file.path: file.sha256 for file in copied.files}
            return name, {}
        except (ValueError, KeyError, TypeError) as error:
            raise WebrefError(f"{self._claim_file(name)} is damaged; delete it, and index again") from error


def _clear_leftovers(index: Index, keep: Path | None = None) -> None:
    leftovers = [folder for folder in index.folder.glob(f"{_WORK_PREFIX}*") if folder != keep]
    for listed in index.listing()[0]:
        current = listed.search_folder
        leftovers += [old for old in current.parent.glob("search-*") if old != current]
    for folder in leftovers:
        shutil.rmtree(folder, ignore_errors=True)


def _flush(path: Path) -> None:
    """Without this, a power cut could keep the rename and lose the contents."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
