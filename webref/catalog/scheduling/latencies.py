"""Each instruction's latency in each of its target's scheduling models."""

from collections import defaultdict
from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.positions import Positions
from webref.catalog.processors.availability import Availability
from webref.catalog.scheduling.costs import Scheduler
from webref.catalog.scheduling.instruction_sets import InstructionSets
from webref.model.errors import RecordShapeError
from webref.model.facts import Finding, Notice
from webref.model.instructions.scheduling import SCHEDULE, Model, Profile, Schedule, Timing
from webref.model.places import Place
from webref.model.records.record import Record, RecordSet
from webref.sources.layout import major_of


class _ModelReader:
    """Finds the reads and writes that a model gives an instruction."""

    def __init__(self, records: RecordSet, model: str, sets: InstructionSets, major: int) -> None:
        self._scheduler = Scheduler(records, model, major)
        self.overrides: dict[str, Record] = {}
        for override in records.of_class("InstRW"):
            if override.ref("SchedModel") == model:
                for name in sets.expand(override.value("Instrs")):
                    self.overrides.setdefault(name, override)
        self._by_itinerary = {
            itinerary: mapping
            for mapping in records.of_class("ItinRW")
            if mapping.ref("SchedModel") == model
            for itinerary in mapping.refs("MatchedItinClasses")
        }

    def timing(self, instruction: Record) -> Timing | None:
        own = instruction.field("SchedRW")
        if override := self.overrides.get(instruction.name):
            return self._timing(override.refs("OperandReadWrites"), override.place)
        if own and instruction.refs("SchedRW"):
            return self._timing(instruction.refs("SchedRW"), own.place)
        mapping = self._by_itinerary.get(instruction.ref("Itinerary") or "")
        return self._timing(mapping.refs("OperandReadWrites"), mapping.place) if mapping else None

    def _timing(self, names: list[str], place: Place) -> Timing | None:
        cases = self._scheduler.cases(tuple(names))
        return Timing(cases, place) if cases else None


def derive(context: Context) -> Iterator[Finding]:
    unit, records = context.unit, context.records
    if not records.of_class("Instruction"):
        return
    models = _models(context)
    if not models:
        reason = f"LLVM has no scheduling model with latencies for each {unit.name} instruction."
        yield Schedule(unit=unit.name, name=SCHEDULE, withheld=reason)
    elif unit.target and not unit.known_target.has_checked_latencies:
        reason = f"No latency is stated for {unit.name}, as none has been confirmed with llvm-mca."
        yield Schedule(unit=unit.name, name=SCHEDULE, withheld=reason)
    else:
        sets = InstructionSets(record.name for record in records.of_class("Instruction"))
        readers, major = {}, major_of(context.provenance.tblgen_version or "99")
        for model in models:
            try:
                readers[model] = _ModelReader(records, model.name, sets, major)
            except RecordShapeError as error:
                yield Notice(unit.name, f"The latencies of {model.name} are not stated: {error}.")
        yield _schedule(context, readers)


def _models(context: Context) -> list[Model]:
    """Those that describe writes. The others have only itineraries, or nothing."""
    described = {
        record.ref("SchedModel")
        for class_name in ("WriteRes", "SchedAlias", "InstRW", "ItinRW")
        for record in context.records.of_class(class_name)
    }
    processors = defaultdict(list)
    for processor in context.shared(Availability).processors.values():
        if (model := processor.record.ref("SchedModel")) and model in described:
            processors[model].append(processor.name)
    return [Model(model, tuple(names)) for model, names in processors.items()]


def _schedule(context: Context, readers: dict[Model, _ModelReader]) -> Schedule:
    availability = context.shared(Availability)
    timings = Positions[Timing]()
    processor_sets = Positions[tuple[str, ...]]()
    profiles = Positions[Profile]()
    by_inputs: dict[tuple[object, ...], tuple[int | None, ...]] = {}
    overrides = [reader.overrides for reader in readers.values()]
    profile_of = {}
    for record in context.records.of_class("Instruction"):
        inputs = (
            record.field("SchedRW"),
            record.ref("Itinerary"),
            *(each.get(record.name) for each in overrides),
        )
        if inputs not in by_inputs:
            found = (reader.timing(record) for reader in readers.values())
            by_inputs[inputs] = tuple(timings[timing] if timing else None for timing in found)
        profile = Profile(processor_sets[availability.of(record)], by_inputs[inputs])
        profile_of[record.name] = profiles[profile]
    return Schedule(
        unit=context.unit.name,
        name=SCHEDULE,
        models=list(readers),
        timings=list(timings),
        processor_sets=list(map(frozenset, processor_sets)),
        profiles=list(profiles),
        profile_of=profile_of,
    )
