"""A unit's processors, features and instructions, as the catalog stored them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from webref.model.instructions.instruction import InstructionTable
from webref.model.processors import Condition, FeatureFact, Subtarget, SubtargetTable, passing
from webref.model.source.corpus import Unit
from webref.store.facts import Entries, Facts


class Machine:
    """Features are named as in -mattr."""

    def __init__(self, unit: Unit, facts: Facts, entries: Entries) -> None:
        subtargets = facts.get(SubtargetTable, unit.name, "")
        self.unit, self.target = unit.name, unit.known_target
        self.processors: dict[str, Subtarget] = subtargets.processors if subtargets else {}
        self.features = {feature.name: feature for feature in facts.all(FeatureFact, unit.name)}
        predicates = subtargets.predicates if subtargets else {}
        self._requirements = {name: predicate.requirement for name, predicate in predicates.items()}
        self._table = facts.get(InstructionTable, unit.name, "")
        self._forms = self._table.forms if self._table else {}
        self.opcodes = frozenset(entries.names("opcode", unit.name))
        self.features_of = cache(self._features_of)
        self.flags = cache(self._flags)
        self.has = cache(self._has)
        self._meeting = cache(lambda condition: passing(self.processors, condition.holds))
        self.having = cache(self._having)
        # The others only tune the code.
        self.gating = frozenset(name for found in self._requirements.values() for name, _ in found.mentions())

    def closure(self, features: Iterable[str]) -> frozenset[str]:
        """Those that are features of this unit, and all that they imply."""
        known = [self.features[name] for name in features if name in self.features]
        return frozenset(name for f in known for name in (f.name, *f.implies, *f.implies_indirectly))

    def fewest(self, features: Iterable[str]) -> tuple[str, ...]:
        """Without those that another of them implies."""
        wanted = {name for name in features if name in self.features}
        return tuple(sorted(wanted.difference(*(self.closure([name]) - {name} for name in wanted))))

    def conditions(self, record: str) -> list[Condition]:
        """What an instruction asks of a processor, as far as that is known."""
        if self._table is None or record not in self._forms:
            return []
        names = self._table.gates[self._forms[record].gate].predicates
        return [self._requirements[name] for name in names if name in self._requirements]

    def unmet(self, record: str, features: Collection[str]) -> list[Condition]:
        return [part for condition in self.conditions(record) for part in condition.unmet(features)]

    def lacked(self, records: Sequence[str], cpu: str) -> str:
        """In words, the rarest thing that the instructions ask for, of those that all processors with any of
        them have and that this one has in no mode. Empty where no feature tells them apart."""
        known = [name for name in records if name in self._forms]
        forms = (*known, *(real for name in known for real in self._forms[name].reals))
        by_gate = {self._forms[name].gate: name for name in forms}
        holders = frozenset().union(*map(self.having, known))
        unmet = (part for name in by_gate.values() for part in self.unmet(name, self.features_of(cpu)))
        telling = (
            part for part in unmet if cpu not in self._meeting(part) and holders <= self._meeting(part)
        )
        return str(min(telling, key=lambda part: len(self._meeting(part)), default=""))

    def reals(self, records: Iterable[str]) -> list[str]:
        """What these are emitted as. One that is no pseudo stands for itself."""
        return [real for name in records if name in self._forms for real in self._forms[name].reals or [name]]

    def pseudos(self, record: str) -> tuple[str, ...]:
        return self._forms[record].pseudos if record in self._forms else ()

    def allowed_by(self, predicates: Iterable[str]) -> frozenset[str]:
        known = (self._meeting(self._requirements[name]) for name in predicates if name in self._requirements)
        return frozenset(self.processors).intersection(*known)

    def mnemonic_of(self, record: str) -> str:
        return (self._forms[record].mnemonic if record in self._forms else None) or ""

    def mnemonic(self, text: str, record: str) -> str:
        """The opcode of a line: `add` for X86's `addl`, but `li` for an ADDI that is printed so."""
        words = text.split(" ", 3)[:3]
        own = self.mnemonic_of(record)
        if own and any(word.startswith(own) for word in words[:2]) and own in self.opcodes:
            return own
        first = words[0].rstrip(";")
        return first if first in self.opcodes or not own else own

    def instruction_counts(self) -> Counter[str]:
        """By processor."""
        counts: Counter[str] = Counter()
        for gate, count in Counter(form.gate for form in self._forms.values()).items():
            counts.update(dict.fromkeys(self._table.gates[gate].processors if self._table else (), count))
        return counts

    def _features_of(self, cpu: str, mode: str = "", added: tuple[str, ...] = ()) -> frozenset[str]:
        modes = self.processors[cpu].modes
        own = modes.get(mode) or next(iter(modes.values()), frozenset())
        return own | self.closure(added) if added else own

    def _flags(self, record: str) -> frozenset[str]:
        """With those of the pseudos that it is emitted for."""
        if self._table is None or record not in self._forms:
            return frozenset()
        forms = (self._forms[name] for name in (record, *self._forms[record].pseudos))
        return frozenset(flag for form in forms for flag in self._table.flag_sets[form.flags])

    def _has(self, record: str, features: frozenset[str]) -> bool:
        reals = self._forms[record].reals if record in self._forms else ()
        is_allowed = not self.unmet(record, features)
        return is_allowed and (not reals or any(not self.unmet(real, features) for real in reals))

    def _having(self, record: str) -> frozenset[str]:
        """The processors that have an instruction in any of their modes."""
        if self._table is None or record not in self._forms:
            return frozenset(self.processors)
        return frozenset(self._table.gates[self._forms[record].gate].processors)
