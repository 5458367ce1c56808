"""From builtins through intrinsics to instructions, and back."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from webref.model.facts import Link
from webref.model.intrinsics.c_intrinsics import C_INTRINSIC
from webref.model.intrinsics.compiled import Compiled
from webref.model.intrinsics.intrinsic import (
    BY_CPP,
    GATES,
    HOW_LINKED,
    PRODUCES,
    SELECTS,
    Builtin,
    Intrinsic,
    IntrinsicSelection,
)
from webref.model.places import Place
from webref.model.records.record import Field, Record
from webref.model.source.corpus import INTRINSICS
from webref.queries.builtins.emission import links_emitting
from webref.queries.c_intrinsics.links import plainest_first
from webref.queries.compiled.links import BY_COMPILING, emitted_records, having_code, producers
from webref.queries.instructions.target import target_of
from webref.queries.records.values import Mentions, mentions
from webref.store.snapshot import Snapshot

_MOST_PATTERNS = 30
_FEW_OPERATIONS = 3
_FLOAT_TYPES = {"F16": ("__fp16", "_Float16"), "F32": ("float",), "F64": ("double",)}


class Linked(Struct, frozen=True, gc=False):
    """An intrinsic or a builtin at a link's other end."""

    unit: str
    name: str
    how: str  # in words
    place: Place | None
    instance: str = ""  # with which it compiled to the opcode


_ByKind = dict[str, list[Linked]]


class Opcode(Struct):
    """The records of one opcode that an intrinsic becomes."""

    unit: str
    mnemonic: str | None
    spellings: tuple[str, ...]
    records: tuple[str, ...]
    how: str
    place: Place | None  # None where only compiling shows it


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
    ir: list[Linked] = []
    as_part: dict[str, list[Linked]] = {}  # by kind: what has the opcode among others in its code
    c_intrinsics: list[str] = []  # first those whose whole code it is


def selected_by(snapshot: Snapshot, unit: str, record_names: Iterable[str], mnemonic: str = "") -> SelectedBy:
    """Give pseudos as well as real records: patterns produce the pseudos. With the opcode's mnemonic, what
    compiles to it is added."""
    names = list(record_names)
    selecting = snapshot.links.incoming(SELECTS, names, unit)
    confirmed = _compiling_to_records(snapshot, unit, names) if selecting and not mnemonic else set()
    selecting = _not_guessed(snapshot, unit, selecting, confirmed)
    stated = {link.source: linked_source(link) for link in reversed(selecting)}
    whole, parts = _compiling_to(snapshot, unit, mnemonic)
    intrinsics = {each.name: each for each in whole["intrinsic"]} | stated
    builtins = sorted(
        [*whole["builtin"], *_builtins_reaching(snapshot, unit, selecting, confirmed)], key=lambda b: b.name
    )
    parts["intrinsic"] = [each for each in parts["intrinsic"] if each.name not in intrinsics]
    producing = dict.fromkeys(link.source for link in snapshot.links.incoming(PRODUCES, names, unit))
    patterns, mentioned = shown_patterns(snapshot, unit, list(producing))
    return SelectedBy(
        unit,
        [intrinsics[name] for name in sorted(intrinsics)],
        builtins,
        patterns,
        len(producing),
        mentioned,
        whole["ir"],
        {kind: links for kind, links in parts.items() if links and kind != C_INTRINSIC},
        [
            name
            for found in (whole, parts)
            for name in plainest_first(each.name for each in found[C_INTRINSIC])
        ],
    )


def shown_patterns(
    snapshot: Snapshot, unit: str, names: Sequence[str]
) -> tuple[list[ShownPattern], Mentions]:
    """The first of the records, with the records that they name."""
    records = snapshot.records.several(unit, names[:_MOST_PATTERNS])
    patterns = sorted(filter(None, map(_shown_pattern, records.values())), key=lambda pattern: pattern.place)
    fields = (field for each in patterns for field in (each.source, each.result, each.predicates) if field)
    return patterns, mentions(snapshot, unit, fields)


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


