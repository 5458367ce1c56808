"""X86 has no `Inst`: its records state a prefix, an opcode map, an opcode byte and a form."""

from webref.decode.dialect import ByteFact
from webref.model.records.record import Record

_ENCODINGS = {"EncNormal": "legacy", "EncVEX": "VEX", "EncXOP": "XOP", "EncEVEX": "EVEX"}
_PREFIXES = {"NoPrfx": "none", "PS": "NP", "PD": "66", "XS": "F3", "XD": "F2"}
_MAPS = {"OB": "one byte", "TB": "0F", "T8": "0F 38", "TA": "0F 3A", "ThreeDNow": "0F 0F"}
_BITS = {"W bit": "hasREX_W", "L bit": "hasVEX_L", "L' bit": "hasEVEX_L2"}
_UNSAID = frozenset({"legacy", "none", "one byte"})


def byte_facts(record: Record) -> list[ByteFact]:
    """Empty for another target's record."""
    opcode, opcode_field = record.integer("Opcode"), record.field("Opcode")
    if "X86Inst" not in record.classes or opcode is None or opcode_field is None:
        return []
    if record.ref("Form") == "Pseudo":
        return []
    facts = [
        *_named(record, "Encoding", "OpEnc", _ENCODINGS),
        *_named(record, "Prefix", "OpPrefix", _PREFIXES),
        *_named(record, "Map", "OpMap", _MAPS),
        ByteFact("Opcode byte", f"{opcode:02X}", None, opcode_field.place),
        *_named(record, "Form", "Form", {}),
    ]
    if record.ref("ImmT") != "NoImm":
        facts += _named(record, "Immediate", "ImmT", {})
    if record.ref("OpSize") == "OpSize16":
        facts += _named(record, "Operand size", "OpSize", {"OpSize16": "16 bits: 66 outside 16-bit mode"})
    for title, name in _BITS.items():
        if (field := record.field(name)) and record.flag(name):
            facts.append(ByteFact(title, "1", None, field.place))
    return facts


def in_brief(record: Record) -> str:
    """As in `VEX 66 0F 58 MRMSrcReg`."""
    return " ".join(fact.text for fact in byte_facts(record)[:5] if fact.text not in _UNSAID)


def _named(record: Record, title: str, field_name: str, texts: dict[str, str]) -> list[ByteFact]:
    field, name = record.field(field_name), record.ref(field_name)
    return [ByteFact(title, texts.get(name, name), name, field.place)] if field and name else []
