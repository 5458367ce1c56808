"""The parts that an opcode and an instruction's record print alike."""

from collections.abc import Mapping, Sequence

from webref.cli.terminal import print_table, print_text
from webref.queries.encodings.layouts import HardwareOpcode
from webref.queries.instructions.availability import Absence, Availability
from webref.queries.instructions.parts import Flag, OperandList, OperandRow, Twin
from webref.queries.instructions.variants import Variant


def print_facts(facts: Mapping[str, str | Sequence[str]]) -> None:
    for title, value in facts.items():
        if value:
            print_text(f"{title}: {value if isinstance(value, str) else ' '.join(value)}")


def print_availability(found: Availability | None) -> None:
    if found is None:
        return
    print_table([(found.in_words or "none",)], title="Processors")
    if unsure := found.unknown_processors:
        which = "any of these" if len(unsure) == found.processors.count else found.unknown_in_words
        print_text(f"Not known for {which}: {found.doubt()}")
    print_table(
        ((row.processors.summary, _reason(row)) for row in found.absences), title="Not on", section="absences"
    )


def _reason(row: Absence) -> str:
    if row.alias_of:
        return f"there the name is only an alias of {', '.join(row.alias_of)}"
    if row.spellings:
        return f"spelled {', '.join(row.spellings)} there"
    needs = ("{} {} ({})".format(*need.phrase(), need.predicate).removesuffix(" ()") for need in row.needs)
    return "; ".join(needs) or "the assembler has no form of it there"


def print_flags(flags: Sequence[Flag]) -> None:
    rows = (
        (
            flag.meaning + ("" if flag.is_common else " (in some forms)"),
            "inferred" if flag.is_inferred else flag.place,
        )
        for flag in flags
    )
    print_table(rows, title="Flags")


def print_signature(signature: OperandList) -> None:
    print_table(map(_operand_cells, signature.operands), title=f"Operands of {signature.record}")
    uses, defs = signature.implicit_uses, signature.implicit_defs
    print_facts({"Implicit uses": uses.names if uses else (), "Implicit defs": defs.names if defs else ()})


def _operand_cells(operand: OperandRow) -> tuple[str | None, ...]:
    notes = [operand.tied_to and f"tied to ${operand.tied_to}", "early clobber" * operand.is_early_clobber]
    notes += (f"or {other.register_class} in {other.record}" for other in operand.other_classes)
    return (
        "out" if operand.is_output else "in",
        f"${operand.name}" if operand.name else "…",
        operand.register_class or operand.value_type,
        operand.type.label or operand.type.name if operand.type else None,
        ", ".join(filter(None, notes)),
    )


def print_twins(twins: Sequence[Twin]) -> None:
    print_table(((twin.title, twin.record) for twin in twins), title="Twins")


def print_variants(variants: Sequence[Variant], title: str, encodings: Mapping[str, HardwareOpcode]) -> None:
    encoded = {name: f"{each.format or ''} {each.opcode}".strip() for name, each in encodings.items()}
    rows = (
        (v.record, encoded.get(v.record) or v.kind, v.size, v.number, v.processors_summary, v.needs)
        for v in variants
    )
    print_table(rows, ("Record", "Form", "Bytes", "LLVM opcode", "Processors", "Needs"), title)
