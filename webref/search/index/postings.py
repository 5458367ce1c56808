"""One Whoosh index: for each field and term, the documents that have it.

A document is only its number. Nothing is scored or stored, because the callers number their documents in
the order that they want them back.
"""

import errno
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from weakref import WeakKeyDictionary

import zstandard
from whoosh.codec.whoosh3 import W3Codec
from whoosh.fields import ID, Schema
from whoosh.filedb.filestore import FileStorage, RamStorage, copy_storage
from whoosh.reading import IndexReader, TermNotFound

from webref.store.database import damaged_search

MAX_OPEN = 32  # indexes in a process, of two file descriptors each

_BLOCK_POSTINGS = 4096

_open: "WeakKeyDictionary[Postings, None]" = WeakKeyDictionary()  # the longest open first
_open_lock = threading.Lock()


class _Memory(RamStorage):  # type: ignore[misc]
    """The codec asks for its position several times a term, which on disk is a system call."""

    def temp_storage(self, name: str | None = None) -> RamStorage:
        """Whoosh's own has one path for all writers."""
        return RamStorage()


def write_postings(folder: Path, count: int, fields: Mapping[str, Mapping[str, Sequence[int]]]) -> None:
    """Hands Whoosh's codec lists that are already inverted.

    That is about five times as fast as the public `add_document`: 0.45 s against 2.2 s of CPU for the
    219,000 postings of the names in LLVM 19's default snapshot.
    """
    folder.mkdir(parents=True)
    schema = Schema(**{name: ID() for name in fields})
    codec = W3Codec(blocklimit=_BLOCK_POSTINGS, compression=0)
    storage = _Memory()
    writer = storage.create_index(schema).writer(codec=codec, compound=False)
    for _ in range(max(count, 1)):
        writer.add_document()
    terms = writer.fieldwriter
    for name in sorted(fields):
        terms.start_field(name, schema[name])
        for term in sorted(fields[name]):
            terms.start_term(term.encode())
            for document in fields[name][term]:
                terms.add(document, 1.0, b"", 0)
            terms.finish_term()
        terms.finish_field()
    writer.commit()
    copy_storage(storage, FileStorage(str(folder)))


def write_table(path: Path, data: bytes) -> None:
    """A table that is kept beside the postings, and read whole."""
    path.write_bytes(zstandard.ZstdCompressor(write_checksum=True).compress(data))


class Postings:
    """Safe to share between threads, which a Whoosh reader is not. Reading a closed one opens it again."""

    def __init__(self, folder: Path, snapshot_name: str) -> None:
        self._folder = folder
        self._snapshot_name = snapshot_name
        self._lock = threading.Lock()
        self._reader: IndexReader | None = None
        with self._reading():
            pass  # a damaged index is reported at once

    def close(self) -> None:
        with self._lock:
            if self._reader is not None:
                self._reader.close()
            self._reader = None

    __del__ = close

    def check_size(self, documents: int) -> None:
        with self._reading() as reader:
            if reader.doc_count_all() != max(documents, 1):
                raise ValueError("the index has another number of documents")

    def has(self, field: str, term: str) -> bool:
        with self._reading() as reader:
            return (field, term) in reader

    def count(self, field: str, term: str) -> int:
        """How many documents have the term, without reading them."""
        with self._reading() as reader:
            return int(reader.doc_frequency(field, term))

    def documents(self, field: str, term: str, limit: int | None = None) -> list[int]:
        """From the reader: a searcher's `Term` query gives the same, but first sets up scoring."""
        with self._reading() as reader, suppress(TermNotFound):
            return list(islice(reader.postings(field, term).all_ids(), limit))
        return []

    def terms_starting(self, field: str, prefix: str, limit: int) -> list[str]:
        with self._reading() as reader:
            return [term.decode() for term in islice(reader.expand_prefix(field, prefix), limit)]

    def table(self, name: str) -> bytes:
        with self._reporting_damage():
            return zstandard.ZstdDecompressor().decompress((self._folder / name).read_bytes())

    @contextmanager
    def _reading(self) -> Iterator[IndexReader]:
        if self._reader is None:
            self._make_room()
        with self._lock, self._reporting_damage():
            if self._reader is None:
                self._reader = FileStorage(str(self._folder), readonly=True).open_index().reader()
                with _open_lock:
                    _open[self] = None
            yield self._reader

    def _make_room(self) -> None:
        with _open_lock:
            _open.pop(self, None)
            surplus = list(_open)[: 1 - MAX_OPEN]
            for postings in surplus:
                del _open[postings]
        for postings in surplus:
            postings.close()

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # on a damaged file Whoosh raises anything, a bare Exception too
            if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE):
                raise
            raise damaged_search(self._snapshot_name) from error
