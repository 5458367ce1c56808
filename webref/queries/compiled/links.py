"""From compiled code to opcodes and back, and from a processor to what it has."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from webref.model.intrinsics.compiled import BECOMES, INCLUDES, Compilation, Support, subject
from webref.model.source.corpus import INTRINSICS
from webref.store.snapshot import Snapshot

BY_COMPILING = "by compiling"
AS_PART = "as part of its compiled code"
_HOW = {BECOMES: BY_COMPILING, INCLUDES: AS_PART}


class Producer(Struct, frozen=True, gc=False):
    kind: str
    name: str
    how: str
    instance: str


class Offered(Struct):
    """What a processor is known to have."""

    intrinsics: list[str] = []
    builtins: list[str] = []


def producers(snapshot: Snapshot, unit: str, mnemonic: str) -> list[Producer]:
    """Those whose whole code is the opcode come first."""
    found = []
    for relation, how in _HOW.items():
        for link in sorted(snapshot.links.incoming(relation, [mnemonic], unit), key=lambda link: link.source):
            kind, _, name = link.source.partition("/")
            found.append(Producer(kind, name, how, link.note))
    return found


def having_code(snapshot: Snapshot, unit: str, kind: str, names: Iterable[str]) -> set[str]:
    """Those that compiled for the unit, so that nothing need be guessed about them."""
    keys = {subject(kind, name): name for name in names}
    return {keys[key] for key, fact in snapshot.facts.many(Support, unit, keys).items() if fact.compiles}


def emitted_records(compilations: Iterable[Compilation]) -> dict[str, list[str]]:
    """The records of their operations, by mnemonic."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for each in compilations:
        for line in each.instructions:
            if line.record and line.mnemonic in each.operations:
                found[line.mnemonic][line.record] = None
    return {mnemonic: list(records) for mnemonic, records in found.items()}


def offered(snapshot: Snapshot, unit: str, cpu: str) -> Offered:
    return snapshot.cached(_by_processor, unit).get(cpu) or Offered()


def _by_processor(snapshot: Snapshot, unit: str) -> dict[str, Offered]:
    found: dict[str, Offered] = defaultdict(Offered)
    if snapshot.manifest.quick:
        return found
    for entry in snapshot.entries.all("intrinsic", INTRINSICS):
        for cpu in entry.facets.get("cpu", ()) if unit in (entry.targets or (unit,)) else ():
            found[cpu].intrinsics.append(entry.name)
    for entry in snapshot.entries.all("builtin", unit):
        for cpu in entry.facets.get("cpu", ()):
            found[cpu].builtins.append(entry.name)
    return found
