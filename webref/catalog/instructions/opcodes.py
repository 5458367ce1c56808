"""An opcode for each mnemonic: its records, the other forms of the same operation, and its aliases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from webref.catalog.context import Context
from webref.catalog.instructions.assembly_strings import leading_word
from webref.catalog.instructions.records import Instruction, Instructions
from webref.catalog.instructions.spellings import Spellings
from webref.catalog.instructions.table import instruction_table
from webref.catalog.instructions.written import SyntaxWriter
from webref.catalog.processors.features import feature_demands
from webref.catalog.targets.known import target_hooks
from webref.model.facts import Entry, Finding
from webref.model.instructions.instruction import FLAGS, Alias, OpcodeFact, plain_syntax

_FACET_FLAGS = ("MayLoad", "MayStore", "UnmodeledSideEffects", "Convergent", "Branch", "Call", "Compare")


def derive(context: Context) -> Iterator[Finding]:
    if context.shared(Instructions):
        yield from _Opcodes(context).findings()


class _Opcodes:
    def __init__(self, context: Context) -> None:
        self._unit = context.unit.name
        self._instructions = context.shared(Instructions)
        self._hooks = context.shared(target_hooks)
        self._spellings = context.shared(Spellings)
        self._writer = context.shared(SyntaxWriter)
        self._table = context.shared(instruction_table)
        self._demands = context.shared(feature_demands)
        self._aliases: dict[str, list[Alias]] = defaultdict(list)
        self._by_base: dict[str, list[Instruction]] = defaultdict(list)
        for alias in self._spellings.aliases:
            for mnemonic in {alias.mnemonic, alias.target or alias.mnemonic}:
                self._aliases[mnemonic].append(alias)
        for instruction in self._instructions:
            if instruction.base:
                self._by_base[instruction.base].append(instruction)

    def findings(self) -> Iterator[Finding]:
        for mnemonic in sorted({*self._instructions.by_mnemonic, *self._aliases}):
            if members := self._members(mnemonic):
                fact = self._fact(mnemonic, members)
                yield fact
                yield self._entry(fact, members)

    def _members(self, mnemonic: str) -> list[Instruction]:
        """Its own records, else those that its aliases stand for."""
        if own := self._instructions.by_mnemonic.get(mnemonic):
            return own
        members = []
        for alias in self._aliases[mnemonic]:
            if alias.mnemonic == mnemonic and alias.record:
                members.append(self._instructions[alias.record])
            elif alias.mnemonic == mnemonic and alias.target:
                members += self._instructions.by_mnemonic.get(alias.target) or [
                    self._instructions[other.record] for other in self._aliases[alias.target] if other.record
                ]
        return list(dict.fromkeys(members))

    def _fact(self, mnemonic: str, members: list[Instruction]) -> OpcodeFact:
        kin = self._kin(members)
        aliases = self._aliases.get(mnemonic, [])
        spellings = {other.mnemonic for other in (*members, *kin) if self._spellings.is_parsable(other)}
        spellings.update(name for a in aliases if not a.record for name in (a.mnemonic, a.target))
        return OpcodeFact(
            unit=self._unit,
            name=mnemonic,
            records=_names(members),
            leading=_names(sorted(self._leading(members, kin), key=self._plainness)),
            kin=_names(kin),
            spellings=tuple(sorted(name for name in spellings if name and name != mnemonic)),
            processors=self._spellings.processors.get(mnemonic, ()),
            gates=tuple(sorted(self._spellings.gates.get(mnemonic, ()))),
            aliases=tuple(aliases),
            is_alias=mnemonic not in self._instructions.by_mnemonic,
            alias_of=self._spellings.reused.get(mnemonic, {}),
        )

    def _kin(self, members: list[Instruction]) -> list[Instruction]:
        pseudos = {name for member in members for name in member.pseudos}
        # From LLVM 22 some generations have a pseudo of their own, as for `ds_read_b32` without m0.
        mnemonics = {self._instructions[name].mnemonic for name in pseudos}
        namesakes = (
            each for name in mnemonics for each in self._instructions.by_mnemonic.get(name or "", ())
        )
        pseudos.update(each.name for each in namesakes if each.reals and self._hooks.is_stand_in(each.record))
        names = pseudos.union(*(self._instructions[name].reals for name in (*pseudos, *_names(members))))
        for base in {member.base for member in members if member.base}:
            names.update(_names(self._by_base[base]))
        return [self._instructions[name] for name in sorted(names.difference(_names(members)))]

    def _leading(self, members: list[Instruction], kin: list[Instruction]) -> list[Instruction]:
        """Where the code generator works with pseudos alone, their flags are the ones that are kept true."""
        stand_ins = [each for each in (*members, *kin) if each.reals and self._hooks.is_stand_in(each.record)]
        return stand_ins or [member for member in members if member.is_real] or members

    def _plainness(self, instruction: Instruction) -> tuple[object, ...]:
        form = self._table.forms[instruction.name]
        is_special = form.syntax is not None and bool(self._table.syntaxes[form.syntax].dialect)
        is_unused = not self._table.gates[form.gate].processors
        return is_unused, is_special, len(instruction.name), instruction.name

    def _entry(self, fact: OpcodeFact, members: list[Instruction]) -> Entry:
        forms = [self._table.forms[name] for name in fact.leading]
        flags = {flag for form in forms for flag in self._table.flag_sets[form.flags]}
        kind = "alias" if fact.is_alias else "real" if any(m.is_real for m in members) else "pseudo"
        demands, undecided = self._demands.get(fact.name), self._spellings.undecided.get(fact.name, set())
        written = () if fact.is_alias else self._instructions.written_forms(fact.name)
        return Entry(
            kind="opcode",
            unit=self._unit,
            name=fact.name,
            summary=self._summary(fact, members) + _doubt(undecided, fact.processors),
            aliases=tuple(sorted({*written, *self._spellings.written_forms.get(fact.name, ())})),
            variants=() if fact.is_alias else fact.records,
            facets={
                "cpu": fact.processors,
                "flag": tuple(FLAGS[flag][1] for flag in _FACET_FLAGS if flag in flags),
                "file": (self._instructions[fact.leading[0]].record.origin[0].path.rpartition("/")[2],),
                "feature": tuple(sorted(demands.always)) if demands else (),
                "form": (kind,),
                "availability": ("not known" if undecided else "known",) if fact.processors else (),
            },
        )

    def _summary(self, fact: OpcodeFact, members: list[Instruction]) -> str:
        if fact.is_alias:
            own = (alias for alias in fact.aliases if alias.mnemonic == fact.name)
            alias = min(own, key=lambda alias: leading_word(alias.syntax) != fact.name)
            return f"{plain_syntax(alias.syntax)} → {alias.target or alias.record}"
        plainest = min([member for member in members if member.is_real] or members, key=self._plainness)
        return "".join(str(replace(token, takes="")) for token in self._writer.tokens(plainest))


def _doubt(undecided: set[str], processors: tuple[str, ...]) -> str:
    """`cpu:` finds an opcode on every processor that is not ruled out, so a result says when that is all."""
    if not undecided:
        return ""
    return f" ({'some ' * (len(undecided) < len(processors))}processors not known)"


def _names(instructions: Iterable[Instruction]) -> tuple[str, ...]:
    return tuple(instruction.name for instruction in instructions)
