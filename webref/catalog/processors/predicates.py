"""The predicates of instructions and aliases, with their conditions over features' -mattr names."""

from webref.catalog.context import Context
from webref.catalog.instructions.records import Instructions
from webref.catalog.instructions.spellings import Spellings
from webref.catalog.processors.availability import Availability
from webref.model.processors import Predicate


def instruction_predicates(context: Context) -> dict[str, Predicate]:
    availability = context.shared(Availability)
    lists = {availability.predicates(instruction.record) for instruction in context.shared(Instructions)}
    lists.update(alias.predicates for alias in context.shared(Spellings).aliases)
    return {name: availability.predicate(name) for name in sorted(set().union(*lists))}
