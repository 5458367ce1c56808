"""What the two legalizers do with an operation: GlobalISel's verdicts, and SelectionDAG's statements."""

import re
from textwrap import indent
from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.places import Place

Outcome: TypeAlias = Literal["legal", "rewritten", "fails"]

# The name of the `Actions` that a loop over all opcodes sets.
EVERY_NODE = "*"

# LLVM's artifacts. They only fit values to the new types, and in a real function cancel their neighbours'.
ARTIFACTS = {"G_TRUNC", "G_ZEXT", "G_ANYEXT", "G_SEXT", "G_EXTRACT"}
ARTIFACTS |= {"G_MERGE_VALUES", "G_UNMERGE_VALUES", "G_CONCAT_VECTORS", "G_BUILD_VECTOR"}


class Step(Struct, frozen=True, array_like=True, gc=False):
    """Instructions of one opcode and type, in what the legalizer left."""

    opcode: str
    types: str  # the distinct ones, such as "s32, s1"
    count: int = 1


class Verdict(Struct, frozen=True, omit_defaults=True):
    outcome: Outcome
    becomes: tuple[Step, ...] = ()
    calls: tuple[str, ...] = ()  # library functions
    error: str = ""  # of one that fails, in llc's words

    @property
    def stuck_at(self) -> str:
        """The opcode that could not be legalized, which may be one that the legalizer made."""
        return next(iter(re.findall(r"\bG_\w+", self.error)), "")


class Trial(Struct, frozen=True):
    """One instruction that the legalizer was given, with operands of which nothing is known."""

    types: tuple[str, ...]  # by type index, spelled as in MIR
    memory: str  # the type that it loads or stores, where that is narrower than its value's
    body: str  # the lines of MIR
    verdicts: tuple[Verdict, ...]  # the distinct ones
    chosen: tuple[int | None, ...]  # each processor's verdict; None where llc gave none


class Legality(Fact, kw_only=True):
    """A generic opcode, the fact's name, by types and processors."""

    kind: ClassVar[str] = "legality"
    trials: tuple[Trial, ...]


class Legalizer(Fact, kw_only=True):
    """How a unit's legalizer was asked. Its name is empty."""

    kind: ClassVar[str] = "legalizer"
    version: str  # of llc
    arguments: dict[str, tuple[str, ...]]  # by processor; empty where llc has no GlobalISel for the unit


class Action(Struct, frozen=True):
    """A call of `setOperationAction` or of one of its kin."""

    place: Place
    function: str
    call: str  # on one line, with long lists of other nodes cut
    within: tuple[str, ...]  # the heads of the conditions, loops and lambdas around it, the outermost first


class Actions(Fact, kw_only=True):
    """The statements that name a node, such as ISD::CTPOP: the defaults first, and then by file and line."""

    kind: ClassVar[str] = "actions"
    statements: tuple[Action, ...]


def mir_function(name: str, body: str) -> str:
    """What llc is given for a trial."""
    return f"---\nname: {name}\nbody: |\n  bb.0:\n{indent(body, '    ')}\n...\n"
