"""A subtarget feature."""

from webref.model.processors import FeatureFact
from webref.queries.instructions.target import ProcessorSet, target_of
from webref.queries.intrinsics.selection import gated_builtins
from webref.queries.page import EntryPage, unknown
from webref.store.snapshot import Snapshot


class FeaturePage(EntryPage, kw_only=True):
    description: str | None
    processors: tuple[str, ...]
    processor_set: ProcessorSet
    builtins: list[str]
    feature: FeatureFact


def feature_page(snapshot: Snapshot, unit: str, name: str) -> FeaturePage:
    target = target_of(snapshot, unit)
    fact = snapshot.facts.get(FeatureFact, target.unit, name) or _loosely_named(snapshot, target.unit, name)
    return FeaturePage(
        unit=fact.unit,
        name=fact.name,
        description=fact.description,
        processors=fact.processors,
        processor_set=target.set_of(fact.processors),
        builtins=gated_builtins(snapshot, fact.unit, fact.name),
        feature=fact,
    )


def has_feature_page(snapshot: Snapshot, unit: str, name: str) -> bool:
    """A feature that -mattr has no name for goes by its record's name, and has only that record's page."""
    return name in snapshot.cached(_feature_names, unit)


def _feature_names(snapshot: Snapshot, unit: str) -> frozenset[str]:
    return frozenset(snapshot.entries.names("feature", unit))


def _loosely_named(snapshot: Snapshot, unit: str, name: str) -> FeatureFact:
    """In another case, with -mattr's sign, or by its record."""
    wanted = name.strip().lstrip("+-").lower()
    entries = snapshot.entries.all("feature", unit)
    meant = next((e.name for e in entries if wanted in map(str.lower, (e.name, *e.variants))), "")
    return snapshot.facts.get(FeatureFact, unit, meant) or unknown(snapshot, "feature", unit, name)
