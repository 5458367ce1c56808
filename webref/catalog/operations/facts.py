"""Each opcode's formulas, from the patterns whose result is its instruction alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from webref.catalog.context import Context
from webref.catalog.instructions.patterns import patterns_with_one_instruction
from webref.catalog.instructions.records import Instruction, Instructions
from webref.catalog.operations.bindings import Binding, own_binding, result_binding
from webref.catalog.operations.choosing import Draft, chosen
from webref.catalog.operations.trees import Node, UnreadableError
from webref.catalog.operations.writing import Vocabulary, Writer
from webref.catalog.processors.availability import Availability
from webref.model.instructions.instruction import OPERAND_IN_SYNTAX, ties_of
from webref.model.instructions.operations import Formula, Operation, Term
from webref.model.places import Place
from webref.model.records.record import Record
from webref.model.records.values import Dag, Ref

# RISC-V repeats a pattern for each of some fifty vector types, and reading them all would take minutes.
_MOST_OF_A_SHAPE = 8
_ORDERED = re.compile("_(acquire|release|acq_rel|seq_cst)$")
_LONE_LEAF = re.compile(r"\((\w+):\$?(\w+)\)")  # the name of a dag's operator is lost in parsing


def derive(context: Context) -> Iterator[Operation]:
    if not context.shared(Instructions):
        return
    reader, unit = _Reader(context), context.unit.name
    yield Operation(unit=unit, name="", states_conditions=True)
    for mnemonic, drafts in sorted(reader.drafts().items()):
        yield Operation(unit=unit, name=mnemonic, formulas=chosen(drafts, reader.processors(mnemonic)))


class _Reader:
    def __init__(self, context: Context) -> None:
        self._context, self._instructions = context, context.shared(Instructions)
        self._vocabulary, self._availability = context.shared(Vocabulary), context.shared(Availability)
        self._hooks, self._unfolder = self._vocabulary.hooks, self._vocabulary.unfolder
        self._emitted = self._hooks.emitted_forms()
        self._has_generations = any(each.family for each in self._availability.processors.values())
        self._written_as = cache(self._read_written_as)

    def drafts(self) -> dict[str, list[Draft]]:
        """By mnemonic."""
        found: dict[str, list[Draft]] = defaultdict(list)
        counts = Counter[object]()
        for pattern, name, operators in patterns_with_one_instruction(self._context):
            instruction = self._instructions[name]
            written = self._written_as(instruction)
            shape = (*written, operators, pattern.field("Predicates"), self._has_generations and name)
            counts[shape] += 1
            if written and counts[shape] <= _MOST_OF_A_SHAPE:
                with suppress(UnreadableError):
                    formula, rank = self._formula(pattern, instruction, next(iter(written.values()))[0])
                    formula = replace(formula, has_more_types=counts[shape] == _MOST_OF_A_SHAPE)
                    is_own, loads = pattern is instruction.record, instruction.record.flag("mayLoad")
                    for mnemonic, forms in written.items():
                        held = self._selecting(pattern, instruction, forms)
                        if held or not self._has_generations:
                            names = frozenset(form.name for form in forms)
                            found[mnemonic].append(Draft(formula, rank, is_own, loads, names, held))
        return found

    def processors(self, mnemonic: str) -> tuple[str, ...]:
        """Those that print it. Only on a target with generations does a formula name its processors."""
        forms = self._instructions.by_mnemonic[mnemonic] if self._has_generations else []
        printed = [form for form in forms if form.is_real] or forms
        return self._availability.in_order(
            cpu for form in printed for cpu in self._availability.of(form.record)
        )

    def _selecting(
        self, pattern: Record, instruction: Instruction, forms: list[Instruction]
    ) -> frozenset[str]:
        """The processors on which the pattern leads to one of the forms."""
        if not self._has_generations:
            return frozenset()
        printing = frozenset[str]().union(*(self._availability.of(form.record) for form in forms))
        own = () if pattern is instruction.record else self._availability.predicates(pattern)
        return printing.intersection(
            self._availability.of(instruction.record), self._availability.allowed_by(own)
        )

    def _read_written_as(self, instruction: Instruction) -> dict[str, list[Instruction]]:
        """Its mnemonics, with the records that have each. An expanded pseudo has other operands, so none."""
        emitted = self._instructions[self._emitted.get(instruction.name, instruction.name)]
        if not self._instructions.can_select("", emitted) or "PseudoInstExpansion" in emitted.record.classes:
            return {}
        found: dict[str, list[Instruction]] = defaultdict(list)
        for form in map(self._instructions.__getitem__, emitted.reals or [emitted.name]):
            if form.mnemonic and self._is_written_like_a_real_one(form):
                found[form.mnemonic].append(form)
        return found

    def _is_written_like_a_real_one(self, form: Instruction) -> bool:
        """X86's EH_RETURN prints as `ret` with a comment, and is no form of `ret`."""
        real = [each for each in self._instructions.by_mnemonic[form.mnemonic or ""] if each.is_real]
        texts = (each.record.string("AsmString").split() for each in real)
        return form.is_real or not real or form.record.string("AsmString").split() in texts

    def _formula(
        self, pattern: Record, instruction: Instruction, written: Instruction
    ) -> tuple[Formula, tuple[int, ...]]:
        """With its rank."""
        record = instruction.record
        is_own = pattern is record
        binding, statements = self._own(record) if is_own else self._selected(pattern, instruction)
        syntax = self._instructions.syntax(written)
        in_syntax = list(map("".join, OPERAND_IN_SYNTAX.findall(syntax.text if syntax else "")))
        names = self._written_names(record, written.record, in_syntax)
        needed = {each.name for each in written.operands if self._vocabulary.is_needed_register(each)}
        if needed - names.keys() - {*names.values(), *(each.name for each in instruction.operands)}:
            raise UnreadableError  # as RISC-V's vmclr, which is a vmxor of a register with itself
        writer = Writer(self._vocabulary, binding, names)
        terms: list[Term] = []
        for results, value in statements:
            terms += [Term("; ")] * bool(terms) + writer.statement(results, value)
        given = writer.given(in_syntax, self._hooks.fixed_modes(written.record), states_limits=not is_own)
        first, typing = pattern.origin[0], writer.typing()
        # Where bfloat16 has no instructions, it is handled with those for integers.
        is_makeshift = "bf16" in typing and "bf" not in (written.mnemonic or "")
        formula = Formula(
            terms=tuple(terms),
            given=tuple(given),
            types=(typing,) if typing else (),
            has_more_types=False,
            instruction=record.name,
            place=Place(first.path, first.line),
            predicates=self._further_predicates(pattern, record, written.record),
            is_use=self._hooks.is_special_form(record) or ((writer.is_narrow or is_makeshift) and not is_own),
        )
        nodes = [term for term in terms if term.role in ("record", "intrinsic")]
        rank = (
            writer.opaque > 0,
            len(formula.predicates),
            not statements[0][0],
            bool(nodes) and not nodes[0].reference,
            len(nodes),
            len(terms) + len(given),
            any(_ORDERED.search(term.text) for term in nodes),
            len(str(replace(formula, predicates=()))),
        )
        return formula, rank

    def _further_predicates(self, pattern: Record, *instructions: Record) -> tuple[str, ...]:
        """Only with Ztso does RISC-V's plain `amoadd.w` serve for an acquire."""
        given = {name for record in instructions for name in record.refs("Predicates")}
        further = (self._context.records[name] for name in pattern.refs("Predicates") if name not in given)
        return tuple(dict.fromkeys(each.name for each in further if self._must_be_named(each)))

    def _must_be_named(self, predicate: Record) -> bool:
        if predicate.string("CondString").strip() in ("", "true"):
            return False
        if predicate.string("CondString").strip() == "false":
            raise UnreadableError
        if self._has_generations and self._hooks.is_told_by_processors(predicate):
            return False
        if predicate.is_anonymous:
            raise UnreadableError
        return True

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
