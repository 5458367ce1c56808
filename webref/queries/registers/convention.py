"""A calling convention's rules in words, or a list of callee-saved registers."""

import re

from msgspec import Struct

from webref.model.intrinsics.intrinsic import Quote
from webref.model.places import Place
from webref.model.registers.conventions import CallingConvention, Rule, Test
from webref.queries.page import EntryPage, unknown
from webref.queries.registers.spans import Span, spans_in_order, spans_of_set
from webref.queries.registers.table import RegisterTable, register_table, require_registers
from webref.queries.source.lines import Excerpt, excerpt
from webref.store.snapshot import Snapshot

_MOST_LINES = 200
_FLAG = re.compile(
    r"(!?)ArgFlags\.is(InReg|ByVal|SRet|Nest|Preallocated|SwiftSelf|SwiftAsync|SwiftError)\(\)"
)
_CONVENTION = re.compile(r"State\.getCallingConv\(\) == (CallingConv::\w+)")
_SUBTARGET = re.compile(
    r"static_cast<const \w+ ?&> ?\(State\.getMachineFunction\(\)\.getSubtarget\(\)\)\."
    r"|State\.getMachineFunction\(\)\.getSubtarget<\w+>\(\)\."
)
_TESTS = {
    "State.isVarArg()": "the function is variadic",
    "!State.isVarArg()": "the function is not variadic",
    "ArgFlags.isPointer()": "it is a pointer",
    "ArgFlags.isSplit()": "it is the first part of a split value",
    "ArgFlags.isSExt() || ArgFlags.isZExt()": "it is signext or zeroext",
}
# After the comments on these classes in TargetCallingConv.td. What an action names follows its words.
_ACTIONS = {
    "CCAssignToReg": "the first free register of",
    "CCAssignToRegTuple": "the first free register of",
    "CCAssignToRegWithShadow": "the first free register of",
    "CCAssignToRegAndStack": "{slot}, together with the first free register of",
    "CCAssignToStack": "{slot}",
    "CCAssignToStackWithShadow": "{slot}",
    "CCPassByVal": "a copy on the stack, of at least {size} bytes and aligned to at least {alignment}",
    "CCPromoteToType": "go on with it promoted to",
    "CCPromoteToUpperBitsInType": "go on with it in the upper bits of",
    "CCBitConvertToType": "go on with it bitcast to",
    "CCTruncToType": "go on with it truncated to",
    "CCPassIndirect": "go on with a pointer to it, of the type",
    "CCDelegateTo": "try the rules of",
    "CCCustom": "try the C++ function",
}


class Condition(Struct, omit_defaults=True):
    """One of these."""

    types: tuple[str, ...] = ()
    words: str = ""
    cpp: str = ""


class RuleRow(Struct):
    conditions: list[Condition]  # all must hold
    action: str  # its class in TargetCallingConv.td
    words: str
    operand: str  # the type, the convention or the C++ function that follows the words
    registers: list[Span]  # in order
    shadows: list[Span]  # that it uses up besides


class ConventionPage(EntryPage, kw_only=True):
    place: Place
    comment: Quote | None
    is_save_list: bool
    is_custom: bool
    registers: list[str]  # those that it saves, or that its rules and those that they try can assign
    spans: list[Span]
    preserved: list[Span]
    rules: list[RuleRow]
    tried_by: list[str]  # the conventions that delegate to it
    source: Excerpt | None


def convention_page(snapshot: Snapshot, unit: str, name: str) -> ConventionPage:
    table = register_table(snapshot, unit)
    unit, known = table.unit, snapshot.cached(_conventions, table.unit)
    fact = known.get(name) or next(
        (f for f in known.values() if f.name.lower() == name.strip().lower()), None
    )
    if fact is None:
        require_registers(snapshot, unit)
        unknown(snapshot, "calling-convention", unit, name)
    registers = _reached_registers(known, fact)
    step = next(iter(snapshot.records.origin(unit, fact.name)[::-1]), None)
    return ConventionPage(
        unit=unit,
        name=fact.name,
        place=fact.place,
        comment=fact.comment,
        is_save_list=fact.is_save_list,
        is_custom=fact.is_custom,
        registers=registers,
        spans=spans_of_set(table, (table.numbers[each] for each in registers if each in table.numbers)),
        preserved=spans_in_order(table, fact.preserved),
        rules=[_row(table, rule) for rule in fact.rules],
        tried_by=[other.name for other in known.values() if fact.name in other.delegates],
        source=excerpt(snapshot, step.path, step.line, step.last_line, _MOST_LINES) if step else None,
    )


def conventions_with(snapshot: Snapshot, unit: str, register: str) -> tuple[list[str], list[str]]:
    """Those whose own rules assign it, and the lists that save it."""
    having = [fact for fact in snapshot.cached(_conventions, unit).values() if register in fact.own_registers]
    return [f.name for f in having if not f.is_save_list], [f.name for f in having if f.is_save_list]


def _conventions(snapshot: Snapshot, unit: str) -> dict[str, CallingConvention]:
    return {fact.name: fact for fact in snapshot.facts.all(CallingConvention, unit)}


def _reached_registers(known: dict[str, CallingConvention], fact: CallingConvention) -> list[str]:
    reached = [fact.name]
    for name in reached:
        reached += [other for other in known[name].delegates if other in known and other not in reached]
    return list(dict.fromkeys(register for name in reached for register in known[name].own_registers))


def _row(table: RegisterTable, rule: Rule) -> RuleRow:
    size = f"{rule.size} byte{'s' * (rule.size != 1)}" if rule.size else "its type's size"
    slot = f"a stack slot of {size}, aligned {f'to {rule.alignment}' if rule.alignment else 'as its type is'}"
    words = _ACTIONS.get(rule.action, rule.action).format(slot=slot, size=rule.size, alignment=rule.alignment)
    registers, shadows = (spans_in_order(table, names) for names in (rule.registers, rule.shadows))
    return RuleRow(list(map(_condition, rule.tests)), rule.action, words, rule.operand, registers, shadows)


def _condition(test: Test) -> Condition:
    if test.types:
        return Condition(types=test.types)
    if flag := _FLAG.fullmatch(test.cpp):
        return Condition(words=f"it is {'not ' * bool(flag[1])}{flag[2].lower()}")
    if convention := _CONVENTION.fullmatch(test.cpp):
        return Condition(words=f"the convention is {convention[1]}")
    if test.cpp in _TESTS:
        return Condition(words=_TESTS[test.cpp])
    return Condition(cpp=_SUBTARGET.sub("Subtarget.", test.cpp))
