"""The latencies on an instruction's page."""

from collections.abc import Iterator

from webref.cli.terminal import print_table, print_text, start_section
from webref.queries.scheduling.latency import Latencies, ModelLatency


def print_latencies(latency: Latencies) -> None:
    if reason := latency.withheld or latency.misleading:
        start_section("latency")
        print_text(f"\n{reason}")
        return
    rows = (row for model in latency.models for row in _rows(model))
    headers = ("Model", "Cycles", "Throughput", "When", "Resources", "Processors")
    print_table(rows, headers, "Latency (LLVM's model, not a measurement)")


def _rows(model: ModelLatency) -> Iterator[tuple[object, ...]]:
    for row in model.rows:
        more = f" and {len(row.records) - 1} more" if len(row.records) > 1 else ""
        records = [row.records[0] + more] if len(model.rows) > 1 else []
        for case in row.cases:
            conditions = [condition.name for condition in case.conditions]
            when = conditions or (["otherwise"] if len(row.cases) > 1 else [])
            resources = ", ".join(
                name if held == 1 else f"{name} for {held}" for name, held in case.resources
            )
            figures = ("not measured", None) if case.is_placeholder else (case.cycles, case.throughput)
            yield model.model, *figures, ", ".join(records + when), resources, model.summary
