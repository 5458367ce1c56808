"""Lists of patterns that cut across their roots. Each names the roots that hold its patterns."""

from typing import ClassVar

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.selection.patterns import Pattern


class ProducingPatterns(Fact, kw_only=True):
    """The patterns that produce an opcode, whose mnemonic is the name."""

    kind: ClassVar[str] = "producing-patterns"
    total: int
    plainest: tuple[Pattern, ...]  # a few, of different families
    roots: tuple[str, ...]


class SkipReason(Struct, frozen=True):
    reason: str
    group: str  # the reason without the node or the operand that it names
    count: int
    roots: tuple[str, ...]


class SkippedPatterns(Fact, kw_only=True):
    """Why GlobalISel does not import some of a unit's patterns. Its name is empty."""

    kind: ClassVar[str] = "skipped-patterns"
    total: int  # of all patterns, the imported ones too
    reasons: tuple[SkipReason, ...]  # by group, the commonest first
