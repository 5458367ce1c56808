"""One line of assembly on every processor: its different encodings, and who refuses it and why."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from webref.decode.llvm.assembler import Outcome
from webref.decode.llvm.statements import Statement
from webref.decode.machine import Machine
from webref.decode.reader import Reader, Reading
from webref.queries.encodings.answers import Compared, Encoding, Refusal
from webref.queries.encodings.explanation import lacking, requirement_of
from webref.queries.instructions.target import target_of
from webref.store.snapshot import Snapshot

# Processors, with what became of the line on them.
Tried = tuple[Sequence[str], Outcome]


class Comparison:
    def __init__(self, snapshot: Snapshot, machine: Machine, is_processor_open: bool) -> None:
        self._machine, self._target = machine, target_of(snapshot, machine.unit)
        is_by_records = (
            not machine.dialect.toolchain.assembler_checks_features and not self._target.is_unresolved
        )
        self._is_by_records = is_processor_open and is_by_records

    def of(self, statement: Statement, leads: Sequence[Outcome], tried: Sequence[Tried]) -> Compared | None:
        """`leads` are its outcomes in each syntax. None where there is nothing to compare."""
        taken = [lead for lead in leads if not lead.error]
        if self._is_by_records:
            tried = [pair for lead in taken for pair in self._by_records(lead)]
        alike = defaultdict[bytes, list[Outcome]](list)  # the leads' encodings, then the newest processors'
        having, refusing = defaultdict[bytes, set[str]](set), defaultdict[str, set[str]](set)
        for outcome in [*taken, *(outcome for _, outcome in reversed(tried) if not outcome.error)]:
            alike[outcome.data].append(outcome)
        for processors, outcome in tried:
            (refusing[outcome.error] if outcome.error else having[outcome.data]).update(processors)
        if len(alike) < 2 and not having and (not refusing or (not alike and len(refusing) == 1)):
            return None
        encodings = [self._encoding(statement, outcomes, having[data]) for data, outcomes in alike.items()]
        for encoding in encodings if not tried else ():
            encoding.summary = ""
        refusals = [Refusal(message, *self._named(processors)) for message, processors in refusing.items()]
        return Compared(statement.line, statement.written, encodings, refusals)

    def _by_records(self, lead: Outcome) -> Iterator[Tried]:
        mode, records = lead.setup.mode, [each.record for each in lead.emitted]
        for cpu in self._machine.processors:
            if mode not in self._machine.modes_of(cpu):
                yield [cpu], Outcome(lead.setup, error=f"has no {mode.name} mode")
                continue
            features = self._machine.setting(cpu, mode).features
            why = next(filter(None, (lacking(self._target, record, features) for record in records)), "")
            if not why and not all(
                requirement_of(self._target, name).surely_holds(features) for name in records
            ):
                why = "LLVM does not say whether these have it"
            yield [cpu], Outcome(lead.setup, error=why) if why else lead

    def _encoding(self, statement: Statement, alike: Sequence[Outcome], processors: set[str]) -> Encoding:
        """Several generations' records can give the same bytes."""
        outcome = alike[0]
        setup, readings = outcome.setup, list(self._readings(outcome))
        packed = [field for reading in readings for field in self._machine.dialect.packed(reading.match)]
        names = dict.fromkeys(each.record for other in alike for each in other.emitted)
        records = [name for name in names if name in self._target.forms]
        text = "; ".join(each.text for each in outcome.emitted) or statement.written
        syntax = setup.syntax or None
        return Encoding(
            outcome.data.hex(" "), text, records, packed, *self._named(processors), setup.mode.name, syntax
        )

    def _readings(self, outcome: Outcome) -> Iterator[Reading]:
        reader = Reader(self._machine, outcome.setup.cpu, outcome.setup.mode)
        for each in outcome.emitted:
            if row := self._machine.rows.get(each.record):
                spot = reader.step(each.data, 0, ()).spot
                yield from filter(None, [reader.reading_as(each.data, spot, row, reader.setting)])

    def _named(self, processors: set[str]) -> tuple[list[str], str]:
        return [cpu for cpu in self._machine.processors if cpu in processors], self._target.set_of(
            processors
        ).summary
