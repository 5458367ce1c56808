"""One of LLVM's intrinsics."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from msgspec import Struct, field

from webref.decode.packed import PackedArgument
from webref.glossary import spelled_out
from webref.model.intrinsics.compiled import Compilation
from webref.model.intrinsics.intrinsic import (
    GENERIC,
    Builtin,
    CodeRange,
    Intrinsic,
    IntrinsicDefinition,
    Quote,
    TestCalls,
    without_suffix,
)
from webref.model.places import Place
from webref.model.source.corpus import INTRINSICS
from webref.queries.builtins.emission import links_emitting
from webref.queries.c_intrinsics.links import calling
from webref.queries.compiled.code import CompilesTo, PageCode, code_of, compiled_facts
from webref.queries.encodings.arguments import packed_argument
from webref.queries.intrinsics.example import ExampleUse, with_working_example
from webref.queries.intrinsics.nodes import UnitNodes, generic_nodes
from webref.queries.intrinsics.selection import Linked, Opcode, known_opcodes, linked_source, selections
from webref.queries.matrices.links import MatrixLink, selected_links
from webref.queries.other_targets import TargetHint, target_hint
from webref.queries.page import EntryPage, fields_of, unknown
from webref.queries.source.lines import Excerpt, excerpt
from webref.queries.source.tests import tested_by
from webref.store.snapshot import Snapshot

_MOST_RELATIVES = 40
_MOST_CASES = 4
_CASE_LINES = 24


class SelectedInstruction(Struct, gc=False):
    unit: str
    name: str
    mnemonic: str | None


class EmittingBuiltin(Struct):
    link: Linked
    signature: str
    features: str


class Code(Struct):
    function: str
    place: Place
    source: Excerpt


class Family(Struct):
    name: str
    members: list[str]  # those around the intrinsic
    total: int


class IntrinsicPage(IntrinsicDefinition, EntryPage, kw_only=True):
    enumerator: str
    target_unit: str | None  # where the intrinsic is a target's and that target is indexed
    description: str | None
    signature: str
    declaration: str | None
    example: str | None
    builtins: list[str]
    builtin_details: list[EmittingBuiltin]
    unlisted_builtin: Quote | None  # named by the record, but in no list that the snapshot holds
    opcodes: list[Opcode]
    instructions: list[SelectedInstruction]
    lowering: list[Code]
    mentions: list[CodeRange]
    tests: TestCalls | None
    family: Family | None
    compiled: Sequence[Compilation] = ()
    processors: Sequence[str] = ()
    compiles_to: CompilesTo = field(default_factory=CompilesTo)
    example_use: ExampleUse | None = None
    nodes: Sequence[UnitNodes] = ()
    reading: str | None = None
    named_in_tests: Sequence[Place] = ()
    dedicated_tests: int = 0  # so many of the first have file names that are about it
    matrices: Sequence[MatrixLink] = ()
    packed_argument: PackedArgument | None = None
    c_intrinsics: Sequence[str] = ()  # whose compiled call has it
    target_hint: TargetHint | None = None


def _spellings(snapshot: Snapshot) -> dict[str, str]:
    """Every spelling, in lower case, with the name in IR."""
    entries = snapshot.entries.all("intrinsic", INTRINSICS)
    aliases = {alias.lower(): entry.name for entry in entries for alias in entry.aliases}
    return aliases | {entry.name.lower(): entry.name for entry in entries}


def find_intrinsic(snapshot: Snapshot, written: str) -> Intrinsic:
    """Also by its record or enumerator, in any case, with `@`, with type suffixes or without `llvm.`."""
    if found := snapshot.facts.get(Intrinsic, INTRINSICS, written):
        return found
    known = snapshot.cached(_spellings)
    plain = written.partition("(")[0].strip(" \t\r\n@'\"`,;.").lower().removeprefix("llvm::")
    spelling = without_suffix(plain, known) or without_suffix(f"llvm.{plain}", known)
    found = snapshot.facts.get(Intrinsic, INTRINSICS, known[spelling]) if spelling else None
    return found or unknown(snapshot, "intrinsic", INTRINSICS, written)


def intrinsic_page(snapshot: Snapshot, name: str) -> IntrinsicPage:
    fact = find_intrinsic(snapshot, name)
    entry = snapshot.entries.get("intrinsic", INTRINSICS, fact.name)
    target_unit = entry.targets[0] if entry and entry.targets else None
    selected, builtins = selections(snapshot, fact.name), _builtins(snapshot, fact.name)
    compiled = compiled_facts(snapshot, "intrinsic", fact.name)
    opcodes, names = (
        known_opcodes(selected, compiled),
        list(dict.fromkeys(each.link.name for each in builtins)),
    )
    fact, example_use = with_working_example(fact, compiled)
    unlisted = fact.named_builtin if fact.named_builtin and fact.named_builtin.text not in names else None
    is_unchecked = fact.target != GENERIC and target_unit is None
    tested = tested_by(snapshot, "intrinsic", INTRINSICS, fact.name)
    code = code_of(snapshot, compiled, untried=_untried(fact, target_unit))
    return IntrinsicPage(
        **fields_of(fact, IntrinsicDefinition),
        **fields_of(code, PageCode),
        example_use=example_use,
        named_in_tests=tested.places,
        dedicated_tests=tested.dedicated,
        c_intrinsics=calling(snapshot, fact.name),
        target_hint=target_hint(snapshot, fact.name) if is_unchecked else None,
        nodes=generic_nodes(snapshot, fact.name) if fact.target == GENERIC else [],
        enumerator=fact.enumerator,
        target_unit=target_unit,
        description=fact.description,
        signature=fact.signature(fact.name),
        declaration=fact.declaration or None,
        example=fact.example or None,
        builtins=names + ([unlisted.text] if unlisted and is_unchecked else []),
        builtin_details=builtins,
        unlisted_builtin=unlisted,
        opcodes=opcodes,
        instructions=instructions_of(opcodes),
        lowering=quoted_code(snapshot, (case for each in selected for case in each.lowering)),
        mentions=[mention for each in selected for mention in each.mentions],
        tests=snapshot.facts.get(TestCalls, INTRINSICS, fact.name),
        family=_family(snapshot, fact),
        reading=spelled_out(fact.unit, fact.name),
        packed_argument=packed_argument(
            snapshot, target_unit, fact.name, [each.name for each in fact.arguments]
        ),
        matrices=selected_links(snapshot, opcodes, code.processors),
    )


def _untried(fact: Intrinsic, target_unit: str | None) -> str:
    if fact.target == GENERIC:
        return "It was not compiled, as it computes nothing by itself, or only as part of a larger construct."
    return "" if target_unit else "Its target is not in this snapshot."


def instructions_of(opcodes: Iterable[Opcode]) -> list[SelectedInstruction]:
    return [SelectedInstruction(each.unit, name, each.mnemonic) for each in opcodes for name in each.records]


def quoted_code(snapshot: Snapshot, cases: Iterable[CodeRange]) -> list[Code]:
    return [
        Code(
            case.function,
            Place(case.path, case.line),
            excerpt(snapshot, case.path, case.line, case.last_line, _CASE_LINES),
        )
        for case in list(cases)[:_MOST_CASES]
    ]


def _builtins(snapshot: Snapshot, intrinsic: str) -> list[EmittingBuiltin]:
    links = sorted(links_emitting(snapshot, [intrinsic]), key=lambda link: link.source)
    facts = ((link, snapshot.facts.get(Builtin, link.source_unit, link.source)) for link in links)
    return [
        EmittingBuiltin(linked_source(link), fact.signature, fact.features) for link, fact in facts if fact
    ]


def _family(snapshot: Snapshot, fact: Intrinsic) -> Family | None:
    if not fact.family:
        return None
    names = snapshot.cached(_sorted_names)
    members = names[bisect_left(names, fact.family) : bisect_left(names, fact.family + "/")]
    start = max(
        0, min(bisect_left(members, fact.name) - _MOST_RELATIVES // 2, len(members) - _MOST_RELATIVES)
    )
    return Family(fact.family, members[start : start + _MOST_RELATIVES], len(members))


def _sorted_names(snapshot: Snapshot) -> list[str]:
    return sorted(snapshot.entries.names("intrinsic", INTRINSICS))
