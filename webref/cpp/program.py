"""The entities that a set of files declares, and C++'s rules for finding one by name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Self

from webref.cpp.declarations import Declaration, FileDeclarations
from webref.cpp.declarators import without_arguments
from webref.model.source.symbols import SymbolKind, unknown_key

SCOPE_KINDS = frozenset({"namespace", "class", "enum", "type"})
_SOURCE_SUFFIXES = (".cpp", ".cc", ".c")
_MACROS = "#"
_MAX_DEPTH = 24  # of aliases, which broken code can make circular, and of bases
# llvm-tblgen writes these classes, each derived from the `Target` class of the same ending.
_GENERATED_BASE = re.compile(r"\w+Gen(InstrInfo|RegisterInfo|SubtargetInfo)")


@dataclass(eq=False, slots=True)
class View:
    """What one file adds to a look-up."""

    path: str
    template_parameters: frozenset[str]
    namespaces: list["Entity"] = field(default_factory=list)  # of its `using namespace`s
    included: set[str] | None = None  # the files whose declarations it sees; None for all

    def sees(self, entity: "Entity") -> bool:
        if entity.is_private:
            return entity.view is self
        if self.included is None or entity.kind == "namespace":
            return True
        return not self.included.isdisjoint(entity.declared_in)


@dataclass(eq=False, slots=True)
class Entity:
    key: str
    kind: SymbolKind
    qualified_name: str
    parent: "Entity | None"
    declaration: Declaration  # the first; of a class, its definition
    view: View  # of that declaration's file
    is_private: bool = False  # to that file
    is_defined: bool = False
    declared_in: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.declaration.name

    @property
    def is_constructor(self) -> bool:
        return self.kind == "method" and self.parent is not None and self.parent.name == self.name


class Program:
    """One target's files, which see the shared files but no other target's."""

    def __init__(self) -> None:
        self.entities: dict[Declaration, Entity] = {}
        self.views: dict[str, View] = {}
        self._members: dict[tuple[str, str], list[Entity]] = defaultdict(list)  # by scope and name
        self._by_signature: dict[tuple[str, str, str], list[Entity]] = defaultdict(list)
        self._class_members: dict[str, list[Entity]] = defaultdict(list)
        self._used_by_headers: dict[str, list[str]] = {}  # the namespaces that each opens for everyone
        self._bases: dict[Entity, list[Entity]] = {}

    def extended(self) -> Self:
        program = type(self)()
        program._members.update((key, found[:]) for key, found in self._members.items())
        program._by_signature.update((key, found[:]) for key, found in self._by_signature.items())
        program._class_members.update((key, found[:]) for key, found in self._class_members.items())
        program._used_by_headers = dict(self._used_by_headers)
        return program

    def add(self, files: list[FileDeclarations], seen_from: Callable[[str], set[str]] | None = None) -> None:
        """Headers come first, so that a definition finds its declaration."""
        for file in files:
            used = [spelling for parent, spelling in file.used_namespaces if parent is None]
            if used and not file.source.path.endswith(_SOURCE_SUFFIXES):
                self._used_by_headers[file.source.path] = used
        for file in sorted(files, key=lambda file: file.source.path.endswith(_SOURCE_SUFFIXES)):
            path = file.source.path
            view = self.views[path] = View(path, frozenset(file.template_parameters))
            view.included = seen_from(path) if seen_from else None
            self._use_namespaces(file, view)
            for declaration in file.declarations:
                if not declaration.visible_until:
                    entity = self.entities[declaration] = self._declare(declaration, view)
                    if entity.kind == "namespace" and entity.declaration is declaration:
                        self._use_namespaces(file, view)
        for file in files:
            self._use_namespaces(file, self.views[file.source.path])
        self._bases.clear()

    def find(self, name: str, scope: Entity | None, view: View, *, only_scopes: bool = False) -> list[Entity]:
        """What an unqualified name means. What the file does not see is given only for want of better."""
        macros = [] if only_scopes else self._visible(_MACROS, name, view)
        if macros and view.sees(macros[0]):
            return macros
        unseen: list[Entity] = []
        for outer in (*_outwards(scope), None, *view.namespaces):
            found = self.member(outer, name, view)
            if only_scopes:
                found = [entity for entity in found if entity.kind in SCOPE_KINDS]
            if found and ((outer and outer.kind == "class") or view.sees(found[0])):
                return found
            unseen = unseen or found
        return unseen or macros

    def member(self, scope: Entity | None, name: str, view: View) -> list[Entity]:
        if scope is None:
            return self._visible("", name, view)
        for owner in self.lineage(scope) if scope.kind == "class" else (scope,):
            found = self._visible(owner.qualified_name, name, view)
            if found := [entity for entity in found if not entity.is_constructor]:
                return found
        return []

    def members_named(self, name: str, view: View) -> list[Entity]:
        """The fields and methods of any class."""
        return [entity for entity in self._class_members.get(name, ()) if view.sees(entity)]

    def find_scope(self, spelling: str, scope: Entity | None, view: View, depth: int = 0) -> Entity | None:
        """The class, enum or namespace that a name such as `a::B` means."""
        first, *rest = spelling.removeprefix("::").split("::")
        found = self.as_scope(self.find(first, scope, view, only_scopes=True), depth)
        for name in rest:
            found = found and self.as_scope(self.member(found, name, view), depth)
        return found

    def as_scope(self, entities: list[Entity], depth: int = 0) -> Entity | None:
        """Looks through aliases."""
        entity = next((entity for entity in entities if entity.kind in SCOPE_KINDS), None)
        if entity is None or entity.kind != "type":
            return entity
        meant = without_arguments(entity.declaration.type)
        return self.find_scope(meant, entity.parent, entity.view, depth + 1) if depth < _MAX_DEPTH else None

    def lineage(self, entity: Entity) -> list[Entity]:
        """A class and then its bases, the nearest first."""
        if entity not in self._bases:
            lineage = self._bases[entity] = [entity]
            for member in lineage:
                bases = filter(None, (self._base(member, name) for name in member.declaration.bases))
                lineage += [base for base in bases if base not in lineage and len(lineage) < _MAX_DEPTH]
        return self._bases[entity]

    def base_keys(self, entity: Entity) -> tuple[str, ...]:
        """Of a class's direct bases, or of the nearest methods that a method overrides."""
        if entity.kind == "method":
            return tuple(method.key for method in self._overridden(entity))
        bases = (
            (self.find_scope(name, entity.parent, entity.view), name) for name in entity.declaration.bases
        )
        return tuple(base.key if base else unknown_key(name) for base, name in bases)

    def _base(self, entity: Entity, spelling: str) -> Entity | None:
        found = self.find_scope(spelling, entity.parent, entity.view)
        if found is None and (generated := _GENERATED_BASE.fullmatch(spelling)):
            return self.find_scope(f"llvm::Target{generated[1]}", None, entity.view)
        return found

    def _overridden(self, method: Entity) -> list[Entity]:
        signature = method.declaration.signature
        if method.parent is None or signature is None:
            return []
        namesakes = [
            other
            for base in self.lineage(method.parent)[1:]
            for other in self._visible(base.qualified_name, method.name, method.view)
            if other.declaration.signature
        ]
        same = [other for other in namesakes if _types(other.declaration) == signature.types]
        if not same and method.declaration.is_virtual:  # a type is spelled otherwise
            same = [other for other in namesakes if _most(other.declaration) == signature.most][:2]
            same = same if len({_types(other.declaration) for other in same}) == 1 else []
        hidden = {base for other in same if other.parent for base in self.lineage(other.parent)[1:]}
        is_virtual = any(other.declaration.is_virtual for other in same)
        return [other for other in same if is_virtual and other.parent not in hidden]

    def _visible(self, scope: str, name: str, view: View) -> list[Entity]:
        found = self._members.get((scope, name))
        if not found:
            return []
        own = [entity for entity in found if entity.is_private and entity.view is view]
        shared = [entity for entity in found if not entity.is_private]
        if len(shared) > 1 or own:
            shared = list(filter(view.sees, shared)) or ([] if own else shared)
        return own + shared if own and own[0].kind == "function" else own or shared

    def _use_namespaces(self, file: FileDeclarations, view: View) -> None:
        view.namespaces = []
        seen = (path for path in self._used_by_headers if view.included is None or path in view.included)
        of_headers = {(None, spelling): None for path in seen for spelling in self._used_by_headers[path]}
        for parent, spelling in (*file.used_namespaces, *of_headers):
            found = self.find_scope(spelling, self.entities.get(parent) if parent else None, view)
            if found and found not in view.namespaces:
                view.namespaces.append(found)

    def _declare(self, declaration: Declaration, view: View) -> Entity:
        parent = self.entities[declaration.parent] if declaration.parent else None
        scope = parent.qualified_name if parent else ""
        if declaration.qualifier:
            owner = self.find_scope(declaration.qualifier, parent, view)
            written = "::".join(filter(None, (scope, declaration.qualifier)))
            parent, scope = (owner, owner.qualified_name) if owner else (parent, written)
        entity = self._earlier(declaration, scope, view) or self._create(declaration, parent, scope, view)
        if view.path not in entity.declared_in[-1:] and entity.kind != "namespace":
            entity.declared_in += (view.path,)
        if declaration.is_definition and not entity.is_defined:
            entity.is_defined = True
            if entity.kind in ("class", "enum"):
                entity.declaration, entity.view = declaration, view
        return entity

    def _earlier(self, declaration: Declaration, scope: str, view: View) -> Entity | None:
        """The entity that this declares again."""
        for entity in self._by_signature.get((scope, declaration.name, _types(declaration)), ()):
            is_own = entity.view is view
            is_rival = entity.is_defined and declaration.is_definition and not is_own
            may_be_shared = not (entity.is_private or declaration.is_internal or is_rival)
            if entity.declaration.kind == declaration.kind and (is_own or may_be_shared):
                return entity
        if not (declaration.qualifier and declaration.signature):
            return None
        waiting = [  # a type is spelled otherwise than in the class
            entity
            for entity in self._visible(scope, declaration.name, view)
            if not entity.is_defined and _most(entity.declaration) == declaration.signature.most
        ]
        return waiting[0] if len(waiting) == 1 else None

    def _create(self, declaration: Declaration, parent: Entity | None, scope: str, view: View) -> Entity:
        name, kind = declaration.name, declaration.kind
        is_member = parent is not None and parent.kind == "class"
        if is_member and kind in ("function", "variable"):
            kind = "method" if kind == "function" else "field"
        has_linkage = kind in ("namespace", "function", "method", "variable", "field")
        is_private = view.path.endswith(_SOURCE_SUFFIXES) and (declaration.is_internal or not has_linkage)
        qualified = f"{scope}::{name}" if scope else name
        entity = Entity(f"{view.path}:{declaration.offset}", kind, qualified, parent, declaration, view)
        entity.is_private = is_private or (parent is not None and parent.is_private)
        self._by_signature[scope, name, _types(declaration)].append(entity)
        self._members[_MACROS if kind == "macro" else scope, name].append(entity)
        if parent and kind == "enumerator" and parent.kind == "enum" and not parent.declaration.is_scoped:
            self._members[scope.rpartition("::")[0], name].append(entity)
        if kind in ("method", "field") and not entity.is_constructor:
            self._class_members[name].append(entity)
        return entity


def _outwards(scope: Entity | None) -> Iterator[Entity]:
    while scope:
        yield scope
        scope = scope.parent


def _types(declaration: Declaration) -> str:
    return declaration.signature.types if declaration.signature else ""


def _most(declaration: Declaration) -> int:
    return declaration.signature.most if declaration.signature else -1
