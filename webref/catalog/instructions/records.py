"""A unit's instruction records. Get them with `context.shared(Instructions)`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from webref.catalog.context import Context
from webref.catalog.instructions.assembly_strings import leading_word, syntax_of, written_words
from webref.catalog.targets.known import target_hooks
from webref.model.instructions.instruction import Operand, Syntax, operands_of
from webref.model.records.record import Record, RecordSet
from webref.model.records.values import Ref

# From LLVM 22 such a record gives a standard pseudo the target's pointer class. It is no opcode of its own.
_ADAPTER = "TargetSpecializedStandardPseudoInstruction"


@dataclass(slots=True, eq=False)
class Instruction:
    record: Record
    mnemonic: str | None
    is_pseudo: bool
    pseudos: tuple[str, ...] = ()  # the pseudos that are emitted as this record
    reals: tuple[str, ...] = ()  # the records that this pseudo is emitted as
    base: str | None = None  # the record that joins the forms of an operation that has no pseudo

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def is_real(self) -> bool:
        """Whether the assembler or the disassembler knows it."""
        return not self.is_pseudo and not self.record.flag("isCodeGenOnly")

    @property
    def operands(self) -> tuple[Operand, ...]:
        return operands_of(self.record)


class Instructions:
    def __init__(self, context: Context) -> None:
        records = context.records
        self._hooks = context.shared(target_hooks)
        self._written: dict[str, str] = {}
        own = (record for record in records.of_class("Instruction") if _ADAPTER not in record.classes)
        self.by_name = {record.name: self._read(record) for record in own}
        for pseudo, real in (*self._hooks.pseudo_real_pairs(), *_expansions(records)):
            if pseudo.name in self.by_name and real.name in self.by_name:
                self.by_name[pseudo.name].reals += (real.name,)
                self.by_name[real.name].pseudos += (pseudo.name,)

    def __iter__(self) -> Iterator[Instruction]:
        return iter(self.by_name.values())

    def __len__(self) -> int:
        return len(self.by_name)

    def __getitem__(self, name: str) -> Instruction:
        return self.by_name[name]

    def get(self, name: str | None) -> Instruction | None:
        return None if name is None else self.by_name.get(name)

    @cached_property
    def by_mnemonic(self) -> dict[str, list[Instruction]]:
        groups: dict[str, list[Instruction]] = defaultdict(list)
        for instruction in self:
            if instruction.mnemonic:
                groups[instruction.mnemonic].append(instruction)
        return dict(groups)

    def can_select(self, intrinsic: str, instruction: Instruction) -> bool:
        has_real_form = not instruction.is_pseudo or bool(instruction.reals)
        return self._hooks.can_select(intrinsic, instruction.record, has_real_form)

    def mnemonic_in(self, assembly: str) -> str | None:
        """The mnemonic that an assembly string, or a line of assembly, starts with."""
        word = leading_word(assembly)
        return word and self._hooks.mnemonic(word)

    def written_forms(self, mnemonic: str) -> tuple[str, ...]:
        """The mnemonic with its suffixes: `v_fmac_f32_e32`, or X86's `addl`."""
        records = [instruction.record for instruction in self.by_mnemonic[mnemonic]]
        words = set().union(*(written_words(record.string("AsmString")) for record in records))
        words.update(mnemonic + self._hooks.printed_suffix(record) for record in records)
        return tuple(sorted(words - self.by_mnemonic.keys()))

    def mnemonic_written(self, word: str) -> str | None:
        """The mnemonic that a word is a written form of."""
        mnemonic = self.mnemonic_in(word)
        return self._by_written_form.get(mnemonic or "", mnemonic)

    def syntax(self, instruction: Instruction) -> Syntax | None:
        record = instruction.record
        field, text = record.field("AsmString"), syntax_of(record.string("AsmString"))
        if instruction.mnemonic and not leading_word(record.string("AsmString")):
            field = record.field("AsmOperands") or record.field("Mnemonic")
            text = f"{instruction.mnemonic} {syntax_of(record.string('AsmOperands'))}".strip()
        if not field or not text:
            return None
        return Syntax(*self._hooks.syntax(text, record.string("AsmVariantName")), field.place)

    def written_syntax(self, instruction: Instruction) -> str:
        """With what the printer's C++ adds. Empty where `syntax` says it all."""
        if instruction.name not in self._written:
            self._written[instruction.name] = self._hooks.written_syntax(instruction.record)
        return self._written[instruction.name]

    @cached_property
    def _by_written_form(self) -> dict[str, str]:
        return {word: mnemonic for mnemonic in self.by_mnemonic for word in self.written_forms(mnemonic)}

    def _read(self, record: Record) -> Instruction:
        mnemonic = self.mnemonic_in(record.string("AsmString")) or self.mnemonic_in(record.string("Mnemonic"))
        return Instruction(record, mnemonic, record.flag("isPseudo"), base=self._hooks.base_opcode(record))


def _expansions(records: RecordSet) -> Iterator[tuple[Record, Record]]:
    for pseudo in records.of_class("PseudoInstExpansion"):
        result = pseudo.dag("ResultInst")
        if result and isinstance(result.operator, Ref) and (real := records.get(result.operator.name)):
            yield pseudo, real
