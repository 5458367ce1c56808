"""The layout of one matrix instruction on one GPU."""

from collections.abc import Collection

from webref.model.errors import BadInputError, NotFoundError
from webref.model.instructions.instruction import OpcodeFact
from webref.queries.matrices.amd import architecture_of
from webref.queries.matrices.layout import Element
from webref.queries.matrices.links import Choice, choices_for, spellings
from webref.queries.matrices.shapes import FORMATS, shape_of
from webref.queries.page import EntryPage
from webref.store.snapshot import Snapshot

INDICES = {"A": ("i", "k"), "B": ("k", "j"), "C": ("i", "j"), "D": ("i", "j"), "K": ("i", "k")}
_LONGEST_QUOTED = 80


class MatrixPage(EntryPage, kw_only=True):
    cpu: str
    mode: str
    format: str  # of A and B; empty where the mnemonic fixes it
    architecture: str
    stated_by: str
    spelling: str  # the processor's own mnemonic
    processors: list[str]  # those with this layout
    undrawn: list[str]  # the processors that have the instruction, and no known layout
    choices: list[Choice]
    formats: list[str]
    m: int
    n: int
    k: int
    blocks: int
    is_sparse: bool
    operands: dict[str, list[Element]]
    formulas: dict[str, str]
    groups: dict[str, int]  # by operand, how many neighbours in a row share one place

    def grids(self, operand: str) -> list[list[list[list[Element]]]]:
        """By block, row and group of columns, each group's first element with its copies."""
        last, group = self.operands[operand][-1], self.groups[operand]
        grids: list[list[list[list[Element]]]] = [
            [[[] for _ in range(last.column // group + 1)] for _ in range(last.row + 1)]
            for _ in range(self.blocks)
        ]
        for element in self.operands[operand]:
            if element.column % group == 0:
                grids[element.block][element.row][element.column // group].append(element)
        return grids


def matrix_page(
    snapshot: Snapshot, fact: OpcodeFact, cpu: str = "", mode: str = "", element_format: str = ""
) -> MatrixPage:
    spelled = spellings(snapshot, fact)
    choices = choices_for(spelled)
    if not choices:
        reason = (
            "neither AMD's calculator nor its manuals state one" if spelled else "it multiplies no matrices"
        )
        raise NotFoundError(f"webref has no checked matrix layout of {fact.name}: {reason}", fact.name)
    drawn = [name for name in spelled if architecture_of(name, spelled[name])]
    cpu = _chosen(cpu or choices[-1].cpu, drawn, f"webref has no checked layout of {fact.name} on")
    modes = {each.mode: each for each in choices if cpu in each.processors}
    mode = _chosen(mode, modes, f"{cpu} has no mode")
    element_format = _chosen(element_format, FORMATS, "there is no format")
    architecture, shape = architecture_of(cpu, spelled[cpu]), shape_of(spelled[cpu], element_format)
    assert architecture
    assert shape
    layouts = architecture.layouts(shape, int(mode.removeprefix("wave")))
    return MatrixPage(
        unit=fact.unit,
        name=fact.name,
        cpu=cpu,
        mode=mode,
        format=element_format if shape.is_mixed else "",
        architecture=architecture.name,
        stated_by=architecture.stated_by,
        spelling=spelled[cpu],
        processors=list(modes[mode].processors),
        undrawn=[name for name in spelled if name not in drawn],
        choices=choices,
        formats=list(FORMATS) if shape.is_mixed else [],
        m=shape.m,
        n=shape.n,
        k=shape.k,
        blocks=shape.blocks,
        is_sparse=shape.is_sparse,
        operands={name: list(layout.elements()) for name, layout in layouts.items()},
        formulas={name: layout.formula(*INDICES[name]) for name, layout in layouts.items()},
        groups={name: layout.group for name, layout in layouts.items()},
    )


def _chosen(asked: str, offered: Collection[str], refusal: str) -> str:
    """By default the first that is offered."""
    chosen = asked.strip().lower() or next(iter(offered))
    if chosen not in offered:
        raise BadInputError(f"{refusal} {chosen[:_LONGEST_QUOTED]!r}; choose from {', '.join(offered)}")
    return chosen
