"""Calling conventions as flat lists of rules, and the lists of callee-saved registers."""

from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.instructions.register_classes import RegisterSets
from webref.catalog.registers.remarks import Remarks
from webref.model.errors import RecordShapeError
from webref.model.facts import Entry, Finding
from webref.model.records.record import Record, RecordSet
from webref.model.registers.conventions import CallingConvention, Rule, Test

_DECLARED_IN = "/TargetCallingConv.td"


def derive(context: Context) -> Iterator[Finding]:
    for record in (*context.records.of_class("CallingConv"), *context.records.of_class("CalleeSavedRegs")):
        fact = _convention(context, record)
        title = "Callee-saved registers" if fact.is_save_list else "Calling convention"
        yield fact
        yield Entry(
            kind="calling-convention",
            unit=fact.unit,
            name=fact.name,
            summary=_summary(fact),
            description=f"{title}. {fact.comment.text if fact.comment else ''}".strip(),
            variants=(record.name,),
            facets={"group": (title.lower(),)},
        )


def _convention(context: Context, record: Record) -> CallingConvention:
    def registers(field: str) -> tuple[str, ...]:
        dag = record.dag(field)
        return tuple(context.shared(RegisterSets).evaluate(dag)) if dag else ()

    return CallingConvention(
        unit=context.unit.name,
        name=record.name,
        place=record.place,
        comment=context.shared(Remarks).on(record),
        is_save_list="CalleeSavedRegs" in record.classes,
        is_custom=record.flag("Custom"),
        rules=tuple(_rule(context.records, context.records[name]) for name in record.refs("Actions")),
        saved=registers("SaveList"),
        preserved=registers("OtherPreserved"),
    )


def _rule(records: RecordSet, action: Record) -> Rule:
    tests = []
    while inner := action.ref("SubAction"):
        tests.append(Test(tuple(action.refs("VTs")), " ".join(action.string("Predicate").split())))
        action = records[inner]
    known = [name for name in action.classes if records.classes[name].place.path.endswith(_DECLARED_IN)]
    if not known:
        raise RecordShapeError(f"{action.name} is no action of TargetCallingConv.td")
    return Rule(
        tests=tuple(tests),
        action=known[-1],
        registers=tuple(action.refs("RegList") or action.strings("RegList")),
        shadows=tuple(action.refs("ShadowRegList")),
        size=action.integer("Size") or 0,
        alignment=action.integer("Align") or 0,
        operand=action.ref("DestTy") or action.ref("CC") or action.string("FuncName"),
    )


def _summary(fact: CallingConvention) -> str:
    if fact.is_custom:
        return "written in C++"
    count, noun = (len(fact.saved), "register") if fact.is_save_list else (len(fact.rules), "rule")
    return f"{count:,} {noun}{'s' * (count != 1)}"
