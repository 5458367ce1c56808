"""One of Clang's builtins. Several targets can have one of the same name."""

import re
from collections.abc import Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from webref.decode.packed import PackedArgument
from webref.glossary import spelled_out
from webref.model.errors import NotFoundError
from webref.model.intrinsics.calls import CALLS, BuiltinCall, Declaration, Parameter
from webref.model.intrinsics.compiled import Compilation, Compiled, Lack, Support, subject
from webref.model.intrinsics.intrinsic import BY_RECORD, EMITS, FEATURE_NAME, HOW_LINKED, Builtin, Intrinsic
from webref.model.intrinsics.requirements import parse_requirement, unmet_in_words
from webref.model.places import Place
from webref.model.source.corpus import INTRINSICS
from webref.queries.builtins.emission import links_from
from webref.queries.c_intrinsics.links import wrapping
from webref.queries.compiled.code import CompilesTo, PageCode, code_of, compiled_facts
from webref.queries.encodings.arguments import packed_argument, parameter_count
from webref.queries.instructions.target import target_of
from webref.queries.intrinsics.page import Code, SelectedInstruction, instructions_of, quoted_code
from webref.queries.intrinsics.selection import Opcode, can_reach, compiled_opcodes, known_opcodes, selections
from webref.queries.matrices.links import MatrixLink, selected_links
from webref.queries.other_targets import target_hint
from webref.queries.page import EntryPage, fields_of, nearest
from webref.queries.source.tests import tested_by
from webref.store.snapshot import Snapshot

_GENERIC_UNTRIED = "Only the targets' own builtins are compiled. Its intrinsic's page has the code."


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
    declaration: Declaration  # with the names that are known; without a call, it has no types
    call: BuiltinCall | None = None


class BuiltinPage(EntryPage, kw_only=True):
    signature: str
    features: str
    intrinsics: list[str]
    instructions: list[SelectedInstruction]
    definitions: list[Definition]
    compiled: Sequence[Compilation] = ()
    processors: Sequence[str] = ()
    compiles_to: CompilesTo = field(default_factory=CompilesTo)
    reading: str | None = None
    tests: Sequence[Place] = ()
    dedicated_tests: int = 0  # so many of the first have file names that are about it
    matrices: Sequence[MatrixLink] = ()
    packed_argument: PackedArgument | None = None
    c_intrinsics: Sequence[str] = ()  # that call it


