"""The patterns that select a SelectionDAG node, as needed to understand "Cannot select"."""

from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.places import Place


class NodeChoice(Struct, frozen=True):
    """The patterns that give one opcode for one type."""

    type: str  # of the result, else of the first operand that is no address; or empty
    record: str  # the first instruction that they produce
    mnemonic: str | None
    processors: tuple[str, ...]  # those that neither their predicates nor the instruction's rule out
    is_undecided: bool  # some of those predicates are C++ that webref cannot evaluate
    place: Place


class NodePatterns(Fact, kw_only=True):
    """Named by an SDNode's record. It has only the patterns that match the node by itself."""

    kind: ClassVar[str] = "node patterns"
    choices: tuple[NodeChoice, ...]
