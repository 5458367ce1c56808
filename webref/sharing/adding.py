"""Brings a pack into an index. It is checked beside the snapshots, and one rename publishes it."""

import hashlib
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from webref.model.errors import DamagedSnapshotError, NotFoundError, WebrefError
from webref.sharing.archive import MOST_BYTES, BadPackError, too_large, unpack
from webref.sharing.progress import Meter
from webref.sharing.soundness import check_sound
from webref.sources.downloads import download
from webref.store.index import Index, check_name
from webref.store.publishing import changing
from webref.store.reissue import amend_manifest
from webref.store.snapshot import Snapshot, search_folder

_URL = re.compile(r"https?://", re.IGNORECASE)
# Alone, as GitHub shows it, or as a line of sha256sum's.
_DIGEST = re.compile(r"\s*(?:sha256:)?([0-9a-f]{64})(?:\s.*)?", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Added:
    name: str
    was_there: bool


def add_pack(
    index: Index,
    source: str,
    meter: Meter,
    *,
    name: str | None = None,
    sha256: str | None = None,
    force: bool = False,
) -> Added:
    """`source` is a file or a URL."""
    if name is not None:
        check_name(name)
    digest = None if sha256 is None else _read_digest(sha256)
    is_remote = _URL.match(source.strip()) is not None
    if not is_remote and not Path(source).is_file():
        raise WebrefError(f"{source} is not a file, nor a URL that starts with https:// or http://")
    with changing(index, meter.say) as publisher:
        with _refusing(source):
            pack = _fetch(source.strip(), publisher.work / "download", meter) if is_remote else Path(source)
            snapshot, packed_name = _unpacked(pack, publisher.work, digest, meter)
        name = name or packed_name
        check_name(name)
        earlier = _published(index, name)
        if earlier and _is_same(earlier, snapshot):
            return Added(name, was_there=True)
        publisher.check_claim(name, {file.path: file.sha256 for file in snapshot.files}, force=force)
        if earlier and not force:
            _check_nothing_is_lost(earlier, snapshot)
        build_id = snapshot.manifest.build_id
        is_served = earlier is not None and earlier.manifest.build_id == build_id
        _rename(
            snapshot, name, is_id_taken=is_served or search_folder(index.folder / name, build_id).exists()
        )
        publisher.publish(snapshot.folder, force=force)
    return Added(name, was_there=False)


def _read_digest(text: str) -> str:
    if not (found := _DIGEST.fullmatch(text)):
        raise WebrefError(f"--sha256 takes 64 hexadecimal digits, not {text[:80]!r}")
    return found[1].lower()


@contextmanager
def _refusing(source: str) -> Iterator[None]:
    try:
        yield
    except BadPackError as error:
        raise WebrefError(f"{source} is refused: {error}") from error
    except DamagedSnapshotError as error:
        # Its own cure is for a snapshot of the index.
        cause = str(error).rpartition("; ")[0]
        cure = "upgrade webref" if "newer" in cause else "have it packed again"
        raise WebrefError(f"{source} is refused: {cause}; {cure}") from error


def _fetch(url: str, path: Path, meter: Meter) -> Path:
    received = 0

    def count(size: int, total: int | None) -> None:
        nonlocal received
        if not received:
            meter.begin("Downloading", total)
        received += size
        if max(received, total or 0) > MOST_BYTES:
            raise too_large()
        meter.advance(size)

    download(url, path, lambda _: None, "check the address, or download the file yourself", on_piece=count)
    return path


def _unpacked(pack: Path, work: Path, digest: str | None, meter: Meter) -> tuple[Snapshot, str]:
    folder = work / "unpacked" / "in it"  # errors then speak of the "snapshot in it"
    with pack.open("rb") as file:
        if digest and (actual := hashlib.file_digest(file, "sha256").hexdigest()) != digest:
            raise BadPackError(
                f"its SHA-256 is {actual}, not {digest}", "check the digest, or get the file again"
            )
        file.seek(0)
        meter.begin("Unpacking", pack.stat().st_size)
        name = unpack(file, folder, meter.advance)
    meter.begin("Checking")
    snapshot = Snapshot(folder)
    if any(path != snapshot.search_folder for path in folder.glob("search-*")):
        raise BadPackError("it is damaged (it has the search index of another build)")
    check_sound(snapshot)
    return snapshot, name


def _published(index: Index, name: str) -> Snapshot | None:
    """A damaged snapshot counts as none, so that adding it again mends it."""
    with suppress(NotFoundError, DamagedSnapshotError):
        return index.peek(name)
    return None


def _is_same(earlier: Snapshot, snapshot: Snapshot) -> bool:
    if earlier.manifest == replace(snapshot.manifest, name=earlier.name):
        with suppress(DamagedSnapshotError):
            check_sound(earlier)
            return list(earlier.files) == list(snapshot.files)
    return False


def _check_nothing_is_lost(earlier: Snapshot, snapshot: Snapshot) -> None:
    units, paths = {unit.name for unit in snapshot.manifest.units}, {file.path for file in snapshot.files}
    lost = [f"the unit {unit.name}" for unit in earlier.manifest.units if unit.name not in units]
    lost += [file.path for file in earlier.files if file.path not in paths]
    lost += [f"the code for {cpu}" for cpu in earlier.manifest.cpus if cpu not in snapshot.manifest.cpus]
    if lost:
        raise WebrefError(
            f"snapshot {earlier.name} would lose {lost[0]}, and links to it would break; "
            "choose another name with --name, or pass --force"
        )


def _rename(snapshot: Snapshot, name: str, *, is_id_taken: bool) -> None:
    """A build id is the ETag of a name's pages, so what replaces a build must not have its id."""
    build_id = uuid.uuid4().hex[:16] if is_id_taken else snapshot.manifest.build_id
    snapshot.search_folder.rename(search_folder(snapshot.folder, build_id))
    amend_manifest(snapshot.folder, snapshot.manifest, name=name, build_id=build_id)
