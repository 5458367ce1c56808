"""Failures that a user can act on. Each message is one line that names the cause and the cure."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

TARGET = "target"


class Lacked(NamedTuple):
    """What a snapshot was asked for in vain."""

    folder: Path  # the snapshot's
    name: str
    kind: str | None = None  # of an entry, or TARGET
    unit: str | None = None


class WebrefError(Exception):
    """Ends a command with exit status 2."""

    lack: Lacked | None = None

    def lacked_by(
        self, snapshot_folder: Path, name: str, kind: str | None = None, unit: str | None = None
    ) -> Self:
        """Notes the missing entry or target, so that a command can look in the other snapshots."""
        self.lack = Lacked(snapshot_folder, name, kind, unit)
        return self


class BadInputError(WebrefError):
    """A query or a parameter that cannot be answered: status 400."""


class NotFoundError(WebrefError):
    """A name that the snapshot does not hold: status 404.

    `name` is what was asked for, so that the page can offer a search. `nearest` holds the kind, unit and
    name of similar entries.
    """

    def __init__(self, message: str, name: str = "", nearest: Sequence[tuple[str, str, str]] = ()) -> None:
        super().__init__(message)
        self.name = name
        self.nearest = nearest


class RecordShapeError(ValueError):
    """Records or files of a shape that webref does not know. It costs their facts, with a notice."""


class MissingRecordError(RecordShapeError, KeyError):
    def __str__(self) -> str:
        return f"there is no record {self.args[0]}"


class ToolError(WebrefError):
    """One of LLVM's tools failed, and did not say that its input is the cause: status 503."""


class DamagedSnapshotError(WebrefError):
    """A snapshot that cannot be read: status 503."""
