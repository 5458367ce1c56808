"""Reads the parts of one declaration from tree-sitter's nodes."""

import re
from dataclasses import dataclass

from tree_sitter import Node

_NAME_NODES = frozenset(
    {"identifier", "field_identifier", "type_identifier", "namespace_identifier", "primitive_type"}
    | {"operator_name", "destructor_name", "operator_cast", "structured_binding_declarator"}
)
_NAMED_BY_FIELD = frozenset({"qualified_identifier", "template_function", "template_type", "template_method"})
_NAMED_BY_LAST_CHILD = frozenset(
    {"reference_declarator", "parenthesized_declarator", "variadic_declarator", "dependent_name"}
)
_INNERMOST_ARGUMENTS = re.compile(r"<[^<>]*>")
_SPELLING_NOISE = re.compile(r"\b\w+::|\b(?:class|struct|enum|typename)\b|(?<=unsigned) int\b|\s+")
_MAX_TEMPLATE_DEPTH = 8
_UNLIMITED = 1_000


@dataclass(frozen=True, slots=True)
class Declarator:
    name: Node
    qualifier: str  # `A::B` in `A::B<T>::name`
    function: Node | None  # the node that holds the parameters, where a function is declared
    is_pointer: bool = False  # of a function, its result


@dataclass(frozen=True, slots=True)
class ParameterList:
    """What tells overloads apart."""

    types: str
    fewest: int  # arguments
    most: int


def text_of(node: Node | None, code: str) -> str:
    return code[node.start_byte : node.end_byte] if node else ""


def without_arguments(type_name: str) -> str:
    """`a::B` for `a::B<C<D>>`."""
    for _ in range(_MAX_TEMPLATE_DEPTH):
        if "<" not in type_name:
            break
        type_name = _INNERMOST_ARGUMENTS.sub("", type_name)
    return "".join(type_name.removeprefix("typename ").split())


def read_declarator(node: Node | None, code: str) -> Declarator | None:
    function: Node | None = None
    scopes: list[str] = []
    is_pointer = False
    while node is not None and (kind := node.type) not in _NAME_NODES:
        if kind in _NAMED_BY_FIELD:
            if scope := node.child_by_field_name("scope"):
                scopes.append(without_arguments(text_of(scope, code)))
            node = node.child_by_field_name("name")
            continue
        if kind == "function_declarator":
            function = node
        elif kind == "pointer_declarator":
            function, is_pointer = None, True  # `(*name)(int)` is a variable
        if kind in _NAMED_BY_LAST_CHILD:
            node = node.named_children[-1] if node.named_child_count else None
        else:
            node = node.child_by_field_name("declarator")
    if node is None or node.start_byte == node.end_byte:
        return None
    if node.type == "operator_cast":
        function = node.child_by_field_name("declarator")
    return Declarator(node, "::".join(scopes), function, is_pointer)


def parameters_of(function: Node | None) -> list[Node]:
    parameters = function.child_by_field_name("parameters") if function else None
    return parameters.named_children if parameters else []


def read_signature(function: Node, code: str) -> ParameterList:
    listed = function.child_by_field_name("parameters")
    parameters = [node for node in parameters_of(function) if text_of(node, code) != "void"]
    types = ",".join(_parameter_type(node, code) for node in parameters)
    is_const = listed is not None and "const" in code[listed.end_byte : function.end_byte].split()
    fewest = sum(node.type == "parameter_declaration" for node in parameters)
    most = _UNLIMITED if "..." in text_of(listed, code) else len(parameters)
    return ParameterList(f"({types}){'const' if is_const else ''}", fewest, most)


def _parameter_type(parameter: Node, code: str) -> str:
    stated = parameter.child_by_field_name("type")
    declarator = text_of(parameter.child_by_field_name("declarator"), code)
    marks = "*" * declarator.count("*") + "&" * declarator.count("&")
    is_const = marks and code.startswith("const", parameter.start_byte)
    return ("const " if is_const else "") + _SPELLING_NOISE.sub("", text_of(stated, code)) + marks
