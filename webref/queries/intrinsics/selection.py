"""From builtins through intrinsics to instructions, and back."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from webref.model.corpus import INTRINSICS
from webref.model.facts import Link
from webref.model.intrinsics import (
    GATES,
    HOW_LINKED,
    PRODUCES,
    SELECTS,
    Builtin,
    Intrinsic,
    IntrinsicSelection,
)
from webref.model.places import Place
from webref.model.records import Field, Record
from webref.queries.builtins.emission import links_emitting
from webref.queries.records.values import Mentions, mentions
from webref.store.snapshot import Snapshot

_MOST_PATTERNS = 30
_FLOAT_TYPES = {"F16": ("__fp16", "_Float16"), "F32": ("float",), "F64": ("double",)}


class Linked(Struct, frozen=True, gc=False):
    """An intrinsic or a builtin at a link's other end."""

    unit: str
    name: str
    how: str  # in words
    place: Place | None


class Opcode(Struct):
    """The records of one opcode that an intrinsic becomes."""

    unit: str
    mnemonic: str | None
    spellings: tuple[str, ...]
    records: tuple[str, ...]
    how: str
    place: Place


class ShownPattern(Struct):
    record: str
    place: Place
    source: Field
    result: Field | None  # None for an instruction's own pattern
    predicates: Field | None


class SelectedBy(Struct):
    unit: str
    intrinsics: list[Linked]
    builtins: list[Linked]
    patterns: list[ShownPattern]
    pattern_count: int
    mentions: Mentions


def selected_by(snapshot: Snapshot, unit: str, record_names: Iterable[str]) -> SelectedBy:
    """Give pseudos as well as real records: patterns produce the pseudos."""
    names = list(record_names)
    selecting = snapshot.links.incoming(SELECTS, names, unit)
    intrinsics = {link.source: linked_source(link) for link in reversed(selecting)}
    producing = dict.fromkeys(link.source for link in snapshot.links.incoming(PRODUCES, names, unit))
    records = snapshot.records.many(unit, list(producing)[:_MOST_PATTERNS])
    patterns = sorted(filter(None, map(_shown_pattern, records.values())), key=lambda pattern: pattern.place)
    fields = (field for each in patterns for field in (each.source, each.result, each.predicates) if field)
    return SelectedBy(
        unit,
        [intrinsics[name] for name in sorted(intrinsics)],
        _builtins_reaching(snapshot, unit, selecting),
        patterns,
        len(producing),
        mentions(snapshot, unit, fields),
    )


def gated_builtins(snapshot: Snapshot, unit: str, feature: str) -> list[str]:
    """Takes the feature's name as in -mattr."""
    return sorted(link.target for link in snapshot.links.outgoing(GATES, [feature], unit))


def selections(snapshot: Snapshot, intrinsic: str) -> list[IntrinsicSelection]:
    units = (unit.name for unit in snapshot.manifest.units if unit.target)
    return list(filter(None, (snapshot.facts.get(IntrinsicSelection, unit, intrinsic) for unit in units)))


def opcodes_of(found: Iterable[IntrinsicSelection]) -> list[Opcode]:
    return [
        Opcode(
            each.unit, choice.mnemonic, choice.spellings, choice.records, HOW_LINKED[choice.how], choice.place
        )
        for each in found
        for choice in each.choices
    ]


def linked_source(link: Link) -> Linked:
    return Linked(link.source_unit, link.source, HOW_LINKED[link.note], link.place)


def can_reach(builtin: Builtin, intrinsic: Intrinsic, instruction: str) -> bool:
    """A builtin fixes an overloaded intrinsic's types: the one on floats does not reach V_RCP_F64."""
    words = set(re.findall(r"\w+", builtin.signature))
    passed = {width for width, types in _FLOAT_TYPES.items() if words.intersection(types)}
    named = _FLOAT_TYPES.keys() & instruction.split("_")
    return not (intrinsic.type_parameters and passed and named) or bool(passed & named)


def _builtins_reaching(snapshot: Snapshot, unit: str, selecting: Sequence[Link]) -> list[Linked]:
    targets: dict[str, list[str]] = {}
    for link in selecting:
        targets.setdefault(link.source, []).append(link.target)
    emitting = links_emitting(snapshot, targets)
    intrinsics = snapshot.facts.many(Intrinsic, INTRINSICS, (link.target for link in emitting))
    names = [link.source for link in emitting]
    builtins = snapshot.facts.many(Builtin, INTRINSICS, names) | snapshot.facts.many(Builtin, unit, names)
    reaching = {
        link.source: linked_source(link)
        for link in emitting
        if link.source_unit in (unit, INTRINSICS)
        and any(
            can_reach(builtins[link.source], intrinsics[link.target], name) for name in targets[link.target]
        )
    }
    return [reaching[name] for name in sorted(reaching)]


def _shown_pattern(record: Record) -> ShownPattern | None:
    source = record.field("PatternToMatch") or record.field("Pattern")
    predicates = record.field("Predicates") if record.items("Predicates") else None
    place = Place(record.origin[0].path, record.origin[0].line)
    result = record.field("ResultInstrs")
    return ShownPattern(record.name, place, source, result, predicates) if source else None
