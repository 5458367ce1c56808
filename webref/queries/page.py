"""What the pages of single things have in common."""

from collections.abc import Iterable
from typing import Any, NoReturn

from msgspec import Struct
from rapidfuzz import fuzz, process

from webref.model.errors import NotFoundError
from webref.model.facts import Named
from webref.store.snapshot import Snapshot

_KIND_WORDS = {
    "ir": "IR instruction",
    "opencl": "OpenCL builtin",
    "builtin": "Clang builtin",
    "encoding": "encoding format",
    "register-class": "register class",
    "calling-convention": "calling convention",
}
_MAX_COMPARED_LENGTH = 200


class EntryPage(Named, kw_only=True):
    """`unit` and `name` are canonical: where the URL spelled either otherwise, the server redirects."""


def fields_of(fact: Struct, base: type[Struct]) -> dict[str, Any]:
    """The fields that a page shows as they are stored. Both inherit them from `base`."""
    return {name: getattr(fact, name) for name in base.__struct_fields__}


def nearest(name: str, candidates: Iterable[str]) -> list[str]:
    """The likeliest meanings of a mistyped name."""
    wanted = name[:_MAX_COMPARED_LENGTH]
    found = process.extract(
        wanted, list(candidates), scorer=fuzz.ratio, processor=str.lower, limit=5, score_cutoff=60
    )
    return [match[0] for match in found]


def unknown(snapshot: Snapshot, kind: str, unit: str, name: str) -> NoReturn:
    """Raises the error for a name that is no entry of its kind."""
    similar = nearest(name, snapshot.entries.names(kind, unit))
    hint = f"; the nearest names are {', '.join(similar)}" if similar else ""
    message = f"{unit} has no {_KIND_WORDS.get(kind, kind)} {name[:_MAX_COMPARED_LENGTH]!r}{hint}"
    raise NotFoundError(message, name, [(kind, unit, other) for other in similar])
