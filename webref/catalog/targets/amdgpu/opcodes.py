"""AMDGPU's encoding suffixes, and how its records name their pseudos."""

import re
from collections import defaultdict
from collections.abc import Iterator

from webref.model.records.record import Record, RecordSet

# Real forms stand for a pseudo through this mapping, so its rows are no twins.
PSEUDO_MAPPING_CLASS = "SIMCInstr"

MAPPING_TITLES = {
    "getVOPe32": "e32",
    "getVOPe64": "e64",
    "getDPPOp32": "DPP",
    "getDPPOp64": "DPP",
    "getSDWAOp": "SDWA",
    "getBasicFromSDWAOp": "without SDWA",
    "getCommuteRev": "commuted",
    "getCommuteOrig": "commuted",
}

_SUFFIX_IN_NAME = re.compile(r"_e64_dpp|_e32|_e64|_dpp|_sdwa")
_MNEMONIC_BEFORE_OPERAND = re.compile(r"^(\w+)(?=\$)")
_REGISTER_MODEL = re.compile(r"_(?:vbuffer|t16|fake16)")
_ENCODING_SUFFIX = re.compile(r"(?:_e32|_e64|_dpp|_sdwa)+$")


def without_encoding_suffix(word: str) -> str:
    return _ENCODING_SUFFIX.sub("", word)


def encoding_suffix(record: Record) -> str:
    """What the printer's C++ appends to the mnemonic. A dual instruction is only named after its halves."""
    suffix = _SUFFIX_IN_NAME.search(record.name)
    return suffix[0] if suffix and "VOPD" not in record.classes else ""


def spaced(syntax: str) -> str:
    """The printer's C++ also writes the space before some first operands."""
    return _MNEMONIC_BEFORE_OPERAND.sub(r"\1 ", syntax)


def special_dialect(name: str) -> str:
    return "" if name == "Default" else name


def is_stand_in(pseudo: Record) -> bool:
    """Whether it stands for its real forms until the code is emitted."""
    return PSEUDO_MAPPING_CLASS in pseudo.classes


def pseudo_real_pairs(records: RecordSet) -> Iterator[tuple[Record, Record]]:
    """The rows of `getMCOpcodeGen`."""
    pseudos: dict[str, list[Record]] = defaultdict(list)
    reals = []
    for record in records.of_class(PSEUDO_MAPPING_CLASS):
        if record.integer("Subtarget") == -1:
            pseudos[record.string("PseudoInstr")].append(record)
        else:
            reals.append(record)
    for real in reals:
        for pseudo in pseudos.get(real.string("PseudoInstr"), ()):
            yield pseudo, real


def operation_of(pseudo: Record) -> str:
    return _REGISTER_MODEL.sub("", pseudo.string("Mnemonic").lower()) or pseudo.name


def base_opcode(record: Record) -> str | None:
    """Image instructions have no pseudo: all the forms of one operation share this record."""
    return record.ref("BaseOpcode")
