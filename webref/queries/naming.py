"""From a name that someone typed to the entries that it can mean."""

import re
from itertools import islice
from typing import NamedTuple

from webref.model.errors import BadInputError, DamagedSnapshotError, NotFoundError
from webref.model.facts import Entry
from webref.model.kinds import ENTRY_KINDS, UNITLESS_KINDS
from webref.queries.encodings.requests import machine_of
from webref.queries.other_targets import target_hint
from webref.queries.registers.register import registers_called
from webref.search.entries.ranking import Ranker, in_order
from webref.search.index.folder import name_table
from webref.search.pasted import subject as pasted
from webref.search.rules import WRAPPING
from webref.store.snapshot import Snapshot

_DECORATED = re.compile(r"[@%]?llvm\.[\w.]+|(?:\w*::)+\w+|@?_Z\w+|(?:rocdl|nvvm)\.[\w.]+")
_LABEL = re.compile(r"\w+<.*>")
_MNEMONIC = re.compile(r"^[ \t]*(?:[\w.$]+:[ \t]*)?([A-Za-z][\w.]*)(?![\w.:])", re.MULTILINE)
_MOST_PROCESSORS = 100
_MOST_SUGGESTIONS = 5
_LONGEST_QUOTED = 200


class Processor(NamedTuple):
    unit: str
    name: str


def entries_called(snapshot: Snapshot, name: str, kind: str | None, unit: str | None) -> list[Entry]:
    """At least one, the likeliest first. Every spelling that search takes for exact will do."""
    name, unit = name.encode(errors="replace").decode().strip(), unit_called(snapshot, unit or "") or None

    def fitting(entries: list[Entry]) -> list[Entry]:
        return [e for e in entries if kind in (None, e.kind) and unit in (None, e.unit, *e.targets)]

    exact = fitting(_stored_as(snapshot, name))
    try:
        spelled = fitting(_spelled(snapshot, name if exact else name.strip(WRAPPING)))
    except DamagedSnapshotError:
        if exact:  # which needs no search index
            return exact
        raise
    if spelled or exact:
        return spelled or exact
    if kind in (None, "register") and (tuples := registers_called(snapshot, name.strip(WRAPPING), unit)):
        return tuples
    place = f"{unit} in snapshot {snapshot.name}" if unit else f"snapshot {snapshot.name}"
    nearest = [] if unit else nearest_names(snapshot, name[:_LONGEST_QUOTED], kind)
    cure = f"the nearest names are {', '.join(nearest)}" if nearest else "try `webref search`"
    if hint := target_hint(snapshot, name):
        cure = hint.sentence
    message = f"{place} has no {kind or 'entry'} called {name[:_LONGEST_QUOTED]!r}; {cure}"
    raise NotFoundError(message).lacked_by(snapshot.folder, name, kind, unit)


def processors_called(snapshot: Snapshot, cpu: str) -> list[Processor]:
    """At least one. A product's name will do, and so will a target ID such as `gfx942:xnack-`."""
    found = entries_called(snapshot, cpu.partition(":")[0], "processor", None)
    return [Processor(entry.unit, entry.name) for entry in found]


def unit_called(snapshot: Snapshot, target: str) -> str:
    """Also by a triple, or by a word such as `arm64`. Empty for an empty text."""
    units, first = (
        snapshot.manifest.units,
        target.strip().lower().replace("x86-64", "x86_64").partition("-")[0],
    )
    is_named = any(first in (unit.name.lower(), (unit.target or "").lower()) for unit in units)
    words = ((unit.name, (unit.known_target.triple, *unit.known_target.search_words)) for unit in units)
    meant = (name for name, own in words if not is_named and {first, first.replace("_", "")} & set(own))
    return first and (next(meant, "") or snapshot.unit(first if is_named else target).name)


def machine_called(snapshot: Snapshot, target: str, cpus: str) -> tuple[str, str]:
    """The unit, which the processors can tell, and those by their own names, parted by commas."""
    unit = unit_called(snapshot, target)
    names = []
    for typed in filter(None, map(str.strip, cpus.split(",")[:_MOST_PROCESSORS])):
        name, colon, features = typed.partition(":")
        first = entries_called(snapshot, name, "processor", unit or None)[0]
        unit = first.unit
        names.append(first.name + colon + features)
    if not unit:
        units = [each.name for each in snapshot.manifest.units if each.target]
        raise BadInputError(f"name a processor, or one of the targets {', '.join(units)}")
    return unit, ",".join(names)


def unit_of_assembly(snapshot: Snapshot, text: str) -> str:
    """The one that has the first line's mnemonic, and an assembler. Empty where that does not tell."""
    if not (first := _MNEMONIC.search(text)):
        return ""
    having = dict.fromkeys(entry.unit for entry in entries_called(snapshot, first[1], "opcode", None))
    units = [unit for unit in having if machine_of(snapshot, unit).dialect.modes[0].triple]
    return units[0] if len(units) == 1 else ""


def for_processor(snapshot: Snapshot, entries: list[Entry], cpu: str) -> tuple[list[Entry], Processor]:
    """Those of a name's entries that are no other target's than the processor's."""
    processors = {each.unit: each for each in reversed(processors_called(snapshot, cpu))}
    first = list(processors.values())[-1]
    own = [
        entry
        for entry in entries
        if entry.unit in processors or entry.kind in UNITLESS_KINDS or not snapshot.unit(entry.unit).target
    ]
    if not own:
        raise BadInputError(
            f"{first.name} is a processor of {first.unit}, but {entries[0].name} belongs to "
            f"{entries[0].unit}; name a processor of {entries[0].unit}, or none"
        )
    # With one target named, its `add` is meant before IR's.
    if any(entry.kind == "opcode" for entry in own):
        own.sort(key=lambda entry: entry.kind == "ir")
    return own, processors.get(own[0].unit, first)


def _stored_as(snapshot: Snapshot, name: str) -> list[Entry]:
    entries = [entry for entry in snapshot.entries.named(name) if entry.name == name]
    anonymous = [record for record in snapshot.records.named(name) if record.label]
    if _LABEL.fullmatch(name):
        anonymous += snapshot.records.labelled(name)
    entries += [Entry(kind="record", unit=record.unit, name=record.name) for record in anonymous]
    return sorted(entries, key=lambda entry: ENTRY_KINDS.index(entry.kind))


def _spelled(snapshot: Snapshot, name: str) -> list[Entry]:
    table = name_table(snapshot)
    ranker = Ranker(snapshot, table.all)
    meant = pasted.subjects(name, table.intrinsics) if _DECORATED.fullmatch(name) else ()
    rows = ranker.worded(name) or next(filter(None, map(ranker.spelled, meant)), [])
    copies = [ranker.entry(row, unit) for row in rows for unit in table.units(row)]
    # Of `ret`, which many targets have, no one target's is meant; of `X86::ADD`, one is.
    is_shared = sum(entry.kind == "opcode" for entry in copies) > 1
    return sorted(
        copies, key=lambda e: (not (e.unit and f"{e.unit}::" in name), not (is_shared and e.kind == "ir"))
    )


def nearest_names(snapshot: Snapshot, name: str, kind: str | None) -> list[str]:
    table = name_table(snapshot)
    allowed = table.members(f"kind:{kind}") if kind else table.all
    ranked = in_order(Ranker(snapshot, allowed).any_way(name).tiers, allowed)
    return list(dict.fromkeys(table.names[row] for *_, row in islice(ranked, _MOST_SUGGESTIONS)))
