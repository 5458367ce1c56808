"""What a C intrinsic's instructions cost, on the processors that have it."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from webref.model.instructions.scheduling import Schedule, Timing
from webref.queries.instructions.target import target_of
from webref.queries.scheduling.latency import unit_schedule
from webref.store.snapshot import Snapshot


class Cost(Struct, frozen=True, gc=False):
    """In cycles; a range where it depends on the operands. Empty where the model does not say."""

    latency: str = ""
    throughput: str = ""  # for each instruction, where many independent ones follow


class TimingRow(Struct):
    processors: list[str]
    costs: list[Cost]  # of each instruction
    processors_in_words: str


class Timings(Struct):
    mnemonics: list[str]
    records: list[str]
    rows: list[TimingRow]


def timings(
    snapshot: Snapshot, unit: str, timed: Sequence[tuple[str, Sequence[str]]], processors: Collection[str]
) -> Timings | None:
    """Processors with the same figures share a row."""
    schedule = snapshot.cached(unit_schedule, unit)
    known = {mnemonic: [name for name in names if name in schedule.profile_of] for mnemonic, names in timed}
    records = {mnemonic: names for mnemonic, names in known.items() if names}
    costs = [_costs(schedule, names) for names in records.values()]
    rows: dict[tuple[Cost, ...], list[str]] = {}
    for cpu in processors:
        own = tuple(each.get(cpu, Cost()) for each in costs)
        if any(cost.latency for cost in own):
            rows.setdefault(own, []).append(cpu)
    shown = [
        TimingRow(cpus, list(own), target_of(snapshot, unit).in_words(cpus)) for own, cpus in rows.items()
    ]
    return Timings(list(records), [names[0] for names in records.values()], shown) if shown else None


def _costs(schedule: Schedule, records: Sequence[str]) -> dict[str, Cost]:
    models = (model for record in reversed(records) for model in schedule.of(record))
    return {cpu: _cost(timing) for _, cpus, timing in models if timing for cpu in cpus}


def _cost(timing: Timing) -> Cost:
    cases = [case for case in timing.cases if not case.is_placeholder]
    throughputs = [case.throughput for case in cases if case.throughput is not None]
    return Cost(_span([case.cycles for case in cases]), _span(throughputs))


def _span(values: Sequence[float]) -> str:
    ends = (f"{round(end(values), 2):g}" for end in (min, max) if values)
    return " to ".join(dict.fromkeys(ends))
