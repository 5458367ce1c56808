"""Latencies, for an opcode's page and for a record's."""

from collections.abc import Iterable

from msgspec import Struct

from webref.model.places import Place
from webref.model.scheduling import SCHEDULE, Case, Schedule
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot


class LatencyRow(Struct):
    """The records that cost the same in a model."""

    cases: tuple[Case, ...]  # none where the model states no latency
    place: Place | None  # the first record's SchedRW, or the InstRW that overrides it
    records: list[str]


class ModelLatency(Struct):
    model: str
    processors: list[str]  # those that have any of the records
    summary: str  # of the processors
    rows: list[LatencyRow]  # the commonest first


class Latencies(Struct):
    unit: str
    withheld: str  # why none is stated
    models: list[ModelLatency]


def unit_schedule(snapshot: Snapshot, unit: str) -> Schedule:
    """Use it through `snapshot.cached`."""
    return snapshot.facts.get(Schedule, unit, SCHEDULE) or Schedule(unit=unit, name=SCHEDULE)


def record_latency(snapshot: Snapshot, unit: str, name: str) -> dict[str, int]:
    """By processor, where it has the instruction and the latency is one number."""
    return {
        processor: timing.cycles
        for _, processors, timing in snapshot.cached(unit_schedule, unit).of(name)
        if timing and timing.cycles is not None
        for processor in processors
    }


def latencies(snapshot: Snapshot, unit: str, records: Iterable[str]) -> Latencies:
    schedule = snapshot.cached(unit_schedule, unit)
    alike: dict[int | None, list[str]] = {}
    for name in records:
        alike.setdefault(schedule.profile_of.get(name), []).append(name)
    having: dict[str, set[str]] = {}
    rows: dict[str, dict[tuple[Case, ...], LatencyRow]] = {}
    for names in alike.values():
        for model, processors, timing in schedule.of(names[0]):
            having.setdefault(model.name, set()).update(processors)
            row = LatencyRow(timing.cases, timing.place, []) if timing else LatencyRow((), None, [])
            rows.setdefault(model.name, {}).setdefault(row.cases, row).records += names
    models = [
        ModelLatency(
            model.name,
            [name for name in model.processors if name in having[model.name]],
            target_of(snapshot, unit).set_of(having[model.name]).summary,
            sorted(rows[model.name].values(), key=lambda row: (not row.cases, -len(row.records))),
        )
        for model in schedule.models
        if any(rows.get(model.name, ()))
    ]
    return Latencies(unit, schedule.withheld, models)
