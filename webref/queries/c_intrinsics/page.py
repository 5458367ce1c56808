"""A function or a macro of one of Clang's intrinsic headers. Several headers can have the name."""

import re
from collections.abc import Iterator, Sequence
from typing import NoReturn

from msgspec import Struct
from msgspec.structs import replace

from webref.model.errors import NotFoundError
from webref.model.facts import Entry
from webref.model.intrinsics.c_intrinsics import (
    C_INTRINSIC,
    CIntrinsic,
    CIntrinsics,
    ClangFeatures,
    Documentation,
    Family,
)
from webref.model.intrinsics.calls import Declaration
from webref.model.intrinsics.compiled import Compilation, Compiled, Lack
from webref.model.intrinsics.intrinsic import feature_names
from webref.model.intrinsics.requirements import parse_requirement
from webref.model.places import Place
from webref.model.source.corpus import INTRINSICS
from webref.queries.builtins.page import Word, requirement_words
from webref.queries.c_intrinsics.family import FamilyTable, family_table
from webref.queries.c_intrinsics.timing import Timings, timings
from webref.queries.compiled.code import CompilesTo, PageCode, code_of
from webref.queries.compiled.samples import ported_code
from webref.queries.instructions.target import target_of
from webref.queries.naming import nearest_names
from webref.queries.other_targets import target_hint
from webref.queries.page import EntryPage, fields_of
from webref.store.snapshot import Snapshot

_IR_OPERATION = re.compile(r"^(?:%\S+ = )?(?!ret\b|call\b)([a-z]+)\b(?!:)", re.MULTILINE)


class Signature(Struct):
    returns: str
    parameters: tuple[str, ...]


class Step(Struct):
    """A builtin on the way down."""

    name: str
    unit: str | None  # None where it has no page, as those have that a generator makes


class Definition(Struct, kw_only=True):
    """What one header of one target says."""

    unit: str
    header: str
    is_implicit: bool
    declarations: tuple[Declaration, ...]
    is_macro: bool
    place: Place | None
    origin: Place | None
    difference: str
    requirement: list[Word]
    streaming_requirement: list[Word]  # what will do instead in a function that is `__arm_streaming`
    only_streaming: list[str]  # the processors that have it in no other function
    flags: tuple[str, ...]
    documentation: Documentation | None
    builtins: list[Step]
    intrinsics: tuple[str, ...]
    ir: str
    ir_instructions: list[str]
    timings: Timings | None
    family: FamilyTable | None


class CIntrinsicPage(EntryPage, kw_only=True):
    header: str
    declarations: list[Signature]
    is_inferred: bool  # as a macro's declaration is
    features: tuple[str, ...]
    flags: tuple[str, ...]
    description: str | None
    builtins: list[str]
    intrinsics: list[str]
    compiled: list[Compilation]
    processors: list[str]
    compiles_to: CompilesTo
    compiled_as: str | None  # where it was not compiled: a name of the same builtin that was
    similar: PageCode | None  # the code of that name
    elsewhere: list[Compilation]  # of its portable IR, on the other targets
    ports: CompilesTo  # the same, grouped
    definitions: list[Definition]


class _Found(Struct):
    unit: str
    member: CIntrinsic
    stand_in: CIntrinsic  # the member that was compiled for it, which is mostly itself
    shares_page: bool


def c_intrinsic_page(snapshot: Snapshot, name: str) -> CIntrinsicPage:
    found = [each for entry in _entries(snapshot, name) for each in _members(snapshot, entry)]
    first = found[0].member
    code = [_compiled(snapshot, each.unit, each.member) for each in found]
    stand_in = replace(code[0], compilations=found[0].stand_in.compiled)
    ported = ported_code(snapshot, found[0].unit, first)
    return CIntrinsicPage(
        elsewhere=ported.compiled,
        ports=ported.compiles_to,
        **fields_of(code_of(snapshot, code, "clang"), PageCode),
        unit=found[0].unit,
        name=first.name,
        header=first.header,
        declarations=[Signature(each.returns, each.types) for each in first.declarations],
        is_inferred=first.is_macro,
        features=first.features,
        flags=first.flags,
        description=first.documentation.text if first.documentation else None,
        builtins=list(dict.fromkeys(name for each in found for name in each.member.builtins)),
        intrinsics=list(dict.fromkeys(name for each in found for name in each.member.intrinsics)),
        compiled_as=first.compiled_as or None,
        similar=code_of(snapshot, [stand_in], "clang") if first.compiled_as else None,
        definitions=[
            _definition(snapshot, each, fact.processors) for each, fact in zip(found, code, strict=True)
        ],
    )


