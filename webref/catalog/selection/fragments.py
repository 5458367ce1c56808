"""A unit's fragments, as their records state them."""

from webref.catalog.context import Context
from webref.catalog.instructions.patterns import alternatives
from webref.model.records.record import Record
from webref.model.selection.nodes import Fragment, Fragments

_BUILT_IN_CONDITIONS = ("IsLoad", "IsStore", "IsAtomic", "HasNoUse", "HasOneUse")


def has_condition(fragment: Record) -> bool:
    has_code = any(map(fragment.string, ("PredicateCode", "ImmediateCode")))
    return has_code or any(map(fragment.flag, _BUILT_IN_CONDITIONS))


def unit_fragments(context: Context) -> Fragments:
    found = {
        record.name: Fragment(
            tuple(name or "" for name in operands.names),
            tuple(alternatives(bodies.value)),
            has_condition(record),
        )
        for record in context.records.of_class("PatFrags")
        if (operands := record.dag("Operands")) and (bodies := record.field("Fragments"))
    }
    return Fragments(unit=context.unit.name, name="", by_name=found)
