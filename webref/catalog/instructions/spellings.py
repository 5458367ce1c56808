"""What the assembler accepts: each mnemonic's records and aliases, and the processors that these leave."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from webref.catalog.context import Context
from webref.catalog.instructions.assembly_strings import first_dialect, leading_word, syntax_of
from webref.catalog.instructions.records import Instruction, Instructions
from webref.catalog.processors.availability import Availability
from webref.catalog.targets.known import target_hooks
from webref.model.instructions.instruction import Alias
from webref.model.places import Place
from webref.model.records.record import Record
from webref.model.records.values import Ref


class Spellings:
    def __init__(self, context: Context) -> None:
        self._records, self._hooks = context.records, context.shared(target_hooks)
        self._instructions = context.shared(Instructions)
        self._availability = context.shared(Availability)
        self._dialects = {variant.string("Name") for variant in self._records.of_class("AsmParserVariant")}
        self.gates: dict[str, set[tuple[str, ...]]] = defaultdict(set)  # each spelling's lists of predicates
        self.aliases: list[Alias] = []
        self._operations = cache(self._read_operations)
        self.written_forms: dict[str, set[str]] = defaultdict(set)  # of aliases, such as `faclt.4h`
        # By an instruction's name: the other instructions that it is an alias of, and on which processors.
        self.reused: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
        for instruction in self._instructions:
            if instruction.mnemonic and self.is_parsable(instruction):
                self.gates[instruction.mnemonic].add(self._availability.predicates(instruction.record))
        for alias in self._instruction_aliases():
            self._add_alias(alias, {alias.predicates})
        for alias, gates in list(self._mnemonic_aliases()):
            self._add_alias(alias, gates)
        self.gates = {**self._gates_of_stems(), **self.gates}
        self.processors = {mnemonic: self._allowed(gates) for mnemonic, gates in self.gates.items()}
        self.undecided = {mnemonic: self._undecided(mnemonic) for mnemonic in self.gates}

    def is_parsable(self, instruction: Instruction) -> bool:
        """A pseudo can be, like RISC-V's `li`."""
        record = instruction.record
        return not record.flag("isCodeGenOnly") and self._is_in_a_dialect(record)

    def _add_alias(self, alias: Alias, gates: set[tuple[str, ...]]) -> None:
        self.aliases.append(alias)
        if alias.target and self._are_distinct(alias.mnemonic, alias.target):
            reused = self.reused[alias.mnemonic]
            processors = (*reused.get(alias.target, ()), *alias.processors)
            reused[alias.target] = self._availability.in_order(processors)
        else:
            self.gates[alias.mnemonic] |= gates

    def _are_distinct(self, mnemonic: str, other: str) -> bool:
        """Whether each has encodings of its own, which stand for different pseudos."""
        own, others = self._operations(mnemonic), self._operations(other)
        return bool(own and others) and own.isdisjoint(others)

    def _read_operations(self, mnemonic: str) -> set[str]:
        reals = [each for each in self._instructions.by_mnemonic.get(mnemonic, ()) if each.is_real]
        pseudos = (self._instructions[name] for real in reals for name in real.pseudos)
        return set(filter(None, (self._hooks.operation_of(pseudo.record) for pseudo in pseudos)))

    def _gates_of_stems(self) -> dict[str, set[tuple[str, ...]]]:
        """The assembler knows X86's `cmov` only through aliases that spell out its condition."""
        gates = defaultdict(set)
        for alias in self.aliases:
            meant = self._instructions.get(alias.record)
            if meant and meant.mnemonic and not meant.is_pseudo:
                gates[meant.mnemonic].add(self._availability.predicates(meant.record))
        return gates

    def _is_in_a_dialect(self, record: Record) -> bool:
        dialect = record.string("AsmVariantName")
        return not dialect or not self._dialects or dialect in self._dialects

    def _allowed(self, gates: set[tuple[str, ...]]) -> tuple[str, ...]:
        return self._availability.in_order(set().union(*map(self._availability.allowed_by, gates)))

    def _undecided(self, mnemonic: str) -> set[str]:
        """Those of its processors that are only not ruled out."""
        sure = map(self._availability.surely_allowed_by, self.gates[mnemonic])
        return set(self.processors[mnemonic]).difference(*sure)

    def _alias_predicates(self, alias: Record, target: Record) -> tuple[str, ...]:
        """Its own, and those of its instruction that the assembler never tests."""
        inherited = (p for p in self._availability.predicates(target) if not self._availability.condition(p))
        return tuple(dict.fromkeys((*self._availability.predicates(alias), *inherited)))

    def _instruction_aliases(self) -> Iterator[Alias]:
        for record in self._records.of_class("InstAlias"):
            assembly, result = record.string("AsmString"), record.dag("ResultInst")
            name = result.operator.name if result and isinstance(result.operator, Ref) else None
            mnemonic, target = self._instructions.mnemonic_in(assembly), self._instructions.get(name)
            if mnemonic and target and self._is_in_a_dialect(record):
                predicates = self._alias_predicates(record, target.record)
                processors = self._availability.allowed_by(predicates)
                syntax, word = syntax_of(assembly), leading_word(assembly)
                if word and word != mnemonic:
                    self.written_forms[mnemonic].add(word)
                    plain = first_dialect(assembly)
                    syntax = plain if leading_word(plain) == mnemonic else syntax
                yield Alias(mnemonic, syntax, target.mnemonic, name, predicates, processors, record.place)

    def _mnemonic_aliases(self) -> Iterator[tuple[Alias, set[tuple[str, ...]]]]:
        """Such an alias works where its own predicates hold, and those of what it stands for."""
        for record in self._records.of_class("MnemonicAlias"):
            mnemonic = self._instructions.mnemonic_in(record.string("FromMnemonic"))
            target = self._instructions.mnemonic_written(record.string("ToMnemonic"))
            if mnemonic and target and target in self.gates and mnemonic != target:
                predicates = self._availability.predicates(record)
                gates = {tuple(dict.fromkeys(predicates + gate)) for gate in self.gates[target]}
                allowed, place = self._allowed(gates), record.origin[0]
                yield (
                    Alias(
                        mnemonic, mnemonic, target, None, predicates, allowed, Place(place.path, place.line)
                    ),
                    gates,
                )
