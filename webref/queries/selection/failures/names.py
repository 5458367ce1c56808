"""From the names and types in llc's messages to those of the patterns."""

import re

from webref.model.selection.patterns import PatternTables
from webref.store.snapshot import Snapshot
from webref.text.lines import decode_text

_DUMPER = "llvm/lib/CodeGen/SelectionDAG/SelectionDAGDumper.cpp"
_PRINTED = re.compile(r'case (ISD::\w+):\s*return\s+"(\w+)";')
_CONSTANTS = {
    f"{opaque}{name}": f"ISD::{name}" for name in ("Constant", "TargetConstant") for opaque in ("", "Opaque")
}
_VALUE_TYPE = re.compile(r"(nx)?(?:v(\d{1,9}))?(i|f|bf)(\d{1,9})")
_MIR_TYPE = re.compile(r"(?:<(vscale x )?(\d{1,9}) x )?(?:[sif]|bf)(\d{1,9})>?")
_IR_FLOATS = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double", "f128": "fp128"}
# Constraints from which tblgen can infer a type in full.
_DECIDING = {"SDTCisVT", "SDTCisSameAs", "SDTCisEltOfVec", "SDTCVecEltisVT"}

Size = tuple[bool, int, int]  # whether it scales, its lanes, and their width


def printed_nodes(snapshot: Snapshot, tables: PatternTables) -> dict[str, str]:
    """Each node's enumerator, by what llc prints for it. Some targets leave out their namespace."""
    roots = [each.root for each in tables.operators.values() if "::" in each.root]
    own = {root.rpartition("::")[2]: root for root in roots if not root.startswith("ISD::")}
    return own | {root: root for root in roots} | snapshot.cached(_common_nodes)


def _common_nodes(snapshot: Snapshot) -> dict[str, str]:
    source = decode_text(snapshot.files.read(_DUMPER) or b"")
    return {printed: enumerator for enumerator, printed in _PRINTED.findall(source)} | _CONSTANTS


def inferred_operands(snapshot: Snapshot, unit: str, operator: str) -> frozenset[int]:
    """Those whose types may follow from the node's profile. The matcher does not test such a type, and some
    nodes do break their profile, as X86's VPDPBUSD does in LLVM 22."""
    node = snapshot.records.get(unit, operator)
    profile = snapshot.records.get(unit, node.ref("TypeProfile") or "") if node else None
    if profile is None:
        return frozenset()
    last_of_each = (
        max(each.integer(field) or 0 for field in ("OperandNum", "OtherOperandNum"))
        for each in snapshot.records.many(unit, profile.refs("Constraints")).values()
        if _DECIDING.intersection(each.classes)
    )
    return frozenset(number - (profile.integer("NumResults") or 0) for number in last_of_each)


def intrinsic_record(name: str) -> str:
    return "int_" + name.removeprefix("llvm.").replace(".", "_")


def size_of(type_: str) -> Size | None:
    """Of a value type or of a type in MIR. None for a pointer, and for whatever else has no stated size."""
    if found := _MIR_TYPE.fullmatch(type_):
        return bool(found[1]), int(found[2] or 1), int(found[3])
    found = _VALUE_TYPE.fullmatch(type_)
    return (bool(found[1]), int(found[2] or 1), int(found[4])) if found else None


def in_ir(type_: str) -> str:
    """`<8 x half>` for v8f16."""
    found = _VALUE_TYPE.fullmatch(type_)
    if found is None:
        return "ptr" if type_ == "iPTR" else type_
    element = _IR_FLOATS.get(found[3] + found[4], found[3] + found[4])
    return f"<{'vscale x ' if found[1] else ''}{found[2]} x {element}>" if found[2] else element
