"""The names that can be typed at the cursor, on the file's processors."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice, takewhile

from msgspec import Struct

from webref.model.kinds import EntryKind
from webref.model.processors import SubtargetTable
from webref.queries.editing.cursor import Cursor
from webref.queries.editing.files import Machines
from webref.queries.explain.given import code_units
from webref.queries.instructions.target import target_of
from webref.queries.processors.processor import find_processor
from webref.search.index.folder import name_table
from webref.search.rowsets import rows_of
from webref.store.snapshot import Snapshot
from webref.targets.known import TARGETS

MOST_OFFERED = 200
_BEFORE_RECORD = re.compile(r"(?:\s*|.*= )(?:[a-z-]+ )*")  # flags such as `nofpexcept`
_SHORTEST_IN_C = 3


class Offer(Struct):
    kind: EntryKind
    start: int  # the column from which a name replaces the text
    names: list[str]
    is_whole: bool  # where it is not, more typing finds others


def offer_at(snapshot: Snapshot, cursor: Cursor, column: int) -> Offer | None:
    typed, start = cursor.word[: column - cursor.start], cursor.start
    kind: EntryKind
    if cursor.zone in ("ir", "mir", "check") and typed.startswith("@"):
        kind, typed, start = "intrinsic", typed[1:], start + 1
    elif cursor.zone in ("c", "opencl") and len(typed) >= _SHORTEST_IN_C:
        kind = "builtin" if typed.startswith("__b") else "c-intrinsic"
    elif cursor.zone in ("mir", "check") and typed[:1].isupper() and _BEFORE_RECORD.fullmatch(cursor.before):
        kind = "record"
    elif cursor.is_at_mnemonic:
        kind, typed = "opcode", typed.lower()
    else:
        return None
    known = snapshot.cached(_names, kind, cursor.machines)
    later = islice(known, bisect_left(known, typed), None)
    names = list(islice(takewhile(lambda name: name.startswith(typed), later), MOST_OFFERED + 1))
    return Offer(kind, start, names[:MOST_OFFERED], len(names) <= MOST_OFFERED)


def _names(snapshot: Snapshot, kind: EntryKind, machines: Machines) -> list[str]:
    """Sorted. With several processors, what any of them may have."""
    is_open = not machines.units and not machines.targets
    if (
        kind in ("opcode", "record") and is_open
    ):  # as for a hover, only what is unlikely to be another target's
        names = (
            name for unit in code_units(snapshot) for name in _instructions(snapshot, kind, unit, machines)
        )
        return sorted({name for name in names if "_" in name})
    if kind in ("opcode", "record"):
        return sorted(
            {name for unit in machines.units for name in _instructions(snapshot, kind, unit, machines)}
        )
    table = name_table(snapshot)
    rows = table.kinds[kind]
    if machines.processors and not machines.added:
        rows &= ~table.select(("all", *(f"lacks:{each.name}" for each in machines.processors)))
    if is_open:
        return sorted({table.names[row] for row in rows_of(rows)})
    if kind != "intrinsic":
        rows &= table.select(("any", *(f"target:{unit}" for unit in machines.units)))
    own = {*machines.targets, *(snapshot.unit(unit).known_target for unit in machines.units)}
    prefixes = {each.intrinsic_prefix for each in TARGETS.values()} - {each.intrinsic_prefix for each in own}
    others = tuple(f"llvm.{prefix}." for prefix in prefixes)
    return sorted({name for row in rows_of(rows) if not (name := table.names[row]).startswith(others)})


def _instructions(snapshot: Snapshot, kind: str, unit: str, machines: Machines) -> list[str]:
    target, cpus = target_of(snapshot, unit), {each.name for each in machines.processors if each.unit == unit}
    widened = _widened(snapshot, unit, cpus, machines.added)
    is_open = [
        not cpus
        or not cpus.isdisjoint(gate.processors)
        or any(map(target.requirement(gate.predicates).holds, widened))
        for gate in target.table.gates
    ]
    forms = {name: form for name, form in target.forms.items() if is_open[form.gate]}
    if kind == "record":  # MIR holds a pseudo where there is one, and not its real forms
        return [name for name, form in forms.items() if not form.pseudos]
    if not cpus:
        return snapshot.entries.names("opcode", unit)
    names = [name for cpu in cpus for name in find_processor(snapshot, unit, cpu).opcodes]
    return names + [
        form.mnemonic for form in forms.values() if widened and form.mnemonic and form.kind == "real"
    ]


def _widened(snapshot: Snapshot, unit: str, cpus: set[str], added: Sequence[str]) -> list[frozenset[str]]:
    """Each processor's features with those that the file adds; none where it adds none."""
    table = snapshot.facts.get(SubtargetTable, unit, "") if added else None
    if table is None:
        return []
    more = {name for feature in added for name in (feature, *table.implies.get(feature, ()))}
    return [features | more for cpu in cpus for features in table.processors[cpu].modes.values()]
