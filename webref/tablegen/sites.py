"""The statements that take part in making records, each with what it does to their fields."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from webref.model.places import Place, Step
from webref.parsing import syntax
from webref.parsing.lexer import COMMENT, tokenize
from webref.parsing.unit_syntax import Inclusion


@dataclass(frozen=True, slots=True)
class Copy:
    """The value `holder.field`. Copies in one scope from the same holder share a `probe` number."""

    probe: int
    holder: str  # source text, on one line
    field: str


@dataclass(frozen=True, slots=True, eq=False)
class Assignment:
    """A declaration or a `let`."""

    name: str
    place: Place
    has_value: bool = True
    bits: tuple[tuple[int, int], ...] | None = ()  # lowest and highest; None where they are not literals
    copy: Copy | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    """A class, multiclass, def or defm. It applies its `classes`, and then its `assignments`, in order."""

    number: int
    inclusion: Inclusion
    statement: syntax.Class | syntax.Multiclass | syntax.Def | syntax.Defm
    step: Step
    in_multiclass: bool
    multiclasses: tuple[syntax.ClassRef, ...]
    classes: tuple["Site", ...]
    assignments: tuple[Assignment, ...]


class Sites:
    """All of a unit's sites, numbered in the order that tblgen reads them."""

    def __init__(self, root: Inclusion) -> None:
        self.all: list[Site] = []
        self.classes: dict[str, Site] = {}
        self._outer_lets: dict[int, tuple[Assignment, ...]] = {}  # by the id of the `let ... in`
        self._probe_count = 0
        for inclusion, statement, enclosing in root.walk():
            if isinstance(statement, syntax.LetIn):
                self._outer_lets[id(statement)] = tuple(self._assignments(inclusion, statement.lets))
            elif isinstance(statement, syntax.Class | syntax.Multiclass | syntax.Def | syntax.Defm):
                self._add(inclusion, statement, enclosing)

    def _add(
        self,
        inclusion: Inclusion,
        statement: syntax.Class | syntax.Multiclass | syntax.Def | syntax.Defm,
        enclosing: syntax.Block,
    ) -> None:
        kind: Literal["defm", "multiclass", "def"] = "def"
        assignments = [
            let
            for outer in enclosing
            if isinstance(outer, syntax.LetIn)
            for let in self._outer_lets[id(outer)]
        ]
        multiclass_count = 0
        if isinstance(statement, syntax.Multiclass):
            # An outer `let` reaches the statements in its body, but not those that it inherits.
            kind, multiclass_count, assignments = "multiclass", len(statement.parents), []
        elif isinstance(statement, syntax.Defm):
            kind, multiclass_count = "defm", self._multiclass_count(statement)
        else:
            assignments += self._assignments(inclusion, statement.body)
        class_names = (parent.name.text for parent in statement.parents[multiclass_count:])
        site = Site(
            number=len(self.all),
            inclusion=inclusion,
            statement=statement,
            step=Step(kind, inclusion.path, statement.line, statement.last_line),
            in_multiclass=any(isinstance(outer, syntax.Multiclass) for outer in enclosing),
            multiclasses=statement.parents[:multiclass_count],
            classes=tuple(self.classes[name] for name in class_names if name in self.classes),
            assignments=tuple(assignments),
        )
        self.all.append(site)
        if isinstance(statement, syntax.Class):
            self.classes[statement.name.text] = site

    def _multiclass_count(self, defm: syntax.Defm) -> int:
        """The first parent is a multiclass. The classes start at the next one that names a class."""
        names = [parent.name.text for parent in defm.parents]
        return next((at for at in range(1, len(names)) if names[at] in self.classes), len(names))

    def _assignments(
        self, inclusion: Inclusion, statements: Iterable[syntax.Statement]
    ) -> Iterator[Assignment]:
        probes: dict[str, int] = {}
        for statement in statements:
            if not isinstance(statement, syntax.Let | syntax.Declaration):
                continue
            name, value = statement.name, statement.value
            is_partial = isinstance(statement, syntax.Let) and bool(statement.bits or statement.mode)
            yield Assignment(
                name.text,
                Place(inclusion.path, name.line),
                has_value=value is not None,
                bits=_literal_ranges(statement.bits) if isinstance(statement, syntax.Let) else (),
                copy=None if is_partial else self._copy(inclusion.file, value, probes),
            )

    def _copy(
        self, file: syntax.ParsedFile, value: syntax.Value | None, probes: dict[str, int]
    ) -> Copy | None:
        if not isinstance(value, syntax.FieldAccess) or _makes_record(value.base):
            return None
        holder = file.source(value.base)
        if "\n" in holder:
            holder = " ".join(token.text for token in tokenize(holder) if token.kind != COMMENT)
        if "\n" in holder:
            return None
        if holder not in probes:
            probes[holder] = self._probe_count
            self._probe_count += 1
        return Copy(probes[holder], holder, value.field.text)


def _makes_record(node: object) -> bool:
    """`getAsm<x>.ret` is a function's result, not a copy: the line that calls it is what set the field."""
    if isinstance(node, syntax.ClassRef):
        return True
    if isinstance(node, syntax.Node | syntax.Range):
        return any(_makes_record(getattr(node, name)) for name in node.__struct_fields__)
    return isinstance(node, tuple) and any(map(_makes_record, node))


def _literal_ranges(ranges: tuple[syntax.Range, ...]) -> tuple[tuple[int, int], ...] | None:
    found = []
    for piece in ranges:
        first, last = piece.first, piece.last or piece.first
        if not isinstance(first, syntax.Integer) or not isinstance(last, syntax.Integer):
            return None
        found.append((min(first.value, last.value), max(first.value, last.value)))
    return tuple(found)
