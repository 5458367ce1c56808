"""The format of a pack: a tar archive in one Zstandard frame with a checksum.

Its first file is webref-pack.json, with the format's version and the snapshot's name. The others are the
files of the snapshot's folder. A pack comes from someone else, so reading one creates only plain files, under
the paths that a snapshot has, and up to a limit.
"""

import io
import os
import re
import shutil
import tarfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING

import msgspec
import zstandard

from webref.model.errors import WebrefError
from webref.store.database import DATABASE_FILE

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

FORMAT = 1
MOST_BYTES = 8_000_000_000  # of a pack, and of all its files
MOST_FILES = 2_000

_HEADER_FILE = "webref-pack.json"
_PATH = re.compile(rf"{re.escape(DATABASE_FILE)}|search-\w{{1,64}}(?:/\w[\w.-]{{0,99}}){{1,4}}", re.ASCII)
_BUFFER_BYTES = 1 << 20
_SLACK_BYTES = 4 << 20  # for tar's own headers, which it reads into memory
_PIECE_BYTES = 2048  # so much of a frame can stand for 64 MB
_COMPRESSION = zstandard.ZstdCompressionParameters.from_level(
    6, window_log=27, enable_ldm=True, write_checksum=True, threads=2
)

Advance = Callable[[int], None]  # takes the number of bytes that were just read


class BadPackError(WebrefError):
    """Its message completes "FILE is refused:"."""

    def __init__(self, cause: str, cure: str = "get the file again, or have it packed again") -> None:
        super().__init__(f"{cause}; {cure}")


class _Header(msgspec.Struct):
    format: int
    name: str = ""


def write_pack(output: IO[bytes], name: str, files: Mapping[str, IO[bytes]], advance: Advance) -> None:
    """`files` are by their paths in the snapshot's folder."""
    compressor = zstandard.ZstdCompressor(compression_params=_COMPRESSION)
    with compressor.stream_writer(output, closefd=False) as frame:
        header = io.BytesIO(msgspec.json.encode(_Header(FORMAT, name)))
        with tarfile.open(fileobj=frame, mode="w|", bufsize=_BUFFER_BYTES) as archive:
            for path, file in {_HEADER_FILE: header, **files}.items():
                member = tarfile.TarInfo(path)
                member.size = file.seek(0, os.SEEK_END)
                file.seek(0)
                archive.addfile(member, io.BufferedReader(_Counted(file, advance), _BUFFER_BYTES))


def is_pack(path: Path) -> bool:
    """By its start alone, and of any format."""
    with path.open("rb") as file:
        try:
            return _Frame(file, lambda _: None).read(len(_HEADER_FILE)) == _HEADER_FILE.encode()
        except BadPackError:
            return False


def unpack(pack: IO[bytes], folder: Path, advance: Advance) -> str:
    """Fills a new folder, and gives the snapshot's name. After an error, the caller removes the folder."""
    frame, name, total = _Frame(pack, advance), None, 0
    try:
        with tarfile.open(fileobj=frame, mode="r|", bufsize=_BUFFER_BYTES) as archive:
            for count, member in enumerate(archive):
                total += member.size
                _check(member, count, total)
                frame.allowed = member.offset_data + member.size + _SLACK_BYTES
                content = archive.extractfile(member)
                assert content
                if name is None:
                    name = _read_header(member, content)
                else:
                    _write(folder, member.name, content)
    except (tarfile.TarError, RecursionError, ValueError) as error:
        raise BadPackError("it is damaged" if name is not None else "it is not a pack of webref's") from error
    while frame.read(_BUFFER_BYTES):  # the checksum comes last
        pass
    if name is None or not (folder / DATABASE_FILE).exists():
        raise BadPackError("it holds no snapshot")
    return name


def _check(member: tarfile.TarInfo, count: int, total: int) -> None:
    quoted, cure = repr(member.name[:200]), "do not trust its source"
    if member.name.startswith(("/", "\\")) or ".." in re.split(r"[/\\]", member.name):
        raise BadPackError(f"it names a path outside its folder, {quoted}", cure)
    if count == 0 and member.name != _HEADER_FILE:
        raise BadPackError("it is not a pack of webref's", "give a file that `webref pack` wrote")
    if not member.isreg() or member.issparse() or member.size < 0:
        raise BadPackError(f"{quoted} in it is a link, or no plain file", cure)
    if count and not _PATH.fullmatch(member.name):
        raise BadPackError(f"it holds {quoted}, which is no part of a snapshot", cure)
    if total > MOST_BYTES:
        raise too_large()
    if count > MOST_FILES:
        raise BadPackError(f"it holds more than {MOST_FILES:,} files, which is the limit", cure)


def too_large() -> BadPackError:
    cure = "have a snapshot with fewer targets or files packed"
    return BadPackError(f"it unpacks to more than {MOST_BYTES / 1e9:g} GB, which is the limit", cure)


def _read_header(member: tarfile.TarInfo, content: IO[bytes]) -> str:
    try:
        header = msgspec.json.decode(content.read(_BUFFER_BYTES), type=_Header)
    except msgspec.DecodeError as error:
        raise BadPackError(f"it is damaged ({member.name} cannot be read)") from error
    if header.format > FORMAT:
        raise BadPackError(f"it has the newer format {header.format}", "upgrade webref")
    return header.name


def _write(folder: Path, name: str, content: IO[bytes]) -> None:
    try:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            shutil.copyfileobj(content, file, _BUFFER_BYTES)
    except (FileExistsError, NotADirectoryError) as error:
        raise BadPackError(f"it is damaged ({name} is in it twice)") from error


class _Counted(io.RawIOBase):
    def __init__(self, file: IO[bytes], advance: Advance) -> None:
        self._file, self._advance = file, advance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        data = self._file.read(len(view))
        view[: len(data)] = data
        self._advance(len(data))
        return len(data)


class _Frame(io.RawIOBase):
    """The frame's contents. Zstandard's own reader would take a frame that is cut short for a whole one."""

    def __init__(self, pack: IO[bytes], advance: Advance) -> None:
        self._pack = io.BufferedReader(_Counted(pack, advance), _BUFFER_BYTES)
        self._inflater = zstandard.ZstdDecompressor().decompressobj()
        self._ready, self._given = memoryview(b""), 0
        self.allowed = _SLACK_BYTES
        start = self._pack.peek(len(zstandard.FRAME_HEADER))[: len(zstandard.FRAME_HEADER)]
        if not zstandard.FRAME_HEADER.startswith(start):
            raise BadPackError("it is not a pack of webref's", "give a file that `webref pack` wrote")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        while not self._ready and not self._inflater.eof:
            self._ready = memoryview(self._inflate())
        view = memoryview(buffer)
        count = min(len(view), len(self._ready))
        view[:count], self._ready = self._ready[:count], self._ready[count:]
        self._given += count
        if self._given > self.allowed:
            raise BadPackError("it is damaged (it holds more than its files)")
        return count

    def _inflate(self) -> bytes:
        if not (piece := self._pack.read(_PIECE_BYTES)):
            raise BadPackError("it is cut short")
        try:
            data = self._inflater.decompress(piece)
        except zstandard.ZstdError as error:
            raise BadPackError(f"it is damaged ({str(error).rpartition(': ')[2].lower()})") from error
        if self._inflater.eof and (self._inflater.unused_data or self._pack.read(1)):
            raise BadPackError("it is damaged (something follows its end)")
        return data
