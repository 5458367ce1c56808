"""The part of a node's page that says what the legalizers do with it."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from webref.model.places import Place
from webref.model.selection.legality import (
    ARTIFACTS,
    EVERY_NODE,
    Action,
    Actions,
    Legality,
    Legalizer,
    Outcome,
    Trial,
    Verdict,
    mir_function,
)
from webref.model.selection.nodes import NodeFact
from webref.store.snapshot import Snapshot

_ARTIFACT = (
    "This is one of the legalizer's artifacts. In a real function it is mostly combined with the instruction "
    "before it, also for types that fail here."
)


class LegalityRow(Struct, gc=False):
    cpu: str
    types: tuple[str, ...]
    outcome: Outcome
    becomes: list[str]
    memory: str | None  # what an extending load reads


class TableRow(Struct):
    types: tuple[str, ...]
    memory: str | None
    verdicts: list[Verdict | None]  # for each column; None where llc crashed or did not finish

    @property
    def title(self) -> str:
        return ", ".join(self.types) + (f" from {self.memory}" if self.memory else "")

    def cells(self) -> Iterator[tuple[Verdict | None, int]]:
        """Neighbours that agree are one cell, of so many columns."""
        return ((verdict, len(list(run))) for verdict, run in groupby(self.verdicts))


class LegalityTable(Struct):
    version: str  # of llc
    columns: list[list[str]]  # processors that agree on every row
    rows: list[TableRow]
    command: str  # that asks about one row


class Legalizing(Struct, kw_only=True):
    table: LegalityTable | None = None
    note: str | None = None  # why a generic opcode has no table, or what to know about it
    statements: tuple[Action, ...] = ()
    general_statements: tuple[Action, ...] = ()  # those that a loop over all opcodes runs
    has_actions: bool = False  # the snapshot has read some target's

    def places(self) -> list[Place]:
        return list(dict.fromkeys(each.place for each in self.statements))

    def rows(self) -> list[LegalityRow]:
        """The table, one cell and one processor at a time."""
        table = self.table or LegalityTable("", [], [], "")
        return [
            LegalityRow(cpu, row.types, verdict.outcome, _opcodes(verdict), row.memory)
            for row in table.rows
            for verdict, column in zip(row.verdicts, table.columns, strict=True)
            if verdict
            for cpu in column
        ]


def legalizing(snapshot: Snapshot, node: NodeFact, cpu: str = "") -> Legalizing:
    """A `cpu` that the legalizer was asked about leaves out the others."""
    if node.is_generic:
        return _legality(snapshot, node, cpu)
    found = snapshot.facts.many(Actions, node.unit, [node.enumerator, EVERY_NODE])
    own, general = (found[name].statements if name in found else () for name in (node.enumerator, EVERY_NODE))
    return Legalizing(
        statements=own,
        general_statements=general if node.enumerator.startswith("ISD::") else (),
        has_actions=bool(found) or snapshot.facts.has_any(Actions),
    )


def _legality(snapshot: Snapshot, node: NodeFact, cpu: str) -> Legalizing:
    legalizer = snapshot.facts.get(Legalizer, node.unit, "")
    fact = snapshot.facts.get(Legality, node.unit, node.name)
    if legalizer is None or fact is None:
        return Legalizing(note=_why_none(snapshot, legalizer, node))
    asked = {name: at for at, name in enumerate(legalizer.arguments)}
    shown = {cpu: asked[cpu]} if cpu in asked else asked
    columns: dict[tuple[int | None, ...], list[str]] = defaultdict(list)
    for name, at in shown.items():
        columns[tuple(trial.chosen[at] for trial in fact.trials)].append(name)
    rows = [
        TableRow(
            trial.types,
            trial.memory or None,
            [_verdict(trial, asked[names[0]]) for names in columns.values()],
        )
        for trial in fact.trials
    ]
    sample = next((trial for trial in fact.trials if trial.types[0][1:] == "32"), fact.trials[0])
    arguments = shlex.join(["llc", *legalizer.arguments[list(shown)[-1]], "-o", "-"])
    command = f"{arguments} <<'EOF'\n{mir_function('example', sample.body)}EOF"
    table = LegalityTable(legalizer.version, list(columns.values()), rows, command)
    return Legalizing(table=table, note=_ARTIFACT if node.name in ARTIFACTS else None)


def _why_none(snapshot: Snapshot, legalizer: Legalizer | None, node: NodeFact) -> str:
    if legalizer is None and not snapshot.manifest.quick:
        return f"llc compiled nothing for {node.unit} in this snapshot, so its legalizer was not asked."
    if legalizer is None:
        return "This snapshot has no verdicts of llc's legalizer. Index its source again, without --quick."
    if not legalizer.arguments:
        return f"llc {legalizer.version} has no GlobalISel for {node.unit}."
    return "The legalizer is asked only about the common opcodes that compute a value or access memory."


def _verdict(trial: Trial, processor: int) -> Verdict | None:
    at = trial.chosen[processor]
    return None if at is None else trial.verdicts[at]


def _opcodes(verdict: Verdict) -> list[str]:
    return list(dict.fromkeys(step.opcode for step in verdict.becomes))
