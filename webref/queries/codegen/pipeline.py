"""The passes that llc runs for a target."""

from msgspec import Struct

from webref.model.codegen.passes import Pipeline, Pipelines, PipelineStep
from webref.model.errors import NotFoundError
from webref.store.snapshot import Snapshot


class PipelinePage(Struct):
    unit: str
    llc_version: str
    pipelines: tuple[Pipeline, ...]


def pipeline_page(snapshot: Snapshot, unit: str) -> PipelinePage:
    unit = snapshot.unit(unit).name
    for own in all_pipelines(snapshot):
        if own.unit == unit:
            return PipelinePage(unit, own.llc_version, own.pipelines)
    others = units_with_pipelines(snapshot)
    cure = f"it has those of {', '.join(others)}" if others else "index it again, without --quick, to ask llc"
    raise NotFoundError(f"snapshot {snapshot.name} has no pipeline of {unit}; {cure}")


def units_with_pipelines(snapshot: Snapshot) -> list[str]:
    return [own.unit for own in all_pipelines(snapshot)]


def all_pipelines(snapshot: Snapshot) -> list[Pipelines]:
    return snapshot.cached(_read)


def is_shown(step: PipelineStep) -> bool:
    """Analyses are half of a pipeline, and change nothing."""
    return step.work != "analysis"


def _read(snapshot: Snapshot) -> list[Pipelines]:
    """A target's second unit, such as R600, comes last."""
    return sorted(snapshot.facts.all(Pipelines), key=lambda own: snapshot.unit(own.unit).target != own.unit)
