"""Chooses the vendors' manuals of one run, and hands them to its jobs."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from msgspec import msgpack

from webref.model.descriptions.passages import VendorManual
from webref.model.source.corpus import Report, Unit
from webref.store.snapshot import Snapshot

_FILE = "manuals"


def chosen(
    given: Sequence[VendorManual], earlier: Snapshot | None, units: Sequence[Unit], report: Report
) -> list[VendorManual]:
    """Indexing under a used name only adds, so the earlier snapshot's stay unless they are given again."""
    names = {unit.name for unit in units}
    for manual in given:
        if manual.unit not in names:
            report(f"The {manual.edition.title} is left out, as {manual.unit} is not indexed")
    manuals = {
        (each.unit, each.name): each
        for each in [*(earlier.facts.all(VendorManual) if earlier else ()), *given]
    }
    return [manuals[key] for key in sorted(manuals) if key[0] in names]


def digest(manuals: Sequence[VendorManual]) -> str:
    return hashlib.sha256(msgpack.encode(manuals)).hexdigest()


def hand_over(work: Path, manuals: Sequence[VendorManual]) -> None:
    (work / _FILE).write_bytes(msgpack.encode(manuals))


def handed(work: Path, unit: Unit) -> list[VendorManual]:
    file = work / _FILE
    manuals = msgpack.decode(file.read_bytes(), type=list[VendorManual]) if file.exists() else []
    return [manual for manual in manuals if manual.unit == unit.name]
