"""One SQLite file. schema.sql specifies what it holds."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import zstandard
from msgspec import DecodeError, Raw, msgpack

from webref.model.errors import DamagedSnapshotError
from webref.store.cache import CACHE, MOST_IN_A_MEMO
from webref.store.weighing import weigh
from webref.tools.disk import cannot_write

T = TypeVar("T")

FORMAT_VERSION = 1
DATABASE_FILE = "snapshot.sqlite"

# MIGRATIONS[N] is SQL that makes a file of format N read as one of format N + 1. It creates TEMP tables and
# views, which hide the file's own, so that an old snapshot opens unchanged, even in a read-only folder.
MIGRATIONS: dict[int, str] = {}

# The right-hand side of an IN whose values come as one parameter, made by `each`. A query has at most one.
EACH = "(SELECT value FROM json_each(?))"

_PAGE_CACHE_BYTES = 16 << 20
_PLAIN_STATEMENTS = ("CREATE TABLE ", "CREATE INDEX ", "CREATE UNIQUE INDEX ")
_COMPUTED = "SELECT 1 FROM sqlite_master AS own, pragma_table_xinfo(own.name) WHERE hidden"


class _Inflater(threading.local):
    """Making a decompressor costs as much as using it, and threads cannot share one."""

    def __init__(self) -> None:
        self.decompress = zstandard.ZstdDecompressor().decompress


_inflater = _Inflater()


def each(values: Iterable[str | int]) -> tuple[str | int, ...]:
    return tuple(values)


def damaged(name: str, problem: object) -> DamagedSnapshotError:
    return DamagedSnapshotError(
        f"snapshot {name} is damaged ({problem}); run `webref remove {name}` and index it again"
    )


def damaged_search(name: str) -> DamagedSnapshotError:
    return DamagedSnapshotError(
        f"the search index of snapshot {name} is missing or damaged; run `webref repair --snapshot {name}`"
    )


def forbidden(what: str) -> DamagedSnapshotError:
    return DamagedSnapshotError(f"this user may not read {what}; allow it, as with `chmod -R a+rX`")


class FileVersion(NamedTuple):
    inode: int
    modified: int
    size: int


def file_version(path: Path) -> FileVersion | None:
    """Differs once the file has been replaced, and is None once it is gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return FileVersion(status.st_ino, status.st_mtime_ns, status.st_size)


