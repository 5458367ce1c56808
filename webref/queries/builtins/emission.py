"""Which intrinsics a builtin emits. Its compiled call tells; failing that, its record or Clang's C++."""

from collections.abc import Collection

from msgspec.structs import replace

from webref.model.facts import Link
from webref.model.intrinsics.calls import CALLS, BuiltinCall
from webref.model.intrinsics.compiled import subject
from webref.model.intrinsics.intrinsic import BY_COMPILING, BY_CPP, EMITS
from webref.model.source.corpus import INTRINSICS
from webref.store.snapshot import Snapshot

_SUBJECT = subject("builtin", "")


def links_from(snapshot: Snapshot, unit: str, builtin: str) -> list[Link]:
    listed = snapshot.links.outgoing(EMITS, [builtin], unit)
    return _merged(snapshot, listed, snapshot.links.outgoing(CALLS, [_SUBJECT + builtin], unit))


def links_emitting(snapshot: Snapshot, intrinsics: Collection[str]) -> list[Link]:
    listed = snapshot.links.incoming(EMITS, intrinsics, INTRINSICS)
    called = snapshot.links.incoming(CALLS, intrinsics, INTRINSICS)
    return _merged(snapshot, listed, [link for link in called if link.source.startswith(_SUBJECT)])


def _merged(snapshot: Snapshot, listed: list[Link], called: list[Link]) -> list[Link]:
    """As links of the relation EMITS. One that a compiled call confirms keeps the line that states it."""
    compiled = {
        (unit, name)
        for unit in {link.source_unit for link in listed}
        for name in snapshot.facts.many(BuiltinCall, unit, (link.source for link in listed))
    }
    stated = {(link.source_unit, link.source, link.target): link for link in listed}
    found = {key: link for key, link in stated.items() if link.note != BY_CPP or key[:2] not in compiled}
    for link in called:
        key = link.source_unit, link.source.removeprefix(_SUBJECT), link.target
        place = stated[key].place if key in stated else None
        found.setdefault(key, replace(link, relation=EMITS, source=key[1], place=place, note=BY_COMPILING))
    return list(found.values())
