"""Writes a statement from an instruction's record: its text, its operands and its implicit registers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from webref.compiler.batches import FUNCTION
from webref.compiler.statements.rules import Binding, Rules, Slot
from webref.compiler.targets.backend import Setup
from webref.model.instructions.inline_assembly import Variable
from webref.model.instructions.instruction import InstructionTable, Token, operands_of, ties_of
from webref.model.instructions.registers import RegisterClassFact
from webref.model.records.record import Record
from webref.store.facts import Facts
from webref.store.records import Records

_LEAVING = frozenset({"Branch", "IndirectBranch", "Call", "Return", "Terminator"})
_TOUCHING_MEMORY = frozenset({"MayLoad", "MayStore", "UnmodeledSideEffects"})
_EARLY = re.compile(r"@earlyclobber \$(\w+)")
_ALWAYS_READ = ("EXEC", "MODE")  # of a GPU; the compiler has set them
_WIDEST_LINE = 100


@dataclass(frozen=True)
class Draft:
    setup: Setup
    record: str
    variables: tuple[Variable, ...]
    statement: str
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    needs_wait: bool

    @property
    def source(self) -> str:
        """Each input gets a value of its own, or all could share one register."""
        inputs = [each for each in self.variables if "=" not in each.constraint]
        values = ", ".join(f'"={each.constraint.lstrip("+&")}"({each.name})' for each in inputs)
        declared = " ".join(f"{each.type} {each.name};" for each in self.variables)
        body = f'{declared}\n  __asm__ volatile("" : {values});\n  {self.statement}'
        return f"void {FUNCTION}(void) {{\n  {body}\n}}\n"


class Writer:
    def __init__(self, rules: Rules, records: Mapping[str, Record]) -> None:
        """`records` has the instructions to write, and their pseudos."""
        self._rules, self._records, self._workshop = rules, records, rules.workshop
        unit, catalog = self._workshop.unit.name, self._workshop.catalog
        types = {operand.type for record in records.values() for operand in operands_of(record)}
        self._kinds = Records(catalog).many(unit, types)
        classes = {name: kind.ref("RegClass") or name for name, kind in self._kinds.items()}
        known = Facts(catalog).many(RegisterClassFact, unit, classes.values())
        self._classes = {
            name: (own, min(known[own].widths, default=0)) for name, own in classes.items() if own in known
        }
        self._table = Facts(catalog).get(InstructionTable, unit, "")

    def draft(
        self, mnemonic: str, name: str, tokens: Sequence[Token], setup: Setup, constant: int
    ) -> Draft | None:
        """None where no constraints can say what the instruction does with its registers."""
        record, features = self._records[name], self._workshop.features(setup)
        # Where it has pseudos, they state what it does.
        models = [
            self._records[each] for each in self._rules.pseudos(name, features) if each in self._records
        ]
        models = models or [record]
        flags = frozenset.intersection(*map(self._flags, models))
        bindings = self._bindings(mnemonic, record, tokens, features)
        if bindings is None or flags & _LEAVING:
            return None
        ties = {key: value for each in (*models, record) for key, value in ties_of(each).items()}
        early = {found for each in (*models, record) for found in _EARLY.findall(each.string("Constraints"))}
        outputs = [operand.name for operand in operands_of(record) if operand.is_output]
        # A tied input is its output, also where only one of the two is written.
        same = {ties[each]: each for each in outputs if ties.get(each) and each in bindings}
        marks = {}
        for each in outputs:
            if (shown := each if each in bindings else ties.get(each)) not in bindings:
                return None
            is_read = each in ties or self._rules.partly_written.match(name)
            marks[shown] = ("+" if is_read else "=") + "&" * (each in early)
        if "MayStore" in flags:  # a record lists all memory among its inputs
            marks |= {each: "+" for each, binding in bindings.items() if binding.constraint == "m"}
        operands = {each: binding for each, binding in bindings.items() if each not in same}
        implicit = self._implicit(models, operands, marks)
        if implicit is None:
            return None
        reads, writes, clobbers = implicit
        order = sorted(operands, key=lambda each: each not in marks)
        text = "".join(
            bindings[token.text].written.format(order.index(same.get(token.text, token.text)))
            if token.role == "operand"
            else token.text.replace("%", "%%").replace("{", "%{").replace("}", "%}")
            for token in tokens
        )
        variables = [
            Variable(
                re.sub(r"\W", "_", each), operands[each].type, marks.get(each, "") + operands[each].constraint
            )
            for each in order
        ]
        passed = [f'"{each.constraint}"({each.name if each.type else constant})' for each in variables]
        clobbers += ["memory"] if flags & _TOUCHING_MEMORY else []
        parts = passed[: len(marks)], passed[len(marks) :], [f'"{each}"' for each in clobbers]
        return Draft(
            setup=setup,
            record=name,
            variables=tuple(each for each in variables if each.type),
            statement=_statement(re.sub(r" +(?= |,|$)", "", text), [", ".join(part) for part in parts]),
            reads=reads,
            writes=writes,
            needs_wait=bool(marks and self._rules.answering_later.match(name)),
        )

    def _flags(self, record: Record) -> frozenset[str]:
        assert self._table
        return frozenset(self._table.flag_sets[self._table.forms[record.name].flags])

    def _bindings(
        self, mnemonic: str, record: Record, tokens: Sequence[Token], features: frozenset[str]
    ) -> dict[str, Binding] | None:
        types, found = {operand.name: operand.type for operand in operands_of(record)}, {}
        for token, following in zip(tokens, (*tokens[1:], Token("")), strict=True):
            if token.role == "operand":
                kind = self._kinds.get(types.get(token.text, ""))
                registers = self._classes.get(kind.name, ("", 0)) if kind else ("", 0)
                binding = kind and self._rules.binding(
                    Slot(token, following.text, kind, *registers, mnemonic, features)
                )
                if not binding:
                    return None
                found[token.text] = binding
        return found

    def _implicit(
        self, models: Sequence[Record], operands: dict[str, Binding], marks: dict[str, str]
    ) -> tuple[tuple[str, ...], tuple[str, ...], list[str]] | None:
        """The registers that are only mentioned, as read and as written, and the clobbers. Those that have a
        constraint are added to `operands` and `marks`."""
        rules = self._rules
        used, defined = (
            [name for name in models[0].refs(field) if all(name in each.refs(field) for each in models)]
            for field in ("Uses", "Defs")
        )
        reads: list[str] = []
        writes: list[str] = []
        clobbers: list[str] = []
        for register in dict.fromkeys((*defined, *used)):
            if binding := rules.fixed(register):
                operands[register.lower()] = binding
                if register in defined:
                    marks[register.lower()] = "+" if register in used else "="
            elif rules.mentioned.match(register):
                reads += [register] if register in used and register not in _ALWAYS_READ else []
                if register in defined:
                    clobber = rules.clobbers.get(register)
                    (clobbers if clobber else writes).append(clobber or register)
            elif not rules.ambient.match(register):
                return None
        return tuple(reads), tuple(writes), clobbers


def _statement(text: str, parts: list[str]) -> str:
    """Even without operands it has a colon, as `%` and braces mean something else without one."""
    while len(parts) > 1 and not parts[-1]:
        parts.pop()
    sections = [f'"{text}"', *(f": {part}".rstrip() for part in parts)]
    opening = "asm volatile("
    is_long = len(opening) + len(" ".join(sections)) > _WIDEST_LINE
    return opening + (f"\n{' ' * len(opening)}" if is_long else " ").join(sections) + ");"
