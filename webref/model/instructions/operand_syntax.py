"""An instruction's syntax in each generation, and its operands' texts, quoted from LLVM's docs."""

from typing import ClassVar, NamedTuple

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.markup import sanitise
from webref.model.places import Place


class SyntaxLine(Struct, gc=False):
    generation: str
    encoding: str  # the heading that it stands under
    pieces: list[tuple[str, str]]  # each with the name of its OperandNote, or none
    place: Place

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)


class OpcodeSyntax(Fact, kw_only=True):
    """Named by the mnemonic."""

    kind: ClassVar[str] = "opcode syntax"
    lines: list[SyntaxLine]  # the newest generation first


class OperandNote(Fact, kw_only=True):
    """Named by the label that the syntax lines refer to."""

    kind: ClassVar[str] = "operand note"
    title: str
    html: str  # safe to put in a page
    place: Place

    def __post_init__(self) -> None:
        sanitise(self, "html")


class LabelledText(NamedTuple):
    """A section of LLVM's docs, in reStructuredText."""

    label: str
    title: str
    body: str
    place: Place
