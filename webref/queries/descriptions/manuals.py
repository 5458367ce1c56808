"""The vendors' manuals that a snapshot holds: their terms, and what they did not join."""

from msgspec import Struct

from webref.model.descriptions.passages import ManualUse
from webref.model.source.corpus import OPENCL
from webref.store.snapshot import Snapshot
from webref.targets.known import TARGETS

_OPTIONS = {name: known.manual for name, known in TARGETS.items() if known.manual} | {OPENCL: "opencl"}


class ManualsPage(Struct):
    manuals: list[ManualUse]
    missing: dict[str, str]  # by unit, the value of --manual that would describe it


def manuals_page(snapshot: Snapshot) -> ManualsPage:
    return snapshot.cached(_manuals_page)


def _manuals_page(snapshot: Snapshot) -> ManualsPage:
    uses = snapshot.facts.all(ManualUse)
    lacking = {unit.name for unit in snapshot.manifest.units} - {use.unit for use in uses}
    return ManualsPage(uses, {unit: option for unit, option in _OPTIONS.items() if unit in lacking})
