"""Which of an opcode's formulas say what it computes, and which only show a use of it."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from webref.catalog.operations.references import ON_MEMORY
from webref.model.instructions.operations import Formula

_MOST_FORMULAS = 8  # of each of the two sorts
_MOST_TYPINGS = 3
_RARER_TYPE = re.compile(r"\b(?:(?:nx)?[vp]\d|i1\b)")


@dataclasses.dataclass(frozen=True)
class Draft:
    """What one pattern says of one opcode."""

    formula: Formula
    rank: tuple[int, ...]  # the plainest comes first
    is_own: bool  # the pattern stands in the instruction's definition
    loads: bool
    forms: frozenset[str]  # the records, as they are written, that it is for
    processors: frozenset[str]  # those of the opcode's that it holds on

    @property
    def order(self) -> tuple[int, ...]:
        formula = self.formula
        is_on_memory = self.loads or any(term.reference in ON_MEMORY for term in formula.terms)
        generality = formula.is_use, bool(formula.given), is_on_memory, not self.is_own, -len(self.processors)
        return *generality, *self.rank


def chosen(drafts: Iterable[Draft], processors: Sequence[str]) -> tuple[Formula, ...]:
    """An instruction's own patterns define it. Without any, the most general pattern of each form does.

    `processors` are the opcode's, on a target where a mnemonic can change its meaning between them.
    """
    alike: dict[tuple[str, ...], list[Draft]] = defaultdict(list)
    for draft in sorted(drafts, key=lambda each: each.order):
        texts = ("".join(term.text for term in terms) for terms in (draft.formula.terms, draft.formula.given))
        alike[*texts].append(draft)
    merged = sorted(
        (each for group in alike.values() for each in _merged(group)), key=lambda each: each.order
    )
    defining = [each for each in merged if each.is_own and not each.formula.is_use]
    has_own = bool(defining)
    operations, uses = list[Formula](), list[Formula]()
    for draft in merged:
        defined = frozenset[str]().union(*(each.processors for each in defining))
        is_new_form = not has_own and all(draft.forms.isdisjoint(each.forms) for each in defining)
        is_needed = is_new_form or not draft.processors <= defined
        is_use = draft.formula.is_use or not (draft.is_own or is_needed)
        defining += [] if is_use else [draft]
        named = (
            () if draft.processors == set(processors) else filter(draft.processors.__contains__, processors)
        )
        (uses if is_use else operations).append(
            replace(draft.formula, is_use=is_use, processors=tuple(named))
        )
    return *operations[:_MOST_FORMULAS], *uses[:_MOST_FORMULAS]


def _merged(drafts: Sequence[Draft]) -> Iterator[Draft]:
    """Formulas of one text are one where they need the same. One that only needs more adds nothing."""
    groups: dict[frozenset[str], list[Draft]] = defaultdict(list)
    for draft in drafts:
        groups[frozenset(draft.formula.predicates)].append(draft)
    reach = {needs: frozenset[str]().union(*(d.processors for d in own)) for needs, own in groups.items()}
    for needs, own in groups.items():
        if not any(other < needs and reach[needs] <= reach[other] for other in groups):
            forms = frozenset[str]().union(*(each.forms for each in own))
            yield dataclasses.replace(
                own[0], formula=_typed(own, reach[needs]), forms=forms, processors=reach[needs]
            )


def _typed(drafts: Sequence[Draft], processors: frozenset[str]) -> Formula:
    """The first formula, with the types that hold on all the processors."""
    reach: dict[str, set[str]] = defaultdict(set)
    for draft in drafts:
        for typing in draft.formula.types:
            reach[typing] |= draft.processors
    types = sorted((each for each in reach if reach[each] == processors), key=_rarity)
    types = [typing for typing in types if not any(_says_less(typing, other) for other in types)]
    is_cut = len(types) > _MOST_TYPINGS or any(draft.formula.has_more_types for draft in drafts)
    is_cut = is_cut or any(held != processors for held in reach.values())
    return replace(
        drafts[0].formula, types=tuple(types[:_MOST_TYPINGS]), has_more_types=is_cut and bool(types)
    )


def _rarity(typing: str) -> int:
    return len(_RARER_TYPE.findall(typing))


def _says_less(typing: str, other: str) -> bool:
    """As `i32 src0` does than `i32 src0, src1`, or than `i32`, which is of all the operands."""
    pairs, others = (
        {(group.split()[0], name) for group in each.split("; ") for name in re.findall(r" (\w+)", group)}
        for each in (typing, other)
    )
    return bool(pairs) and (pairs < others or {type_name for type_name, _ in pairs} == {other})
