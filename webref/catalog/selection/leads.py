"""The IR instructions and the intrinsics that become each node."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from webref.catalog.context import Context
from webref.catalog.intrinsics import nodes as generic_intrinsics
from webref.catalog.intrinsics.lowering import Lowering
from webref.catalog.intrinsics.names import ir_names
from webref.catalog.ir_instructions import listed_instructions
from webref.model.intrinsics.compiled import GenericNodes
from webref.model.places import Place
from webref.model.selection.nodes import Lead

# The files in which a function for each IR instruction builds its nodes.
_TRANSLATORS = {
    "llvm/lib/CodeGen/SelectionDAG/SelectionDAGBuilder.h": "ISD::",
    "llvm/lib/CodeGen/SelectionDAG/SelectionDAGBuilder.cpp": "ISD::",
    "llvm/include/llvm/CodeGen/GlobalISel/IRTranslator.h": "TargetOpcode::G_",
    "llvm/lib/CodeGen/GlobalISel/IRTranslator.cpp": "TargetOpcode::G_",
}
_FUNCTION = re.compile(
    r"^  \w+ (?:visit|translate)(\w+)\([^(){};]*\)\s*\{([^{}]*)\}"
    r"|^\w+ \w+::(?:visit|translate)(\w+)\([^(){};]*\)\s*\{((?s:.*?))\n\}",
    re.MULTILINE,
)
_BUILT = re.compile(
    r"//.*|(?:[=!]=\s*|case )[\w:]+|\b(?:ISD::|TargetOpcode::G_)(\w+)|(?:DAG\.get|Builder\.build)(\w+)\("
)
# These only tie the others together.
_PLUMBING = frozenset({"TOKENFACTOR", "MERGEVALUES", "CONSTANT", "TARGETCONSTANT", "UNDEF", "BASICBLOCK"})


def leads_by_enumerator(context: Context, enumerators: Collection[str]) -> dict[str, list[Lead]]:
    found: dict[str, dict[tuple[str, str], Lead]] = defaultdict(dict)
    for enumerator, lead in (*_instructions(context, enumerators), *_intrinsics(context)):
        found[enumerator].setdefault((lead.kind, lead.name), lead)
    # `zext` stands before `ret`, whose code can also extend a value.
    widths = Counter(key for leads in found.values() for key in leads)
    return {
        enumerator: sorted(leads.values(), key=lambda lead: widths[lead.kind, lead.name])
        for enumerator, leads in found.items()
    }


def _instructions(context: Context, enumerators: Collection[str]) -> Iterator[tuple[str, Lead]]:
    written = {opcode: name for opcode, name, _ in listed_instructions(context)}
    for path, prefix in _TRANSLATORS.items():
        text = context.text(path) or ""
        known = {_key(each.removeprefix(prefix)): each for each in enumerators if each.startswith(prefix)}
        for function in _FUNCTION.finditer(text):
            name, body = (1, 2) if function[1] else (3, 4)
            if function[name] not in written:
                continue
            # Such as translateICmp, which leaves the work to a function that it shares with translateFCmp.
            if path.endswith("IRTranslator.h") and (own := known.get(_key(function[name]))):
                place = Place(path, text.count("\n", 0, function.start()) + 1)
                yield own, Lead("ir", written[function[name]], place)
            for built in _BUILT.finditer(text, *function.span(body)):
                if (key := _key(built[1] or built[2] or "")) in known and key not in _PLUMBING:
                    place = Place(path, text.count("\n", 0, built.start()) + 1)
                    yield known[key], Lead("ir", written[function[name]], place)


def _intrinsics(context: Context) -> Iterator[tuple[str, Lead]]:
    for fact in generic_intrinsics.derive(context):
        if isinstance(fact, GenericNodes):
            for node in (*fact.dag_nodes, *fact.generic_opcodes):
                yield node.enumerator, Lead("intrinsic", fact.name, node.place)
    lowering, names = context.shared(Lowering), context.shared(ir_names)
    for record in filter(names.__contains__, list(lowering.mentions)):
        for enumerator, place in lowering.creates(record).items():
            # The common nodes that a target's code creates on the way are casts and the like.
            if not enumerator.startswith(("ISD::", "TargetOpcode::")):
                yield enumerator, Lead("intrinsic", names[record], place)


def _key(name: str) -> str:
    return name.replace("_", "").upper()
