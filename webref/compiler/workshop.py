"""What a job that compiles for one unit works with."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeVar

from webref.compiler import assembly
from webref.compiler.answers import NoAnswerError
from webref.compiler.batches import FUNCTION, Output, is_missed
from webref.compiler.llc import Llc, needed_to_fail
from webref.compiler.machine import Machine
from webref.compiler.targets.backend import Backend, Setup
from webref.compiler.targets.known import backend_of
from webref.model.intrinsics.compiled import Compilation, Line
from webref.model.records.record import RecordSet
from webref.model.source.corpus import Tree, Unit
from webref.sources.layout import major_of
from webref.sources.tools import Compiler
from webref.store.database import Database
from webref.store.facts import Entries, Facts
from webref.store.records import Records
from webref.store.results import ResultCache

T = TypeVar("T")

_EMPTY = f"define void @{FUNCTION}() nounwind {{\n  ret void\n}}\n"
_CALL = re.compile(r"(?:@\S+ )?call")
_RUN_LENGTH = 16  # neighbours are alike, so they share batches well


@dataclass(frozen=True)
class Share:
    """The part of a unit's work that one job does."""

    number: int = 0
    count: int = 1

    def of(self, items: Iterable[T]) -> list[T]:
        return [item for at, item in enumerate(items) if at // _RUN_LENGTH % self.count == self.number]


@dataclass(kw_only=True)
class Workshop:
    unit: Unit
    tree: Tree
    catalog: Database  # what the catalog stored for the unit
    intrinsics: Database  # and for the unit Intrinsics
    intrinsic_records: Callable[[], RecordSet]
    llc: Llc
    clang: Compiler | None
    cache: ResultCache
    extra_cpus: Sequence[str] = ()
    share: Share = field(default_factory=Share)
    _frames: dict[Setup, list[assembly.Statement]] = field(default_factory=dict)
    _followers: dict[tuple[str, tuple[str, ...]], frozenset[str]] = field(default_factory=dict)

    @property
    def major(self) -> int:
        return major_of(self.llc.tool.version)

    @property
    def has_typed_pointers(self) -> bool:
        return self.major < 15

    @cached_property
    def machine(self) -> Machine:
        return Machine(self.unit, Facts(self.catalog), Entries(self.catalog))

    @cached_property
    def backend(self) -> Backend:
        return backend_of(self.machine, self.is_usable)

    @property
    def extra_processors(self) -> list[str]:
        """This unit's, of those that --cpu named."""
        wanted = {name.lower() for name in self.extra_cpus}
        return [name for name in self.machine.processors if name.lower() in wanted]

    @cached_property
    def setups(self) -> list[Setup]:
        """The processors to compile for, the baseline or oldest first; none where llc lacks the target."""
        if self.backend.unreadable:
            return []
        found = (
            next(filter(self.is_usable, map(self.backend.setup, names)), None)
            for names in (*self.backend.choices(), *([name] for name in self.extra_processors))
        )
        return list(dict.fromkeys(filter(None, found)))

    def is_usable(self, setup: Setup) -> bool:
        return self.refusal(setup) is None

    def refusal(self, setup: Setup) -> str | None:
        """Why llc cannot compile even an empty function in this way."""
        return self._empty_function(setup).error

    def features(self, setup: Setup) -> frozenset[str]:
        """All that the processor has when it is compiled for in this way."""
        return self.machine.features_of(setup.cpu, setup.mode, (*setup.switches, *setup.features))

    def has_any(self, setup: Setup, records: Sequence[str]) -> bool:
        """Whether the processor has one of these instructions. True also where there are none to go by."""
        features = self.features(setup)
        return not records or any(self.machine.has(record, features) for record in records)

    def absent_record(self, compilation: Compilation) -> str | None:
        """The first instruction of the code that its processor does not have."""
        features = self.machine.features_of(compilation.cpu, compilation.mode, compilation.features)
        records = (line.record for line in compilation.instructions)
        return next((record for record in records if not self.machine.has(record, features)), None)

    def foreign_reals(self, instructions: Sequence[str]) -> frozenset[str]:
        """LLVM finds a pseudo's reals by its mnemonic, so it can emit those of an older namesake, with the
        wrong operands. Only the namesake's own predicates allow the processors of such a real."""
        machine, found = self.machine, set()
        for real in machine.reals(instructions):
            pseudos = machine.pseudos(real)
            if len(pseudos) > 1 and real not in instructions:
                owners = [name for name in pseudos if self._allowing(name) & machine.having(real)]
                found |= {real} if owners and set(owners).isdisjoint(instructions) else set()
        return frozenset(found)

    def _allowing(self, record: str) -> frozenset[str]:
        """By its own predicates, which the catalog passes over for a pseudo that has reals."""
        found = Records(self.catalog).get(self.unit.name, record)
        return self.machine.allowed_by(found.refs("Predicates") if found else ())

    def followers(self, model: str, added: tuple[str, ...]) -> frozenset[str]:
        """The processors that are like `model`, and have the added features of their own."""
        if (model, added) not in self._followers:
            self._followers[model, added] = frozenset(
                cpu
                for cpu in self.machine.processors
                if self.backend.follows(cpu, model) and self.machine.features_of(cpu).issuperset(added)
            )
        return self._followers[model, added]

    def compile_ir(self, setup: Setup, modules: Sequence[tuple[str, str]]) -> list[Compilation]:
        """Takes the name of each instance, and its module."""
        sources = [source for _, source in modules]
        batches = [sources] if self.backend.can_batch else [[source] for source in sources]
        outputs = (each for batch in batches for each in self.llc.compile(setup.llc_arguments, batch))
        return [
            self.compilation(setup, "llc", setup.llc_arguments + needed_to_fail(output), source, output, name)
            for (name, source), output in zip(modules, outputs, strict=True)
        ]

    def compilation(
        self,
        setup: Setup,
        tool: Literal["llc", "clang"],
        arguments: Sequence[str],
        source: str,
        output: Output,
        instance: str = "",
    ) -> Compilation:
        """Reads what a `Batcher` gave."""
        statements = [] if output.error else self._statements(setup, output, output.ir or source)
        mnemonic = self.machine.mnemonic
        return Compilation(
            unit=self.unit.name,
            cpu=setup.cpu,
            tool=tool,
            arguments=tuple(arguments),
            source=source,
            instructions=tuple(
                Line(each.text, mnemonic(each.text, each.record), each.record, each.bytes, each.label)
                for each in statements
            ),
            error=output.error,
            instance=instance,
            mode=setup.mode,
            features=setup.features,
            loops=assembly.loops(statements),
            calls=self._calls(setup, statements),
        )

    def _statements(self, setup: Setup, output: Output, ir: str) -> list[assembly.Statement]:
        whole = assembly.read_function(output.assembly, self.backend.terminator)
        assembly.add_listed_records(whole, output.assembly, self.machine.mnemonic_of)
        inner = self.backend.without_surroundings(assembly.without_frame(whole, self._frame(setup)))
        # What is otherwise part of a return stays where the IR asks for it, as `vzeroupper` or `s_endpgm`.
        return [
            each
            for each in inner
            if not self.backend.frame.match(each.text) or f".{each.text.rpartition('_')[2]}(" in ir
        ]

    def _frame(self, setup: Setup) -> list[assembly.Statement]:
        plain = replace(setup, features=())
        if plain not in self._frames:
            empty = self._empty_function(plain).assembly
            self._frames[plain] = assembly.read_function(empty, self.backend.terminator)
        return self._frames[plain]

    def _empty_function(self, setup: Setup) -> Output:
        (output,) = self.llc.compile(setup.llc_arguments, [_EMPTY])
        if is_missed(output.error):
            raise NoAnswerError(self.llc.tally.cause)
        return output

    def _calls(self, setup: Setup, statements: Sequence[assembly.Statement]) -> bool:
        """A function that ends in a jump to a symbol calls it too. A move or a return does not, though its
        instruction can also stand for a call's pseudo."""
        flags, frame = self.machine.flags, {each.text for each in self._frame(setup)}
        for each in statements:
            if "Call" in flags(each.record) or _CALL.match(each.text):
                mnemonic = self.machine.mnemonic(each.text, each.record)
                if each.text not in frame and not self.backend.filler.match(mnemonic):
                    return True
        last = statements[-1] if statements else None
        return last is not None and "Branch" in flags(last.record) and not (last.bytes or "BB" in last.text)
