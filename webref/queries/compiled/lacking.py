"""Why a snapshot has none of a kind of fact that a compiler gives."""

from webref.model.facts import Fact
from webref.model.intrinsics.compiled import CompilerUse
from webref.store.snapshot import Snapshot


def why_lacking(snapshot: Snapshot, kind: type[Fact], unit: str, tool: str, subject: str) -> str:
    """Empty where it has some. `subject` completes "This snapshot has no"."""
    if snapshot.facts.has_any(kind):
        return ""
    if snapshot.manifest.quick:
        return f"This snapshot has no {subject}. `webref index` without --quick adds that."
    if not snapshot.facts.get(CompilerUse, unit, tool):
        return f"This snapshot has no {subject}, as the indexer found no {tool} beside llvm-tblgen."
    return (
        f"This snapshot has no {subject}. Unless its home page gives a reason, indexing it again adds that."
    )
