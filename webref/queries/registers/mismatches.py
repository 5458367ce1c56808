"""The machine verifier's messages about register classes: how the wanted class and the given one differ."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from msgspec import Struct

from webref.model.registers.register_file import RegisterClass, in_runs
from webref.queries.instructions.parts import width_in_words
from webref.queries.registers.register_class import members_in_short
from webref.queries.registers.spans import in_words, spans_of_set, spelled
from webref.queries.registers.table import RegisterTable, has_registers, register_table
from webref.store.snapshot import Snapshot
from webref.targets.schema import Alignment

_MOST = 4
_MOST_SPANS = 12
_WRONG_CLASS = re.compile(r"Expected\s+an?\s+(\w+)\s+register,?\s+but\s+got\s+an?\s+(\w+)", re.IGNORECASE)
_WRONG_REGISTER = re.compile(r"[$%](\w+)\s+is\s+not\s+an?\s+(\w+)\s+register", re.IGNORECASE)
_OPERAND = re.compile(r"%\w+(?:\.(?P<index>\w+))?:(?P<class>\w+)|\$(?P<register>\w+)")


class Side(Struct, frozen=True):
    role: str
    kind: str  # of its page
    name: str
    summary: str


class Mismatch(Struct, frozen=True):
    unit: str
    sentences: tuple[str, ...]
    sides: tuple[Side, ...]


def mismatches(snapshot: Snapshot, text: str) -> list[Mismatch]:
    """The first few that pasted text reports. Their names tell which unit they are about."""
    found: dict[tuple[Side, ...], Mismatch] = {}
    is_reported = _WRONG_CLASS.search(text) or _WRONG_REGISTER.search(text)
    for unit in snapshot.manifest.units:
        rule = unit.known_target.alignment
        is_misaligned = rule and rule.message.lower() in " ".join(text.lower().split())
        if (is_reported or is_misaligned) and has_registers(snapshot, unit.name):
            table = register_table(snapshot, unit.name)
            misaligned = _misaligned(table, rule, text) if rule and is_misaligned else ()
            for each in islice(chain(misaligned, _reported(table, text)), _MOST * _MOST):
                found.setdefault(each.sides, each)
    return list(found.values())[:_MOST]


def _reported(table: RegisterTable, text: str) -> Iterator[Mismatch]:
    for names in dict.fromkeys(_WRONG_CLASS.findall(text)):
        wanted, given = map(table.class_called, names)
        if wanted and given:
            yield _of_classes(table, wanted, given)
    for register, name in dict.fromkeys(_WRONG_REGISTER.findall(text)):
        wanted, number = table.class_called(name), table.number_of(register)
        if wanted and number is not None and not table.members[wanted.name] >> number & 1:
            yield _of_register(table, wanted, number)


def _misaligned(table: RegisterTable, rule: Alignment, text: str) -> Iterator[Mismatch]:
    """A paste of several messages has instructions that this one is not about."""
    quoted = re.findall(
        rf"{re.escape(rule.message)}.{{0,400}}?instruction:(.*?)(?=\*\*\*|$)", text, re.DOTALL
    )
    operands = list(_OPERAND.finditer(" ".join(quoted) or text))
    for operand in operands:
        given, number = table.class_called(operand["class"] or ""), table.number_of(operand["register"] or "")
        if given and operand["index"]:
            yield from _of_part(table, rule, given, operand["index"])
        elif given and (wanted := _aligned(table, rule, given)):
            if table.members[given.name] & ~table.members[wanted.name]:
                yield _of_classes(table, wanted, given, rule.explanation)
        elif number is not None:
            declared = (each for each in table.classes_of(number) if not each.inferred_from)
            wanted = next(filter(None, (_aligned(table, rule, each) for each in declared)), None)
            if wanted and not table.members[wanted.name] >> number & 1:
                yield _of_register(table, wanted, number, rule.explanation)
    usual = table.classes.get(rule.example)
    if not operands and usual and (wanted := _aligned(table, rule, usual)):
        yield _of_classes(
            table, wanted, usual, rule.explanation, "Paste the instruction too, to see its operand."
        )


def _aligned(table: RegisterTable, rule: Alignment, given: RegisterClass) -> RegisterClass | None:
    return table.classes.get((given.inferred_from or given.name) + rule.suffix)


def _of_part(table: RegisterTable, rule: Alignment, given: RegisterClass, index: str) -> Iterator[Mismatch]:
    """An index such as sub1_sub2 is named after those that it joins."""
    first, *others = index.split("_")
    offset, size = table.file.index_ranges.get(first, (0, 1))
    wanted = _aligned(table, rule, given)
    if (
        others
        and wanted
        and table.members[given.name] & ~table.members[wanted.name]
        and offset // size % 2 == 0
    ):
        yield _of_classes(table, wanted, given, rule.explanation)
    elif others and offset // size % 2 and given.name.endswith(rule.suffix):
        odd = f"In a register of {given.name}, {index} starts at an odd one."
        yield Mismatch(table.unit, (rule.explanation, odd), (_class_side(table, "Given", given),))


def _of_classes(table: RegisterTable, wanted: RegisterClass, given: RegisterClass, *first: str) -> Mismatch:
    said = [*first[:1], f"{wanted.name} is wanted, and not {given.name}."]
    if width_in_words(wanted) != width_in_words(given):
        said.append(f"They differ in width: {width_in_words(wanted)}, and {width_in_words(given)}.")
    if not table.members[wanted.name] & table.members[given.name]:
        said.append("They have no register in common.")
    else:
        said += filter(None, (_surplus(table, given, wanted), _surplus(table, wanted, given)))
    common = [
        each for each in table.subclasses(given.name) if each in (wanted, *table.subclasses(wanted.name))
    ]
    if wanted in common:
        said.append(f"{wanted.name} is a subclass of {given.name}, so the register can be constrained to it.")
    elif common and table.has_inferred and wanted not in table.superclasses(given.name):
        said.append(f"Their largest common subclass is {common[0].name}.")
    sides = _class_side(table, "Wanted", wanted), _class_side(table, "Given", given)
    return Mismatch(table.unit, (*said, *first[1:]), sides)


def _surplus(table: RegisterTable, one: RegisterClass, other: RegisterClass) -> str:
    held = table.members[other.name]
    spans = spans_of_set(table, (number for number in in_runs(one.members) if not held >> number & 1))
    more = sum(span.count for span in spans[_MOST_SPANS:])
    listed = in_words(spans[:_MOST_SPANS]) + f" and {more:,} more" * bool(more)
    return f"Only {one.name} has {listed}." if spans else ""


def _of_register(table: RegisterTable, wanted: RegisterClass, number: int, *first: str) -> Mismatch:
    register = spelled(table.registers[number])
    classes = [each.name for each in table.classes_of(number) if not each.inferred_from]
    summary = (
        f"{register.text}, in {', '.join(classes[:_MOST]) or 'no class'}{', …' * (len(classes) > _MOST)}"
    )
    sides = _class_side(table, "Wanted", wanted), Side("Given", "register", register.name, summary)
    return Mismatch(
        table.unit, (*first, f"{wanted.name} is wanted, which does not hold {register.text}."), sides
    )


def _class_side(table: RegisterTable, role: str, found: RegisterClass) -> Side:
    summary = ": ".join(filter(None, (width_in_words(found), members_in_short(table, found))))
    return Side(role, "register-class", found.name, summary)
