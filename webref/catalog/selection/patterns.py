"""A unit's patterns, from the runs of llvm-tblgen's two selector back ends."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from webref.catalog.context import Context
from webref.catalog.instructions.patterns import is_target_instruction
from webref.catalog.instructions.records import Instructions
from webref.catalog.intrinsics.names import ir_name
from webref.catalog.selection.fragments import unit_fragments
from webref.catalog.selection.gates import Gates, Mode
from webref.catalog.selection.imports import Imports
from webref.catalog.selection.lists import producing_patterns, skipped_patterns
from webref.catalog.selection.matcher import Leaf, read_leaves, read_node_tests
from webref.catalog.selection.origins import Origin, Origins
from webref.catalog.selection.terms import TermReader
from webref.catalog.selection.writing import PatternWriter, fragment_label
from webref.model.facts import Finding
from webref.model.records.record import Record
from webref.model.selection.patterns import (
    MATCHER_BACK_END,
    CppTest,
    Operator,
    Pattern,
    PatternTables,
    RootPatterns,
    Term,
)
from webref.sources.cmake import back_end_of


@dataclass
class _Found:
    """The leaves of the matcher that differ only in their hardware mode."""

    leaf: Leaf
    origin: Origin
    predicates: Sequence[str]
    modes: list[Mode | None] = field(default_factory=list)


def derive(context: Context, matcher: str, global_isel: tuple[str, str] | None) -> Iterator[Finding]:
    """`global_isel` is that back end's output and its messages."""
    unit, reader = context.unit.name, _Reader(context)
    found = reader.merge(read_leaves(matcher))
    imports = Imports(*global_isel, reader.origins.statements) if global_isel else None
    if imports:
        imports.learn_silence((each.leaf, each.origin) for each in found)
    roots: dict[str, list[Pattern]] = defaultdict(list)
    for each in found:
        pattern = reader.pattern(each, imports)
        for root in reader.roots(pattern.source):
            roots[root].append(pattern)
    for root, patterns in roots.items():
        yield RootPatterns(unit=unit, name=root, patterns=tuple(patterns))
    tables = reader.tables(roots, read_node_tests(matcher), imports is not None)
    yield tables
    yield unit_fragments(context)
    yield from producing_patterns(tables, roots)
    if imports:
        yield skipped_patterns(unit, roots)


