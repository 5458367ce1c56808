"""One Whoosh index: for each field and term, the documents that have it.

A document is only its number. Nothing is scored or stored, because the callers number their documents in
the order that they want them back.

Whoosh's files are full of pickles, and a snapshot may come from anyone. So its table of contents, which is
pickled objects, is never read: the codec is given the two files of terms and postings. The pickles in those
hold only numbers and strings, and `_refuse_classes` keeps any other from running code.
"""

import errno
import pickle
import sys
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice, takewhile
from pathlib import Path

import zstandard
from cachetools import FIFOCache
from whoosh.codec.whoosh3 import W3Codec, W3TermsReader
from whoosh.fields import ID, Schema
from whoosh.filedb.filestore import FileStorage, RamStorage, copy_storage
from whoosh.filedb.structfile import StructFile
from whoosh.formats import Existence
from whoosh.reading import TermNotFound

from webref.store.database import damaged_search

MAX_OPEN = 32  # indexes in a process, of two file descriptors each

_BLOCK_POSTINGS = 4096

_thread = threading.local()


def _refuse_classes(event: str, _arguments: object) -> None:
    """A pickle can call only what it names, and Python announces each name before it imports anything."""
    if event == "pickle.find_class" and getattr(_thread, "reads_postings", False):
        raise pickle.UnpicklingError("a search index holds no objects")


sys.addaudithook(_refuse_classes)


class _OpenIndexes(FIFOCache["weakref.ref[Postings]", None]):
    def popitem(self) -> tuple["weakref.ref[Postings]", None]:
        oldest = super().popitem()
        if postings := oldest[0]():
            postings.close()
        return oldest


_open, _open_lock = _OpenIndexes(MAX_OPEN), threading.Lock()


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
        self._reader: W3TermsReader | None = None
        with self._reading():
            pass  # a damaged index is reported at once

    def close(self) -> None:
        with self._lock:
            if self._reader is not None:
                self._reader.close()
            self._reader = None

    __del__ = close

    def count(self, field: str, term: str) -> int:
        """How many documents have the term, without reading them."""
        with self._reading() as reader, suppress(TermNotFound):
            return int(reader.term_info(field, term.encode()).doc_frequency())
        return 0

    def documents(self, field: str, term: str, limit: int | None = None) -> list[int]:
        with self._reading() as reader, suppress(TermNotFound):
            return list(islice(reader.matcher(field, term.encode(), Existence()).all_ids(), limit))
        return []

    def terms_starting(self, field: str, prefix: str, limit: int) -> list[str]:
        start = prefix.encode()
        with self._reading() as reader:
            later = islice(reader.terms_from(field, start), limit)
            own = takewhile(lambda key: key[0] == field and key[1].startswith(start), later)
            return [term.decode() for _, term in own]

    def table(self, name: str) -> bytes:
        with self._reporting_damage():
            return zstandard.ZstdDecompressor().decompress((self._folder / name).read_bytes())

    @contextmanager
    def _reading(self) -> Iterator[W3TermsReader]:
        if self._reader is None:
            with _open_lock:
                _open[weakref.ref(self)] = None
        with self._lock, self._reporting_damage():
            _thread.reads_postings = True
            try:
                self._reader = self._reader or self._opened()
                yield self._reader
            finally:
                _thread.reads_postings = False

    def _opened(self) -> W3TermsReader:
        (path,) = self._folder.glob(f"*{W3Codec.TERMS_EXT}")
        with ExitStack() as files:
            terms, postings = (
                StructFile(files.enter_context(own.open("rb")))
                for own in (path, path.with_suffix(W3Codec.POSTS_EXT))
            )
            reader = W3TermsReader(W3Codec(), terms, path.stat().st_size, postings)
            files.pop_all()
        return reader

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # on a damaged file Whoosh raises anything, a bare Exception too
            if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE):
                raise
            raise damaged_search(self._snapshot_name) from error
