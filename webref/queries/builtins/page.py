"""One of Clang's builtins. Several targets can have one of the same name."""

import re
from collections.abc import Sequence

from msgspec import Struct

from webref.glossary.reading import spelled_out
from webref.model.corpus import INTRINSICS
from webref.model.errors import NotFoundError
from webref.model.intrinsics import EMITS, FEATURE_NAME, HOW_LINKED, Builtin, Intrinsic
from webref.model.places import Place
from webref.queries.intrinsics.page import Code, SelectedInstruction, instructions_of, quoted_code
from webref.queries.intrinsics.selection import Opcode, can_reach, opcodes_of, selections
from webref.queries.matrices.page import layouts_among
from webref.queries.page import EntryPage, nearest
from webref.store.snapshot import Snapshot


class Emitted(Struct):
    name: str
    how: str
    place: Place | None
    description: str | None
    opcodes: list[Opcode]


class Word(Struct):
    """A piece of a requirement: a feature, or what joins two."""

    text: str
    is_feature: bool = False  # and has a page


class Definition(Struct):
    builtin: Builtin
    requirement: list[Word]
    intrinsics: list[Emitted]
    codegen: list[Code]


class BuiltinPage(EntryPage, kw_only=True):
    signature: str
    features: str
    intrinsics: list[str]
    instructions: list[SelectedInstruction]
    definitions: list[Definition]
    reading: str | None = None
    matrices: Sequence[tuple[str, str]] = ()


def builtin_page(snapshot: Snapshot, name: str) -> BuiltinPage:
    definitions = [_definition(snapshot, builtin) for builtin in _find(snapshot, name)]
    first, emitted = definitions[0].builtin, [each for found in definitions for each in found.intrinsics]
    return BuiltinPage(
        unit=first.unit,
        name=first.name,
        signature=first.signature,
        features=first.features,
        intrinsics=list(dict.fromkeys(each.name for each in emitted)),
        instructions=instructions_of(opcode for each in emitted for opcode in each.opcodes),
        definitions=definitions,
        reading=spelled_out(INTRINSICS, first.name),
        matrices=layouts_among(snapshot, ((o.unit, o.mnemonic) for each in emitted for o in each.opcodes)),
    )


def _find(snapshot: Snapshot, written: str) -> list[Builtin]:
    """Also in another case, with its brackets, or without `__builtin_`."""
    plain = written.partition("(")[0].strip()
    entries = [
        e
        for name in (plain, f"__builtin_{plain}")
        for e in snapshot.entries.named(name)
        if e.kind == "builtin"
    ]
    best = min((entry.name for entry in entries), key=lambda name: name != plain, default=None)
    facts = (snapshot.facts.get(Builtin, entry.unit, entry.name) for entry in entries if entry.name == best)
    if found := list(filter(None, facts)):
        return found
    units = {
        name: unit.name
        for unit in snapshot.manifest.units
        for name in snapshot.entries.names("builtin", unit.name)
    }
    similar = nearest(plain, units)
    hint = f"; the nearest names are {', '.join(similar)}" if similar else ""
    message = f"snapshot {snapshot.name} has no Clang builtin {plain[:200]!r}{hint}"
    raise NotFoundError(message, written, [("builtin", units[name], name) for name in similar])


def _definition(snapshot: Snapshot, builtin: Builtin) -> Definition:
    emitted = []
    for link in snapshot.links.outgoing(EMITS, [builtin.name], builtin.unit):
        if intrinsic := snapshot.facts.get(Intrinsic, INTRINSICS, link.target):
            opcodes = [
                opcode
                for opcode in opcodes_of(selections(snapshot, link.target))
                if builtin.unit in (opcode.unit, INTRINSICS)
                and can_reach(builtin, intrinsic, opcode.records[0])
            ]
            emitted.append(
                Emitted(link.target, HOW_LINKED[link.note], link.place, intrinsic.description, opcodes)
            )
    return Definition(
        builtin, _requirement(snapshot, builtin), emitted, quoted_code(snapshot, builtin.codegen)
    )


def _requirement(snapshot: Snapshot, builtin: Builtin) -> list[Word]:
    joiners = {",": " and ", "|": " or "}
    return [
        Word(joiners.get(part, part), snapshot.entries.get("feature", builtin.unit, part) is not None)
        for part in re.findall(rf"{FEATURE_NAME.pattern}|\S", builtin.features)
    ]
