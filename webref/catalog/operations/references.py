"""Where LangRef describes the operation of one of the code generator's generic nodes."""

import re
from collections.abc import Container

_SAME_NAME = (
    "add sub mul sdiv udiv srem urem and or xor shl fadd fsub fmul fdiv frem fneg select load store freeze br"
)
# By the node's opcode without `ISD::`. A name with `llvm.` is an intrinsic, and any other an instruction.
_PAGES = {name.upper(): name for name in _SAME_NAME.split()} | {
    "SRL": "lshr",
    "SRA": "ashr",
    "VSELECT": "select",
    "SELECT_CC": "select",
    "BRCOND": "br",
    "BRIND": "indirectbr",
    "SIGN_EXTEND": "sext",
    "SIGN_EXTEND_INREG": "sext",
    "ZERO_EXTEND": "zext",
    "TRUNCATE": "trunc",
    "FP_EXTEND": "fpext",
    "FP_ROUND": "fptrunc",
    "FP_TO_SINT": "fptosi",
    "FP_TO_UINT": "fptoui",
    "SINT_TO_FP": "sitofp",
    "UINT_TO_FP": "uitofp",
    "BITCAST": "bitcast",
    "EXTRACT_VECTOR_ELT": "extractelement",
    "INSERT_VECTOR_ELT": "insertelement",
    "VECTOR_SHUFFLE": "shufflevector",
    "ATOMIC_LOAD": "load",
    "ATOMIC_STORE": "store",
    "ATOMIC_CMP_SWAP": "cmpxchg",
    "ATOMIC_FENCE": "fence",
    "FMAD": "llvm.fmuladd",
    "FMINNUM_IEEE": "llvm.minnum",
    "FMAXNUM_IEEE": "llvm.maxnum",
    "CTLZ_ZERO_UNDEF": "llvm.ctlz",
    "CTTZ_ZERO_UNDEF": "llvm.cttz",
    "ROTL": "llvm.fshl",
    "ROTR": "llvm.fshr",
    "SADDSAT": "llvm.sadd.sat",
    "UADDSAT": "llvm.uadd.sat",
    "SSUBSAT": "llvm.ssub.sat",
    "USUBSAT": "llvm.usub.sat",
    "FP_TO_SINT_SAT": "llvm.fptosi.sat",
    "FP_TO_UINT_SAT": "llvm.fptoui.sat",
    "MLOAD": "llvm.masked.load",
    "MSTORE": "llvm.masked.store",
    "MGATHER": "llvm.masked.gather",
    "MSCATTER": "llvm.masked.scatter",
}
ON_MEMORY = ("load", "store", "atomicrmw", "cmpxchg")
_FLOAT = re.compile(r"(nx)?(v\d+)?b?f\d+")


def reference_of(opcode: str, operand_type: str, intrinsics: Container[str]) -> str:
    """Empty for a target's own node, and for one that IR has nothing like."""
    scope, _, name = opcode.replace("STRICT_", "").partition("::")
    if scope != "ISD":
        return ""
    if name in ("SETCC", "FSETCC", "FSETCCS"):
        return "fcmp" if name != "SETCC" or _FLOAT.fullmatch(operand_type) else "icmp" if operand_type else ""
    if name.startswith(("ATOMIC_LOAD_", "ATOMIC_SWAP")):
        return "atomicrmw"
    dotted = name.lower().replace("vecreduce", "vector.reduce").replace("_", ".")
    alike = (f"llvm.{dotted}", f"llvm.{dotted.removeprefix('f')}")
    return _PAGES.get(name) or next((each for each in alike if each in intrinsics), "")
