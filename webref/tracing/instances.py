"""Scopes and records, whose values are worked out only when asked for."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from webref.parsing import syntax
from webref.parsing.unit_syntax import Inclusion
from webref.tracing.program import Route, Writes
from webref.tracing.values import NO_EDITS, Edits, RecordValue, Traced

# Works its value out when it is first called.
Lazy: TypeAlias = Callable[[], Traced]


@dataclass(eq=False)
class Scope:
    source: Inclusion
    outer: "Scope | None" = None
    names: dict[str, Lazy | Traced] = field(default_factory=dict)
    record: "Instance | None" = None
    fields: Container[str] = ()  # the record's that can be named here
    edits: Edits = NO_EDITS  # of the choices that led here
    variables: dict[str, tuple[int, Lazy]] = field(default_factory=dict)  # each counts from an offset on


@dataclass(eq=False)
class Layer:
    """What one statement does to a record: its def, or a defm around that."""

    writes: Writes
    scopes: dict[Route | None, Scope]  # of its own body, and of each class that it inherits
    inherited: dict[tuple[Scope, int], Scope] = field(
        default_factory=dict
    )  # by the heir, and its parent's offset


@dataclass(eq=False)
class Instance(RecordValue):
    """A record. A named one is traced to its statements only when one of its fields is needed."""

    layers: list[Layer] | None = None
    existence: Edits = NO_EDITS  # that decide whether it is made, and its name
    fields: dict[str, Traced] = field(default_factory=dict)
    running: set[tuple[str, int | None]] = field(default_factory=set)


def variables(body: Iterable[syntax.Statement]) -> Iterable[syntax.Defvar]:
    return (statement for statement in body if isinstance(statement, syntax.Defvar))
