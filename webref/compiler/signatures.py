"""Writes a call of an intrinsic with chosen types, by the catalog's rules."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from webref.catalog.intrinsics import ir_types
from webref.catalog.intrinsics.attributes import Properties, read_properties
from webref.catalog.intrinsics.examples import example_of
from webref.catalog.intrinsics.ir_types import IrType
from webref.catalog.intrinsics.slots import Slot
from webref.catalog.intrinsics.types import Instance, TypeReader, instantiate
from webref.catalog.intrinsics.verifier_rules import Rule, rule_for
from webref.compiler.workshop import Workshop
from webref.model.intrinsics.intrinsic import Intrinsic
from webref.model.source.corpus import INTRINSICS
from webref.store.facts import Facts

_SCALARS = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64", "fp128": "f128", "iXLen": "i64"}
_VECTOR = re.compile(r"<\s*(vscale x )?(\d+) x (.+?)\s*>")
_POINTER = re.compile(r"(?:ptr|(\w+|<.*>)(?=.*\*$))(?: addrspace\((\d+)\))?\*?")


@dataclass(frozen=True)
class Signature:
    fact: Intrinsic
    slots: tuple[Slot, ...]  # the results', then the arguments'
    properties: Properties
    typed_pointers: bool

    @property
    def name(self) -> str:
        return self.fact.name

    @property
    def choices(self) -> list[str]:
        """What each of the types that the caller chooses can be, such as `fAny`."""
        return [slot.any for slot in self.slots if slot.any]

    @property
    def rule(self) -> Rule:
        return rule_for(self.name, self.typed_pointers)

    @property
    def example_types(self) -> list[str]:
        return [mangled(parameter.instance) for parameter in self.fact.type_parameters]

    def instance(self, chosen: Iterable[str]) -> Instance | None:
        """Takes types as a name's suffix has them. None where they do not fit."""
        types = [ir_types.named(name, self.typed_pointers) for name in chosen]
        known = [found for found in types if found]
        found = instantiate(self.slots, known, self.typed_pointers) if len(known) == len(types) else None
        vectors = (at for at, each in enumerate(self.parameters(found) if found else ()) if each.element)
        return None if any(map(self.properties.is_constant, vectors)) else found

    def results(self, instance: Instance) -> tuple[IrType, ...]:
        return instance.types[: len(self.fact.results)]

    def parameters(self, instance: Instance) -> tuple[IrType, ...]:
        return instance.types[len(self.fact.results) :]

    def module(self, instance: Instance, rule: Rule) -> str:
        names = [argument.name for argument in self.fact.arguments]
        return example_of(self.name, instance, len(self.fact.results), names, self.properties, rule).module


def signatures(workshop: Workshop, names: Iterable[str]) -> Iterator[Signature]:
    records = workshop.intrinsic_records()
    types = TypeReader(records, workshop.has_typed_pointers, workshop.major)
    for fact in Facts(workshop.intrinsics).many(Intrinsic, INTRINSICS, names).values():
        record = records[fact.record]
        slots = types.slots(record, "RetTypes") + types.slots(record, "ParamTypes")
        yield Signature(fact, slots, read_properties(records, record), workshop.has_typed_pointers)


def mangled(written: str) -> str:
    """A type as a name's suffix has it: `v4f32` for `<4 x float>`."""
    if pointer := _POINTER.fullmatch(written):
        return f"p{pointer[2] or 0}{mangled(pointer[1]) if pointer[1] else ''}"
    if vector := _VECTOR.fullmatch(written):
        return f"{'nx' * bool(vector[1])}v{vector[2]}{mangled(vector[3])}"
    return _SCALARS.get(written, written)


def label(instance: Instance) -> str:
    return ", ".join(found.text for found in instance.chosen)
