"""The page of a DAG node or a generic opcode."""

from collections.abc import Sequence

from msgspec.structs import replace

from webref.model.errors import NotFoundError
from webref.model.places import Place
from webref.model.selection.nodes import CodeUse, NodeCode, NodeFact
from webref.model.selection.patterns import Pattern, PatternTables
from webref.queries.arguments import Arguments
from webref.queries.page import EntryPage, fields_of, unknown
from webref.queries.selection.legality import LegalityRow, Legalizing, legalizing
from webref.queries.selection.listing import PatternList, pattern_list
from webref.queries.selection.stored import pattern_tables, patterns_of
from webref.store.snapshot import Snapshot


class NodePage(PatternList, EntryPage, kw_only=True):
    node: NodeFact
    equivalents: tuple[str, ...]
    description: str | None
    makes: tuple[CodeUse, ...]
    lowers: tuple[CodeUse, ...]
    combines: tuple[CodeUse, ...]
    legality: list[LegalityRow]
    actions: list[Place]
    legalizing: Legalizing  # both of those, as the page draws them


def find_node(snapshot: Snapshot, unit: str, name: str) -> NodeFact:
    """Also by its enumerator, and in any case."""
    unit, wanted = snapshot.unit(unit).name, name.strip()
    fact = snapshot.facts.get(NodeFact, unit, wanted)
    if fact is None and (meant := snapshot.cached(_names_by_spelling, unit).get(wanted.lower())):
        fact = snapshot.facts.get(NodeFact, unit, meant)
    if fact is None and not snapshot.facts.has_any(NodeFact):
        raise NotFoundError(
            f"snapshot {snapshot.name} has no pages of nodes; `webref index` adds them for a target"
        )
    return fact or unknown(snapshot, "node", unit, name)


def node_page(snapshot: Snapshot, unit: str, name: str, arguments: Arguments | None = None) -> NodePage:
    fact = find_node(snapshot, unit, name)
    tables, arguments = pattern_tables(snapshot, fact.unit), arguments or Arguments()
    listed = PatternList(unit=fact.unit, name=fact.name)
    if tables:
        patterns = _patterns(snapshot, tables, fact)
        listed = pattern_list(snapshot, tables, patterns, arguments, fact.name, is_ranked=not fact.is_generic)
    code = snapshot.facts.get(NodeCode, fact.unit, fact.enumerator)
    text, legalized = fact.manual or fact.comment, legalizing(snapshot, fact)
    return NodePage(
        **fields_of(listed, PatternList),
        node=fact,
        equivalents=fact.equivalents,
        description=text.text if text else None,
        makes=code.makes if code else (),
        lowers=code.lowers if code else (),
        combines=code.combines if code else (),
        legality=legalized.rows(),
        actions=legalized.places(),
        legalizing=legalized,
    )


def node_on(snapshot: Snapshot, page: NodePage, cpu: str) -> NodePage:
    """With only what holds for one processor."""
    narrowed = node_page(snapshot, page.unit, page.name, Arguments({"cpu": [cpu]}))
    legalized = legalizing(snapshot, page.node, cpu)
    return replace(narrowed, legality=legalized.rows(), legalizing=legalized)


def _patterns(snapshot: Snapshot, tables: PatternTables, fact: NodeFact) -> Sequence[Pattern]:
    """A generic opcode has those of its equivalents, but for the ones that went to another opcode."""
    if not fact.is_generic:
        return patterns_of(snapshot, fact.unit, fact.enumerator)
    roots = dict.fromkeys(tables.operators[name].root for name in fact.equivalents)
    return [
        pattern
        for root in roots
        for pattern in patterns_of(snapshot, fact.unit, root)
        if fact.name in pattern.generic_opcodes or not pattern.generic_opcodes
    ]


def _names_by_spelling(snapshot: Snapshot, unit: str) -> dict[str, str]:
    entries = snapshot.entries.all("node", unit)
    by_alias = {alias.lower(): entry.name for entry in entries for alias in entry.aliases}
    return by_alias | {entry.name.lower(): entry.name for entry in entries}
