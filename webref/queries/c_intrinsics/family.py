"""A C intrinsic's family as a table: a row for each form and element type, and a column for each width."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct

from webref.model.intrinsics.c_intrinsics import Family, Kin
from webref.text.lines import natural_key

_PLAIN = "plain"


class Relative(Struct, frozen=True, gc=False):
    name: str
    label: str


class FamilyRow(Struct):
    label: str
    cells: list[list[Relative]]
    is_chosen: bool


class FamilyTable(Struct):
    count: int
    columns: list[str]
    rows: list[FamilyRow]
    policies: list[Relative]  # where the table shows one policy at a time: the name under each


def family_table(family: Family, name: str, *, by_policy: bool) -> FamilyTable | None:
    """Where all have one width, the columns are the policies. None where the name has no relative."""
    members, chosen = family.members, next((kin for kin in family.members if kin.name == name), None)
    if chosen is None or len(members) < 2:
        return None
    twins = [kin for kin in members if _row(kin) == _row(chosen) and kin.width == chosen.width]
    shown = [kin for kin in members if kin.policy == chosen.policy] if by_policy else members
    has_widths = len({kin.width for kin in shown}) > 1
    column: Callable[[Kin], str] = (lambda kin: kin.width) if has_widths else (lambda kin: kin.policy)
    columns = sorted(set(map(column, shown)), key=_column_order)
    label = _labeller(shown, has_widths=has_widths, is_short=by_policy)
    cells: dict[str, dict[str, list[Relative]]] = defaultdict(lambda: defaultdict(list))
    for kin in sorted(shown, key=lambda kin: (natural_key(kin.form), natural_key(kin.element), kin.policy)):
        cells[_row(kin)][column(kin)].append(Relative(kin.name, label(kin)))
    return FamilyTable(
        len(members),
        [each or ("any" if has_widths else _PLAIN) for each in columns],
        [FamilyRow(row, [own[each] for each in columns], row == _row(chosen)) for row, own in cells.items()],
        [Relative(kin.name, kin.policy or _PLAIN) for kin in twins] if by_policy and twins[1:] else [],
    )


def _row(kin: Kin) -> str:
    return f"{kin.form} {kin.element}".strip() or "any type"


def _column_order(text: str) -> tuple[object, ...]:
    """A fraction of a register, as in `mf2`, is less than one."""
    is_fraction = text.startswith("mf") and text[2:].isdigit()
    return bool(text), not is_fraction, -int(text[2:]) if is_fraction else 0, natural_key(text)


def _labeller(shown: Sequence[Kin], *, has_widths: bool, is_short: bool) -> Callable[[Kin], str]:
    """As little as tells the names of one cell apart, where whole names would make the table too wide."""
    if has_widths and is_short:
        return lambda kin: kin.width or kin.name
    if has_widths and any(kin.policy for kin in shown):
        return lambda kin: kin.policy or _PLAIN
    return lambda kin: kin.name
