"""A list of patterns: filtered by processor and type, and folded into families."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct, field

from webref.model.errors import BadInputError
from webref.model.facts import Named
from webref.model.selection.patterns import Pattern, PatternTables
from webref.queries.arguments import Arguments, Window
from webref.queries.instructions.target import target_of
from webref.queries.page import nearest
from webref.queries.selection.rows import Glossary, PatternRow, glossary, pattern_row
from webref.store.snapshot import Snapshot
from webref.text.lines import natural_key

_ROWS = 3000
_MOST_UNFOLDED = 12
_MOST_FAMILIES = 120
_LONGEST_TYPE = 40
_WHOLE_TYPE = re.compile(r"(?:(?:nx)?v\d+)?(?:b?f(?:16|32|64|80|128)|i(?:1|2|4|8|16|32|64|128))")
_VECTOR = re.compile(r"<(vscalex)?(\d+)x(\w+)>")
_IR_TYPES = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64", "fp128": "f128"}


class Family(Struct, gc=False):
    """Patterns that differ only in types, addressing, processors or the order of operands."""

    first: PatternRow
    count: int
    imported: int
    opcodes: list[str]
    types: list[str]
    processors: tuple[str, ...]  # of any of them


class PatternList(Named, kw_only=True):
    """`name` is that of the node whose patterns they are, or else empty."""

    patterns: list[PatternRow] = field(default_factory=list)
    total: int = 0  # that pass the filters
    unfiltered_total: int = 0
    window: Window = Window()
    families: list[Family] = field(
        default_factory=list
    )  # the first ones; none where the list is short, or one family's, or paged
    family_total: int = 0
    cpu: str = ""
    type: str = ""
    family: int | None = None
    types: list[str] = field(default_factory=list)  # that the unfiltered list has
    glossary: Glossary = field(default_factory=Glossary)
    has_patterns: bool = False  # the snapshot has those of this unit
    has_global_isel: bool = False


def pattern_list(
    snapshot: Snapshot,
    tables: PatternTables,
    patterns: Sequence[Pattern],
    arguments: Arguments,
    name: str = "",
    *,
    is_ranked: bool = False,
) -> PatternList:
    """`is_ranked` says that they are in the selector's order."""
    cpu, typed = chosen_processor(snapshot, tables.unit, arguments.text("cpu")), arguments.text("type")
    family = arguments.number("family", 0) if arguments.text("family") else None
    types = sorted(set().union(*{pattern.types for pattern in patterns}), key=natural_key)
    kept = list(enumerate(patterns, 1))
    if family is not None:
        kept = [(rank, pattern) for rank, pattern in kept if pattern.family == family]
    if cpu:
        gates = {gate for gate in {p.gate for _, p in kept} if cpu in tables.gates[gate].processors}
        kept = [(rank, pattern) for rank, pattern in kept if pattern.gate in gates]
    if typed:
        wanted = set(filter(_type_test(typed), types))
        kept = [(rank, pattern) for rank, pattern in kept if not wanted.isdisjoint(pattern.types)]

    def row(rank: int, pattern: Pattern) -> PatternRow:
        return pattern_row(tables, pattern, rank if is_ranked else None)

    members: dict[int, list[tuple[int, Pattern]]] = defaultdict(list)
    if len(kept) > _MOST_UNFOLDED and family is None and not (arguments.text("start") or arguments.text("n")):
        for member in kept:
            members[member[1].family].append(member)
    families = [
        _family(snapshot, tables, row(*own[0]), [pattern for _, pattern in own])
        for own in list(members.values())[:_MOST_FAMILIES]
    ]
    window = arguments.window(_ROWS)
    rows = [row(*member) for member in window.of(kept)]
    return PatternList(
        unit=tables.unit,
        name=name,
        patterns=rows,
        total=len(kept),
        unfiltered_total=len(patterns),
        window=window,
        families=families,
        family_total=len(members),
        cpu=cpu,
        type=typed[:_LONGEST_TYPE],
        family=family,
        types=types,
        glossary=glossary(tables, [*rows, *(each.first for each in families)]),
        has_patterns=True,
        has_global_isel=tables.has_global_isel,
    )


def chosen_processor(snapshot: Snapshot, unit: str, typed: str) -> str:
    processors = target_of(snapshot, unit).processors
    found = next((name for name in processors if name.lower() == typed.lower()), "")
    if typed and not found:
        similar = nearest(typed, processors)
        cure = f"the nearest names are {', '.join(similar)}" if similar else "give one as -mcpu takes it"
        raise BadInputError(f"{unit} has no processor {typed[:60]!r}; {cure}")
    return found


def _type_test(typed: str) -> Callable[[str], bool]:
    """It takes a type as TableGen, IR or MIR spells it, or the start of one while it is typed."""
    text, lanes = "".join(typed[:_LONGEST_TYPE].lower().split()), ""
    if vector := _VECTOR.fullmatch(text):
        lanes, text = f"{'nx' if vector[1] else ''}v{vector[2]}", vector[3]
    scalars = [f"{kind}{text[1:]}" for kind in ("i", "f", "bf")] if re.fullmatch(r"s\d+", text) else []
    spellings = tuple(lanes + scalar for scalar in scalars or [_IR_TYPES.get(text, text)])
    if _WHOLE_TYPE.fullmatch(spellings[0]):
        return lambda name: not set(spellings).isdisjoint(name.split("|"))
    return lambda name: name.lower().startswith(spellings)


def _family(snapshot: Snapshot, tables: PatternTables, first: PatternRow, own: Sequence[Pattern]) -> Family:
    instructions = dict.fromkeys(
        name for names in dict.fromkeys(p.instructions for p in own) for name in names
    )
    processors = set().union(*(tables.gates[gate].processors for gate in {pattern.gate for pattern in own}))
    return Family(
        first,
        len(own),
        sum(bool(pattern.global_isel and pattern.global_isel.imported) for pattern in own),
        list(dict.fromkeys(opcode for name in instructions for opcode in tables.opcodes[name][:1])),
        sorted(set().union(*{pattern.types for pattern in own}), key=natural_key),
        tuple(filter(processors.__contains__, target_of(snapshot, tables.unit).processors)),
    )
