"""An instruction of LLVM IR."""

from webref.model.errors import NotFoundError
from webref.model.intrinsics.compiled import Compilation, IrInstruction
from webref.model.intrinsics.intrinsic import Passage
from webref.model.source.corpus import INTRINSICS
from webref.queries.compiled.code import CompilesTo, PageCode, code_of, compiled_facts
from webref.queries.page import EntryPage, fields_of, unknown
from webref.store.snapshot import Snapshot

_UNTRIED = "It has no code of its own: what it becomes depends on the instructions around it."


class IrPage(EntryPage, kw_only=True):
    description: str | None
    passage: Passage | None
    group: str
    syntax: str
    relatives: list[str]  # the instructions of its group
    compiled: list[Compilation]
    processors: list[str]
    compiles_to: CompilesTo


def ir_page(snapshot: Snapshot, name: str) -> IrPage:
    fact = snapshot.facts.get(IrInstruction, INTRINSICS, name.strip().lower())
    entries = snapshot.entries.all("ir", INTRINSICS)
    if not entries:
        raise NotFoundError(f"snapshot {snapshot.name} has no IR instructions; index an LLVM tree again")
    fact = fact or unknown(snapshot, "ir", INTRINSICS, name)
    return IrPage(
        unit=INTRINSICS,
        name=fact.name,
        description=fact.passage.text if fact.passage else None,
        passage=fact.passage,
        group=fact.group,
        syntax=fact.syntax,
        relatives=[entry.name for entry in entries if fact.group in entry.facets["group"]],
        **fields_of(code_of(snapshot, compiled_facts(snapshot, "ir", fact.name), untried=_UNTRIED), PageCode),
    )
