"""An opcode: one mnemonic with all its variants."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct

from webref.glossary import spelled_out
from webref.model.descriptions.passages import Cited
from webref.model.instructions.instruction import Alias, OpcodeFact, plain_syntax
from webref.model.instructions.wait_states import Wait
from webref.model.places import Place
from webref.queries.descriptions.hardware import documents
from webref.queries.descriptions.opcodes import opcode_explanation
from webref.queries.descriptions.passages import Explanation
from webref.queries.encodings.layouts import OpcodeEncodings, opcode_encodings
from webref.queries.instructions import parts as instruction
from webref.queries.instructions.availability import (
    Availability,
    Missing,
    opcode_availability,
    processors_by_spelling,
)
from webref.queries.instructions.code import OpcodeCode, opcode_code
from webref.queries.instructions.examples import Example, opcode_examples
from webref.queries.instructions.operand_syntax import DocumentedSyntax, documented_syntax
from webref.queries.instructions.operation import Formulas, opcode_formulas
from webref.queries.instructions.probed import OpenclUses, Probed, Statement, WaitTable, probed
from webref.queries.instructions.syntax import WrittenRow, syntax_rows, written_rows
from webref.queries.instructions.target import ProcessorSet, Target, target_of
from webref.queries.instructions.variants import VariantGroup, variant_groups
from webref.queries.intrinsics.selection import SelectedBy, selected_by
from webref.queries.matrices.links import MatrixLink, opcode_links
from webref.queries.page import EntryPage, fields_of, unknown
from webref.queries.scheduling.latency import Latencies, latencies
from webref.queries.selection.patterns import OpcodePatterns, opcode_patterns
from webref.queries.source.tests import tested_by
from webref.store.snapshot import Snapshot

_MOST_UNFOLDED = 3
_LONGEST_LINE = 120


class Spelling(Struct):
    mnemonic: str
    processors: ProcessorSet  # those whose real forms are spelled so
    as_alias: ProcessorSet  # those that accept it besides


class AliasRow(Struct):
    syntax: str
    mnemonic: str
    target: str | None
    record: str | None
    processors: str  # a summary
    place: Place

    @property
    def written(self) -> str:
        return plain_syntax(self.syntax)


class OpcodePage(EntryPage, kw_only=True):
    records: tuple[str, ...]
    spellings: tuple[str, ...]
    processors: tuple[str, ...]
    unknown_processors: tuple[str, ...]  # those of `processors` that are only not ruled out
    missing: list[Missing]
    examples: list[Example]
    is_alias: bool
    defined_at: Place
    written: list[WrittenRow]
    syntaxes: list[instruction.SyntaxRow]
    availability: Availability | None  # None where the unit has no processors
    spelling_table: list[Spelling]
    flags: list[instruction.Flag]
    flags_are_declared: bool  # read from the records alone, without what tblgen infers
    flags_are_of_pseudos: bool
    signature: instruction.OperandList
    twins: list[instruction.Twin]
    aliases: list[AliasRow]
    documented: DocumentedSyntax
    encodings: OpcodeEncodings
    latencies: Latencies
    selected_by: SelectedBy
    selection: OpcodePatterns | None  # None where the snapshot has only the records' patterns
    groups: list[VariantGroup]
    processors_of_variants: list[str]
    info_path: str | None
    operation: list[str]
    uses: list[str]  # formulas of special cases and special forms
    formulas: Formulas
    tests: list[Place]
    dedicated_tests: int  # so many of the first have file names that are about it
    cpp: OpcodeCode
    reading: str | None
    description: str | None
    description_source: str | None
    explanation: Explanation
    documents: dict[str, Cited]  # the vendor's manuals of its processors
    matrices: list[MatrixLink]
    wait_states: Sequence[Wait]
    wait_table: WaitTable
    inline_assembly: Statement | None
    inline_assembly_absent: str
    opencl: OpenclUses

    def leading_forms(self) -> int:
        """How many of `written` to show unfolded: a few, and past the first only those that fit a line."""
        fitting = takewhile(lambda row: len(row.text) <= _LONGEST_LINE, self.written[1:_MOST_UNFOLDED])
        return 1 + len(list(fitting))


def find_opcode(snapshot: Snapshot, unit: str, name: str) -> OpcodeFact:
    """In any case, and also by a written form such as `v_fmac_f32_e32`."""
    unit, wanted = snapshot.unit(unit).name, name.strip().lower()
    fact = snapshot.facts.get(OpcodeFact, unit, wanted)
    fact = fact or snapshot.facts.get(OpcodeFact, unit, snapshot.cached(_written_forms, unit).get(wanted, ""))
    return fact or unknown(snapshot, "opcode", unit, name)


def opcode_page(snapshot: Snapshot, unit: str, name: str) -> OpcodePage:
    fact = find_opcode(snapshot, unit, name)
    unit, target = fact.unit, target_of(snapshot, fact.unit)
    first, everything = fact.leading[0], fact.records + fact.kin
    written = written_rows(snapshot, target, fact, _emitted(target, fact.records))
    plainest = next((row.record for row in written if row.record in fact.leading), first)
    records = snapshot.records.several(
        unit, {first, plainest, *instruction.flag_holders(target, fact.leading).values()}
    )
    printed = processors_by_spelling(target, everything)
    found = opcode_availability(target, fact)
    formulas = opcode_formulas(snapshot, unit, fact.name)
    origin = records[first].origin[0]
    explained = opcode_explanation(snapshot, fact, Place(origin.path, origin.line))
    tested = tested_by(snapshot, "opcode", unit, fact.name)
    return OpcodePage(
        **fields_of(probed(snapshot, fact), Probed),
        unit=unit,
        name=fact.name,
        records=fact.records,
        spellings=fact.spellings,
        processors=fact.processors,
        unknown_processors=found.unknown_processors,
        missing=found.missing,
        examples=opcode_examples(snapshot, unit, fact.name),
        is_alias=fact.is_alias,
        defined_at=fact.aliases[0].place if fact.is_alias else Place(origin.path, origin.line),
        written=written,
        syntaxes=syntax_rows(target, _emitted(target, fact.records), fact.processors),
        availability=found if target.processors else None,
        spelling_table=_spelling_table(snapshot, target, fact, printed),
        flags=instruction.flags(target, fact.leading, records),
        flags_are_declared=target.table.info_path is None,
        flags_are_of_pseudos=bool(target.forms[first].reals),
        signature=instruction.opcode_signature(snapshot, target, records[plainest], fact.leading[1:]),
        twins=instruction.twins(target, [first]),
        aliases=[_alias_row(target, alias) for alias in fact.aliases],
        documented=documented_syntax(snapshot, unit, fact.name),
        encodings=opcode_encodings(snapshot, unit, fact.name, everything),
        latencies=latencies(snapshot, unit, _with_pseudos(target, fact.records)),
        selected_by=selected_by(snapshot, unit, everything, fact.name),
        selection=opcode_patterns(snapshot, unit, fact.name),
        groups=variant_groups(target, everything, fact.leading),
        processors_of_variants=[
            p for p in target.processors if any(p in users for users in printed.values())
        ],
        info_path=target.table.info_path,
        operation=formulas.texts(is_use=False),
        uses=formulas.texts(is_use=True),
        formulas=formulas,
        tests=tested.places,
        dedicated_tests=tested.dedicated,
        cpp=opcode_code(snapshot, fact),
        reading=spelled_out(target.known.name, fact.name),
        description=explained.description,
        description_source=explained.source,
        explanation=explained,
        documents=documents(snapshot, unit, fact.processors),
        matrices=opcode_links(snapshot, fact),
    )


def _written_forms(snapshot: Snapshot, unit: str) -> dict[str, str]:
    return {alias: entry.name for entry in snapshot.entries.all("opcode", unit) for alias in entry.aliases}


def _emitted(target: Target, names: Sequence[str]) -> Sequence[str]:
    """The real forms among the records, where there are any."""
    return [name for name in names if target.forms[name].kind == "real"] or names


def _with_pseudos(target: Target, names: Sequence[str]) -> list[str]:
    """The emitted records, then their pseudos, on which operand-dependent latencies hang."""
    emitted = _emitted(target, names)
    return list(
        dict.fromkeys([*emitted, *(pseudo for name in emitted for pseudo in target.forms[name].pseudos)])
    )


def _spelling_table(
    snapshot: Snapshot, target: Target, fact: OpcodeFact, printed: dict[str, set[str]]
) -> list[Spelling]:
    if not fact.spellings:
        return []
    facts = {fact.name: fact, **snapshot.facts.many(OpcodeFact, fact.unit, fact.spellings)}
    rows = []
    for name, other in facts.items():
        aliases = (a for a in other.aliases if a.mnemonic == name and a.target in facts)
        accepting = set().union(*(alias.processors for alias in aliases))
        own = printed.get(name, set())
        rows.append(Spelling(name, target.set_of(own), target.set_of(accepting - own)))
    return rows


def _alias_row(target: Target, alias: Alias) -> AliasRow:
    summary = target.set_of(alias.processors).summary if target.processors else ""
    return AliasRow(alias.syntax, alias.mnemonic, alias.target, alias.record, summary, alias.place)
