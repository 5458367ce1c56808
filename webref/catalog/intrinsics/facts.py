"""A fact and an entry for each of LLVM's intrinsics."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from webref.catalog.context import Context
from webref.catalog.intrinsics.attributes import RESULT, Properties, read_properties
from webref.catalog.intrinsics.calls import read_test_calls
from webref.catalog.intrinsics.comments import Commentary, Comments, argument_name, names_in_synopsis
from webref.catalog.intrinsics.examples import Example, write_example
from webref.catalog.intrinsics.manuals import Manuals
from webref.catalog.intrinsics.names import families, ir_name, named_builtin, some_of, unit_of
from webref.catalog.intrinsics.refusals import without_refused
from webref.catalog.intrinsics.slots import Slot
from webref.catalog.intrinsics.types import TypeReader, describe
from webref.catalog.targets.known import intrinsic_hooks
from webref.model.facts import Entry, Finding, Notice
from webref.model.intrinsics.intrinsic import GENERIC, Argument, Intrinsic, TypeParameter
from webref.model.places import Place
from webref.model.records.record import Record
from webref.model.source.corpus import INTRINSICS
from webref.sources.layout import major_of
from webref.tools import llvm_as

_FIRST_WITH_OPAQUE_POINTERS = 15
_SMALLEST_FACET = 16  # thousands of small families would drown the list's filters


def derive(context: Context) -> Iterator[Finding]:
    if context.unit.name != INTRINSICS:
        return
    records = {ir_name(record): record for record in context.records.of_class("Intrinsic")}
    reader = _Reader(context, records)
    sizes, unknown_properties = Counter(reader.families.values()), defaultdict(list)
    intrinsics = []
    for name, record in records.items():
        properties = reader.properties(record)
        intrinsics.append(intrinsic := reader.intrinsic(name, record, properties))
        yield _entry(context, intrinsic, properties, sizes[intrinsic.family] >= _SMALLEST_FACET)
        for unknown in properties.unknown:
            unknown_properties[unknown].append(name)
    assembler = context.find_tool(llvm_as.TOOL)
    yield from without_refused(assembler, context.provenance, intrinsics) if assembler else intrinsics
    for unknown, names in reader.unknown_types.items():
        lost = f"There is no declaration or example for {some_of(names)}"
        yield Notice(INTRINSICS, f"{lost}, as webref does not know the type {unknown}.")
    for unknown, names in unknown_properties.items():
        yield Notice(INTRINSICS, f"webref does not know what {unknown} means, in {some_of(names)}.")
    yield from (Notice(INTRINSICS, text) for text in reader.manuals.problems)


def _entry(context: Context, intrinsic: Intrinsic, properties: Properties, has_large_family: bool) -> Entry:
    unit = unit_of(intrinsic.target, context.units)
    return Entry(
        kind="intrinsic",
        unit=INTRINSICS,
        name=intrinsic.name,
        summary=intrinsic.signature(""),
        description=intrinsic.description or "",
        aliases=(intrinsic.record, intrinsic.enumerator, intrinsic.record.removeprefix("int_")),
        variants=(intrinsic.record,),
        targets=(unit.name,) if unit else (),
        facets={
            "target": (intrinsic.target,),
            "memory": (properties.access,),
            "family": (intrinsic.family,) if intrinsic.family and has_large_family else (),
        },
    )


class _Reader:
    def __init__(self, context: Context, records: dict[str, Record]) -> None:
        major = major_of(context.provenance.llvm_version or context.provenance.tblgen_version or "99")
        self.families = families({name: record.string("TargetPrefix") for name, record in records.items()})
        self._records = context.records
        self._types = TypeReader(context.records, major < _FIRST_WITH_OPAQUE_POINTERS, major)
        self._comments = Comments(context)
        self.manuals = Manuals(context, records)
        self._tests = context.shared(read_test_calls)
        self.unknown_types: dict[str, list[str]] = defaultdict(list)  # with the intrinsics that have each
        self._properties: dict[object, Properties] = {}

    def properties(self, record: Record) -> Properties:
        key = (record.integer("DisableDefaultAttributes"), record.items("IntrProperties"))
        if key not in self._properties:
            self._properties[key] = read_properties(self._records, record)
        return self._properties[key]

    def intrinsic(self, name: str, record: Record, properties: Properties) -> Intrinsic:
        results = self._types.slots(record, "RetTypes")
        slots, count = results + self._types.slots(record, "ParamTypes"), len(results)
        for unknown in {slot.unknown for slot in slots if slot.unknown}:
            self.unknown_types[unknown].append(name)
        commentary, words = self._comments.of(record), describe(slots)
        names = self._argument_names(name, record, words[count:], commentary, properties)
        tested = [call.text for call in self._tests[name].calls] if name in self._tests else []
        seen = tested + self.manuals.declared.get(name, [])
        example = write_example(name, slots, count, names, properties, seen, self._types.typed_pointers)
        return Intrinsic(
            unit=INTRINSICS,
            name=name,
            record=record.name,
            place=Place(record.origin[0].path, record.origin[0].line),
            target=record.string("TargetPrefix") or GENERIC,
            family=self.families[name],
            results=tuple(
                Argument(text, attributes=properties.of_argument.get(RESULT, ())) for text in words[:count]
            ),
            arguments=tuple(
                Argument(text, names[at], commentary.notes[at], properties.of_argument.get(at, ()))
                for at, text in enumerate(words[count:])
            ),
            signature_place=commentary.signature_place,
            type_parameters=_type_parameters(slots, example),
            declaration=example.declaration if example else "",
            example=example.module if example else "",
            memory=properties.memory,
            attributes=properties.of_function,
            attributes_place=commentary.attributes_place,
            passages=tuple(self.manuals.passages.get(name, ())),
            comments=commentary.above,
            named_builtin=named_builtin(record),
        )

    def _argument_names(
        self, name: str, record: Record, types: Sequence[str], commentary: Commentary, properties: Properties
    ) -> list[str]:
        """Each from the first source that has one for it; empty where none does."""
        count = len(commentary.notes)
        sources = (
            [properties.names.get(at, "") for at in range(count)],
            intrinsic_hooks(self._records, record).argument_names(record)[:count],
            self.manuals.argument_names(name, types),
            names_in_synopsis(name, commentary.above, count),
            [argument_name(note) for note in commentary.notes],
        )
        return [next(filter(None, names), "") for names in zip_longest(*sources)]


def _type_parameters(slots: Sequence[Slot], example: Example | None) -> tuple[TypeParameter, ...]:
    kinds = [] if any(slot.unknown for slot in slots) else [slot.accepts for slot in slots if slot.any]
    chosen = [found.text for found in example.instance.chosen] if example else [""] * len(kinds)
    return tuple(TypeParameter(f"T{at}", kind, chosen[at]) for at, kind in enumerate(kinds))
