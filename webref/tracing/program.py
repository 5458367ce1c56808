"""A unit's statements, by name and by place."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from webref.model.places import Place, Step
from webref.parsing import syntax
from webref.parsing.unit_syntax import Inclusion


@dataclass(frozen=True, eq=False)
class Located:
    """A statement, with the blocks around it, outermost first. An outer one can be in an including file."""

    statement: syntax.Statement
    source: Inclusion
    enclosing: tuple["Located", ...]

    @property
    def multiclass_depth(self) -> int:
        """How many of the blocks are a multiclass and what is around that."""
        depths = (
            at + 1
            for at, block in enumerate(self.enclosing)
            if isinstance(block.statement, syntax.Multiclass)
        )
        return next(depths, 0)


@dataclass(frozen=True, eq=False)
class Route:
    """How a statement inherits: through `parent`, to a class, and from there on through `onward`."""

    parent: syntax.ClassRef
    base: Located
    onward: "Route | None"
    earlier: Container[str]  # the fields that `parent`'s arguments can name: those of the parents before it


@dataclass(frozen=True, eq=False)
class Write:
    """A declaration or a `let`. Without a route, it is the statement's own."""

    statement: syntax.Declaration | syntax.Let
    route: Route | None = None
    # For a `let ... in`, the block, and the statement in it that takes the value.
    block: tuple[Located, Located] | None = None


Writes: TypeAlias = dict[str, tuple[Write, ...]]

_STEP_KINDS: dict[type, Literal["def", "defm", "multiclass"]] = {
    syntax.Def: "def",
    syntax.Defm: "defm",
    syntax.Multiclass: "multiclass",
}


class Program:
    def __init__(self, root: Inclusion) -> None:
        self.files: dict[str, list[syntax.ParsedFile]] = {}  # each time that it is read
        for part in root.inclusions():
            self.files.setdefault(part.path, []).append(part.file)
        self.includes: dict[str, list[Place]] = defaultdict(list)  # by the included file
        self.classes: dict[str, Located] = {}
        self.multiclasses: dict[str, Located] = {}
        self.variables: dict[str, Located] = {}
        self.sets: dict[str, list[Located]] = defaultdict(list)  # each `defset`'s defs and defms
        self.types: dict[str, syntax.Type] = {}
        self.at: dict[Place, list[Located]] = defaultdict(list)
        self._writes: dict[Located, Writes] = {}
        self._held: dict[Located, list[Located]] = defaultdict(list)  # each multiclass's defs and defms
        blocks: dict[int, Located] = {}
        for source, statement, enclosing in root.walk():
            located = Located(statement, source, tuple(blocks[id(block)] for block in enclosing))
            blocks[id(statement)] = located
            self._add(located)

    def writes(self, located: Located) -> Writes:
        """For each field of a class, a def or a defm, its assignments in tblgen's order."""
        if located not in self._writes:
            found: Writes = {}
            for name, write in self._assignments(located):
                found[name] = (
                    (write,)
                    if isinstance(write.statement, syntax.Declaration)
                    else (*found.get(name, ()), write)
                )
            self._writes[located] = found
        return self._writes[located]

    def parents(self, located: Located) -> tuple[tuple[syntax.ClassRef, ...], tuple[syntax.ClassRef, ...]]:
        """Its multiclasses, and its classes. A defm has the ones and then the others."""
        parents: tuple[syntax.ClassRef, ...] = getattr(located.statement, "parents", ())
        if isinstance(located.statement, syntax.Defm):
            count = next(
                (at for at, each in enumerate(parents) if at and each.name.text in self.classes), len(parents)
            )
        else:
            count = len(parents) if isinstance(located.statement, syntax.Multiclass) else 0
        return parents[:count], parents[count:]

    def ancestors(self, located: Located) -> set[str]:
        """The classes of the records that it makes."""
        own = {located.statement.name.text} if isinstance(located.statement, syntax.Class) else set()
        return own.union(*(self.ancestors(self.classes[each.name.text]) for each in self.parents(located)[1]))

    def chains(self, located: Located) -> Iterator[tuple[Step, ...]]:
        """Each way from a def, a defm or a multiclass to a def, without the statement's own step."""
        if isinstance(located.statement, syntax.Def):
            yield ()
        for parent in self.parents(located)[0]:
            holder = self.multiclasses[parent.name.text]
            for inner in (holder, *self._held[holder]):
                kind = _STEP_KINDS[type(inner.statement)]
                step = Step(kind, inner.source.path, inner.statement.line)
                yield from ((step, *rest) for rest in self.chains(inner))

    def _assignments(self, located: Located) -> Iterator[tuple[str, Write]]:
        earlier: frozenset[str] = frozenset()
        for parent in self.parents(located)[1]:
            base, routes = self.classes[parent.name.text], {}
            for name, writes in self.writes(base).items():
                for write in writes:
                    if write.route not in routes:
                        routes[write.route] = Route(parent, base, write.route, earlier)
                    yield name, Write(write.statement, routes[write.route], write.block)
            earlier = earlier.union(self.writes(base))
        for block in located.enclosing:
            if isinstance(block.statement, syntax.LetIn):
                yield from (
                    (let.name.text, Write(let, None, (block, located))) for let in block.statement.lets
                )
        body: Iterable[syntax.Statement] = getattr(located.statement, "body", ())
        yield from (
            (each.name.text, Write(each))
            for each in body
            if isinstance(each, syntax.Declaration | syntax.Let)
        )

    def _add(self, located: Located) -> None:
        statement, around = located.statement, [block.statement for block in located.enclosing]
        if isinstance(statement, syntax.Class):
            self.classes[statement.name.text] = located
        elif isinstance(statement, syntax.Multiclass):
            self.multiclasses[statement.name.text] = located
        elif isinstance(statement, syntax.Include) and (child := located.source.included_by(statement)):
            self.includes[child.path].append(Place(located.source.path, statement.line))
        elif isinstance(statement, syntax.Deftype):
            self.types[statement.name.text] = statement.type
        elif isinstance(statement, syntax.Defvar) and all(isinstance(b, syntax.Defset) for b in around):
            self.variables[statement.name.text] = located
        if isinstance(statement, syntax.Def | syntax.Defm | syntax.Multiclass):
            self.at[Place(located.source.path, statement.line)].append(located)
            if depth := located.multiclass_depth:
                self._held[located.enclosing[depth - 1]].append(located)
            for block in around:
                if isinstance(block, syntax.Defset) and not located.multiclass_depth:
                    self.sets[block.name.text].append(located)
