from collections.abc import Mapping, Sequence

from webref.cli.show.instruction_parts import print_facts
from webref.cli.terminal import print_heading, print_table, print_text, start_section
from webref.queries.registers.asm_code import AsmCodePage
from webref.queries.registers.convention import Condition, ConventionPage, RuleRow
from webref.queries.registers.mismatches import Mismatch
from webref.queries.registers.register import RegisterPage
from webref.queries.registers.register_class import RegisterClassPage
from webref.queries.registers.spans import in_words

_WITHOUT_INFERRED = (
    "The classes that tblgen infers are missing: only a target indexed without --quick has them."
)


def print_register(page: RegisterPage) -> None:
    print_heading(f"{page.name}  ({page.unit} register{' tuple' * page.is_tuple})")
    print_text(str(page.place or ""))
    encoding = page.encoding
    parts = f": {', '.join(encoding.parts)}" if encoding and encoding.parts[1:] else ""
    dwarf = (f"{each.number} ({each.flavour})".removesuffix(" ()") for each in page.dwarf)
    print_facts(
        {
            "In assembly": ", ".join(page.spellings),
            "In MIR": page.in_mir,
            "Artificial": "no instruction can name it" * page.is_artificial,
            "HWEncoding": f"{encoding.value} ({encoding.value:#x}){parts}" if encoding else "",
            "DWARF number": ", ".join(dwarf) or "none of its own",
            "Classes": _declared(page.classes, page),
            "Overlaps": page.overlaps,
        }
    )
    for title, groups in (("Sub-registers", page.below), ("Super-registers", page.above)):
        rows = (
            (f"{each.bits} bits" if each.bits else "width not stated", in_words(each.spans))
            for each in groups
        )
        print_table(rows, title=title)
    _print_inferred(page, {"Classes": page.classes})
    _print_lists("Calling conventions", {"Assigned by": page.assigned_by, "Callee-saved in": page.saved_by})
    _print_lists("Implicit uses", {"Read by": page.readers, "Written by": page.writers})


def print_register_class(page: RegisterClassPage) -> None:
    print_heading(f"{page.name}  ({page.unit} register class)")
    print_text(str(page.place))
    slots = (f"{size.spill} bits, aligned to {size.alignment}" for size in page.sizes if size.spill)
    print_facts(
        {
            "Comment": page.comment.text if page.comment else "",
            "Inferred by tblgen from": page.inferred_from or "",
            "Stands for": " or ".join(choice.register_class for choice in page.choices),
            f"Members ({len(page.registers):,})": "" if page.choices else in_words(page.members),
            "Size": page.width,
            "Spill slot": "; or ".join(slots),
            "Value types": page.value_types,
            "Allocatable": "yes" if page.is_allocatable else "no",
            "Subclasses": _declared(page.subclasses, page),
            "Superclasses": _declared(page.superclasses, page),
            "Chosen by": page.chosen_by,
            "Constraints of inline assembly": page.constraints,
        }
    )
    choices = (
        (own.register_class, own.processors, "; or ".join(" ".join(on) or "default" for on in own.conditions))
        for own in page.choices
    )
    print_table(choices, ("Class", "Processors", "Predicates"), title="Hardware modes")
    _print_inferred(page, {"Subclasses": page.subclasses, "Superclasses": page.superclasses})
    takers = ((each.operand.label or each.operand.name, each.count, each.through) for each in page.operands)
    print_table(takers, ("Operand", "Opcodes", "Through"), title="Operands that take it")
    _print_lists("Opcodes", {"With such an operand": page.opcodes})


def print_convention(page: ConventionPage) -> None:
    noun = "callee-saved registers" if page.is_save_list else "calling convention"
    print_heading(f"{page.name}  ({page.unit} {noun})")
    print_text(str(page.place))
    print_facts(
        {
            "Comment": page.comment.text if page.comment else "",
            "Written in": "C++" * page.is_custom,
            "Saves" if page.is_save_list else "Assigns": in_words(page.spans) or "none" * page.is_save_list,
            "Also preserves": in_words(page.preserved),
            "Tried by": page.tried_by,
        }
    )
    for number, rule in enumerate(page.rules, 1):
        print_text(f"{number:2}. {_rule(rule)}")


def print_asm_code(page: AsmCodePage) -> None:
    print_heading(f"{page.name}  ({page.unit} {page.kind} of inline assembly)")
    print_text(str(page.place))
    print_text(page.description)
    print_facts(
        {
            "In IR": page.in_ir or "",
            "Handled at": str(page.handled_at or ""),
            f"Tried with {page.tool} on": page.processors,
        }
    )
    gives = (
        (
            ", ".join(row.types),
            row.where,
            f"{row.count} of {row.register_class}".removeprefix("1 of ") if row.register_class else "",
            f"some of {row.members}" if row.members else " ".join(each.text for each in row.registers),
        )
        for row in page.gives
    )
    print_table(gives, ("Type", "On", "Class", "Registers"), title="Registers that it gives")
    prints = ((row.constraint, row.operand, row.plain, row.modified) for row in page.prints)
    print_table(prints, ("Constraint", "Operand", "Without it", "With it"), title="Printed operands")


def print_mismatches(mismatches: Sequence[Mismatch]) -> None:
    for mismatch in mismatches:
        print_text(" ".join(mismatch.sentences))
        for side in mismatch.sides:
            print_text(f"  {side.role}: {side.name}  {side.summary}")


def _declared(classes: Sequence[str], page: RegisterPage | RegisterClassPage) -> list[str]:
    return [name for name in classes if name not in page.inferred]


def _print_inferred(page: RegisterPage | RegisterClassPage, lists: dict[str, list[str]]) -> None:
    if not page.has_inferred:
        start_section("inferred")
        print_text(_WITHOUT_INFERRED)
    inferred = {title: [name for name in names if name in page.inferred] for title, names in lists.items()}
    _print_lists("Inferred classes", inferred)


def _print_lists(title: str, lists: Mapping[str, Sequence[str]]) -> None:
    if any(lists.values()):
        print_heading(f"\n{title}")
        print_facts(lists)


def _rule(rule: RuleRow) -> str:
    tests = ", and ".join(map(_condition, rule.conditions))
    shadows = f"(using up {in_words(rule.shadows)})" if rule.shadows else ""
    action = " ".join(filter(None, (rule.words, rule.operand, in_words(rule.registers), shadows)))
    return f"If {tests}: {action}" if tests else f"Always: {action}"


def _condition(condition: Condition) -> str:
    return f"its type is {'/'.join(condition.types)}" if condition.types else condition.words or condition.cpp
