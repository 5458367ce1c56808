"""The files of a manual, from a file, a folder or an archive. Nothing is unpacked to disk."""

import hashlib
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

from webref.model.errors import WebrefError

MAX_BYTES = 512 << 20

_WANTED = (".xml", ".yaml", "opencl_c.txt")
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, RuntimeError, OSError)


def manual_files(path: Path) -> dict[str, bytes]:
    """By their paths inside it."""
    found, room = {}, MAX_BYTES
    try:
        for name, opened in _members(path):
            with opened() as file:
                found[name] = file.read(room + 1)
            if (room := room - len(found[name])) < 0:
                raise WebrefError(f"{path} holds over {MAX_BYTES >> 20} MB of text; give just the manual")
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise WebrefError(f"cannot read the manual {path} ({cause}); get an intact copy") from error
    return dict(sorted(found.items()))


def content_digest(files: Mapping[str, bytes]) -> str:
    """The same wherever the files lie, and however they were packed."""
    digests = sorted(hashlib.sha256(data).digest() for data in files.values())
    return hashlib.sha256(b"".join(digests)).hexdigest()


def _members(path: Path) -> Iterator[tuple[str, Callable[[], IO[bytes]]]]:
    if path.is_dir():
        for file in path.rglob("*"):
            if _is_wanted(file.name) and file.is_file():
                yield file.relative_to(path).as_posix(), partial(io.FileIO, file)
    elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for name in filter(_is_wanted, archive.namelist()):
                yield name, partial(archive.open, name)
    elif {".tar", ".tgz"} & set(path.suffixes) or tarfile.is_tarfile(path):
        with tarfile.open(path) as tar:
            for member in tar:
                if member.isfile() and _is_wanted(member.name):
                    yield member.name, partial(tar.fileobject, tar, member)
    else:
        yield path.name, partial(io.FileIO, path)


def _is_wanted(name: str) -> bool:
    """macOS adds a `._` twin of each file to the archives that it makes."""
    return name.lower().endswith(_WANTED) and not name.rpartition("/")[2].startswith("._")
