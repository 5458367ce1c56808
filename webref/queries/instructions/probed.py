"""What compiling told about an opcode: its wait states, its inline assembly, and its OpenCL builtins."""

import shlex
from collections.abc import Sequence

from msgspec import Struct

from webref.model.instructions.inline_assembly import STATEMENT_TARGETS, InlineAssembly, Variable
from webref.model.instructions.instruction import OpcodeFact
from webref.model.instructions.wait_states import USES, Wait, WaitStates, is_matrix
from webref.model.intrinsics.opencl import IS_ALL_OF, IS_PART_OF
from webref.queries.compiled.lacking import why_lacking
from webref.store.snapshot import Snapshot


class WaitTable(Struct):
    columns: list[list[str]] = []  # processors with the same counts
    rows: list[tuple[str, list[str]]] = []  # a use in words, and its count in each column
    notes: list[str] = []
    absent: str = ""  # why a matrix instruction has none


class Statement(Struct):
    """Of inline assembly."""

    code: str  # the variables' declarations, and then the statement
    statement: str
    variables: tuple[Variable, ...]
    record: str
    cpu: str
    command: str
    cautions: list[str]


class OpenclUses(Struct):
    whole: list[str] = []  # the builtins whose code for some overload is this opcode alone
    part: list[str] = []


class Probed(Struct, kw_only=True):
    """The fields that a page takes over under the same names."""

    wait_states: Sequence[Wait]
    wait_table: WaitTable
    inline_assembly: Statement | None
    inline_assembly_absent: str  # why the snapshot has no statements at all
    opencl: OpenclUses


def probed(snapshot: Snapshot, opcode: OpcodeFact) -> Probed:
    unit, name = opcode.unit, opcode.name
    target = snapshot.unit(unit).known_target
    waits, table = _waits(snapshot, opcode) if target.is_gpu and is_matrix(name) else ((), WaitTable())
    statement = snapshot.facts.get(InlineAssembly, unit, name)
    is_missing = not statement and target.name in STATEMENT_TARGETS
    return Probed(
        wait_states=waits,
        wait_table=table,
        inline_assembly=_statement(statement, any(wait.count for wait in waits)) if statement else None,
        inline_assembly_absent=why_lacking(snapshot, InlineAssembly, unit, "clang", "inline assembly")
        if is_missing
        else "",
        opencl=_opencl(snapshot, unit, name) if target.is_gpu else OpenclUses(),
    )


def wait_table(waits: Sequence[Wait]) -> WaitTable:
    by_cpu: dict[str, dict[str, str]] = {}
    for wait in waits:
        counts = str(wait.count) if wait.fewest is None else f"{wait.fewest} to {wait.count}"
        by_cpu.setdefault(wait.cpu, {})[wait.use] = counts
    uses = [use for use in USES if any(use in own for own in by_cpu.values())]
    columns: dict[tuple[str, ...], list[str]] = {}
    for cpu, own in by_cpu.items():
        columns.setdefault(tuple(own.get(use, "") for use in uses), []).append(cpu)
    fillers = {wait.filler for wait in waits}
    notes = {
        "s_nop N counts N + 1, and any other instruction in between counts 1.": "s_nop" in fillers,
        "LLVM inserts v_nop. Any other VALU instruction in between counts too, but s_nop does not.": "v_nop"
        in fillers,
        "A range depends on the formats of A and B.": any(wait.fewest is not None for wait in waits),
    }
    return WaitTable(
        columns=list(columns.values()),
        rows=[(USES[use], [counts[at] for counts in columns]) for at, use in enumerate(uses)],
        notes=[note for note, applies in notes.items() if applies],
    )


def _waits(snapshot: Snapshot, opcode: OpcodeFact) -> tuple[Sequence[Wait], WaitTable]:
    if fact := snapshot.facts.get(WaitStates, opcode.unit, opcode.name):
        return fact.waits, wait_table(fact.waits)
    return (), WaitTable(absent=why_lacking(snapshot, WaitStates, opcode.unit, "llc", "wait states"))


def _statement(fact: InlineAssembly, has_wait_states: bool) -> Statement:
    reads, writes = " and ".join(fact.reads), " and ".join(fact.writes)
    cautions = {
        f"It also reads {reads}, which the same statement must set.": bool(reads),
        f"It also changes {writes}, and the compiler does not know that.": bool(writes),
        "The compiler does not wait for its result: add a wait before any use of it.": fact.needs_wait,
        "The compiler inserts none of its wait states: add them to the statement.": has_wait_states,
    }
    return Statement(
        code="\n".join((*fact.declarations, fact.statement)),
        statement=fact.statement,
        variables=fact.variables,
        record=fact.record,
        cpu=fact.cpu,
        command=shlex.join(("clang", *fact.arguments)),
        cautions=[caution for caution, applies in cautions.items() if applies],
    )


def _opencl(snapshot: Snapshot, unit: str, mnemonic: str) -> OpenclUses:
    whole, part = (
        sorted(link.source for link in snapshot.links.incoming(relation, [mnemonic], unit))
        for relation in (IS_ALL_OF, IS_PART_OF)
    )
    return OpenclUses(whole, part)
