"""From a builtin, an intrinsic or an opcode back to the C intrinsics that lead to it."""

from collections.abc import Iterable

from webref.model.facts import Link
from webref.model.intrinsics.c_intrinsics import C_INTRINSIC, CIntrinsic, CIntrinsics
from webref.model.intrinsics.calls import CALLS, WRAPS
from webref.model.intrinsics.compiled import BECOMES, subject
from webref.store.snapshot import Snapshot

_SUBJECT = subject(C_INTRINSIC, "")


def wrapping(snapshot: Snapshot, builtin: str) -> list[str]:
    return _sources(snapshot.links.incoming(WRAPS, [builtin]))


def calling(snapshot: Snapshot, intrinsic: str) -> list[str]:
    return _sources(snapshot.links.incoming(CALLS, [intrinsic]))


def documented_c_intrinsics(snapshot: Snapshot, unit: str, mnemonic: str) -> list[CIntrinsic]:
    """Those that compile to this instruction alone, and that their header documents; the plainest first."""
    names = _sources(snapshot.links.incoming(BECOMES, [mnemonic], unit))
    described = [
        name for name in names if (e := snapshot.entries.get(C_INTRINSIC, unit, name)) and e.description
    ]
    facts = snapshot.facts.many(CIntrinsics, unit, described)
    return [facts[name].members[0] for name in described if name in facts]


def plainest_first(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=lambda name: (name.count("_"), len(name), name))


def _sources(links: Iterable[Link]) -> list[str]:
    return plainest_first(
        link.source.removeprefix(_SUBJECT) for link in links if link.source.startswith(_SUBJECT)
    )
