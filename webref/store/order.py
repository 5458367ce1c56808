"""The order of snapshots: by their LLVM's version where they have one, and then by when they were made."""

import re
from collections.abc import Iterable
from math import inf
from typing import Protocol, TypeVar

from webref.model.source.corpus import Provenance

_VERSION = re.compile(r"(\d+)\.(\d+)\.(\d+)(?:-?(rc|git)(\d*))?")


class Dated(Protocol):
    @property
    def provenance(self) -> Provenance: ...
    @property
    def created(self) -> str: ...


D = TypeVar("D", bound=Dated)


def newest_first(snapshots: Iterable[D]) -> list[D]:
    return sorted(snapshots, key=lambda found: (_version(found.provenance), found.created), reverse=True)


def latest_first(snapshots: Iterable[D]) -> list[D]:
    """`latest` is the newest release, else the newest of all. The others follow it, the newest first."""
    ordered = newest_first(snapshots)
    at = next((at for at, found in enumerate(ordered) if found.provenance.is_release), 0)
    return ordered[at : at + 1] + ordered[:at] + ordered[at + 1 :]


def _version(provenance: Provenance) -> tuple[float, ...]:
    """`20.1.0git` comes before `20.1.0-rc1`, and that before `20.1.0`."""
    version = _VERSION.match(provenance.llvm_version or "")
    if version is None:
        return ()
    return *map(int, version.group(1, 2, 3)), int(version[5] or 0) if version[4] else inf
