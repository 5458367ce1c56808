"""The DAG node and the GlobalISel opcode that stand for each generic intrinsic, and their patterns.

The two translators give most intrinsics a `case` that names one node. The records say which DAG node is
equivalent to a GlobalISel opcode, which fills in where only one translator is that plain.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator

from webref.catalog.context import Context
from webref.catalog.instructions.patterns import read_patterns
from webref.catalog.intrinsics.names import ir_names
from webref.model.facts import Notice
from webref.model.intrinsics.compiled import GenericNodes, Node
from webref.model.places import Place

_DAG_BUILDER = "llvm/lib/CodeGen/SelectionDAG/SelectionDAGBuilder.cpp"
_TRANSLATOR = "llvm/lib/CodeGen/GlobalISel/IRTranslator.cpp"
_CONSTRAINED = "llvm/include/llvm/IR/ConstrainedOps.def"

# Labels, and the code up to the next label or the function's end.
_CASE = re.compile(r"((?:case Intrinsic::\w+:\s*)+)(.*?)(?=\bcase |\bdefault:|\n\})", re.DOTALL)
_CONSTRAINED_ROW = re.compile(r"^(?:DAG_\w+|CMP_INSTRUCTION)\(.*\b(experimental_\w+), *(\w+)\)", re.MULTILINE)

# By an intrinsic's record: enumerators, each with the line that names it.
_Named = dict[str, dict[str, Place]]


def derive(context: Context) -> Iterator[GenericNodes | Notice]:
    records = context.records
    if context.unit.target is None:
        return
    nodes: dict[str, str] = {}
    for node in sorted(records.of_class("SDNode"), key=lambda node: "/Target/Target" not in node.place.path):
        nodes.setdefault(node.string("Opcode"), node.name)
    opcodes = {f"TargetOpcode::{each.name}": each.name for each in records.of_class("GenericInstruction")}
    named = {
        _CONSTRAINED: _constrained(context, nodes),
        _DAG_BUILDER: _cases(context, _DAG_BUILDER, "ISD", nodes),
        _TRANSLATOR: _cases(context, _TRANSLATOR, "TargetOpcode", opcodes),
    }
    for path, found in named.items():
        if nodes and not any(found.values()) and context.text(path):
            yield Notice(context.unit.name, f"webref finds no generic intrinsic's node in {path}.")
    in_dag, in_globalisel = named[_CONSTRAINED] | named[_DAG_BUILDER], named[_TRANSLATOR]
    patterns = _patterns_by_enumerator(context)
    for record, name in context.shared(ir_names).items():
        dag, generic = in_dag.get(record, {}), in_globalisel.get(record, {})
        if dag or generic:
            dag = dag or _equivalents(context, generic)
            generic = generic or _equivalents(context, dag)
            yield GenericNodes(
                unit=context.unit.name,
                name=name,
                dag_nodes=tuple(Node(nodes[each], each, place) for each, place in dag.items()),
                generic_opcodes=tuple(Node(opcodes[each], each, place) for each, place in generic.items()),
                patterns=tuple(dict.fromkeys(pattern for each in dag for pattern in patterns[each])),
            )


def _cases(context: Context, path: str, scope: str, known: Container[str]) -> _Named:
    """Of the enumerators in a case, those named like the intrinsic, or the only one in a case of its own."""
    text, found = context.text(path) or "", dict[str, dict[str, Place]]()
    for case in _CASE.finditer(text):
        labels = re.findall(r"::(\w+)", case[1])
        uses = (use for use in re.finditer(rf"\b{scope}::\w+", case[2]) if use[0] in known)
        offsets = {use[0]: case.start(2) + use.start() for use in reversed(list(uses))}
        for label in labels:
            is_plain = len(labels) == len(offsets) == 1 and case[2].count(";") <= 2
            kept = [each for each in reversed(offsets) if is_plain or _is_alike(label, each)]
            places = {each: Place(path, text.count("\n", 0, offsets[each]) + 1) for each in kept}
            found[f"int_{label}"] = found.get(f"int_{label}") or places
    return found


def _is_alike(intrinsic: str, enumerator: str) -> bool:
    words = intrinsic.replace("vector_reduce", "vecreduce").replace("_", "")
    return words in enumerator.partition("::")[2].replace("_", "").lower()


def _constrained(context: Context, known: Container[str]) -> _Named:
    text = context.text(_CONSTRAINED) or ""
    return {
        f"int_{row[1]}": {node: Place(_CONSTRAINED, text.count("\n", 0, row.start()) + 1)}
        for row in _CONSTRAINED_ROW.finditer(text)
        if (node := f"ISD::STRICT_{row[2]}") in known
    }


def _equivalents(context: Context, enumerators: Container[str]) -> dict[str, Place]:
    """The other framework's."""
    found: dict[str, Place] = {}
    for row in context.records.of_class("GINodeEquiv"):
        node = context.records.get(row.ref("Node"))
        if node and "GenericInstruction" in context.records[row.ref("I") or ""].classes:
            pair = f"TargetOpcode::{row.ref('I')}", node.string("Opcode")
            found |= {other: row.place for one, other in (pair, pair[::-1]) if one in enumerators}
    return found


def _patterns_by_enumerator(context: Context) -> dict[str, list[str]]:
    patterns: dict[str, list[str]] = defaultdict(list)
    for pattern in context.shared(read_patterns):
        for match in pattern.matches:
            if match.is_whole:
                patterns[context.records[match.operation].string("Opcode")].append(pattern.record.name)
    return patterns
