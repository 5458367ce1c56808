"""A listing's instructions through llvm-mc, which gets only what `decode.llvm.statements` lets pass."""

from collections.abc import Collection
from typing import NamedTuple

from webref.decode.llvm.assembler import Outcome
from webref.decode.llvm.statements import Source
from webref.decode.llvm.tools import ASSEMBLER, Tools
from webref.decode.machine import Machine
from webref.model.errors import BadInputError
from webref.queries.encodings.assembly import Assembly
from webref.queries.encodings.requests import Choices
from webref.store.snapshot import Snapshot


class Assembled(NamedTuple):
    guarded: str  # the text that is safe to hand to a tool
    outcome: Outcome

    @property
    def record(self) -> str:
        """Empty for a line that stands for several instructions, or for a packet."""
        emitted = self.outcome.emitted
        return emitted[0].record if len(emitted) == 1 and emitted[0].record != "BUNDLE" else ""


def assemble(
    snapshot: Snapshot, machine: Machine, tools: Tools, cpu: str, texts: Collection[str]
) -> dict[str, Assembled]:
    """Those that llvm-mc takes. None where it is missing, or where it would need a processor."""
    dialect = machine.dialect
    if (
        not texts
        or not dialect.modes[0].triple
        or (dialect.needs_processor and not cpu)
        or not tools.find(ASSEMBLER)
    ):
        return {}
    ordered = [text for text in texts if not {"{", "}"} & set(text) or not dialect.toolchain.has_packets]
    try:
        source = Source("\n".join(ordered), dialect.toolchain)
        assembly = Assembly(snapshot, machine, tools, Choices(cpu, None, (), ""), source, compares=False)
    except BadInputError:  # llvm-mc has no assembler for the target, or the lines are too many
        return {}
    return {
        ordered[statement.line - 1]: Assembled(statement.text, outcome)
        for statement, outcome in zip(source.statements, assembly.outcomes(), strict=True)
        if not outcome.error
    }
