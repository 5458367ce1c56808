"""The nodes of SelectionDAG and the generic opcodes of GlobalISel."""

from typing import ClassVar, Literal

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.intrinsics.intrinsic import Passage, Quote
from webref.model.places import Place


class NodeOperand(Struct, frozen=True):
    """A result or an operand. A DAG node's are named by their positions."""

    name: str
    is_result: bool
    type: str  # in words, or as a generic opcode states it; empty where any will do


class Lead(Struct, frozen=True):
    """An IR instruction or an intrinsic, and the line where it becomes the node."""

    kind: Literal["ir", "intrinsic"]
    name: str
    place: Place


class NodeFact(Fact, kw_only=True):
    kind: ClassVar[str] = "node"
    enumerator: str  # such as ISD::CTPOP or TargetOpcode::G_CTPOP
    is_generic: bool  # an opcode of GlobalISel
    record: str | None  # None for a DAG node that no record stands for. It is then named by its enumerator
    place: Place
    comment: Quote | None
    manual: Passage | None
    operands: tuple[NodeOperand, ...]
    is_variadic: bool
    properties: tuple[str, ...]
    equivalents: tuple[str, ...]  # in the other selector
    other_records: tuple[str, ...]  # of the same enumerator
    leads: tuple[Lead, ...]


class CodeUse(Struct, frozen=True, gc=False):
    function: str
    place: Place  # of its first line that names the node in this way


class NodeCode(Fact, kw_only=True):
    """The C++ that deals with a node, whose enumerator is the name. The target's own comes first."""

    kind: ClassVar[str] = "node-code"
    makes: tuple[CodeUse, ...]
    lowers: tuple[CodeUse, ...]  # also legalizes and selects
    combines: tuple[CodeUse, ...]


class Fragment(Struct, frozen=True, array_like=True, gc=False):
    operands: tuple[str, ...]
    alternatives: tuple[str, ...]  # dags, as the record states them
    has_condition: bool


class Fragments(Fact, kw_only=True):
    """A unit's PatFrags, so that a search by shape can use them. Its name is empty."""

    kind: ClassVar[str] = "fragments"
    by_name: dict[str, Fragment]
