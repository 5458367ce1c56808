"""What an opcode computes, for its page."""

from collections.abc import Sequence

from msgspec import Struct

from webref.model.instructions.operations import Formula, Operation
from webref.model.source.corpus import INTRINSICS
from webref.queries.instructions.target import Target, target_of
from webref.store.snapshot import Snapshot


class Formulas(Struct):
    formulas: tuple[Formula, ...]
    kinds: dict[str, str]  # of the page of each term's `reference`, where the snapshot has that page
    needs_indexing: bool  # the snapshot is from before patterns were read so
    may_omit_conditions: bool  # it is from before they were read strictly
    scopes: list[str]  # for each formula, its processors or its form, where the opcode has others

    def of_sort(self, *, is_use: bool) -> list[tuple[Formula, str]]:
        """Each with its scope."""
        return [pair for pair in zip(self.formulas, self.scopes, strict=True) if pair[0].is_use == is_use]

    def texts(self, *, is_use: bool) -> list[str]:
        return [formula.text(scope) for formula, scope in self.of_sort(is_use=is_use)]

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
    return Formulas(
        formulas,
        found,
        needs_indexing="" not in facts,
        may_omit_conditions=bool(formulas) and not facts[""].states_conditions,
        scopes=_scopes(target_of(snapshot, unit), formulas),
    )


def _scopes(target: Target, formulas: Sequence[Formula]) -> list[str]:
    """Without generations, the form is named: `[x0], 8` and `[x0, 8]!` have the same operands."""
    if any(each.family for each in target.processors.values()):
        return [
            f"on {target.set_of(each.processors).summary}" if each.processors else "" for each in formulas
        ]
    forms = [next(iter(target.forms[each.instruction].reals), each.instruction) for each in formulas]
    return [f"as in {form}" if len(set(forms)) > 1 else "" for form in forms]
