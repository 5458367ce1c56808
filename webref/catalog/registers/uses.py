"""The operands that take each register class, and the opcodes that use a register implicitly."""

from collections import defaultdict
from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.instructions.records import Instructions
from webref.catalog.instructions.register_classes import is_register_class
from webref.model.facts import Finding
from webref.model.records.record import Field, RecordSet
from webref.model.records.values import Dag, Ref, parse_value, walk
from webref.model.registers.register_file import ClassUses, ImplicitUses

_OPERANDS = ("OutOperandList", "InOperandList")
_LISTS = (*_OPERANDS, "Uses", "Defs")


def derive(context: Context) -> Iterator[Finding]:
    unit, records = context.unit.name, context.records
    named = _mnemonics_naming(context)
    takers: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    operands = {*named["OutOperandList"], *named["InOperandList"]}
    operands.update(record.name for record in records.of_class("RegisterOperand") if not record.is_anonymous)
    for operand in sorted(operands):
        mnemonics = tuple(sorted(named["OutOperandList"][operand] | named["InOperandList"][operand]))
        for name in _classes_in(records, operand):
            takers[name][operand] = mnemonics
    for name, opcodes in takers.items():
        yield ClassUses(unit=unit, name=name, opcodes=opcodes)
    for name in sorted({*named["Uses"], *named["Defs"]}):
        readers, writers = (tuple(sorted(named[field][name])) for field in ("Uses", "Defs"))
        yield ImplicitUses(unit=unit, name=name, readers=readers, writers=writers)


def _mnemonics_naming(context: Context) -> dict[str, dict[str, set[str]]]:
    """By one of an instruction's lists, and then by a record in it. Few of the lists are distinct."""
    having: dict[Field | None, set[str]] = defaultdict(set)
    for mnemonic, instructions in context.shared(Instructions).by_mnemonic.items():
        # What a pseudo uses implicitly, as one for a call does, its opcode need not.
        lists = ((each, name) for each in instructions for name in (_LISTS if each.is_real else _OPERANDS))
        for field in {each.record.field(name) for each, name in lists}:
            having[field].add(mnemonic)
    named: dict[str, dict[str, set[str]]] = {name: defaultdict(set) for name in _LISTS}
    for field in filter(None, having):
        value = parse_value(field.type, field.value)
        for item in walk(value.args if isinstance(value, Dag) else value):
            if isinstance(item, Ref):
                named[field.name][item.name] |= having[field]
    return named


def _classes_in(records: RecordSet, operand: str) -> Iterator[str]:
    """An operand such as an address has parts, which can take registers. Some list themselves as a part."""
    names = [operand]
    for record in filter(None, map(records.get, names)):
        if is_register_class(record):
            yield record.name
        else:
            parts = (record.value("RegClass"), *walk(record.value("MIOperandInfo")))
            names += {part.name for part in parts if isinstance(part, Ref)}.difference(names)
