"""A cache of what tools gave, shared by every run of the indexer. Trouble with it only costs time."""

import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import zstandard

MAX_RESULTS = 500_000
_WAIT_SECONDS = 30
_DAY_SECONDS = 86_400
_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, day INTEGER NOT NULL, data BLOB NOT NULL);
"""


class ResultCache:
    def __init__(self, path: Path) -> None:
        self._path = path

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Those that it holds, which count as used today."""
        found, stale = {}, []
        with self._opened() as connection:
            for key in keys:
                for day, data in connection.execute("SELECT day, data FROM results WHERE key = ?", (key,)):
                    found[key] = zstandard.decompress(data)
                    stale += [(_today(), key)] if day != _today() else []
            connection.executemany("UPDATE results SET day = ? WHERE key = ?", stale)
        return found

    def put(self, results: Mapping[bytes, bytes]) -> None:
        deflate = zstandard.ZstdCompressor(write_checksum=True).compress
        rows = [(key, _today(), deflate(data)) for key, data in results.items()]
        with self._opened() as connection:
            connection.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", rows)

    def prune(self, most: int = MAX_RESULTS) -> None:
        """Keeps those used most recently."""
        spare = "SELECT rowid FROM results ORDER BY day DESC, rowid DESC LIMIT -1 OFFSET ?"
        with self._opened() as connection:
            connection.execute(f"DELETE FROM results WHERE rowid IN ({spare})", (most,))

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with closing(self._connect()) as connection:
            try:
                with connection:
                    yield connection
            except sqlite3.OperationalError:  # busy, full or read-only
                pass
            except (sqlite3.DatabaseError, zstandard.ZstdError):
                self._path.unlink(missing_ok=True)

    def _connect(self) -> sqlite3.Connection:
        """To an empty cache in memory, where the file cannot serve. A damaged file is started anew."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            return _with_schema(self._path)
        except (OSError, sqlite3.OperationalError):
            pass
        except sqlite3.DatabaseError:
            self._path.unlink(missing_ok=True)
        return _with_schema(":memory:")


def _with_schema(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=_WAIT_SECONDS)
    try:
        connection.executescript(_SCHEMA)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _today() -> int:
    return int(time.time() // _DAY_SECONDS)
