"""Search by shape: the patterns whose source fits a dag."""

from collections.abc import Mapping

from webref.model.errors import BadInputError
from webref.model.selection.patterns import Pattern, PatternTables, Term
from webref.queries.selection.shapes import Shape, read_shapes
from webref.queries.selection.stored import patterns_of
from webref.store import pacing
from webref.store.snapshot import Snapshot

_MOST_TRIES = 300_000  # about a second


def fitting_patterns(snapshot: Snapshot, tables: PatternTables, text: str) -> list[Pattern]:
    """Those with the fewest operations beyond the shape's come first, and then as the selector tries them."""
    shapes = read_shapes(snapshot, tables, text)
    matcher, found = _Matcher(tables), list[Pattern]()
    for root in dict.fromkeys(shape.root for shape in shapes):
        own = [shape for shape in shapes if shape.root == root]
        for pattern in patterns_of(snapshot, tables.unit, root):
            if any(matcher.fits([(shape, pattern.source)], {}) for shape in own):
                found.append(pattern)
            pacing.check()
    return sorted(found, key=lambda pattern: pattern.size)


class _Matcher:
    def __init__(self, tables: PatternTables) -> None:
        self._operators, self._tries = tables.operators, 0

    def fits(self, pending: list[tuple[Shape, Term]], bound: Mapping[str, Term]) -> bool:
        """Whether all the pairs fit, in some order of commutative operands. It uses `pending` up."""
        self._tries += 1
        if self._tries > _MOST_TRIES:
            raise BadInputError(
                "its commutative operands can be ordered in too many ways; give a smaller shape"
            )
        while pending:
            shape, term = pending.pop()
            if shape.type and not (
                shape.type == term.operator or shape.type in "|".join(term.types[:1]).split("|")
            ):
                return False
            if shape.conditions and not set(shape.conditions).issubset(term.conditions):
                return False
            if shape.name:
                if shape.name in bound and not _is_same_value(bound[shape.name], term):
                    return False
                bound = {**bound, shape.name: term}
            if not (shape.root or shape.operator):
                continue
            operator = self._operators.get(term.operator) if term.role == "operation" else None
            is_named = operator.root == shape.root if operator else term.operator == shape.operator != ""
            if not is_named or len(shape.operands) > len(term.operands):
                return False
            if operator and operator.commutes and shape.operands and len(term.operands) > 1:
                swapped = (term.operands[1], term.operands[0], *term.operands[2:])
                if self.fits([*pending, *zip(shape.operands, swapped, strict=False)], bound):
                    return True
            pending += zip(shape.operands, term.operands, strict=False)
        return True


def _is_same_value(one: Term, other: Term) -> bool:
    return one.name == other.name if one.name or other.name else one == other
