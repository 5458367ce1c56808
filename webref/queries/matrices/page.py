"""The layout of one matrix instruction on one GPU."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from webref.model.errors import BadInputError, NotFoundError
from webref.model.instructions.instruction import OpcodeFact
from webref.queries.instructions.target import target_of
from webref.queries.matrices.amd import Shape, architecture_of, shape_of
from webref.queries.matrices.layout import Element
from webref.queries.page import EntryPage
from webref.store.snapshot import Snapshot

_INDICES = {"A": ("i", "k"), "B": ("k", "j"), "C": ("i", "j"), "D": ("i", "j")}
_LONGEST_QUOTED = 80


class Choice(Struct, frozen=True):
    architecture: str
    cpu: str  # one of those that share the layout
    mode: str


class MatrixPage(EntryPage, kw_only=True):
    cpu: str
    mode: str
    architecture: str
    spelling: str  # the processor's own mnemonic
    processors: list[str]  # those with this layout
    choices: list[Choice]
    m: int
    n: int
    k: int
    blocks: int
    operands: dict[str, list[Element]]
    formulas: dict[str, str]

    def grids(self, operand: str) -> list[list[list[list[Element]]]]:
        """By block, row and column, each element with its copies."""
        last = self.operands[operand][-1]
        grids: list[list[list[list[Element]]]] = [
            [[[] for _ in range(last.column + 1)] for _ in range(last.row + 1)] for _ in range(self.blocks)
        ]
        for element in self.operands[operand]:
            grids[element.block][element.row][element.column].append(element)
        return grids


def with_layout(snapshot: Snapshot, unit: str, mnemonics: Iterable[str]) -> list[str]:
    """Those of the opcodes that have a page here."""
    facts = snapshot.facts.many(OpcodeFact, unit, filter(shape_of, mnemonics))
    return [name for name, fact in facts.items() if _shapes(snapshot, fact)]


def layouts_among(snapshot: Snapshot, opcodes: Iterable[tuple[str, str | None]]) -> list[tuple[str, str]]:
    """The same, for opcodes that each come with their unit."""
    named = dict.fromkeys((unit, name) for unit, name in opcodes if name and shape_of(name))
    return [(unit, name) for unit, name in named if with_layout(snapshot, unit, [name])]


def matrix_page(snapshot: Snapshot, fact: OpcodeFact, cpu: str = "", mode: str = "") -> MatrixPage:
    shapes = _shapes(snapshot, fact)
    if not shapes:
        raise NotFoundError(
            f"webref has no checked matrix layout of {fact.name}; it draws the dense MFMA and WMMA "
            "instructions of gfx908, gfx90a, gfx942, GFX11 and GFX12",
            fact.name,
        )
    groups = defaultdict(list)
    for name in shapes:
        groups[architecture_of(name)].append(name)
    choices = [
        Choice(each.name, _typical(names), f"wave{lanes}")
        for each, names in groups.items()
        if each
        for lanes in each.lanes
    ]
    cpu, mode = cpu.strip().lower() or _typical(list(groups.values())[-1]), mode.strip().lower()
    if cpu not in shapes or not (architecture := architecture_of(cpu)):
        asked = f"{fact.name} on {cpu[:_LONGEST_QUOTED]!r}"
        raise BadInputError(f"webref has no checked layout of {asked}; choose from {', '.join(shapes)}")
    modes = {f"wave{lanes}": lanes for lanes in architecture.lanes}
    if (mode := mode or next(iter(modes))) not in modes:
        raise BadInputError(f"{cpu} has no mode {mode[:_LONGEST_QUOTED]!r}; choose from {', '.join(modes)}")
    spelling, shape = shapes[cpu]
    layouts = architecture.layouts(shape, modes[mode])
    return MatrixPage(
        unit=fact.unit,
        name=fact.name,
        cpu=cpu,
        mode=mode,
        architecture=architecture.name,
        spelling=spelling,
        processors=groups[architecture],
        choices=choices,
        m=shape.m,
        n=shape.n,
        k=shape.k,
        blocks=shape.blocks,
        operands={name: list(layout.elements()) for name, layout in layouts.items()},
        formulas={name: layout.formula(*_INDICES[name]) for name, layout in layouts.items()},
    )


def _typical(processors: list[str]) -> str:
    return next((name for name in processors if name.endswith(("00", "42"))), processors[0])


def _shapes(snapshot: Snapshot, fact: OpcodeFact) -> dict[str, tuple[str, Shape]]:
    """By processor, what the mnemonic stands for there. gfx940 renamed all, and reuses old names."""
    target = target_of(snapshot, fact.unit)

    def printed(records: Iterable[str]) -> dict[str, str | None]:
        forms = (form for form in map(target.forms.__getitem__, records) if form.kind == "real")
        return {cpu: form.mnemonic for form in forms for cpu in target.gate(form).processors}

    aliases = {cpu: a.target for a in fact.aliases if a.mnemonic == fact.name for cpu in a.processors}
    own = {cpu: name for cpu, name in printed(fact.records).items() if name == fact.name}
    spellings = printed(fact.kin + fact.records) | aliases | own
    return {
        cpu: (spelling, shape)
        for cpu in target.processors
        if architecture_of(cpu) and (spelling := spellings.get(cpu)) and (shape := shape_of(spelling))
    }
