"""Where an export goes. It is built aside, and takes the place of an earlier one only once it is whole."""

import json
import os
import shutil
import signal
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from webref.model.errors import WebrefError
from webref.tools.disk import writing_to

# Lists an export's files, so that the next one knows what it may replace.
CONTENTS = "webref-export.json"

_WORK = ".webref-work"
_LEFT_BY_FILE_MANAGERS = frozenset({".DS_Store", "Thumbs.db", "desktop.ini"})
_STOPPING_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
_ZIP_DATE = (1980, 1, 1, 0, 0, 0)


def archive_path(path: Path) -> Path:
    return path if path.suffix.lower() == ".zip" else path.resolve().with_name(f"{path.resolve().name}.zip")


@contextmanager
def building(target: Path, snapshot_name: str, *, as_zip: bool) -> Iterator[Path]:
    """Gives an empty folder to fill, and publishes it unless the block fails."""
    target = target.resolve()
    check: Callable[[Path], None] = _check_archive if as_zip else _check_folder
    check(target)
    with writing_to(target), _work_folder(target) as work:
        built = work / "new"
        built.mkdir()
        yield built
        contents = {"snapshot": snapshot_name, "files": list(_files(built))}
        (built / CONTENTS).write_text(json.dumps(contents, indent=0), encoding="utf-8")
        if as_zip:
            _write_archive(built, work / "new.zip")
        check(target)
        if as_zip:
            (work / "new.zip").replace(target)
        else:
            _swap(built, target, work / "old")


def _files(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != _WORK)
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name).relative_to(folder).as_posix() for name in sorted(names + links))


def _check_folder(target: Path) -> None:
    if target.exists() and not target.is_dir():
        raise WebrefError(f"{target} is not a folder; name a new or an empty one, or pass --zip")
    ours = {CONTENTS}
    try:
        ours.update(json.loads((target / CONTENTS).read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        ours.clear()
    tops = {file.partition("/")[0] for file in ours} | {_WORK}
    others = [file for file in _files(target) if file not in ours]
    others += (entry.name for entry in sorted(target.glob("*")) if entry.name not in tops)
    if stranger := next((name for name in others if Path(name).name not in _LEFT_BY_FILE_MANAGERS), None):
        raise WebrefError(
            f"{target} holds {stranger}, which is no part of an export; move it, or name an empty folder"
        )


def _check_archive(target: Path) -> None:
    if not target.exists():
        return
    with suppress(zipfile.BadZipFile, IsADirectoryError), zipfile.ZipFile(target) as archive:
        if CONTENTS in archive.namelist():
            return
    raise WebrefError(f"{target} is not an earlier export; move it, or choose another name")


@contextmanager
def _work_folder(target: Path) -> Iterator[Path]:
    """On the target's file system, and beside it where that can be. What a killed export left is cleared."""
    target.parent.mkdir(parents=True, exist_ok=True)
    is_inside = target.is_dir() and (target.is_mount() or not os.access(target.parent, os.W_OK))
    work = target / _WORK if is_inside else target.with_name(f".{target.name}{_WORK}")
    work.mkdir(exist_ok=True)
    lock = FileLock(work / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise WebrefError(f"another webref is exporting to {target}; wait for it to finish") from error
    try:
        for leftover in ("new", "old"):
            shutil.rmtree(work / leftover, ignore_errors=True)
        yield work
    finally:
        with _undisturbed():
            shutil.rmtree(work, ignore_errors=True)
            lock.release()


def _swap(built: Path, target: Path, retired: Path) -> None:
    """A dozen renames. The folder itself stays, with its permissions and whoever has it open."""
    retired.mkdir()
    target.mkdir(exist_ok=True)
    moves = [(entry, retired / entry.name) for entry in target.iterdir() if entry.name != _WORK]
    moves += [(entry, target / entry.name) for entry in built.iterdir()]
    with _undisturbed():
        for done, (source, destination) in enumerate(moves):
            try:
                source.rename(destination)
            except OSError:
                for original, moved in reversed(moves[:done]):
                    moved.rename(original)
                raise


@contextmanager
def _undisturbed() -> Iterator[None]:
    """An interrupt waits until the block is over."""
    received: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in _STOPPING_SIGNALS
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    for late in received[:1]:
        signal.raise_signal(late)


def _write_archive(folder: Path, path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name in _files(folder):
            member = zipfile.ZipInfo(name, _ZIP_DATE)
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, (folder / name).read_bytes(), zipfile.ZIP_DEFLATED, compresslevel=3)
