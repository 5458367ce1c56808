"""The statements of a target's C++ that tell SelectionDAG's legalizer what to do with each node."""

import re
from collections import defaultdict
from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.intrinsics.lowering import own_files
from webref.cpp.control_flow import read_functions, short_name, text_of
from webref.cpp.enclosed_calls import EnclosedCall, calls_in, one_line, parts_of, values_of
from webref.model.facts import Finding
from webref.model.places import Place
from webref.model.selection.legality import EVERY_NODE, Action, Actions
from webref.sources.layout import DEFAULT_ACTIONS

# With the node that each is about, where its first argument does not name that.
_SETTERS = {
    "setOperationAction": "",
    "setOperationPromotedToType": "",
    "AddPromotedToType": "",
    "setPartialReduceMLAAction": "",
    "setLoadExtAction": "ISD::LOAD",
    "setIndexedLoadAction": "ISD::LOAD",
    "setTruncStoreAction": "ISD::STORE",
    "setIndexedStoreAction": "ISD::STORE",
    "setAtomicLoadExtAction": "ISD::ATOMIC_LOAD",
    "setIndexedMaskedLoadAction": "ISD::MLOAD",
    "setIndexedMaskedStoreAction": "ISD::MSTORE",
    "setCondCodeAction": "ISD::SETCC",
}
_ALL_OPCODES = re.compile(r"= 0; \w+ (?:<|!=) ISD::BUILTIN_OP_END;")
_LONGEST_LIST = 4


def derive(context: Context) -> Iterator[Finding]:
    if not context.unit.target:
        return
    statements: dict[str, list[Action]] = defaultdict(list)
    defaults = [DEFAULT_ACTIONS] if DEFAULT_ACTIONS in context.files else []
    for path in (*defaults, *own_files(context)):
        for node, action in statements_in(path, context.text(path) or ""):
            statements[node].append(action)
    for node, found in statements.items():
        yield Actions(unit=context.unit.name, name=node, statements=tuple(found))


def statements_in(path: str, text: str) -> Iterator[tuple[str, Action]]:
    """Each with the enumerator of a node that it is about."""
    for function in read_functions(path, text) if "setOperationAction" in text else ():
        name = "".join(function.qualified_name.split())
        for call in calls_in(function, _SETTERS):
            place, heads, written = Place(path, call.line), call.heads, one_line(call.node)
            for node in _nodes(call):
                within = tuple(_with_short_lists(head, node) for head in heads)
                yield node, Action(place, name, _with_short_lists(written, node), within)


def _nodes(call: EnclosedCall) -> list[str]:
    if implied := _SETTERS[call.name]:
        return [implied]
    nodes = []
    for value in (value for first in call.arguments[:1] for value in values_of(first)):
        if value.type == "qualified_identifier":
            nodes.append(short_name(value))
        elif value.type == "conditional_expression":
            nodes += [short_name(each) for each in parts_of(value)[1:] if each.type == "qualified_identifier"]
        elif value.type == "for_statement" and _ALL_OPCODES.search(text_of(value).partition("\n")[0]):
            nodes.append(EVERY_NODE)
    return list(dict.fromkeys(nodes))


def _with_short_lists(text: str, node: str) -> str:
    """`{ISD::CTPOP, …}` for a long list that has the node."""

    def shortened(found: re.Match[str]) -> str:
        items = [item.strip() for item in found[1].split(",")]
        return f"{{{node}, …}}" if node in items and len(items) > _LONGEST_LIST else found[0]

    return re.sub(r"\{([^{}]*)\}", shortened, text)
