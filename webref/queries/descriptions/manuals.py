"""The vendors' manuals that a snapshot holds: their terms, and what they did not join."""

from msgspec import Struct

from webref.model.descriptions.passages import MANUAL_OPTIONS, ManualUse
from webref.store.snapshot import Snapshot


class ManualsPage(Struct):
    manuals: list[ManualUse]
    missing: dict[str, str]  # by unit, the value of --manual that would describe it


def manuals_page(snapshot: Snapshot) -> ManualsPage:
    return snapshot.cached(_manuals_page)


def _manuals_page(snapshot: Snapshot) -> ManualsPage:
    uses = snapshot.facts.all(ManualUse)
    lacking = {unit.name for unit in snapshot.manifest.units} - {use.unit for use in uses}
    return ManualsPage(uses, {unit: option for unit, option in MANUAL_OPTIONS.items() if unit in lacking})
