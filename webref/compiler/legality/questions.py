"""The instructions that the legalizer is asked about: which opcodes, with which types, as lines of MIR.

Types are written `i32` and `f32` here. They become `s32` for an llc whose types tell only a size.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from webref.model.records.record import Record
from webref.model.records.values import Ref

_TYPE = re.compile(r"(?:<((?:vscale x )?\d+) x )?(i|f|bf|p)(\d+)>?")
_TYPE_INDEX = re.compile(r"p?type(\d)")

# These compute nothing, or take operands that only their context gives.
_LEFT_OUT = re.compile(
    r"ASSERT_|INTRINSIC(?:$|_W_|_CONV|_FPTRUNC)|INDEXED_|MEM|BZERO|BR|PHI|IMPLICIT|CONSTANT|FCONSTANT|VA[SA]"
    r"|.*(?:STACK|_REGISTER|TRAP|_VALUES?|_ADDR|_TABLE|_INDEX|SUBVECTOR|_FPENV|_FPMODE|_ROUNDING)|PREFETCH"
    r"|(?:EXTRACT|INSERT)$|(?:BUILD|CONCAT|SHUFFLE|STEP)_VECTOR|VSCALE"
)
_FLOATING = re.compile(r"(?:STRICT_|VECREDUCE_(?:SEQ_)?|ATOMICRMW_)?F(?!SH[LR]|REEZE)|INTRINSIC_|IS_FPCLASS")
_FLOAT_TO_INTEGER = re.compile(r"FPTO[SU]I|LL?ROUND|INTRINSIC_LL?RINT")
_IMMEDIATES = {"ICMP": "intpred(slt)", "FCMP": "floatpred(olt)", "IS_FPCLASS": "3", "SEXT_INREG": "8"}
_SCALE = "4"  # of a fixed-point number

Types = tuple[str, ...]


@dataclass(frozen=True)
class Palette:
    """The types that are worth asking a target about."""

    integers: Sequence[str]  # scalars and vectors, as are the floats
    floats: Sequence[str]
    pointers: Mapping[str, int]  # each with its width
    written: Sequence[str]  # the pointers that take stores
    shared: Sequence[str]  # and atomics
    index: str  # of a vector's element
    tells_floats: bool  # whether its MIR has `f32` and `i32`

    def spelled(self, text: str) -> str:
        return text if self.tells_floats else re.sub(r"\b[if](?=\d)", "s", text)


@dataclass(frozen=True)
class Question:
    opcode: str
    types: Types  # by type index
    memory: str  # where it is narrower than the value
    body: str


def questions_for(record: Record, palette: Palette) -> list[Question]:
    """None for an opcode that computes nothing, or whose operands are of no known shape."""
    name = record.name.removeprefix("G_")
    results, operands = _operands(record, "OutOperandList"), _operands(record, "InOperandList")
    indexes = {found[1] for each in (*results, *operands) if (found := _TYPE_INDEX.fullmatch(each))}
    immediate = _IMMEDIATES.get(name, _SCALE if "FIX" in name else "")
    is_known = immediate or all(map(_TYPE_INDEX.fullmatch, operands))
    if _LEFT_OUT.match(name) or not indexes or not is_known:
        return []
    questions = []
    for types in dict.fromkeys(_choices(name, len(indexes), palette)):
        for memory in _memory_types(name, types) if len(types) == len(indexes) else ():
            access = _access(record, memory or types[0], types)
            body = palette.spelled(_body(record.name, results, operands, types, immediate, access))
            spelled = tuple(map(palette.spelled, types))
            questions.append(Question(record.name, spelled, palette.spelled(memory), body))
    return list(dict.fromkeys(questions))


def _operands(record: Record, field: str) -> list[str]:
    dag = record.dag(field)
    return [each.name if isinstance(each, Ref) else "" for each in dag.args] if dag else []


def _body(
    opcode: str, results: list[str], operands: list[str], types: Types, immediate: str, access: str
) -> str:
    """The legalizer passes over IMPLICIT_DEF and KILL. So it knows nothing of the operands, and keeps the
    results."""
    lines: list[str] = []
    uses = []
    for operand in operands:
        if index := _TYPE_INDEX.fullmatch(operand):
            uses.append(f"%{len(lines)}")
            lines.append(f"{uses[-1]}:_({types[int(index[1])]}) = IMPLICIT_DEF")
        else:
            uses.append(immediate)
    defined = {f"%{at}": types[int(result[-1])] for at, result in enumerate(results, len(lines))}
    left = ", ".join(f"{register}:_({type_})" for register, type_ in defined.items())
    lines.append(f"{left} = {opcode} {', '.join(uses)}{access}".removeprefix(" = ").rstrip())
    return "\n".join([*lines, *(f"KILL implicit {register}" for register in defined)])


def _access(record: Record, memory: str, types: Types) -> str:
    """A naturally aligned access."""
    verbs = [verb for verb in ("load", "store") if record.flag(f"may{verb.title()}")]
    ordering = ["monotonic"] * (("ATOMIC" in record.name) + ("CMPXCHG" in record.name))
    space = f", addrspace {types[-1][1:]}" * (types[-1] != "p0")
    return f" :: ({' '.join([*verbs, *ordering])} ({memory}){space})" if verbs else ""


def _memory_types(name: str, types: Types) -> list[str]:
    if name.endswith("EXTLOAD"):
        return [f"i{bits}" for bits in (8, 16, 32) if bits < _bits(types[0])]
    return [""]


def _choices(name: str, count: int, palette: Palette) -> Iterator[Types]:
    """The types are those that the IR translator gives: a condition is `i1`, a shift's amount its value's."""
    values = palette.floats if _FLOATING.match(name) else palette.integers
    wide = [each for each in values if _bits(each) > 1]
    scalars = [each for each in wide if not _lanes(each)]
    if "LOAD" in name:
        yield from product(["i32", "i64"] if "EXT" in name else wide, palette.pointers)
    elif name == "STORE":
        yield from product(wide, palette.written)
    elif name.startswith("ATOMIC"):
        pairs = [
            each for each in values if _FLOATING.match(name) and _lanes(each) == "2" and _bits(each) == 16
        ]
        for value, pointer in product([*(s for s in scalars if _bits(s) <= 64), *pairs], palette.shared):
            yield (value, "i1", pointer) if count == 3 else (value, pointer)
    elif re.search("PTR(?!UNC)|ADDRSPACE", name):
        yield from _pointer_choices(name, palette.pointers)
    elif "VECREDUCE" in name or "VECTOR" in name:
        yield from (_vector_types(name, each, palette.index) for each in wide if _lanes(each))
    elif conversions := list(_conversions(name, palette)):
        yield from conversions
    elif count == 1:
        narrowest = 16 if name in ("BSWAP", "SEXT_INREG") else 8
        is_logic = name in ("AND", "OR", "XOR", "FREEZE")
        yield from ((each,) for each in values if is_logic or _bits(each) >= narrowest)
    else:
        yield from (types for each in wide for types in _with_second_type(name, each))


def _pointer_choices(name: str, pointers: Mapping[str, int]) -> Iterator[Types]:
    if name == "ADDRSPACE_CAST":
        yield from ((to, of) for to, of in product(pointers, repeat=2) if (to == "p0") != (of == "p0"))
    elif name in ("PTR_ADD", "PTRMASK"):
        yield from ((pointer, f"i{bits}") for pointer, bits in pointers.items())
    elif name in ("INTTOPTR", "PTRTOINT"):
        yield from (pair[:: 1 if name == "INTTOPTR" else -1] for pair in product(pointers, ("i32", "i64")))


def _vector_types(name: str, vector: str, index: str) -> Types:
    element = vector.rpartition(" ")[2].rstrip(">")
    known = {
        "EXTRACT_VECTOR_ELT": (element, vector, index),
        "INSERT_VECTOR_ELT": (vector, element, index),
        "SPLAT_VECTOR": (vector, element) if "vscale" in vector else (),
        "VECTOR_COMPRESS": (vector, _of(vector, "i1")),
    }
    reduction = (element, element, vector) if "_SEQ_" in name else (element, vector)
    return known.get(name, reduction if "VECREDUCE" in name else ())


def _conversions(name: str, palette: Palette) -> Iterator[Types]:
    integers, floats = palette.integers, palette.floats
    plain = [each for each in integers if 1 < _bits(each) <= 64]
    if _FLOAT_TO_INTEGER.match(name) or name.endswith("ITOFP"):
        for real, integer in product(floats, plain):
            if _lanes(real) == _lanes(integer) and (_bits(integer) >= 32 or _bits(real) == _bits(integer)):
                yield (real, integer) if name.endswith("ITOFP") else (integer, real)
    elif re.fullmatch(r"(?:ANY|S|Z|FP)EXT|(?:FP)?TRUNC(?:_\wSAT_\w)?", name):
        values = floats if name.startswith("FP") else integers
        for narrow, broad in product(values, repeat=2):
            if _lanes(narrow) == _lanes(broad) and _bits(narrow) < _bits(broad):
                yield (broad, narrow) if name.endswith("EXT") else (narrow, broad)
    elif name == "BITCAST":
        for vector in (each for each in integers if _lanes(each).isdigit()):
            if (scalar := f"i{int(_lanes(vector)) * _bits(vector)}") in integers:
                yield from ((scalar, vector), (vector, scalar))


def _with_second_type(name: str, value: str) -> list[Types]:
    condition, word = _of(value, "i1"), _of(value, "i32")
    if name in ("ICMP", "FCMP", "IS_FPCLASS"):
        return [(condition, value)]
    if name in ("SCMP", "UCMP"):
        return [(word, value)]
    if name == "SELECT":
        return [(value, "i1"), (value, condition)]
    if re.fullmatch(r"[US](?:ADD|SUB|MUL)[OE]", name):
        return [(value, condition)]
    if re.fullmatch(r"(?:STRICT_)?FLDEXP|FFREXP|FPOWI", name):
        return [(value, "i32" if name == "FPOWI" else word)]
    if re.fullmatch(r"[US]BFX", name):
        return [] if _lanes(value) else [(value, value), (value, "i32")]
    if name in ("SHL", "ASHR", "LSHR") and value == "i64":
        return [(value, value), (value, "i32")]
    is_alike = re.fullmatch(r"CT\w+|SHL|[AL]SHR|ROT[LR]|FSH[LR]|[US]SHLSAT|FCOPYSIGN", name)
    return [(value, value)] if is_alike else []


def _lanes(type_: str) -> str:
    found = _TYPE.fullmatch(type_)
    return (found[1] or "") if found else ""


def _bits(type_: str) -> int:
    """Of an element."""
    found = _TYPE.fullmatch(type_)
    return int(found[3]) if found else 0


def _of(shape: str, element: str) -> str:
    return f"<{_lanes(shape)} x {element}>" if _lanes(shape) else element
