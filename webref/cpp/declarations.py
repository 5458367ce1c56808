"""Finds what one file declares, and where each declaration can be seen."""

import re
from dataclasses import dataclass, field
from functools import cache

import tree_sitter_cpp
from tree_sitter import Language, Node, Query, QueryCursor

from webref.cpp.declarators import (
    Declarator,
    ParameterList,
    parameters_of,
    read_declarator,
    read_signature,
    text_of,
    without_arguments,
)
from webref.cpp.lexer import Directive, Source
from webref.cpp.masking import block_ends, parsable
from webref.cpp.recovery import parsed_parts
from webref.model.source.symbols import SymbolKind

_CLASSES = ("class_specifier", "struct_specifier", "union_specifier")
_BLOCKS = ("compound_statement", "for_statement", "if_statement", "while_statement", "switch_statement")
_TYPED_VALUES = frozenset({"call_expression", "identifier", "field_expression", "pointer_expression"})
_WORD = re.compile(r"\w+")
_MACRO_HEAD = re.compile(r"\s*(\w+)(\([^)]*\))?")
_ENDS_STATEMENT = re.compile(r"\s*;")
_MAX_HEAD_LENGTH = 300
_MAX_SCOPE_DEPTH = 64  # deeper scopes add nothing to a name, so that names stay short


@dataclass(eq=False, slots=True)
class Declaration:
    kind: SymbolKind
    name: str
    offset: int  # of the name
    name_end: int
    start: int
    end: int
    parent: "Declaration | None"
    is_definition: bool = True
    qualifier: str = ""
    is_internal: bool = False  # static, or in a nameless namespace
    type: str = ""  # as written: of a variable, of a function's result, or what an alias stands for
    is_pointer: bool = False
    value_end: int = 0  # where the value ends that gives an `auto` its type
    visible_until: int = 0  # of a local, a parameter or a template's parameter
    signature: ParameterList | None = None
    is_virtual: bool = False
    is_scoped: bool = False  # an `enum class`
    bases: tuple[str, ...] = ()


@dataclass
class FileDeclarations:
    source: Source
    declarations: list[Declaration] = field(default_factory=list)  # each after its parent
    used_namespaces: list[tuple[Declaration | None, str]] = field(default_factory=list)
    template_parameters: set[str] = field(default_factory=set)
    unused_names: set[int] = field(default_factory=set)  # the offsets of prototypes' parameters
    initialised_members: set[int] = field(default_factory=set)  # the offsets of `x` in `: x(1)`


@dataclass(frozen=True, slots=True)
class _Frame:
    end: int
    owner: Declaration | None = None
    is_local: bool = False
    is_internal: bool = False


def read_declarations(source: Source) -> FileDeclarations:
    language, query = _grammar()
    code = parsable(source)
    ends = block_ends(code)
    roots = parsed_parts(language, code, ends)
    nodes = [node for root in roots for node in QueryCursor(query).captures(root).get("node", [])]
    reader = _Reader(source, ends)
    for node in sorted(nodes, key=lambda node: (node.start_byte, -node.end_byte)):
        reader.read(node)
    for directive in source.directives:
        if directive.word == "define":
            reader.macro(directive)
    return reader.found


@cache
def _grammar() -> tuple[Language, Query]:
    language = Language(tree_sitter_cpp.language())
    return language, Query(language, f"[{' '.join(f'({kind})' for kind in _READERS)}] @node")


