"""One published snapshot, open for reading."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import msgspec

from webref.model.errors import TARGET, NotFoundError
from webref.model.manifest import Manifest
from webref.model.source.corpus import Unit
from webref.store.cache import CACHE, MOST_IN_A_MEMO
from webref.store.database import DATABASE_FILE, Database, Writer, damaged
from webref.store.facts import Entries, Facts, Links
from webref.store.files import Files
from webref.store.records import Records
from webref.store.symbols import Symbols
from webref.store.weighing import weigh

P = ParamSpec("P")
T = TypeVar("T")


def write_manifest(writer: Writer, manifest: Manifest) -> None:
    writer.insert("manifest", [(msgspec.json.encode(manifest).decode(),)])


def search_folder(snapshot_folder: Path, build_id: str) -> Path:
    return snapshot_folder / f"search-{build_id}"


class Snapshot:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = Database(folder / DATABASE_FILE)
        self.files = Files(self.database)
        self.manifest = _read_manifest(self.database, self.files, folder.name)
        self.name = folder.name
        self.search_folder = search_folder(folder, self.manifest.build_id)
        self.records = Records(self.database)
        self.facts = Facts(self.database)
        self.entries = Entries(self.database)
        self.links = Links(self.database)
        self.symbols = Symbols(self.database)

    def unit(self, name: str) -> Unit:
        """A unit by its name or its target folder's, in any case."""
        units, wanted = self.manifest.units, name.strip().lower()
        matches = (
            [unit for unit in units if unit.name == name]
            or [unit for unit in units if unit.name.lower() == wanted]
            or [unit for unit in units if unit.target and unit.target.lower() == wanted]
        )
        if not matches:
            known = ", ".join(unit.name for unit in units)
            message = f"snapshot {self.name} has no unit or target {name!r}; it has {known}"
            raise NotFoundError(message).lacked_by(self.folder, name, TARGET)
        return matches[0]

    def cached(
        self, compute: Callable[Concatenate["Snapshot", P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`compute(snapshot, ...)`, from the process's one cache, which may drop it at any time."""
        key = (compute, args, tuple(kwargs.items()))
        return CACHE.get(self.database, key, lambda: compute(self, *args, **kwargs), _weigh_derived)

    def memo(self, compute: Callable[..., T], *key: Hashable, most: int = MOST_IN_A_MEMO) -> Callable[..., T]:
        """Its result for `*rest` is `compute(snapshot, *key, *rest)`. The cache keeps or drops it as a whole.

        This is for values that a page looks up by the hundred, such as a record's fields: under 3% of a
        unit's fields are distinct, and an entry of the cache for each would cost more than it saves.
        """
        return CACHE.get(
            self.database,
            (lru_cache, compute, key),
            lambda: lru_cache(most)(partial(compute, self, *key)),
            _weigh_derived,
        )

    def keep_open(self) -> None:
        """Until the cache needs the room, or finds that the snapshot was removed or replaced."""
        CACHE.get(self.database, Snapshot, lambda: self, _weigh_snapshot)


def _weigh_snapshot(snapshot: Snapshot) -> int:
    return weigh(snapshot, (Database,)) + snapshot.database.weight


def _weigh_derived(value: object) -> int:
    return weigh(value, (Snapshot, Database, Files))


def _read_manifest(database: Database, files: Files, name: str) -> Manifest:
    try:
        (text,) = database.column("SELECT json FROM manifest")
        manifest = msgspec.json.decode(text, type=Manifest)
    except (ValueError, msgspec.DecodeError) as error:
        raise damaged(name, "its manifest cannot be read") from error
    # Older snapshots do not say which target a unit is.
    return msgspec.structs.replace(manifest, units=tuple(unit.identified(files) for unit in manifest.units))
