"""The functions that make, lower and combine each node, in the target's C++ and in the common legalizers."""

import re
from collections import defaultdict
from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.intrinsics.lowering import own_files
from webref.catalog.selection.descriptions import Descriptions
from webref.catalog.selection.nodes import records_by_enumerator
from webref.cpp.control_flow import read_functions, text_of
from webref.model.places import Place
from webref.model.selection.nodes import CodeUse, NodeCode

_COMMON_FILES = (
    *(
        f"llvm/lib/CodeGen/SelectionDAG/{name}.cpp"
        for name in (
            "LegalizeDAG",
            "LegalizeVectorOps",
            "LegalizeIntegerTypes",
            "LegalizeFloatTypes",
            "LegalizeVectorTypes",
            "DAGCombiner",
        )
    ),
    "llvm/lib/CodeGen/GlobalISel/LegalizerHelper.cpp",
)
_NAMES_NODES = re.compile(r"ISD::|\bG_[A-Z]")
_USE = re.compile(
    r"//.*|(?:\b(case) |\b(?:getNode|getMemIntrinsicNode|getAtomic|buildInstr\w*|setDesc\(\w+\.get)\(\s*"
    r"|\b\w*Op(?:c|code|Code)\w* = )(?:\w+::)?(\w*ISD::\w+|G_\w+)"
)
_LOWERS = re.compile(
    r"^(?:lower|legalize|select|expand|promote|soften|split|widen|scalarize|narrow|replace)|Elements", re.I
)
_COMBINES = re.compile(r"combine|^visit$", re.IGNORECASE)


def derive(context: Context) -> Iterator[NodeCode]:
    known = {*records_by_enumerator(context), *Descriptions(context).declared}
    by_spelling = {each if "ISD::" in each else each.rpartition("::")[2]: each for each in sorted(known)}
    uses: dict[str, dict[str, dict[str, CodeUse]]] = defaultdict(lambda: defaultdict(dict))
    for path in (*own_files(context), *_COMMON_FILES):
        for spelling, role, use in _uses(path, context.text(path) or ""):
            # The common code makes most nodes in dozens of places.
            if spelling in by_spelling and not (role == "makes" and path in _COMMON_FILES):
                uses[by_spelling[spelling]][role].setdefault(use.function, use)
    for enumerator, own in uses.items():
        makes, lowers, combines = (tuple(own[role].values()) for role in ("makes", "lowers", "combines"))
        yield NodeCode(unit=context.unit.name, name=enumerator, makes=makes, lowers=lowers, combines=combines)


def _uses(path: str, text: str) -> Iterator[tuple[str, str, CodeUse]]:
    for function in read_functions(path, text) if _NAMES_NODES.search(text) else ():
        name = function.name
        role = "combines" if _COMBINES.search(name) else "lowers" if _LOWERS.search(name) else None
        body, line, counted = text_of(function.node), function.line, 0
        for use in _USE.finditer(body):
            line, counted = line + body.count("\n", counted, use.end()), use.end()
            if use[2] and (own_role := role if use[1] else "makes"):
                yield use[2], own_role, CodeUse(function.qualified_name, Place(path, line))
