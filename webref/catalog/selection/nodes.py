"""A fact and an entry for each DAG node and each generic opcode."""

from collections import defaultdict
from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.selection import operands
from webref.catalog.selection.descriptions import Descriptions
from webref.catalog.selection.leads import leads_by_enumerator
from webref.model.facts import Entry, Finding
from webref.model.records.record import Record
from webref.model.selection.nodes import NodeFact


def derive(context: Context) -> Iterator[Finding]:
    if not context.records.of_class("Target") or not context.records.of_class("SDNode"):
        return
    descriptions, by_enumerator = Descriptions(context), records_by_enumerator(context)
    unrecorded = [each for each in descriptions.declared if each not in by_enumerator and "ISD::" in each]
    leads = leads_by_enumerator(context, [*by_enumerator, *unrecorded])
    equivalents = _equivalents(context)
    for enumerator in (*by_enumerator, *unrecorded):
        records = by_enumerator.get(enumerator, [])
        pages: list[Record | None] = [*records] or [None]
        for record in pages:
            is_generic = record is not None and "SDNode" not in record.classes
            signature = _signature(context, record)
            fact = NodeFact(
                unit=context.unit.name,
                name=record.name if record else enumerator,
                enumerator=enumerator,
                is_generic=is_generic,
                record=record.name if record else None,
                place=record.place if record else descriptions.declared[enumerator][0],
                comment=descriptions.comment(enumerator, record),
                manual=descriptions.passage(record.name) if record and is_generic else None,
                operands=signature[0],
                is_variadic=signature[1],
                properties=operands.properties(record) if record else (),
                equivalents=tuple(dict.fromkeys(name for each in records for name in equivalents[each.name])),
                other_records=tuple(other.name for other in records if other is not record),
                leads=tuple(leads.get(enumerator, ())),
            )
            yield fact
            yield _entry(fact, is_first=record is pages[0])


def records_by_enumerator(context: Context) -> dict[str, list[Record]]:
    """Of several records of one node, the common code's comes first, then the one with the shortest name."""
    found: dict[str, list[Record]] = defaultdict(list)
    named = (node for node in context.records.of_class("SDNode") if not node.is_anonymous)
    for node in sorted(named, key=lambda node: ("/include/" not in node.place.path, len(node.name))):
        found[node.string("Opcode")].append(node)
    for opcode in context.records.of_class("GenericInstruction"):
        found[f"{opcode.string('Namespace')}::{opcode.name}"].append(opcode)
    return dict(found)


def _signature(context: Context, record: Record | None) -> operands.Signature:
    if record is None:
        return (), False
    is_dag_node = "SDNode" in record.classes
    return (
        operands.dag_signature(context.records, record) if is_dag_node else operands.generic_signature(record)
    )


def _equivalents(context: Context) -> defaultdict[str, list[str]]:
    found = defaultdict[str, list[str]](list)
    for row in context.records.of_class("GINodeEquiv"):
        node = context.records.get(row.ref("Node"))
        for field in ("I", "IfSignExtend", "IfZeroExtend", "IfFloatingPoint", "IfConvergent"):
            opcode = context.records.get(row.ref(field))
            if node and not node.is_anonymous and opcode and "GenericInstruction" in opcode.classes:
                found[node.name].append(opcode.name)
                found[opcode.name].append(node.name)
    return found


def _entry(fact: NodeFact, *, is_first: bool) -> Entry:
    """The enumerator finds only the first of a node's records."""
    selector = "GlobalISel" if fact.is_generic else "SelectionDAG"
    text = fact.manual or fact.comment
    is_common = fact.enumerator.startswith(("ISD::", "TargetOpcode::"))
    return Entry(
        kind="node",
        unit=fact.unit,
        name=fact.name,
        summary=f"{selector}: {fact.enumerator}",
        description=" ".join(text.text.split()) if text else "",
        aliases=(fact.enumerator,) if is_first and fact.record else (),
        facets={"selector": (selector,), "defined by": ("common code" if is_common else "target",)},
    )
