"""The table of a unit's instructions: syntax, number, flags, processors and relatives."""

from collections.abc import Iterator

from msgspec.structs import replace

from webref.catalog.context import Context
from webref.catalog.instructions.info import InstructionInfo, read_instruction_info
from webref.catalog.instructions.records import Instruction, Instructions
from webref.catalog.instructions.relatives import mapping_titles, twins
from webref.catalog.positions import Positions
from webref.catalog.processors.availability import Availability
from webref.catalog.targets.known import target_hooks
from webref.model.facts import Finding, Notice
from webref.model.instructions.instruction import FLAGS, Form, FormKind, Gate, InstructionTable, Syntax
from webref.model.records.record import Record

_DECLARED_FLAGS = {flag: field for flag, (field, _) in FLAGS.items() if field != "InOperandList"}


def derive(context: Context) -> Iterator[Finding]:
    if not context.shared(Instructions):
        return
    table = context.shared(instruction_table)
    yield table
    if not table.syntaxes:
        yield Notice(context.unit.name, "No instruction has an AsmString, so there are no opcodes")
    unnumbered = sum(form.number is None for form in table.forms.values())
    if unnumbered and context.unit.generated_by("--gen-instr-info"):
        yield Notice(
            context.unit.name,
            f"{unnumbered:,} instructions are not in the generated instruction info, so they have no "
            "opcode number, and only the flags that they declare",
        )


def instruction_table(context: Context) -> InstructionTable:
    instructions, availability = context.shared(Instructions), context.shared(Availability)
    info_path, infos = _generated_info(context)
    twins_of = twins(context.records, context.shared(target_hooks))
    flag_sets, gates, syntaxes = Positions[tuple[str, ...]](), Positions[Gate](), Positions[Syntax]()
    forms = {}
    for instruction in instructions:
        record, info = instruction.record, infos.get(instruction.name)
        syntax = instructions.syntax(instruction)
        if syntax and instruction.is_real and (written := instructions.written_syntax(instruction)):
            syntax = syntax if written == syntax.text else replace(syntax, written=written)
        forms[record.name] = Form(
            mnemonic=instruction.mnemonic,
            kind=_kind(instruction),
            number=info.number if info else None,
            size=record.integer("Size") or None,
            flags=flag_sets[info.flags if info else _declared_flags(record)],
            gate=gates[availability.gate(record)],
            syntax=None if syntax is None else syntaxes[syntax],
            info_line=info.line if info else 0,
            pseudos=instruction.pseudos,
            reals=instruction.reals,
            twins=tuple(twins_of.get(record.name, ())),
        )
    return InstructionTable(
        unit=context.unit.name,
        name="",
        forms=forms,
        flag_sets=list(flag_sets),
        gates=list(gates),
        syntaxes=list(syntaxes),
        mapping_titles=mapping_titles(context.records, context.shared(target_hooks)),
        info_path=info_path,
    )


def _generated_info(context: Context) -> tuple[str | None, dict[str, InstructionInfo]]:
    generated = context.unit.generated_by("--gen-instr-info")
    text = generated and context.text(generated.path)
    return (generated.path, read_instruction_info(text)) if generated and text else (None, {})


def _kind(instruction: Instruction) -> FormKind:
    return "pseudo" if instruction.is_pseudo else "real" if instruction.is_real else "codegen-only"


def _declared_flags(record: Record) -> tuple[str, ...]:
    return tuple(flag for flag, field in _DECLARED_FLAGS.items() if record.flag(field))
