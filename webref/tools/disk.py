"""Names the place where a disk is full. The system's error names none, or the file that was being copied."""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from webref.model.errors import WebrefError

NO_ROOM = frozenset({errno.ENOSPC, errno.EDQUOT, errno.EFBIG})


@contextmanager
def writing_to(place: Path | str, setting: str = "") -> Iterator[None]:
    """`setting` is what chooses the place. Of nested blocks, the innermost one names it."""
    try:
        yield
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        raise cannot_write(place, error.strerror, setting) from error


def cannot_write(place: Path | str, cause: object, setting: str = "") -> WebrefError:
    other = f", or choose another place with {setting}" if setting else ""
    return WebrefError(f"cannot write to {place}: {cause}; free some space there{other}")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with writing_to(tempfile.gettempdir()), tempfile.TemporaryDirectory(prefix="webref-") as name:
        yield Path(name)
