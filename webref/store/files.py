"""Source and generated files, kept in chunks so that any line of a huge file is one small read away."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct, json

from webref.store.database import EACH, Database, Writer, each
from webref.text.lines import CHUNK_LINES, decode_text, split_chunks

_IN_FOLDER = "path >= ? AND path < ?"
_CHUNKS_IN_A_READ = 48
_LARGEST_FILE = 1 << 30


class SourceFile(Struct, frozen=True, gc=False):
    id: int
    path: str
    sha256: str
    size: int
    line_count: int


def write_files(writer: Writer, contents: Iterable[tuple[str, bytes]], first_id: int = 0) -> None:
    """The files get their ids in the order of `contents`."""
    for file_id, (path, data) in enumerate(contents, first_id):
        line_count = data.count(b"\n") + (bool(data) and not data.endswith(b"\n"))
        writer.insert("files", [(file_id, path, hashlib.sha256(data).hexdigest(), len(data), line_count)])
        chunks = enumerate(split_chunks(data))
        writer.insert("chunks", ((file_id, number, writer.deflate(chunk)) for number, chunk in chunks))


class Files:
    """Also a `model.corpus.Tree`. There can be 150,000, so none is held in memory for long."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __iter__(self) -> Iterator[SourceFile]:
        """In the order of their paths."""
        return (SourceFile(*row) for row in self._database.rows("SELECT * FROM files ORDER BY path"))

    def get(self, path: str) -> SourceFile | None:
        return self._database.memo(_read_file, "path")(path) if _is_text(path) else None

    def with_id(self, file_id: int) -> SourceFile:
        file = self._database.memo(_read_file, "id")(file_id)
        if file is None:
            raise KeyError(file_id)
        return file

    def with_ids(self, ids: Iterable[int]) -> dict[int, SourceFile]:
        """For many files that are needed once."""
        rows = self._database.rows(f"SELECT * FROM files WHERE id IN {EACH}", each(ids))
        return {row[0]: SourceFile(*row) for row in rows}

    def line_counts(self) -> list[tuple[str, int]]:
        """Each file's path and its number of lines, at the position of its id."""
        return self._database.rows("SELECT path, line_count FROM files ORDER BY id")

    def walk(self, folder: str) -> list[str]:
        sql = f"SELECT path FROM files WHERE {_IN_FOLDER} ORDER BY path"
        return self._database.column(sql, *_bounds(folder)) if _is_text(folder) else []

    def children(self, folder: str) -> list[tuple[str, int, int]]:
        """What is directly in a folder, with its numbers of files and lines. A folder's name ends in `/`."""
        start, end = _bounds(folder)
        sql = (
            "SELECT CASE instr(rest, '/') WHEN 0 THEN rest ELSE substr(rest, 1, instr(rest, '/')) END "
            "AS name, count(*), sum(line_count) "
            f"FROM (SELECT substr(path, ?) AS rest, line_count FROM files WHERE {_IN_FOLDER}) GROUP BY name"
        )
        return self._database.rows(sql, len(start) + 1, start, end) if _is_text(folder) else []

    def read(self, path: str) -> bytes | None:
        file = self.get(path)
        if file is None:
            return None
        return b"".join(self.chunks(file, range(-(-file.line_count // CHUNK_LINES))).values())

    def chunks(self, file: SourceFile, numbers: Iterable[int]) -> dict[int, bytes]:
        """The exact bytes of those chunks that exist, in order. Chunk 0 starts at line 1."""
        sql = f"SELECT number, data FROM chunks WHERE file = ? AND number IN {EACH} ORDER BY number"
        return {
            number: self._database.inflate(data)
            for number, data in self._database.rows(sql, file.id, each(numbers))
        }

    def checked_chunks(self, file: SourceFile) -> Iterator[bytes]:
        """What `read` would join, for a file that may be larger than it says."""
        sql = "SELECT data FROM chunks WHERE file = ? AND number BETWEEN 0 AND ? ORDER BY number"
        left = min(file.size, _LARGEST_FILE)
        for data in self._database.column(sql, file.id, (file.line_count - 1) // CHUNK_LINES):
            yield (chunk := self._database.inflate_at_most(data, left))
            left -= len(chunk)

    def chunks_at(self, wanted: Iterable[tuple[SourceFile, int]]) -> Iterator[tuple[SourceFile, int, bytes]]:
        """Chunks of any files, by their numbers, in the order given. They are read a few at a time."""
        sql = (
            "SELECT key, data FROM json_each(?) CROSS JOIN chunks "
            "ON file = value >> 32 AND number = value & 0xffffffff"
        )
        remaining = iter(wanted)
        while batch := list(islice(remaining, _CHUNKS_IN_A_READ)):
            places = json.encode([file.id << 32 | number for file, number in batch]).decode()
            for at, data in self._database.rows(sql, places):
                file, number = batch[at]
                yield file, number, self._database.inflate(data)

    def lines(self, file: SourceFile, first: int, last: int) -> list[str]:
        """Lines `first` to `last`, both included, as far as the file has them."""
        start, stop, lines = max(first, 1) - 1, min(last, file.line_count), []
        for chunk in range(start // CHUNK_LINES, -(-stop // CHUNK_LINES)):
            offset, own = chunk * CHUNK_LINES, self._database.cached(_read_lines, file.id, chunk, growth=2)
            lines += own[max(start - offset, 0) : min(stop - offset, CHUNK_LINES)]
        return lines

    def text(self, path: str, first: int, last: int = 0) -> str:
        """Line `first`, or the lines up to `last`; empty where the snapshot does not hold the file."""
        file = self.get(path)
        return "\n".join(self.lines(file, first, max(first, last))) if file else ""

    def lines_at(self, file: SourceFile, numbers: Iterable[int]) -> list[str]:
        places = [divmod(number - 1, CHUNK_LINES) for number in numbers]
        chunks = {
            chunk: self._database.cached(_read_lines, file.id, chunk, growth=2) for chunk in dict(places)
        }
        return [chunks[chunk][at] for chunk, at in places]


def _is_text(path: str) -> bool:
    """A command line can hold bytes that are not UTF-8, which SQLite refuses."""
    return path.isascii() or not any("\ud800" <= character <= "\udfff" for character in path)


def _bounds(folder: str) -> tuple[str, str]:
    prefix = folder.rstrip("/") + "/" if folder else ""
    return prefix, f"{prefix}\U0010ffff"


def _read_file(database: Database, column: str, value: str | int) -> SourceFile | None:
    rows = database.rows(f"SELECT * FROM files WHERE {column} = ?", value)
    return SourceFile(*rows[0]) if rows else None


def _read_lines(database: Database, file_id: int, chunk: int) -> list[str]:
    found = database.column("SELECT data FROM chunks WHERE file = ? AND number = ?", file_id, chunk)
    return decode_text(database.inflate(found[0] if found else b"")).split("\n")
