"""Chooses the vendors' manuals of one run, and hands them to its jobs."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from msgspec import msgpack

from webref.manuals.loading import NONE, PINNED, load_manuals, names_in, try_manual
from webref.model.descriptions.passages import VendorManual
from webref.model.source.corpus import Report, Unit
from webref.sources.corpus import Corpus
from webref.sources.releases import release_named
from webref.sources.request import Request
from webref.store.snapshot import Snapshot

_FILE = "manuals"


def are_named(request: Request) -> bool:
    return any(names_in(option) != {NONE} for option in request.manuals)


def given(request: Request, report: Report) -> list[VendorManual]:
    """Those that the run cannot do without. They are read first, so that a wrong one costs no time."""
    needed = (option for option in request.manuals if not (request.usual_manuals and names_in(option)))
    return load_manuals(needed, report)


def chosen(
    request: Request, given: Sequence[VendorManual], earlier: Snapshot | None, corpus: Corpus, report: Report
) -> tuple[list[VendorManual], list[str]]:
    """The manuals, and a notice for each that cannot be had.

    Indexing under a used name only adds, so the earlier snapshot's stay unless they are given again.
    """
    units = {unit.name for unit in corpus.units}
    kept = list(earlier.facts.all(VendorManual)) if earlier else []
    lacking = units - {manual.unit for manual in (*kept, *given)}
    added, notices = _usual(request, corpus, lacking, report) if request.usual_manuals else ([], [])
    for manual in (*added, *given):
        if manual.unit not in units:
            report(f"The {manual.edition.title} is left out, as {manual.unit} is not indexed")
    manuals = {(each.unit, each.name): each for each in (*kept, *added, *given)}
    return [manuals[key] for key in sorted(manuals) if key[0] in units], notices


def _usual(
    request: Request, corpus: Corpus, lacking: set[str], report: Report
) -> tuple[list[VendorManual], list[str]]:
    """Those that --manual names, and for a release those of the units that still lack one."""
    asked = {name for option in request.manuals for name in names_in(option)}
    is_release = corpus.provenance.is_release or release_named(request.source.strip()) is not None
    manuals, notices = [], []
    for name, pinned in PINNED.items():
        if name in asked or (is_release and NONE not in asked and pinned.unit in lacking):
            found = try_manual(name, report, is_asked_for=name in asked)
            if not isinstance(found, str):
                manuals += found
            elif pinned.unit in lacking:
                notices.append(
                    f"The vendor's manual for {pinned.unit} could not be downloaded ({found}). To try again, "
                    f"give --manual {name}, or --manual with the path of a copy."
                )
    return manuals, notices


def digest(manuals: Sequence[VendorManual]) -> str:
    return hashlib.sha256(msgpack.encode(manuals)).hexdigest()


def hand_over(work: Path, manuals: Sequence[VendorManual]) -> None:
    (work / _FILE).write_bytes(msgpack.encode(manuals))


def handed(work: Path, unit: Unit) -> list[VendorManual]:
    file = work / _FILE
    manuals = msgpack.decode(file.read_bytes(), type=list[VendorManual]) if file.exists() else []
    return [manual for manual in manuals if manual.unit == unit.name]
