"""Each opcode's formulas, from the patterns whose result is its instruction alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from webref.catalog.context import Context
from webref.catalog.instructions.patterns import patterns_with_one_instruction
from webref.catalog.instructions.records import Instruction, Instructions
from webref.catalog.operations.bindings import Binding, own_binding, result_binding
from webref.catalog.operations.references import ON_MEMORY
from webref.catalog.operations.trees import Node, UnreadableError
from webref.catalog.operations.writing import Vocabulary, Writer
from webref.model.instructions.instruction import OPERAND_IN_SYNTAX, ties_of
from webref.model.instructions.operations import Formula, Operation, Term
from webref.model.places import Place
from webref.model.records.record import Record
from webref.model.records.values import Dag, Ref

MOST_FORMULAS = 8
_MOST_TYPINGS = 3
# RISC-V repeats a pattern for each of some fifty vector types, and reading them all would take minutes.
_MOST_OF_A_SHAPE = 8
_RARER_TYPE = re.compile(r"\b(?:(?:nx)?[vp]\d|i1\b)")
_LONE_LEAF = re.compile(r"\((\w+):\$?(\w+)\)")  # the name of a dag's operator is lost in parsing


@dataclass
class _Draft:
    formula: Formula
    rank: tuple[int, ...]  # the most general comes first
    length: int
    shapes: set[object]

    @property
    def order(self) -> tuple[int, ...]:
        return *self.rank, len(self.formula.predicates), self.length


def derive(context: Context) -> Iterator[Operation]:
    if not context.shared(Instructions):
        return
    reader, unit = _Reader(context), context.unit.name
    yield Operation(unit=unit, name="")
    for mnemonic, drafts in sorted(reader.drafts().items()):
        best = sorted(drafts.values(), key=lambda draft: draft.order)[:MOST_FORMULAS]
        yield Operation(unit=unit, name=mnemonic, formulas=tuple(map(reader.finished, best)))


class _Reader:
    def __init__(self, context: Context) -> None:
        self._context, self._instructions = context, context.shared(Instructions)
        self._vocabulary = context.shared(Vocabulary)
        self._hooks, self._unfolder = self._vocabulary.hooks, self._vocabulary.unfolder
        self._emitted = self._hooks.emitted_forms()
        self._counts = Counter[object]()

    def drafts(self) -> dict[str, dict[tuple[str, str], _Draft]]:
        """By mnemonic, and by the text of the formula and of what it is given."""
        found: dict[str, dict[tuple[str, str], _Draft]] = defaultdict(dict)
        for pattern, name, operators in patterns_with_one_instruction(self._context):
            instruction = self._instructions[name]
            written = self._written_as(instruction)
            shape = (*written, operators)
            self._counts[shape] += 1
            if written and self._counts[shape] <= _MOST_OF_A_SHAPE:
                with suppress(UnreadableError):
                    draft = self._draft(pattern, instruction, next(iter(written.values())), shape)
                    for mnemonic in written:
                        _merge(found[mnemonic], draft)
        return found

    def finished(self, draft: _Draft) -> Formula:
        types = sorted(draft.formula.types, key=lambda typing: len(_RARER_TYPE.findall(typing)))
        types = [typing for typing in types if not any(_says_less(typing, other) for other in types)]
        is_cut = len(types) > _MOST_TYPINGS or any(self._counts[s] > _MOST_OF_A_SHAPE for s in draft.shapes)
        return replace(
            draft.formula, types=tuple(types[:_MOST_TYPINGS]), has_more_types=is_cut and bool(types)
        )

    def _written_as(self, instruction: Instruction) -> dict[str, Instruction]:
        """Its mnemonics, each with a record that has it. An expanded pseudo has other operands, so none."""
        emitted = self._instructions[self._emitted.get(instruction.name, instruction.name)]
        if not self._instructions.can_select("", emitted):
            return {}
        reals = [] if "PseudoInstExpansion" in emitted.record.classes else emitted.reals
        forms = (*map(self._instructions.__getitem__, reals), emitted)
        return {form.mnemonic: form for form in reversed(forms) if form.mnemonic}

    def _draft(
        self, pattern: Record, instruction: Instruction, written: Instruction, shape: object
    ) -> _Draft:
        record = instruction.record
        is_own = pattern is record
        binding, statements = self._own(record) if is_own else self._selected(pattern, instruction)
        syntax = self._instructions.syntax(written)
        in_syntax = list(map("".join, OPERAND_IN_SYNTAX.findall(syntax.text if syntax else "")))
        writer = Writer(self._vocabulary, binding, self._written_names(record, written.record, in_syntax))
        terms: list[Term] = []
        for results, value in statements:
            terms += [Term("; ")] * bool(terms) + writer.statement(results, value)
        given = writer.given(in_syntax)
        first, typing = pattern.origin[0], writer.typing()
        formula = Formula(
            terms=tuple(terms),
            given=tuple(given),
            types=(typing,) if typing else (),
            has_more_types=False,
            instruction=record.name,
            place=Place(first.path, first.line),
            predicates=self._further_predicates(pattern, record, written.record),
        )
        nodes = [term for term in terms if term.role in ("record", "intrinsic")]
        rank = (
            bool(given),
            self._hooks.is_special_form(record),
            any(term.reference in ON_MEMORY for term in terms) or record.flag("mayLoad"),
            not is_own,
            writer.opaque > 0,
            not statements[0][0],
            bool(nodes) and not nodes[0].reference,
            len(nodes),
            len(terms) + len(given),
        )
        return _Draft(formula, rank, len(str(replace(formula, predicates=()))), {shape})

    def _further_predicates(self, pattern: Record, *instructions: Record) -> tuple[str, ...]:
        """Only with Ztso does RISC-V's plain `amoadd.w` serve for an acquire."""
        given = {name for record in instructions for name in record.refs("Predicates")}
        further = (self._context.records[name] for name in pattern.refs("Predicates") if name not in given)
        named = (
            each.name for each in further if not each.is_anonymous and self._hooks.limits_a_formula(each)
        )
        return tuple(dict.fromkeys(named))

    def _written_names(self, record: Record, written: Record, in_syntax: list[str]) -> dict[str, str]:
        """Of two tied operands, assembly has only one."""
        names = self._hooks.written_operands(record, written)
        for name, other in ties_of(record).items():
            is_unwritten = names.get(name, name) not in in_syntax or name == f"_{other}"
            if is_unwritten and names.get(other, other) in in_syntax:
                names[name] = names.get(other, other)
        return names

    def _own(self, record: Record) -> tuple[Binding, list[tuple[list[Node], Node]]]:
        statements = []
        for dag in record.items("Pattern"):
            if isinstance(dag, Dag) and dag.operator == Ref("set"):
                *results, value = map(self._unfolder.tree, dag.args, dag.names)
                statements.append((results, value))
            elif isinstance(dag, Dag) and dag.operator != Ref("implicit"):
                statements.append(([], self._unfolder.tree(dag)))
        if not statements:
            raise UnreadableError
        return own_binding(record), statements

    def _selected(
        self, pattern: Record, instruction: Instruction
    ) -> tuple[Binding, list[tuple[list[Node], Node]]]:
        records, produced = self._context.records, pattern.items("ResultInstrs")
        if len(produced) != 1:
            raise UnreadableError
        source = self._source(pattern)
        binding = result_binding(records, instruction.record, source, self._unfolder.tree(produced[0]))
        results = []
        for operand in instruction.operands:
            if operand.is_output:
                binding.operands[f"={operand.name}"] = operand  # no variable of the pattern has such a name
                results.append(Node(records.get(operand.type), variable=f"={operand.name}"))
        if not source.is_unused and not instruction.record.flag("mayStore"):
            results += [Node(records[name]) for name in instruction.record.refs("Defs")]
        return binding, [(results[: self._vocabulary.result_count(source)], source)]

    def _source(self, pattern: Record) -> Node:
        field = pattern.field("PatternToMatch")
        if field and (leaf := _LONE_LEAF.fullmatch(field.value)):
            return self._unfolder.tree(Ref(leaf[1]), leaf[2])
        return self._unfolder.tree(pattern.dag("PatternToMatch"))


def _merge(drafts: dict[tuple[str, str], _Draft], draft: _Draft) -> None:
    """Formulas that differ only in their types are one."""
    new = draft.formula
    key = "".join(term.text for term in new.terms), "".join(term.text for term in new.given)
    old = drafts.get(key, draft)
    first, second = sorted((old, draft), key=lambda each: (each.rank, each.length))
    types = tuple(dict.fromkeys(first.formula.types + second.formula.types))
    predicates = tuple(name for name in first.formula.predicates if name in second.formula.predicates)
    merged = replace(first.formula, types=types, predicates=predicates)
    drafts[key] = _Draft(merged, first.rank, first.length, old.shapes | draft.shapes)


def _says_less(typing: str, other: str) -> bool:
    """As `i32 src0` does than `i32 src0, src1`, or than `i32`, which is of all the operands."""
    pairs, others = (
        {(group.split()[0], name) for group in each.split("; ") for name in re.findall(r" (\w+)", group)}
        for each in (typing, other)
    )
    return bool(pairs) and (pairs < others or {type_name for type_name, _ in pairs} == {other})