def _entries(snapshot: Snapshot, written: str) -> list[Entry]:
    """Also in another case, or with its brackets."""
    plain = written.partition("(")[0].strip()
    entries = [entry for entry in snapshot.entries.named(plain) if entry.kind == C_INTRINSIC]
    if not entries:
        _unknown(snapshot, plain)
    best = min((entry.name for entry in entries), key=lambda name: name != plain)
    return sorted((entry for entry in entries if entry.name == best), key=lambda entry: entry.unit)


def _unknown(snapshot: Snapshot, name: str) -> NoReturn:
    hint = target_hint(snapshot, name)
    similar = [] if hint else nearest_names(snapshot, name[:200], C_INTRINSIC)
    cure = f"; {hint.sentence}" if hint else f"; the nearest names are {', '.join(similar)}" * bool(similar)
    message = f"snapshot {snapshot.name} has no C intrinsic {name[:200]!r}{cure}"
    raise NotFoundError(message, name, [(C_INTRINSIC, "", other) for other in similar])


def _members(snapshot: Snapshot, entry: Entry) -> Iterator[_Found]:
    """A shared page whose own name is no function opens with its first."""
    fact = snapshot.facts.get(CIntrinsics, entry.unit, entry.part_of or entry.name)
    members = fact.members if fact else ()
    for member in [each for each in members if each.name == entry.name] or members[:1]:
        stand_in = next((each for each in members if each.name == member.compiled_as), member)
        yield _Found(entry.unit, member, stand_in, bool(entry.part_of or entry.variants))


def _compiled(snapshot: Snapshot, unit: str, member: CIntrinsic) -> Compiled:
    known, requires = member.processors, member.requires
    if requires and member.streaming_requires:
        requires += f"|{member.streaming_requires}"
    having, lacks = snapshot.cached(_by_requirement, unit, requires) if known is None else (known, ())
    return Compiled(unit=unit, name=member.name, compilations=member.compiled, processors=having, lacks=lacks)


def _by_requirement(snapshot: Snapshot, unit: str, requires: str) -> tuple[tuple[str, ...], tuple[Lack, ...]]:
    """An older snapshot has only the records' features. Those can lack some that clang gives a processor,
    so they rule nothing out."""
    condition, known = parse_requirement(requires), snapshot.facts.get(ClangFeatures, unit, "")
    if known is None:
        modes = {cpu: each.modes.values() for cpu, each in target_of(snapshot, unit).processors.items()}
        return tuple(cpu for cpu, own in modes.items() if any(map(condition.holds, own))), ()
    having = tuple(cpu for cpu, features in known.processors.items() if condition.holds(features))
    if not having and not all(
        snapshot.entries.get("feature", unit, name) for name in feature_names(requires)
    ):
        return (), ()  # it may be no feature at all
    others = tuple(cpu for cpu in known.processors if cpu not in having)
    return having, (Lack(others, str(condition)),) if others else ()


def _definition(snapshot: Snapshot, found: _Found, processors: Sequence[str]) -> Definition:
    unit, member = found.unit, found.member
    family = snapshot.facts.get(Family, unit, member.family)
    usual = (
        snapshot.cached(_by_requirement, unit, member.requires)[0]
        if member.streaming_requires
        else processors
    )
    operations = dict.fromkeys(_IR_OPERATION.findall(member.ir))
    return Definition(
        unit=unit,
        header=member.header,
        is_implicit=member.is_implicit,
        declarations=member.declarations,
        is_macro=member.is_macro,
        place=member.place,
        origin=member.origin,
        difference=member.difference,
        requirement=requirement_words(snapshot, unit, member.requires),
        streaming_requirement=requirement_words(snapshot, unit, member.streaming_requires),
        only_streaming=[cpu for cpu in processors if cpu not in usual],
        flags=member.flags,
        documentation=member.documentation,
        builtins=[Step(name, _home(snapshot, unit, name)) for name in member.builtins],
        intrinsics=member.intrinsics,
        ir=member.ir,
        ir_instructions=[name for name in operations if snapshot.entries.get("ir", INTRINSICS, name)],
        timings=timings(snapshot, unit, member.timed, processors),
        family=family_table(family, member.name, by_policy=found.shares_page) if family else None,
    )


def _home(snapshot: Snapshot, unit: str, builtin: str) -> str | None:
    return next((home for home in (unit, INTRINSICS) if snapshot.entries.get("builtin", home, builtin)), None)
