"""Unpacks the wanted files of a tarball. Nothing is written outside the given folder."""

import gzip
import lzma
import os
import shutil
import tarfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from webref.model.errors import WebrefError
from webref.sources.layout import WantedFiles

_DAMAGE = (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error, gzip.BadGzipFile)


class DamagedArchiveError(Exception):
    """The file is no tarball, is cut short or fails its own checksum."""


def unpack(archive: Path, folder: Path, selection: WantedFiles) -> None:
    links: dict[Path, str] = {}
    try:
        with tarfile.open(archive) as tar:
            for member in tar:
                if not member.isdir() and _is_wanted(_inside(member.name, archive.name), selection):
                    _unpack_member(tar, member, folder, links)
            # The compressed stream's checksum is only tested at its end.
            while tar.fileobj.read(1 << 20):
                pass
    except _DAMAGE as error:
        raise DamagedArchiveError(str(error).splitlines()[0].rstrip(":")) from error
    make_links(folder, links)


def top_folder(unpacked: Path) -> Path:
    """Release tarballs wrap everything in one folder."""
    entries = list(unpacked.iterdir())
    is_wrapped = len(entries) == 1 and entries[0].is_dir() and not entries[0].is_symlink()
    return entries[0] if is_wrapped else unpacked


def destination(folder: Path, name: str, origin: str) -> Path:
    """Where the file `name` of the archive or commit `origin` goes, with its parent folders made."""
    path = folder / _inside(name, origin)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError) as error:
        raise WebrefError(f"{origin} holds {name!r} below a file; get an intact copy") from error
    return path


def make_links(folder: Path, links: Mapping[Path, str]) -> None:
    """Symbolic links come last, so that nothing is written through one. Those that lead out are dropped."""
    for path, target in links.items():
        stays_inside = Path(os.path.normpath(path.parent / target)).is_relative_to(folder)
        if stays_inside and not os.path.lexists(path):
            path.symlink_to(target)


def _inside(name: str, origin: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts:
        raise WebrefError(f"{origin} holds {name!r}, which lies outside its folder; get an intact copy")
    return str(path)


def _is_wanted(name: str, selection: WantedFiles) -> bool:
    """The archive's root is llvm-project, a folder around it, or one around its llvm/ folder."""
    below = name.partition("/")[2]
    return below in selection or name in selection or f"llvm/{below}" in selection


def _unpack_member(
    tar: tarfile.TarFile, member: tarfile.TarInfo, folder: Path, links: dict[Path, str]
) -> None:
    origin = Path(str(tar.name)).name
    path = destination(folder, member.name, origin)
    if member.issym():
        links[path] = member.linkname
    elif member.islnk():
        original = folder / _inside(member.linkname, origin)
        if original.is_file() and original != path:
            shutil.copyfile(original, path)
    elif member.isfile() and (content := tar.extractfile(member)):
        with path.open("wb") as file:
            shutil.copyfileobj(content, file)