def builtin_page(snapshot: Snapshot, name: str) -> BuiltinPage:
    builtins = _find(snapshot, name)
    compiled = [
        _with_lacks(snapshot, fact, next((each.features for each in builtins if each.unit == fact.unit), ""))
        for fact in compiled_facts(snapshot, "builtin", builtins[0].name)
    ]
    own = {fact.unit: compiled_opcodes(fact) for fact in compiled if fact.compiles}
    definitions = [_definition(snapshot, builtin, own.get(builtin.unit)) for builtin in builtins]
    first, emitted = definitions[0].builtin, [each for found in definitions for each in found.intrinsics]
    reached = (opcode for each in emitted for opcode in each.opcodes if opcode.unit not in own)
    opcodes = [*(opcode for found in own.values() for opcode in found), *reached]
    untried = _GENERIC_UNTRIED if first.unit == INTRINSICS else ""
    tested = tested_by(snapshot, "builtin", first.unit, first.name)
    code = code_of(snapshot, compiled, "clang", untried)
    return BuiltinPage(
        **fields_of(code, PageCode),
        unit=first.unit,
        name=first.name,
        signature=first.signature,
        features=first.features,
        intrinsics=list(dict.fromkeys(each.name for each in emitted)),
        instructions=instructions_of(opcodes),
        definitions=definitions,
        tests=tested.places,
        dedicated_tests=tested.dedicated,
        c_intrinsics=wrapping(snapshot, first.name),
        reading=spelled_out(INTRINSICS, first.name),
        packed_argument=packed_argument(
            snapshot, first.unit, first.name, [each.name for each in definitions[0].declaration.parameters]
        ),
        matrices=selected_links(snapshot, opcodes, code.processors, first.features),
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
    if elsewhere := target_hint(snapshot, plain):
        similar, hint = [], f"; {elsewhere.sentence}"
    message = f"snapshot {snapshot.name} has no Clang builtin {plain[:200]!r}{hint}"
    raise NotFoundError(message, written, [("builtin", units[name], name) for name in similar])


def _with_lacks(snapshot: Snapshot, fact: Compiled, requires: str) -> Compiled:
    """A processor lacks a builtin if it lacks the one intrinsic that the builtin calls. What it needs is
    what the builtin requires, as the intrinsic can have forms that need less."""
    called = snapshot.links.outgoing(CALLS, [fact.name], fact.unit)
    if len(called) != 1:
        return fact
    intrinsic = snapshot.facts.get(Support, fact.unit, subject("intrinsic", called[0].target))
    decided = {*fact.processors, *(cpu for lack in fact.lacks for cpu in lack.processors)}
    groups = {lack.needs: lack.processors for lack in fact.lacks}
    for lack in intrinsic.lacks if intrinsic else ():
        for cpu in (cpu for cpu in lack.processors if cpu not in decided):
            features = frozenset[str]().union(*target_of(snapshot, fact.unit).processors[cpu].modes.values())
            needs = unmet_in_words(parse_requirement(requires), features) or lack.needs
            groups[needs] = (*groups.get(needs, ()), cpu)
    return replace(fact, lacks=tuple(Lack(cpus, needs) for needs, cpus in groups.items()))


def _definition(snapshot: Snapshot, builtin: Builtin, own: list[Opcode] | None) -> Definition:
    """`own` is what the builtin itself compiles to, if it does."""
    emitted = []
    for link in links_from(snapshot, builtin.unit, builtin.name):
        if intrinsic := snapshot.facts.get(Intrinsic, INTRINSICS, link.target):
            code = compiled_facts(snapshot, "intrinsic", link.target) if own is None else []
            opcodes = (
                own
                if own is not None
                else [
                    opcode
                    for opcode in known_opcodes(selections(snapshot, link.target), code)
                    if builtin.unit in (opcode.unit, INTRINSICS)
                    and can_reach(builtin, intrinsic, opcode.records[0])
                ]
            )
            emitted.append(
                Emitted(link.target, HOW_LINKED[link.note], link.place, intrinsic.description, opcodes)
            )
    call = snapshot.facts.get(BuiltinCall, builtin.unit, builtin.name)
    return Definition(
        builtin,
        requirement_words(snapshot, builtin.unit, builtin.features),
        emitted,
        quoted_code(snapshot, builtin.codegen),
        _declaration(snapshot, builtin, call),
        call,
    )


def _declaration(snapshot: Snapshot, builtin: Builtin, call: BuiltinCall | None) -> Declaration:
    positions = range(parameter_count(builtin.signature))
    untyped = tuple(Parameter("", is_constant=at in builtin.constant_arguments) for at in positions)
    declared = call.declaration if call else Declaration("", untyped)
    names = builtin.argument_names or _intrinsics_argument_names(snapshot, builtin)
    if len(names) != len(declared.parameters):
        return declared
    pairs = zip(declared.parameters, names, strict=True)
    return replace(declared, parameters=tuple(replace(each, name=name) for each, name in pairs))


def _intrinsics_argument_names(snapshot: Snapshot, builtin: Builtin) -> list[str]:
    """Clang passes the arguments on unchanged to an intrinsic whose record names the builtin."""
    naming = (
        link.target for link in snapshot.links.outgoing(EMITS, [builtin.name]) if link.note == BY_RECORD
    )
    intrinsic = snapshot.facts.get(Intrinsic, INTRINSICS, next(naming, ""))
    return [each.name for each in intrinsic.arguments] if intrinsic else []


def requirement_words(snapshot: Snapshot, unit: str, requirement: str) -> list[Word]:
    joiners = {",": " and ", "|": " or "}
    return [
        Word(joiners.get(part, part), snapshot.entries.get("feature", unit, part) is not None)
        for part in re.findall(rf"{FEATURE_NAME.pattern}|\S", requirement)
    ]
