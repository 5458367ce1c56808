"""Which files of a folder git tracks. The others may be private, so no snapshot shows them."""

import os
import re
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from webref.model.errors import WebrefError
from webref.sources import git
from webref.sources.programs import ProgramError

_NO_REPOSITORY = re.compile(r"not a git repository \(or any|Stopping at filesystem boundary")


@dataclass(frozen=True)
class Tracking:
    """A file is judged by the nearest repository at or below `root`, else by one above that tracks `root`.

    All paths are absolute, and lead through no symbolic link. They are text, as a tree has 150,000 of them.
    """

    root: str
    # Each process asks git once for each visit, which is cheaper than sending the answers to every job.
    visit: str = field(default_factory=lambda: uuid.uuid4().hex)

    def allows(self, file: str) -> bool:
        """True also for a file that is in no repository."""
        judge = _judge(self, file.rpartition("/")[0])
        return judge is None or file[len(judge) + 1 :] in (_tracked(self, judge) or ())

    def count_unignored(self, files: Iterable[str]) -> int:
        """How many of these are untracked, although no rule tells git to ignore them."""
        judged = sorted((_judge(self, file.rpartition("/")[0]) or "", file) for file in files)
        return sum(
            len({file[len(judge) + 1 :] for _, file in own}.intersection(git.untracked(Path(judge))))
            for judge, own in groupby(judged, key=lambda pair: pair[0])
            if judge
        )


@lru_cache(maxsize=1 << 16)
def _judge(tracking: Tracking, folder: str) -> str | None:
    """The folder in which git is asked about the files of `folder`."""
    if os.path.lexists(f"{folder}/.git") and _tracked(tracking, folder) is not None:
        return folder
    if len(folder) > len(tracking.root):
        return _judge(tracking, folder.rpartition("/")[0])
    is_below_one = any((above / ".git").exists() for above in Path(folder).parents)
    return folder if is_below_one and _tracked(tracking, folder) else None


@lru_cache(maxsize=64)
def _tracked(tracking: Tracking, folder: str) -> frozenset[str] | None:
    """None where git finds no repository."""
    try:
        return git.tracked(Path(folder))
    except ProgramError as error:
        if _NO_REPOSITORY.search(str(error)):
            return None
        cause = (
            git.distrust(Path(folder))
            or f"git cannot read it ({error}); mend that, or index a copy without .git"
        )
        raise WebrefError(f"cannot tell which files in {folder} are private: {cause}") from error