class _Reader:
    def __init__(self, context: Context) -> None:
        self._context, self._records = context, context.records
        self.origins, self._gates = Origins(context.records), Gates(context)
        self._terms, self._writer = TermReader(context.records), PatternWriter(context.records)
        self._families: dict[tuple[str, int], int] = {}
        self._words = cache(self._read_words)
        self._instructions = cache(self._read_instructions)
        self._root = cache(lambda operator: self._records[operator].string("Opcode") or operator)

    def merge(self, leaves: Iterator[Leaf]) -> list[_Found]:
        merged: dict[tuple[object, ...], _Found] = {}
        for leaf in leaves:
            checks, mode, origin = self._locate(leaf)
            key = leaf.source, leaf.result, leaf.complexity, checks
            if key not in merged:
                known = origin.records[0].refs("Predicates") if origin.records else None
                predicates = self._gates.named(checks, leaf.place) if known is None else known
                merged[key] = _Found(leaf, origin, predicates)
            merged[key].modes.append(mode)
        return list(merged.values())

    def pattern(self, found: _Found, imports: Imports | None) -> Pattern:
        leaf, records = found.leaf, found.origin.records
        source, result = self._terms.read(leaf.source), self._terms.read(leaf.result)
        instructions = tuple(n for n in self._instructions(result) if is_target_instruction(self._records[n]))
        modes = () if None in found.modes else [mode for mode in found.modes if mode]
        terms = list(source.walk())
        enumerators = [self._root(term.operator) for term in terms if term.role == "operation"]
        return Pattern(
            source,
            self._writer.source(source),
            self._writer.result(result),
            instructions,
            self._gates.number(found.predicates, modes, instructions),
            leaf.complexity,
            found.origin.place,
            records[0].name if len(records) == 1 else "",
            imports.of(leaf, found.origin, enumerators) if imports else None,
            self._families.setdefault(
                (self._writer.family(source), len(self._instructions(result))), len(self._families) + 1
            ),
            tuple(dict.fromkeys(_value_types(source))),
            sum(term.role == "operation" and bool(term.operands) for term in terms),
            tuple(dict.fromkeys(name for term in terms for name in _tests_of(term))),
            imports.generic_opcodes(leaf) if imports else (),
        )

    def roots(self, source: Term) -> list[str]:
        if source.role == "complex":
            return list(dict.fromkeys(map(self._root, self._records[source.operator].refs("RootNodes"))))
        if source.role == "operation":
            return [self._root(source.operator)]
        return ["ISD::BUILD_VECTOR" if source.operator.startswith("immAll") else "ISD::Constant"]

    def tables(
        self, roots: dict[str, list[Pattern]], code: dict[str, str], has_global_isel: bool
    ) -> PatternTables:
        unit = self._context.unit
        stated = back_end_of(self._context.tree, unit, MATCHER_BACK_END)
        patterns = [pattern for own in roots.values() for pattern in own]
        words = frozenset().union(*(self._words(pattern.source) for pattern in patterns))
        used = [record for word in sorted(words) if (record := self._records.get(word))]
        operators = [
            *self._records.of_class("SDNode"),
            *(each for each in used if "Intrinsic" in each.classes),
        ]
        produced = {name for pattern in patterns for name in pattern.instructions}
        return PatternTables(
            unit=unit.name,
            name="",
            gates=tuple(self._gates.numbers),
            predicates=self._gates.predicates,
            tests={each.name: test for each in used if (test := _test(each, code))},
            operators={record.name: self._operator(record) for record in operators},
            counts={root: len(own) for root, own in roots.items()},
            has_global_isel=has_global_isel,
            root=stated.root if stated else unit.root,
            opcodes={name: self._opcodes(name) for name in sorted(produced)},
        )

    def _operator(self, record: Record) -> Operator:
        intrinsic = ir_name(record) if "Intrinsic" in record.classes else ""
        return Operator(self._root(record.name), self._writer.commutes(record.name), intrinsic)

    def _opcodes(self, name: str) -> tuple[str, ...]:
        instructions = self._context.shared(Instructions)
        forms = (instructions[each] for each in (name, *instructions[name].reals))
        return tuple(dict.fromkeys(form.mnemonic for form in forms if form.mnemonic))

    def _locate(self, leaf: Leaf) -> tuple[frozenset[str], Mode | None, Origin]:
        source, result = self._terms.read(leaf.source), self._terms.read(leaf.result)
        words, first = self._words(source) | self._words(result), next(iter(self._instructions(result)), "")
        readings = self._gates.readings(leaf.predicate)
        for search in (self.origins.at, self.origins.elsewhere, self.origins.loosely_at):
            for checks, mode in readings:
                if origin := search(checks, first, words, leaf.place):
                    return checks, mode, origin
        return *readings[-1], Origin((), leaf.place)

    def _read_words(self, term: Term) -> frozenset[str]:
        own = frozenset((term.operator, *term.types, *term.conditions))
        return own.union(*map(self._words, term.operands))

    def _read_instructions(self, term: Term) -> tuple[str, ...]:
        record = self._records.get(term.operator) if term.role == "operation" else None
        own = (term.operator,) if record and "Instruction" in record.classes else ()
        return tuple(
            dict.fromkeys((*own, *(name for each in term.operands for name in self._instructions(each))))
        )


def _value_types(term: Term) -> Iterator[str]:
    """Without those of flags, and of the parts into which a ComplexPattern takes an address."""
    if term.role != "literal" and term.operator != "timm":
        yield from (name for name in term.types if name not in ("Other", "iPTR"))
    for operand in term.operands if term.role == "operation" else ():
        yield from _value_types(operand)


def _tests_of(term: Term) -> tuple[str, ...]:
    return (*term.conditions, term.operator) if term.role == "complex" else term.conditions


def _test(record: Record, code: dict[str, str]) -> CppTest | None:
    label = fragment_label(record)
    if "ComplexPattern" in record.classes:
        return CppTest(label, record.string("SelectFunc"), record.place, is_complex=True)
    if "PatFrags" in record.classes:
        stated = (record.string("PredicateCode") or record.string("ImmediateCode")).strip()
        return CppTest(label, code.get(record.name, stated), record.place, record.flag("HasNoUse"))
    return None
