"""From a generic intrinsic to its DAG node and GlobalISel opcode, and on to each target's patterns."""

from msgspec import Struct

from webref.model.intrinsics.compiled import GenericNodes, Node
from webref.queries.intrinsics.selection import ShownPattern, shown_patterns
from webref.queries.records.values import Mentions
from webref.store.snapshot import Snapshot


class UnitNodes(Struct):
    unit: str
    dag_nodes: tuple[Node, ...]
    generic_opcodes: tuple[Node, ...]
    patterns: list[ShownPattern]
    pattern_count: int
    mentions: Mentions


def generic_nodes(snapshot: Snapshot, intrinsic: str) -> list[UnitNodes]:
    found = []
    for unit in snapshot.manifest.units:
        if fact := snapshot.facts.get(GenericNodes, unit.name, intrinsic):
            patterns, mentions = shown_patterns(snapshot, unit.name, fact.patterns)
            nodes = fact.dag_nodes, fact.generic_opcodes
            found.append(UnitNodes(unit.name, *nodes, patterns, len(fact.patterns), mentions))
    return found
