"""What an opcode computes, for its page."""

from msgspec import Struct

from webref.model.instructions.operations import Formula, Operation
from webref.model.source.corpus import INTRINSICS
from webref.store.snapshot import Snapshot


class Formulas(Struct):
    formulas: tuple[Formula, ...]
    kinds: dict[str, str]  # of the page of each term's `reference`, where the snapshot has that page
    needs_indexing: bool  # the snapshot is from before patterns were read so

    def references(self, formula: Formula) -> list[tuple[str, str]]:
        """The kind and the name of each page that has LangRef's text for one of a formula's nodes."""
        names = dict.fromkeys(term.reference for term in formula.terms if term.reference in self.kinds)
        return [(self.kinds[name], name) for name in names]


def opcode_formulas(snapshot: Snapshot, unit: str, mnemonic: str) -> Formulas:
    facts = snapshot.facts.many(Operation, unit, ["", mnemonic])
    formulas = facts[mnemonic].formulas if mnemonic in facts else ()
    names = {term.reference for formula in formulas for term in formula.terms if term.reference}
    kinds = {name: "intrinsic" if name.startswith("llvm.") else "ir" for name in sorted(names)}
    found = {name: kind for name, kind in kinds.items() if snapshot.entries.get(kind, INTRINSICS, name)}
    return Formulas(formulas, found, needs_indexing="" not in facts)