class Database:
    """A read-only connection that threads share. It keeps its file even when a new build replaces it."""

    def __init__(self, path: Path) -> None:
        self._name = path.parent.name
        self._path, self._version = path.absolute(), file_version(path)
        self._lock = threading.Lock()
        if self._version and (path.is_symlink() or not path.is_file()):
            raise damaged(self._name, f"{path.name} is a link, or no plain file")
        try:
            uri = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
            self._connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            if path.exists() and not os.access(path, os.R_OK):
                raise forbidden(f"snapshot {self._name}") from error
            raise damaged(self._name, error) from error
        self._check_schema()
        self.rows(f"PRAGMA cache_size = -{_PAGE_CACHE_BYTES >> 10}")
        self.weight = min(self._version.size if self._version else 0, _PAGE_CACHE_BYTES)
        self._migrate(*self.column("PRAGMA user_version"))

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def is_current(self) -> bool:
        return file_version(self._path) == self._version

    def cached(self, read: Callable[..., T], *key: Hashable, growth: int = 8) -> T:
        """`read(database, *key)`, for blocks of plain data that many pages need; see `Snapshot.cached`.

        `growth` is about how many times its packed size a block takes in memory, which spares weighing it.
        """
        return CACHE.get(
            self, (read, key), lambda: read(self, *key), lambda b: len(msgpack.encode(b)) * growth
        )

    def memo(self, read: Callable[..., T], *key: Hashable, most: int = MOST_IN_A_MEMO) -> Callable[..., T]:
        """Its result for `*rest` is `read(database, *key, *rest)`; see `Snapshot.memo`."""
        return CACHE.get(
            self, (lru_cache, read, key), lambda: lru_cache(most)(partial(read, self, *key)), weigh
        )

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        if EACH in sql:
            if () in parameters:
                return []
            sql, parameters = _with_values(sql, parameters)
        try:
            with self._lock:
                return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.DatabaseError as error:
            raise damaged(self._name, error) from error

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def inflate(self, data: bytes) -> bytes:
        try:
            return _inflater.decompress(data)
        except zstandard.ZstdError as error:
            raise damaged(self._name, error) from error

    def inflate_at_most(self, data: bytes, most: int) -> bytes:
        """For data that may claim any size."""
        try:
            is_small = 0 <= zstandard.frame_content_size(data) <= most
        except (zstandard.ZstdError, TypeError) as error:
            raise damaged(self._name, error) from error
        if not is_small:
            raise damaged(self._name, "a part of it is larger than it says")
        return self.inflate(data)

    def check_pages(self) -> None:
        """Reads the whole file."""
        if (verdict := self.column("PRAGMA quick_check(1)")) != ["ok"]:
            raise damaged(self._name, " ".join(verdict[0].split()))

    def unpack(self, decoder: msgpack.Decoder[T], data: bytes | Raw) -> T:
        try:
            return decoder.decode(data)
        except (DecodeError, UnicodeDecodeError) as error:
            raise damaged(self._name, error) from error

    def _check_schema(self) -> None:
        """A view, a trigger, a virtual table or a computed column would run SQL of the file's own."""
        self.rows("PRAGMA trusted_schema = OFF")
        # SQLite goes by each row's statement, whatever its other columns claim.
        statements = self.column("SELECT sql FROM sqlite_master WHERE sql NOT NULL")
        if not all(str(sql).startswith(_PLAIN_STATEMENTS) for sql in statements) or self.rows(_COMPUTED):
            raise damaged(self._name, "it holds more than plain tables")

    def _migrate(self, version: int) -> None:
        if version > FORMAT_VERSION:
            raise DamagedSnapshotError(
                f"snapshot {self._name} has the newer format {version}; upgrade webref, or index it again"
            )
        if version < 1:
            raise damaged(self._name, "it has no format version")
        for step in range(version, FORMAT_VERSION):
            self._connection.executescript(MIGRATIONS[step])


def _with_values(sql: str, parameters: tuple[object, ...]) -> tuple[str, tuple[object, ...]]:
    """Most lists have one value, for which json_each would cost more than the look-up."""
    at = [type(given) for given in parameters].index(tuple)
    values = cast("tuple[object, ...]", parameters[at])
    is_single = len(values) == 1 and str(values[0]).isascii()
    given = values[0] if is_single else json.dumps(values)
    return sql.replace(EACH, "(?)") if is_single else sql, (*parameters[:at], given, *parameters[at + 1 :])


class Writer:
    """Fills a new file: a whole snapshot, or a part that is merged into one."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.deflate = zstandard.ZstdCompressor(write_checksum=True).compress

    def insert(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        """Each row holds all of the table's columns. A row whose key is taken replaces the earlier one."""
        width = len(self._connection.execute(f"SELECT * FROM {table} LIMIT 0").description)
        self._connection.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({','.join('?' * width)})", rows)

    def clear(self, table: str) -> None:
        self._connection.execute(f"DELETE FROM {table}")

    def merge(self, part: Path) -> None:
        self._connection.execute("ATTACH ? AS part", (str(part),))
        tables = self._connection.execute("SELECT name FROM part.sqlite_master WHERE type = 'table'")
        for (table,) in tables.fetchall():
            self._connection.execute(f"INSERT OR REPLACE INTO main.{table} SELECT * FROM part.{table}")
        self._connection.commit()
        self._connection.execute("DETACH part")


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """Creates the file, or adds to it. Nothing is journalled: a file is published only once it is whole."""
    is_new = not path.exists()
    try:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(
                "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -131072;"
            )
            if is_new:
                connection.executescript(f"{_schema()}\nPRAGMA user_version = {FORMAT_VERSION};")
            yield Writer(connection)
            connection.commit()
    except sqlite3.OperationalError as error:
        raise cannot_write(path, error, "--index") from error


def _schema() -> str:
    scripts = sorted(files(__package__).iterdir(), key=lambda script: script.name)
    return "\n".join(script.read_text(encoding="utf-8") for script in scripts if script.name.endswith(".sql"))
