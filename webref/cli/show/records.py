from webref.cli.show import instruction_parts as instruction
from webref.cli.show.encodings import print_record_encoding
from webref.cli.show.intrinsics import print_selected_by
from webref.cli.show.scheduling import print_latencies
from webref.cli.terminal import print_heading, print_table, print_text
from webref.model.instructions.registers import RegisterClassFact
from webref.queries.instructions.parts import width_in_words
from webref.queries.records.record import FieldValue, RecordPage
from webref.queries.records.roles import InstructionDetails
from webref.queries.records.values import readable_value


def print_record(page: RecordPage) -> None:
    print_heading(f"{page.label or page.name}  ({page.unit} record)")
    for step in page.origin[:1]:
        print_text(f"{step.path}:{step.line}")
    print_text(f"Classes: {', '.join(reversed(page.classes)) or 'none'}")
    if page.own_page:
        print_text(f"{page.own_page.kind.capitalize()}: {page.own_page.name}")
    if page.register_class:
        _print_register_class(page.register_class)
    if page.instruction:
        _print_instruction(page, page.instruction)
    steps = (
        (step.kind, f"{step.path}:{step.line}", *(line.text.strip() for line in step.source.lines[:1]))
        for step in page.origin
    )
    print_table(steps, title="Origin" if page.origin_is_complete else "Origin (may be incomplete)")
    fields = (
        (name, f"{field.path.rpartition('/')[2]}:{field.line}", _value(field, page))
        for name, field in sorted(page.fields.items(), key=lambda item: item[1].is_default)
    )
    print_table(fields, title="Fields")


def _value(field: FieldValue, page: RecordPage) -> str:
    text = ", ".join(name for name, _ in field.parts) or readable_value(field, page.mentions)
    return f"{field.number}: {text}" if field.number else text


def _print_register_class(registers: RegisterClassFact) -> None:
    members = [spelled or name for name, spelled in registers.members or ()]
    instruction.print_facts(
        {
            "Width": width_in_words(registers) or "not known",
            "Value types": registers.value_types,
            "Members": "not known" if registers.members is None else members,
        }
    )


def _print_instruction(page: RecordPage, details: InstructionDetails) -> None:
    instruction.print_facts(
        {
            "Syntax": details.syntax.text if details.syntax else "",
            "Opcode": page.mnemonic or "",
            "Form": details.kind,
            "LLVM's number": str(page.number) if details.numbered_at else "",
        }
    )
    instruction.print_signature(details.signature)
    instruction.print_flags(details.flags)
    instruction.print_availability(details.availability)
    instruction.print_variants(details.pseudos, "Pseudo", {})
    instruction.print_variants(details.reals, "Real forms", {})
    instruction.print_twins(details.twins)
    print_record_encoding(details.encoding)
    print_latencies(details.latencies)
    print_selected_by(details.selected_by)
