"""An opcode's records as rows, with each pseudo above its real forms."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from webref.model.instructions.instruction import Form, FormKind
from webref.queries.instructions.target import Target
from webref.text.lines import natural_key

# Up to this many records that no pseudo joins are one group; more are parted by their processors.
_MAX_UNGROUPED = 12


class Variant(Struct, gc=False):
    record: str
    kind: FormKind
    mnemonic: str | None
    number: int | None
    size: int | None
    flags: tuple[str, ...]
    processors: tuple[str, ...]
    processors_summary: str
    info_line: int
    needs: str = ""  # the features, in words


class VariantGroup(Struct):
    title: str
    variants: list[Variant]


def variant(target: Target, name: str) -> Variant:
    form = target.forms[name]
    return Variant(
        record=name,
        kind=form.kind,
        mnemonic=form.mnemonic,
        number=form.number,
        size=form.size,
        flags=target.flags(form),
        processors=target.gate(form).processors,
        processors_summary=_summary(target, form),
        info_line=form.info_line,
        needs=str(target.needs([target.gate(form).predicates]) or ""),
    )


def variant_groups(target: Target, names: Sequence[str], leading: Sequence[str]) -> list[VariantGroup]:
    """The groups of the `leading` records come first."""
    heads = {name: _head(target, name) for name in names}
    is_parted = sum(head is None for head in heads.values()) > _MAX_UNGROUPED

    def order(row: Variant) -> tuple[object, ...]:
        first = target.ranks[row.processors[0]] if row.processors else len(target.ranks)
        return (
            row.kind != "pseudo",
            0 if row.kind == "pseudo" else first,
            natural_key(row.record),
            row.record,
        )

    joined: dict[str, list[Variant]] = {name: [] for name in leading}
    loose: dict[str, list[Variant]] = defaultdict(list)
    for row in sorted((variant(target, name) for name in names), key=order):
        if head := heads[row.record]:
            joined.setdefault(head, []).append(row)
        else:
            loose[row.processors_summary if is_parted else ""].append(row)
    groups = [VariantGroup(head, rows) for head, rows in joined.items() if rows]
    untitled = "Without a pseudo" if groups else ""
    return groups + [VariantGroup(title or untitled, rows) for title, rows in loose.items()]


def _head(target: Target, name: str) -> str | None:
    """Pseudos that share their real forms stand in one group."""
    form = target.forms[name]
    pseudos = target.forms[form.reals[0]].pseudos if form.reals else form.pseudos
    return pseudos[0] if pseudos else None


def _summary(target: Target, form: Form) -> str:
    gate = target.gate(form)
    summary = target.set_of(gate.processors).summary if target.processors else ""
    if gate.mode:
        summary += f" ({gate.mode} only)"
    if only_cpp := target.only_cpp(gate.predicates):
        stated = [predicate.label or predicate.name for predicate in only_cpp if not predicate.note]
        summary += " if " + " and ".join(stated) if stated else ", perhaps"
    return summary.strip()