def known_opcodes(found: Iterable[IntrinsicSelection], compiled: Sequence[Compiled]) -> list[Opcode]:
    """For a unit that compiled it, its code replaces what was read from C++."""
    working = {fact.unit: fact for fact in compiled if fact.compiles}
    guessed = HOW_LINKED[BY_CPP]
    stated = [each for each in opcodes_of(found) if each.how != guessed or each.unit not in working]
    named = {(each.unit, name) for each in stated for name in (each.mnemonic, *each.spellings)}
    emitted = (each for fact in working.values() for each in compiled_opcodes(fact))
    return stated + [each for each in emitted if (each.unit, each.mnemonic) not in named]


def compiled_opcodes(fact: Compiled) -> list[Opcode]:
    """The usual type's first. Of long expansions, only where nothing gives shorter code."""
    working = [each for each in fact.compilations if each.instructions]
    short = [each for each in working if len(each.operations) <= _FEW_OPERATIONS and not each.calls]
    records = emitted_records(short or working)
    return [Opcode(fact.unit, name, (), tuple(own), BY_COMPILING, None) for name, own in records.items()]


def linked_source(link: Link) -> Linked:
    return Linked(link.source_unit, link.source, HOW_LINKED[link.note], link.place)


def can_reach(builtin: Builtin, intrinsic: Intrinsic, instruction: str) -> bool:
    """A builtin fixes an overloaded intrinsic's types: the one on floats does not reach V_RCP_F64."""
    words = set(re.findall(r"\w+", builtin.signature))
    passed = {width for width, types in _FLOAT_TYPES.items() if words.intersection(types)}
    named = _FLOAT_TYPES.keys() & instruction.split("_")
    return not (intrinsic.type_parameters and passed and named) or bool(passed & named)


def _compiling_to_records(snapshot: Snapshot, unit: str, names: Iterable[str]) -> set[str]:
    """What has the records' opcode in its code. That bears out a link to them which would else be a guess."""
    forms = target_of(snapshot, unit).forms
    mnemonics = {forms[name].mnemonic for name in names if name in forms}
    return {each.name for mnemonic in filter(None, mnemonics) for each in producers(snapshot, unit, mnemonic)}


def _not_guessed(snapshot: Snapshot, unit: str, links: list[Link], confirmed: set[str]) -> list[Link]:
    compiled = having_code(
        snapshot, unit, "intrinsic", (link.source for link in links if link.note == BY_CPP)
    )
    refuted = compiled - confirmed
    return [link for link in links if link.note != BY_CPP or link.source not in refuted]


def _compiling_to(snapshot: Snapshot, unit: str, mnemonic: str) -> tuple[_ByKind, _ByKind]:
    """What compiles to the opcode alone, and what has it among others."""
    kinds = (C_INTRINSIC, "builtin", "intrinsic", "ir")
    whole, parts = ({kind: list[Linked]() for kind in kinds} for _ in range(2))
    for each in producers(snapshot, unit, mnemonic) if mnemonic else ():
        owner = unit if each.kind == "builtin" else INTRINSICS
        links = (whole if each.how == BY_COMPILING else parts).get(each.kind, [])
        links.append(Linked(owner, each.name, each.how, None, each.instance))
    return whole, parts


def _builtins_reaching(
    snapshot: Snapshot, unit: str, selecting: Sequence[Link], confirmed: set[str]
) -> list[Linked]:
    """Through their intrinsics. One that was compiled needs no such guess."""
    if not selecting:
        return []
    targets: dict[str, list[str]] = {}
    for link in selecting:
        targets.setdefault(link.source, []).append(link.target)
    emitting = links_emitting(snapshot, targets)
    compiled = having_code(snapshot, unit, "builtin", (link.source for link in emitting)) - confirmed
    emitting = [link for link in emitting if link.source not in compiled]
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
