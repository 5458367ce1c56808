"""Reads one file's names in order, and finds what each means."""

import re
from bisect import bisect_right
from collections import defaultdict

from webref.cpp.declarations import Declaration, FileDeclarations
from webref.cpp.expressions import Expressions, argument_count
from webref.cpp.lexer import WORD_STYLES
from webref.cpp.program import Entity, Program
from webref.model.source.symbols import FileAnalysis, Highlight, Occurrence, Role, Symbol, unknown_key

_TOKEN = re.compile(
    r"(?:(::|\.|->)\s*(?:template\s+)?)?([^\W\d]\w*)(?=(\s*::)?)|\d(?:[\w.]|'\w|(?<=[eEpP])[-+])*"
)
_REGION_KINDS = frozenset({"namespace", "class", "enum", "function", "macro"})
_WORD_AT_END = re.compile(r"\w*\Z")
_MAX_CANDIDATES = 40  # more than these tell nothing
_MAX_NAME_LENGTH = 200


class Resolver:
    def __init__(self, program: Program, shared: frozenset[str], file: FileDeclarations) -> None:
        """`shared` holds the paths of the files that belong to no target."""
        self.analysis = FileAnalysis(file.source.path)
        self._program = program
        self._shared = shared
        self._file = file
        self._code = file.source.code
        self._view = program.views[file.source.path]
        self._expressions = Expressions(program, self._code, self._view)
        self._declared = {declaration.offset: declaration for declaration in file.declarations}
        self._locals: dict[str, list[Entity]] = defaultdict(list)
        self._found: dict[tuple[Entity | None, str, bool], list[Entity]] = {}
        self._waiting = sorted(filter(_is_region, file.declarations), key=lambda d: (d.start, -d.end))[::-1]
        self._open: list[Declaration] = []
        self._scope: Entity | None = None
        self._scope_name = ""
        self._next_boundary = 0

    def read(self, start: int, end: int) -> None:
        """Takes stretches of code in order."""
        starts, highlights = self._file.source.line_starts, self.analysis.highlights
        declared_end = 0
        for token in _TOKEN.finditer(self._code, start, end):
            name = token[2]
            at = token.start(2) if name else token.start()
            if at < declared_end:
                continue
            line = bisect_right(starts, at)
            column = at - starts[line - 1] + 1
            if at >= self._next_boundary:
                self._cross_boundary(at)
            if name is None:
                highlights.append(Highlight(line, column, len(token[0]), "number"))
            elif declaration := self._declared.get(at):
                declared_end = declaration.name_end
                self._declare(declaration, line, column)
            elif style := WORD_STYLES.get(name):
                highlights.append(Highlight(line, column, len(name), style))
                if name == "this":
                    self._expressions.meanings[token.end()] = self._enclosing_class()
            elif at not in self._file.unused_names:
                keys, by_name = self._keys(token, name, at)
                found = Occurrence(line, column, len(name), "reference", keys, self._scope_name, by_name)
                self.analysis.occurrences.append(found)

    def _cross_boundary(self, at: int) -> None:
        while self._waiting and self._waiting[-1].start <= at:
            self._open.append(self._waiting.pop())
        while self._open and self._open[-1].end <= at:
            self._open.pop()
        self._scope = self._program.entities[self._open[-1]] if self._open else None
        self._scope_name = short_name(self._scope) if self._scope and self._scope.kind != "namespace" else ""
        ends = [region.end for region in self._open[-1:]] + [region.start for region in self._waiting[-1:]]
        self._next_boundary = min(ends, default=len(self._code))

    def _declare(self, declaration: Declaration, line: int, column: int) -> None:
        source = self._file.source
        entity = self._program.entities.get(declaration) or self._local(declaration)
        is_special = entity.is_constructor or entity.name.startswith(("~", "operator"))
        self.analysis.symbols.append(
            Symbol(
                key=entity.key,
                name=entity.name,
                kind=entity.kind,
                line=line,
                column=column,
                first_line=source.position(declaration.start)[0],
                last_line=source.position(declaration.end - 1)[0],
                scope=entity.qualified_name.removesuffix(entity.name).removesuffix("::"),
                bases=(bases := self._program.base_keys(entity)),
                is_called_implicitly=is_special or (entity.kind == "method" and _overrides(entity, bases)),
            )
        )
        role: Role = "definition" if declaration.is_definition else "declaration"
        length = min(declaration.name_end, source.line_starts[line] - 1) - declaration.offset
        self.analysis.occurrences.append(
            Occurrence(line, column, length, role, (entity.key,), self._scope_name)
        )
        self._expressions.meanings[declaration.name_end] = [entity]

    def _local(self, declaration: Declaration) -> Entity:
        name, scope = declaration.name, self._scope
        qualified = f"{scope.qualified_name}::{name}" if scope else name
        key = f"{self._view.path}:{declaration.offset}"
        self._locals[name].append(Entity(key, declaration.kind, qualified, scope, declaration, self._view))
        return self._locals[name][-1]

    def _keys(self, token: re.Match[str], name: str, at: int) -> tuple[tuple[str, ...], bool]:
        """With a name that no file declares, the flag says that it cannot be a record's either."""
        operator, is_qualifier = token[1], token[3] is not None
        owner, by_name = "", False
        if operator is None or (operator == "." and self._code.endswith(".", 0, token.start())):
            found = self._unqualified(name, at, is_qualifier)
        elif operator == "::":
            found, owner = self._qualified(name, token.start())
        elif is_qualifier:
            found = self._unqualified(name, at, is_qualifier)
        else:
            found, owner, by_name = self._member(name, token)
        by_name = by_name or (bool(found) and not self._is_in_sight(found[0]))
        if len(found) > 1:
            found = _fitting(found, argument_count(self._code, token.end()))
        if not found or len(found) > _MAX_CANDIDATES:
            return (unknown_key(f"{owner}::{name}" if owner else name),), is_qualifier or operator in (
                ".",
                "->",
            )
        if not by_name:
            self._expressions.meanings[token.end()] = found
        return ((found[0].key,) if len(found) == 1 else tuple(entity.key for entity in found)), by_name

    def _is_in_sight(self, entity: Entity) -> bool:
        """A member was found through its class, and a local has no file but this."""
        is_member = entity.parent is not None and entity.parent.kind == "class"
        return is_member or entity.view is self._view or self._view.sees(entity)

    def _unqualified(self, name: str, at: int, is_qualifier: bool) -> list[Entity]:
        shadowing = self._locals.get(name)
        while shadowing and shadowing[-1].declaration.visible_until <= at:
            shadowing.pop()
        if (
            shadowing
            and at not in self._file.initialised_members
            and not (is_qualifier and shadowing[-1].declaration.type)
        ):
            return shadowing[-1:]
        key = (self._scope, name, is_qualifier)
        if key not in self._found:
            self._found[key] = self._program.find(name, self._scope, self._view, only_scopes=is_qualifier)
        return self._found[key]

    def _qualified(self, name: str, operator_at: int) -> tuple[list[Entity], str]:
        """The members of that name, and the qualifier as it is written."""
        end = self._expressions.name_end_before(self._expressions.end_before(operator_at))
        word = _WORD_AT_END.search(self._code[max(end - _MAX_NAME_LENGTH, 0) : end].rpartition(" ")[2])
        written = word[0] if word and word[0] not in WORD_STYLES else ""
        if not written:
            return self._program.find(name, None, self._view), ""
        if written == "std":  # what LLVM adds to it are only overloads and specializations
            return [], written
        scope = self._program.as_scope(self._expressions.meanings.get(end, []))
        return (self._program.member(scope, name, self._view) if scope else []), written

    def _member(self, name: str, token: re.Match[str]) -> tuple[list[Entity], str, bool]:
        """The members of that name, the class that was searched, and whether the name alone found them."""
        end = self._expressions.end_before(token.start())
        find = self._expressions.class_pointed_to if token[1] == "->" else self._expressions.class_of
        receiver = find(end, self._scope)
        if isinstance(receiver, Entity):
            return self._program.member(receiver, name, self._view), receiver.name, False
        if receiver:
            self._expressions.outside.add(token.end())
            return [], receiver, False
        found = self._program.members_named(name, self._view)
        if receiver is not None:  # code from outside knows no target's classes
            self._expressions.outside.add(token.end())
            found = [entity for entity in found if entity.view.path in self._shared]
        return found, "", True

    def _enclosing_class(self) -> list[Entity]:
        scope = self._scope
        while scope and scope.kind != "class":
            scope = scope.parent
        return [scope] if scope else []


def short_name(entity: Entity) -> str:
    """With its class, and without its namespaces."""
    is_in_namespace = entity.parent is not None and entity.parent.kind == "namespace"
    if is_in_namespace and entity.parent and not entity.declaration.qualifier:
        return entity.name
    return "::".join(entity.qualified_name.split("::")[-2:])


def _is_region(declaration: Declaration) -> bool:
    return declaration.kind in _REGION_KINDS and (
        declaration.is_definition or declaration.kind == "namespace"
    )


def _overrides(method: Entity, bases: tuple[str, ...]) -> bool:
    """A virtual method of a class with bases may override one that is outside the indexed files."""
    return bool(
        bases or (method.declaration.is_virtual and method.parent and method.parent.declaration.bases)
    )


def _fitting(candidates: list[Entity], count: int | None) -> list[Entity]:
    """The overloads that take so many arguments."""
    if count is None:
        return candidates
    signatures = ((entity, entity.declaration.signature) for entity in candidates)
    return [entity for entity, own in signatures if not own or own.fewest <= count <= own.most] or candidates