class _Reader:
    """Takes nodes in the order of the text, with a stack of its own, so that no nesting is too deep."""

    def __init__(self, source: Source, ends: dict[int, int]) -> None:
        self._block_ends = ends
        self.found = FileDeclarations(source)
        self._code = source.code
        self._frames = [_Frame(len(source.code) + 1)]
        self._friend_end = 0

    def read(self, node: Node) -> None:
        while self._frames[-1].end <= node.start_byte:
            self._frames.pop()
        _READERS[node.type](self, node)

    def macro(self, directive: Directive) -> None:
        head = _MACRO_HEAD.match(self._code, directive.word_end, directive.end)
        if head is None:
            return
        macro = Declaration("macro", head[1], *head.span(1), directive.start, directive.end, None)
        self.found.declarations.append(macro)
        for word in _WORD.finditer(self._code, *head.span(2)) if head[2] else ():
            parameter = Declaration("parameter", word[0], *word.span(), *word.span(), macro)
            parameter.visible_until = directive.end
            self.found.declarations.append(parameter)

    def _add(self, kind: SymbolKind, name: Node, statement: Node, qualifier: str = "") -> Declaration:
        frame, (start, end) = self._frames[-1], name.byte_range
        if name.type == "operator_cast" and (rest := name.child_by_field_name("declarator")):
            end = rest.start_byte
        spelled = " ".join(self._code[start:end].split())
        start += spelled.startswith("~")
        found = Declaration(kind, spelled, start, end, *statement.byte_range, frame.owner)
        found.qualifier, found.is_internal = qualifier, frame.is_internal
        self.found.declarations.append(found)
        return found

    def _enter(
        self, node: Node, owner: Declaration | None, *, is_local: bool, is_internal: bool = False
    ) -> None:
        outer, body = self._frames[-1], node.child_by_field_name("body") if owner or is_internal else node
        end = min(self._block_ends.get((body or node).start_byte, node.end_byte), outer.end)
        if owner:
            owner.end = end
        owner = owner if len(self._frames) < _MAX_SCOPE_DEPTH else None
        self._frames.append(_Frame(end, owner or outer.owner, is_local, is_internal or outer.is_internal))

    def _block(self, node: Node) -> None:
        self._enter(node, None, is_local=True)

    def _namespace(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        if name is None:
            self._enter(node, None, is_local=False, is_internal=True)
            return
        for word in _WORD.finditer(self._code, *name.byte_range):
            found = Declaration(
                "namespace", word[0], *word.span(), *node.byte_range, self._frames[-1].owner, False
            )
            self.found.declarations.append(found)
            self._enter(node, found, is_local=False)

    def _class(self, node: Node) -> None:
        has_body = node.child_by_field_name("body") is not None
        named = read_declarator(node.child_by_field_name("name"), self._code)
        is_mention = not has_body and not _ENDS_STATEMENT.match(self._code, node.end_byte)
        if named is None and has_body and node.type in _CLASSES and self._frames[-1].is_local:
            self._enter(node, None, is_local=False)
        if named is None or is_mention:
            return
        found = self._add(
            "enum" if node.type == "enum_specifier" else "class", named.name, node, named.qualifier
        )
        found.is_definition = has_body
        found.is_scoped = len(self._code[node.start_byte : named.name.start_byte].split()) > 1
        found.bases = tuple(
            without_arguments(text_of(base, self._code))
            for clause in node.named_children
            if clause.type == "base_class_clause"
            for base in clause.named_children
            if base.type != "access_specifier"
        )
        self._enter(node, found, is_local=False)

    def _enumerator(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            self._add("enumerator", name, node)

    def _alias(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            self._add("type", name, node).type = text_of(node.named_children[-1], self._code)

    def _typedef(self, node: Node) -> None:
        for declarator in self._declarators(node):
            self._add("type", declarator.name, node).type = self._type_of(node)

    def _using(self, node: Node) -> None:
        words = text_of(node, self._code).rstrip(";").split()
        if words[1:2] == ["namespace"]:
            self.found.used_namespaces.append((self._frames[-1].owner, "".join(words[2:])))

    def _friend(self, node: Node) -> None:
        self._friend_end = node.end_byte

    def _template(self, node: Node) -> None:
        for parameter in parameters_of(node):
            name = parameter.child_by_field_name("declarator") or parameter.child_by_field_name("name")
            named = read_declarator(name or next(iter(parameter.named_children), None), self._code)
            if named and named.name.type != "primitive_type":
                self._add("parameter", named.name, parameter).visible_until = node.end_byte
                self.found.template_parameters.add(text_of(named.name, self._code))

    def _declaration(self, node: Node) -> None:
        is_definition = node.type == "function_definition"
        for declarator in self._declarators(node):
            if self._frames[-1].is_local:
                if not is_definition:  # which is a macro with a block
                    self._local("local", node, declarator)
            elif declarator.function:
                self._function(node, declarator, declarator.function)
            elif not is_definition:
                self._variable(node, declarator)

    def _function(self, node: Node, declarator: Declarator, function: Node) -> None:
        is_definition = node.type == "function_definition"
        if is_definition or node.start_byte >= self._friend_end:
            found = self._add("function", declarator.name, node, declarator.qualifier)
            before, after = self._words_before(found), text_of(function, self._code)
            found.is_definition, found.type = is_definition, self._type_of(node)
            found.is_pointer = declarator.is_pointer
            found.signature = read_signature(function, self._code)
            found.is_virtual = "virtual" in before or after.endswith(("override", "final"))
            found.is_internal |= "static" in before and not self._is_in_class()
        if is_definition:
            self._enter(node, found, is_local=True)
            self._parameters(function)
            return
        names = (
            read_declarator(p.child_by_field_name("declarator"), self._code) for p in parameters_of(function)
        )
        self.found.unused_names.update(named.name.start_byte for named in names if named)

    def _variable(self, node: Node, declarator: Declarator) -> None:
        found = self._add("variable", declarator.name, node, declarator.qualifier)
        words = self._words_before(found)
        found.type, found.is_pointer = self._type_of(node), declarator.is_pointer
        if "static" in words and self._is_in_class():
            found.is_definition = not _ENDS_STATEMENT.match(self._code, found.name_end)
        else:
            found.is_definition = "extern" not in words
            found.is_internal |= "static" in words

    def _local(self, kind: SymbolKind, node: Node, declarator: Declarator) -> None:
        is_binding = declarator.name.type == "structured_binding_declarator"
        for name in declarator.name.named_children if is_binding else [declarator.name]:
            found = self._add(kind, name, name if node.type == "for_range_loop" else node)
            found.visible_until = self._frames[-1].end
            found.type, found.is_pointer = "" if is_binding else self._type_of(node), declarator.is_pointer
            if found.type == "auto":
                value = (node.child_by_field_name("declarator") or node).child_by_field_name("value")
                value = value or node.child_by_field_name("value")
                found.value_end = value.end_byte if value and value.type in _TYPED_VALUES else 0

    def _parameters(self, function: Node | None) -> None:
        for parameter in parameters_of(function):
            for declarator in self._declarators(parameter):
                self._local("parameter", parameter, declarator)

    def _lambda(self, node: Node) -> None:
        self._block(node)
        self._parameters(node.child_by_field_name("declarator") or node)

    def _capture(self, node: Node) -> None:
        if name := node.child_by_field_name("left"):
            self._add("local", name, node).visible_until = self._frames[-1].end

    def _range_loop(self, node: Node) -> None:
        self._block(node)
        self._declaration(node)

    def _initialiser(self, node: Node) -> None:
        self.found.initialised_members.add(node.start_byte)

    def _declarators(self, node: Node) -> list[Declarator]:
        found = (read_declarator(child, self._code) for child in node.children_by_field_name("declarator"))
        return [declarator for declarator in found if declarator]

    def _type_of(self, node: Node) -> str:
        stated = node.child_by_field_name("type")
        if stated and stated.type in (*_CLASSES, "enum_specifier"):
            stated = stated.child_by_field_name("name")
        return text_of(stated, self._code)

    def _words_before(self, found: Declaration) -> list[str]:
        return self._code[found.start : min(found.offset, found.start + _MAX_HEAD_LENGTH)].split()

    def _is_in_class(self) -> bool:
        owner = self._frames[-1].owner
        return owner is not None and owner.kind == "class"


_READERS = {
    **dict.fromkeys(_BLOCKS, _Reader._block),
    **dict.fromkeys((*_CLASSES, "enum_specifier"), _Reader._class),
    **dict.fromkeys(("declaration", "field_declaration", "function_definition"), _Reader._declaration),
    **dict.fromkeys(("alias_declaration", "namespace_alias_definition"), _Reader._alias),
    **dict.fromkeys(("lambda_expression", "catch_clause"), _Reader._lambda),
    "namespace_definition": _Reader._namespace,
    "enumerator": _Reader._enumerator,
    "type_definition": _Reader._typedef,
    "using_declaration": _Reader._using,
    "friend_declaration": _Reader._friend,
    "template_declaration": _Reader._template,
    "lambda_capture_initializer": _Reader._capture,
    "for_range_loop": _Reader._range_loop,
    "field_initializer": _Reader._initialiser,
}
