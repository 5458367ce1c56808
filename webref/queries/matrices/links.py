"""Which layouts an opcode has, and which of them an intrinsic or a builtin leads to."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct

from webref.model.facts import Entry
from webref.model.instructions.instruction import OpcodeFact
from webref.queries.instructions.target import target_of
from webref.queries.intrinsics.selection import Opcode
from webref.queries.matrices.amd import architecture_of
from webref.queries.matrices.shapes import shape_of
from webref.store.snapshot import Snapshot

_WAVE_SIZE = re.compile(r"\bwavefrontsize(\d+)")


class Choice(Struct, frozen=True):
    architecture: str
    cpu: str  # one of `processors`
    mode: str
    processors: tuple[str, ...]  # those that share the layout


class MatrixLink(Struct):
    unit: str
    name: str
    is_drawn: bool  # for some processor
    choices: list[Choice] = []  # where only these of the opcode's layouts apply


def spellings(snapshot: Snapshot, fact: OpcodeFact) -> dict[str, str]:
    """By processor, what the mnemonic stands for there. gfx940 renamed all, and reuses old names."""
    target = target_of(snapshot, fact.unit)

    def printed(records: Iterable[str]) -> dict[str, str | None]:
        forms = (form for form in map(target.forms.__getitem__, records) if form.kind == "real")
        return {cpu: form.mnemonic for form in forms for cpu in target.gate(form).processors}

    aliases = {cpu: a.target for a in fact.aliases if a.mnemonic == fact.name for cpu in a.processors}
    own = {cpu: name for cpu, name in printed(fact.records).items() if name == fact.name}
    found = printed(fact.kin + fact.records) | aliases | own
    return {cpu: name for cpu in target.processors if (name := found.get(cpu)) and shape_of(name)}


def choices_for(spelled: Mapping[str, str]) -> list[Choice]:
    groups = defaultdict(list)
    for name, mnemonic in spelled.items():
        groups[architecture_of(name, mnemonic)].append(name)
    return [
        Choice(each.name, _typical(names), f"wave{lanes}", tuple(names))
        for each, names in groups.items()
        if each
        for lanes in each.lanes
    ]


def opcode_links(snapshot: Snapshot, fact: OpcodeFact) -> list[MatrixLink]:
    if not shape_of(fact.name):
        return []
    return [MatrixLink(fact.unit, fact.name, bool(choices_for(spellings(snapshot, fact))))]


def has_layout(snapshot: Snapshot, entry: Entry) -> bool:
    is_matrix = entry.kind == "opcode" and shape_of(entry.name)
    fact = snapshot.facts.get(OpcodeFact, entry.unit, entry.name) if is_matrix else None
    return bool(fact and choices_for(spellings(snapshot, fact)))


def selected_links(
    snapshot: Snapshot, opcodes: Iterable[Opcode], processors: Collection[str], features: str = ""
) -> list[MatrixLink]:
    """For what selects the opcodes. It is known to be on `processors`, if any, and needs `features`."""
    records: dict[tuple[str, str], list[str]] = defaultdict(list)
    for each in opcodes:
        if each.mnemonic and shape_of(each.mnemonic):
            records[each.unit, each.mnemonic] += each.records
    modes, links = {f"wave{size}" for size in _WAVE_SIZE.findall(features)}, []
    for (unit, name), selected in records.items():
        fact, target = snapshot.facts.get(OpcodeFact, unit, name), target_of(snapshot, unit)
        offered = choices_for(spellings(snapshot, fact)) if fact else []
        forms = (target.forms[each] for each in selected if each in target.forms)
        having = set(processors) or {cpu for form in forms for cpu in target.gate(form).processors}
        own = [each for each in offered if having & set(each.processors) and modes <= {each.mode}]
        links.append(MatrixLink(unit, name, bool(own), own if own != offered else []))
    return links


def _typical(processors: list[str]) -> str:
    return next((name for name in processors if name.endswith(("00", "42"))), processors[0])
