"""Processors, and the predicates that decide which instructions they have."""

from collections import defaultdict, deque
from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.instructions.spellings import Spellings
from webref.catalog.processors.availability import Availability, Processor, feature_name
from webref.catalog.processors.hardware import hardware
from webref.catalog.processors.predicates import instruction_predicates
from webref.model.descriptions.passages import Hardware
from webref.model.facts import Entry, Finding, Notice
from webref.model.processors import HeldFeature, ProcessorFact, Subtarget, SubtargetTable
from webref.model.records.record import Record, RecordSet


def derive(context: Context) -> Iterator[Finding]:
    unit, records = context.unit.name, context.records
    processors = context.shared(Availability).processors
    predicates = context.shared(instruction_predicates)
    if processors or predicates:
        subtargets = {name: _subtarget(records, processor) for name, processor in processors.items()}
        yield SubtargetTable(
            unit=unit,
            name="",
            processors=subtargets,
            predicates=predicates,
            implies=dict(_implications(context)),
            resolves_cpp=True,
        )
    if predicates and not any(record.field("AssemblerCondDag") for record in records.of_class("Predicate")):
        yield Notice(unit, "No predicate has an AssemblerCondDag, so instructions' processors are not known")
    if header := context.shared(Availability).unread_header:
        yield Notice(unit, f"Many instructions' processors are not known, as the tree has no {header}.")
    opcodes, undecided = _opcodes_by_processor(context), context.shared(Spellings).undecided
    for name, processor in processors.items():
        record = processor.record
        twins = (other for other in processors.values() if other.features == processor.features)
        fact = ProcessorFact(
            unit=unit,
            name=name,
            record=record.name,
            place=(processor.alias or record).place,
            family=processor.family,
            scheduling_model=record.ref("SchedModel"),
            features=tuple(sorted(_held_features(records, record), key=lambda held: held.name)),
            tuning=tuple(sorted(feature_name(records[tuned]) for tuned in record.refs("TuneFeatures"))),
            modes=tuple(filter(None, processor.modes)),
            same_features=tuple(other.name for other in twins if other is not processor),
            opcodes=tuple(opcodes[name]),
            undecided=sum(name in undecided[mnemonic] for mnemonic in opcodes[name]),
        )
        yield fact
        yield _entry(fact, context.shared(hardware).get(name))


def _subtarget(records: RecordSet, processor: Processor) -> Subtarget:
    modes = {
        mode: frozenset(feature_name(records[name]) for name in features)
        for mode, features in processor.modes.items()
    }
    return Subtarget(processor.family, modes)


def _implications(context: Context) -> Iterator[tuple[str, tuple[str, ...]]]:
    records = context.records
    for feature in records.of_class("SubtargetFeature"):
        if implied := context.shared(Availability).closure(feature.refs("Implies")):
            yield (
                feature_name(feature),
                tuple(sorted(feature_name(records[name]) for name in implied)),
            )


def _opcodes_by_processor(context: Context) -> dict[str, list[str]]:
    opcodes = defaultdict(list)
    for mnemonic, processors in sorted(context.shared(Spellings).processors.items()):
        for processor in processors:
            opcodes[processor].append(mnemonic)
    return opcodes


def _held_features(records: RecordSet, processor: Record) -> Iterator[HeldFeature]:
    """Breadth first, so that each is credited to the shortest chain."""
    seen = set()
    pending = deque([(processor, "Features")])
    while pending:
        holder, field_name = pending.popleft()
        for name in holder.refs(field_name):
            if name not in seen:
                seen.add(name)
                feature = records[name]
                pending.append((feature, "Implies"))
                implied_by = None if holder is processor else feature_name(holder)
                yield HeldFeature(feature_name(feature), feature.string("Desc"), implied_by, holder.place)


def _entry(fact: ProcessorFact, sold: Hardware | None) -> Entry:
    model = "" if fact.scheduling_model == "NoSchedModel" else fact.scheduling_model
    counts = f"{len(fact.features):,} features"
    facets = {"generation": (fact.family,) if fact.family else (), "model": (model,) if model else ()}
    return Entry(
        kind="processor",
        unit=fact.unit,
        name=fact.name,
        summary=" · ".join(filter(None, (fact.family, sold.architecture if sold else "", counts, model))),
        description=", ".join(product.name for product in sold.products) if sold else "",
        aliases=sold.aliases if sold else (),
        facets={**facets, "feature": tuple(held.name for held in fact.features)},
    )
