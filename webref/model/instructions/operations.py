"""What an opcode computes, as formulas read from selection patterns."""

from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.places import Place

Role: TypeAlias = Literal["text", "operand", "record", "intrinsic"]


class Term(Struct, frozen=True, gc=False):
    """A piece of a formula's text."""

    text: str
    role: Role = "text"
    record: str = ""  # the definition of a node, a fragment or a transform
    reference: str = ""  # the IR instruction or the intrinsic that LangRef describes it under


class Formula(Struct, frozen=True):
    terms: tuple[Term, ...]
    given: tuple[Term, ...]  # what the pattern fixes or limits
    types: tuple[str, ...]  # each is one way to type its operands
    has_more_types: bool
    instruction: str  # a record that it is selected to
    place: Place  # of the pattern
    predicates: tuple[str, ...] = ()  # that its patterns need, and the instruction does not
    processors: tuple[str, ...] = ()  # those that it holds on, where the opcode is also on others
    is_use: bool = False  # a special case or a special form, and no definition

    @property
    def typing(self) -> str:
        return " | ".join(self.types + ("…",) * self.has_more_types)

    def __str__(self) -> str:
        return self.text()

    def text(self, scope: str = "") -> str:
        """`scope` says which processors or which form it is for."""
        formula, given = ("".join(term.text for term in terms) for terms in (self.terms, self.given))
        clauses = {"where": given, ":": self.typing if self.types else "", "if": ", ".join(self.predicates)}
        stated = (f"{word} {text}" for word, text in clauses.items() if text)
        return " ".join(filter(None, (formula, *stated, scope)))


class Operation(Fact, kw_only=True):
    """An opcode's formulas, the most general first. The empty name marks a unit whose patterns were read."""

    kind: ClassVar[str] = "operation"
    formulas: tuple[Formula, ...] = ()
    states_conditions: bool = False  # on that mark; the formulas of older snapshots omit some
