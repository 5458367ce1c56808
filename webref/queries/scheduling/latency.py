"""Latencies, for an opcode's page and for a record's."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from webref.model.instructions.instruction import operands_of
from webref.model.instructions.scheduling import SCHEDULE, Case, Schedule
from webref.model.places import Place
from webref.model.records.record import Record
from webref.queries.instructions.target import Target, target_of
from webref.queries.records.giving import given_at
from webref.store.snapshot import Snapshot

_WRITES = "SchedRW"
_NO_RESULT = (
    "It has no result, only effects that LLVM does not model, such as waiting. "
    "So the scheduling models do not say how long it takes."
)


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
    misleading: str = ""  # why pages leave out what the models state

    @property
    def lacks_throughput(self) -> bool:
        """As a snapshot from before it was worked out does."""
        return any(
            case.throughput is None for model in self.models for row in model.rows for case in row.cases
        )

    def unnamed(self) -> "Latencies":
        """One record's, as they are for any record that costs the same."""
        models = [replace(each, rows=[replace(row, records=[]) for row in each.rows]) for each in self.models]
        return replace(self, models=models)

    def span(self, models: Iterable[ModelLatency]) -> str:
        """The least and the most cycles in some of the models; empty where none is worth stating."""
        cases = (case for model in models for row in model.rows for case in row.cases)
        cycles = sorted({case.cycles for case in cases if not case.is_placeholder})
        if not cycles or self.misleading:
            return ""
        return f"{cycles[0]} to " * (len(cycles) > 1) + f"{cycles[-1]} cycle" + "s" * (cycles[-1] != 1)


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
    shown = [row for model in models for row in model.rows]
    firsts = (snapshot.records.get(unit, name) for name in {row.records[0] for row in shown})
    fetched = {record.name: record for record in firsts if record}
    given = {
        name: given_at(snapshot, unit, each, _WRITES) for name, each in fetched.items() if each.refs(_WRITES)
    }
    for row in shown:
        if (own := fetched[row.records[0]].field(_WRITES)) and own.place == row.place:
            row.place = given.get(row.records[0], row.place)
    is_idle = bool(fetched) and all(_only_has_effects(target_of(snapshot, unit), r) for r in fetched.values())
    return Latencies(unit, schedule.withheld, models, _NO_RESULT if is_idle else "")


def _only_has_effects(target: Target, record: Record) -> bool:
    form = target.forms[record.name]
    flags = {flag for name in (record.name, *form.pseudos) for flag in target.flags(target.forms[name])}
    has_result = record.refs("Defs") or any(operand.is_output for operand in operands_of(record))
    return "UnmodeledSideEffects" in flags and not has_result and flags.isdisjoint(("MayLoad", "MayStore"))
