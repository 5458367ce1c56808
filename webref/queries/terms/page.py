"""A term that LLVM's manuals define."""

from webref.model.descriptions.terms import Definition, ManualTerm
from webref.model.errors import NotFoundError
from webref.model.source.corpus import INTRINSICS
from webref.queries.page import EntryPage, unknown
from webref.store.snapshot import Snapshot


class TermPage(EntryPage, kw_only=True):
    description: str
    definitions: tuple[Definition, ...]


def term_page(snapshot: Snapshot, name: str) -> TermPage:
    if "term" not in snapshot.manifest.counts.get(INTRINSICS, {}):
        raise NotFoundError(f"snapshot {snapshot.name} has no terms; index an LLVM tree with its docs again")
    fact = snapshot.facts.get(ManualTerm, INTRINSICS, name) or unknown(snapshot, "term", INTRINSICS, name)
    description = fact.definitions[0].paragraphs[0]
    return TermPage(unit=INTRINSICS, name=name, description=description, definitions=fact.definitions)
