"""A node's results and operands, with their types in words, and its properties."""

from webref.model.records.record import Record, RecordSet
from webref.model.records.values import Ref
from webref.model.selection.nodes import NodeOperand

# By the class of a type constraint. `other` is the operand that it refers to.
_CONSTRAINTS = {
    "SDTCisVT": "{type}",
    "SDTCisPtrTy": "a pointer",
    "SDTCisInt": "integer",
    "SDTCisFP": "floating point",
    "SDTCisVec": "a vector",
    "SDTCisSameAs": "the same type as {other}",
    "SDTCisVTSmallerThanOp": "a type that is narrower than {other}",
    "SDTCisOpSmallerThanOp": "narrower than {other}",
    "SDTCisEltOfVec": "the element type of {other}",
    "SDTCisSubVecOfVec": "a shorter vector with the elements of {other}",
    "SDTCVecEltisVT": "a vector of {type}",
    "SDTCisSameNumEltsAs": "as many elements as {other}",
    "SDTCisSameSizeAs": "as many bits as {other}",
}
_OTHER_FIELDS = ("OtherOperandNum", "BigOperandNum", "OtherOpNum")
_DAG_PROPERTIES = {
    "SDNPCommutative": "commutative",
    "SDNPAssociative": "associative",
    "SDNPHasChain": "has a chain",
    "SDNPOutGlue": "gives glue",
    "SDNPInGlue": "takes glue",
    "SDNPOptInGlue": "may take glue",
    "SDNPMayStore": "may store",
    "SDNPMayLoad": "may load",
    "SDNPSideEffect": "has side effects",
    "SDNPMemOperand": "has a memory operand",
}
_GENERIC_PROPERTIES = {
    "isCommutable": "commutative",
    "mayLoad": "may load",
    "mayStore": "may store",
    "hasSideEffects": "has side effects",
    "mayRaiseFPException": "may raise a floating-point exception",
    "isConvergent": "convergent",
    "isBranch": "branches",
}

Signature = tuple[tuple[NodeOperand, ...], bool]  # and whether more operands can follow


def dag_signature(records: RecordSet, node: Record) -> Signature:
    profile = records.get(node.ref("TypeProfile"))
    if profile is None:
        return (), False
    results, count = profile.integer("NumResults") or 0, profile.integer("NumOperands") or 0
    constraints = [records[name] for name in profile.refs("Constraints")]
    highest = max((each.integer("OperandNum") or 0 for each in constraints), default=-1)
    names = ["result"] if results == 1 else [f"result {at}" for at in range(results)]
    names += [f"operand {at}" for at in range(count if count >= 0 else highest + 1 - results)]
    words: list[list[str]] = [[] for _ in names]
    for constraint in constraints:
        wording = next(filter(None, map(_CONSTRAINTS.get, constraint.classes)), None)
        at = constraint.integer("OperandNum") or 0
        other = next((n for n in map(constraint.integer, _OTHER_FIELDS) if n is not None), at)
        if "SDTCisSameAs" in constraint.classes:  # said of the later one, so that the first has the type
            other, at = sorted((at, other))
        if wording and max(at, other) < len(names):
            stated = records.get(constraint.ref("VT"))
            value_type = stated.label or stated.name if stated else ""
            words[at].append(wording.format(type=value_type, other=names[other]))
    operands = (NodeOperand(name, at < results, "; ".join(words[at])) for at, name in enumerate(names))
    return tuple(operands), count < 0 or "SDNPVariadic" in node.refs("Properties")


def generic_signature(opcode: Record) -> Signature:
    operands = [
        NodeOperand(name or "", field == "OutOperandList", kind.name)
        for field in ("OutOperandList", "InOperandList")
        if (dag := opcode.dag(field))
        for kind, name in zip(dag.args, dag.names, strict=True)
        if isinstance(kind, Ref)
    ]
    fixed = tuple(operand for operand in operands if operand.type != "variable_ops")
    return fixed, len(fixed) < len(operands)


def properties(node: Record) -> tuple[str, ...]:
    if "SDNode" in node.classes:
        return tuple(filter(None, map(_DAG_PROPERTIES.get, node.refs("Properties"))))
    return tuple(words for field, words in _GENERIC_PROPERTIES.items() if node.flag(field))
