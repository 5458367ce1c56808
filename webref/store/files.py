"""Source and generated files, kept in chunks so that any line of a huge file is one small read away."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from webref.model.text import CHUNK_LINES, decode_text, split_chunks
from webref.store.database import EACH, Database, Writer, each


class SourceFile(Struct, frozen=True, gc=False):
    id: int
    path: str
    sha256: str
    size: int
    line_count: int


def write_files(writer: Writer, contents: Iterable[tuple[str, bytes]]) -> None:
    """A file's id is its position in `contents`."""
    for file_id, (path, data) in enumerate(contents):
        line_count = data.count(b"\n") + (bool(data) and not data.endswith(b"\n"))
        writer.insert("files", [(file_id, path, hashlib.sha256(data).hexdigest(), len(data), line_count)])
        chunks = enumerate(split_chunks(data))
        writer.insert("chunks", ((file_id, number, writer.deflate(chunk)) for number, chunk in chunks))


class Files:
    """Also a `model.corpus.Tree`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __iter__(self) -> Iterator[SourceFile]:
        """In the order of their paths."""
        return iter(self._by_path.values())

    def get(self, path: str) -> SourceFile | None:
        return self._by_path.get(path)

    def with_id(self, file_id: int) -> SourceFile:
        return self._by_id[file_id]

    def walk(self, folder: str) -> list[str]:
        prefix = folder.rstrip("/") + "/" if folder else ""
        return [path for path in self._by_path if path.startswith(prefix)]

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

    def lines(self, file: SourceFile, first: int, last: int) -> list[str]:
        """Lines `first` to `last`, both included, as far as the file has them."""
        return self.lines_at(file, range(max(first, 1), min(last, file.line_count) + 1))

    def lines_at(self, file: SourceFile, numbers: Iterable[int]) -> list[str]:
        places = [divmod(number - 1, CHUNK_LINES) for number in numbers]
        chunks = {
            chunk: self._database.cached(_read_lines, file.id, chunk, growth=2) for chunk in dict(places)
        }
        return [chunks[chunk][at] for chunk, at in places]

    @cached_property
    def _by_path(self) -> dict[str, SourceFile]:
        return {row[1]: SourceFile(*row) for row in self._database.rows("SELECT * FROM files ORDER BY path")}

    @cached_property
    def _by_id(self) -> dict[int, SourceFile]:
        return {file.id: file for file in self}


def _read_lines(database: Database, file_id: int, chunk: int) -> list[str]:
    found = database.column("SELECT data FROM chunks WHERE file = ? AND number = ?", file_id, chunk)
    return decode_text(database.inflate(found[0] if found else b"")).split("\n")
